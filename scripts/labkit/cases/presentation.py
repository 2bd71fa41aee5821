"""Shows builds, programs and diffs in 80 columns."""

import difflib
import re

from labkit.cases.build import Build, TracedCommand, changed_files
from labkit.cases.verdict import Run, run_program
from labkit.terminal import WIDTH, paint, say
from linklab.catalogue import Case
from linklab.text import printable

_MOST_LINES = 14
_NOISE = re.compile(r"g?make(\[\d+\])?: |\[ *\d+%\] Built target|\s*$")


def show_step(step: TracedCommand, key: str = "") -> None:
    """A command with its output. The first line that matches `key` is marked."""
    if step.command.startswith("#"):
        say(step.command, "  ")
    elif step.command:
        show_command(step.command)
    show_output(step.output, key)


def show_command(command: str) -> None:
    """As it ran, broken between words in a way that the shell accepts."""
    lines = ["  $"]
    for word in re.findall(r"""(?:[^\s'"]|'[^']*'|"[^"]*"|['"])+""", printable(command)):
        if len(lines[-1]) + len(word) + 3 > WIDTH and len(lines[-1]) > 5:
            lines.append("     ")
        lines[-1] += f" {word}"
    print(" \\\n".join(lines), flush=True)


def show_output(output: str, key: str = "") -> None:
    """Long output is cut down to the lines around the marked one."""
    lines = [printable(line.expandtabs()) for line in output.splitlines() if not _NOISE.match(line)]
    marked = next((i for i, line in enumerate(lines) if key and re.search(key, line)), -1)
    start = max(0, min(marked - _MOST_LINES + 3, len(lines) - _MOST_LINES))
    end = start + _MOST_LINES
    if start:
        say(f"({start} more lines)", "    ", colour="dim")
    for index, line in enumerate(lines[start:end], start):
        if index == marked:
            say(line, " >> ", " >>     ", "red")
        else:
            say(line, "    ", "        ")
    if lines[end:]:
        say(f"({len(lines[end:])} more lines)", "    ", colour="dim")


def run_and_show(build: Build, key: str = "") -> Run:
    run = run_program(build.products / "app")
    show_step(TracedCommand("./app", run.output), key)
    return run


def show_fix(case: Case) -> None:
    """The diff from broken/ to fixed/."""
    for name, old, new in changed_files(case):
        print(paint(f"  {name}{'' if old else ' (new)'}{'' if new else ' (gone)'}", "bold"))
        for line in list(difflib.unified_diff(old, new, n=1, lineterm=""))[3:]:
            if line.startswith("@@"):
                say("...", "    ", colour="dim")
            elif line.strip():
                colour = {"-": "red", "+": "green"}.get(line[0], "")
                say(line[1:].expandtabs(4), f"  {line[0]} ", f"  {line[0]}         ", colour)
