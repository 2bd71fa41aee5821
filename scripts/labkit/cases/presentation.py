"""Shows commands, their output and source. With V=1, nothing is cut short or left out."""

import difflib
import re
from itertools import groupby

from labkit.cases.abridging import left_out, lines_to_keep, short_paths, short_words
from labkit.cases.build import TracedCommand, changed_files
from labkit.environment import switched_on
from labkit.markdown import excerpts, first_paragraph, sections
from labkit.terminal import WIDTH, paint, say
from labkit.toolchain.config import current_toolchain
from linklab.catalogue import Case
from linklab.text import printable

_MOST_LINES = 14
_MOST_REMOVED = 4
_NOISE = re.compile(r"g?make(\[\d+\])?: |\[ *\d+%\] Built target")


def in_full() -> bool:
    return switched_on("LAB_V")


def show_step(step: TracedCommand, key: str = "", *, brief: bool = False) -> None:
    """A command with its output. The first line that matches `key` is marked."""
    if step.command.startswith("#"):
        say(step.command, "  ")
    elif step.command:
        show_command(step.command)
    show_output(step.output, key, brief=brief)


def show_command(command: str) -> None:
    """Broken between words in a way that the shell accepts."""
    lines = ["  $"]
    for word in re.findall(r"""(?:[^\s'"]|'[^']*'|"[^"]*"|['"])+""", _readable(command)):
        if len(lines[-1]) + len(word) + 3 > WIDTH and len(lines[-1]) > 5:
            lines.append("     ")
        lines[-1] += f" {word}"
    print(" \\\n".join(lines), flush=True)


def show_output(output: str, key: str = "", *, brief: bool = False) -> None:
    """Long output is cut down to its errors and, if `brief`, to the marked line alone."""
    lines = [line.expandtabs() for line in output.splitlines() if line.strip()]
    if not brief and not in_full():
        lines = [line for line in lines if not _NOISE.match(line)]
    marked = next((i for i, line in enumerate(lines) if key and re.search(key, line)), -1)
    kept = {marked} if brief and marked >= 0 else lines_to_keep(lines, marked, _MOST_LINES)
    if brief and marked < 0 and len(lines) > _MOST_LINES // 2:
        # In a long listing, the lines that matter are those with a C++ symbol.
        kept = {index for index, line in enumerate(lines) if " _Z" in line} or kept
    # To say that one line is left out takes as much room as to show it.
    if in_full() or len(lines) - len(kept) == 1:
        kept = set(range(len(lines)))
    for index in sorted(kept):
        line = _readable(lines[index])
        if brief and not in_full():
            line = short_words(line, WIDTH - 8)
        if index == marked:
            say(line, " >> ", " >>     ", "red")
        else:
            say(line, "    ", "        ")
    if len(lines) > len(kept):
        say(left_out(len(lines) - len(kept), "other line"), "    ", colour="dim")


def show_faulty_lines(case: Case) -> None:
    """The lesson's excerpts, which a test holds to the broken variant's files."""
    for sentence, block in excerpts(sections(case.lesson)["The error"]):
        say(first_paragraph(sentence), "  ")
        for line in filter(None, block.text.splitlines()):
            _show_source(line, " ", "bold")


def show_fix(case: Case) -> None:
    """The diff from broken/ to fixed/."""
    for name, old, new in changed_files(case):
        print(paint(f"  {name}{'' if old else ' (new)'}{'' if new else ' (gone)'}", "bold"))
        diff = list(difflib.unified_diff(old, new, n=3 if in_full() else 1, lineterm=""))[3:]
        diff = [" …" if line.startswith("@@") else line for line in diff if line[1:].strip()]
        for sign, run in groupby(diff, lambda line: line[0]):
            lines = [line[1:] for line in run]
            if sign == "-" and len(lines) > _MOST_REMOVED and not in_full():
                lines[1:] = [left_out(len(lines) - 1, "more line")]
            for line in lines:
                _show_source(line, sign, {"-": "red", "+": "green"}.get(sign, ""))


def _show_source(line: str, sign: str, colour: str) -> None:
    say(line.expandtabs(4), f"  {sign} ", f"  {sign}         ", colour)


def _readable(text: str) -> str:
    return printable(text if in_full() else short_paths(text, current_toolchain().toolkit))
