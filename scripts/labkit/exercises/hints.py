"""The three hints: a nudge, the cause, and a fix that can be pasted."""

import difflib
from collections.abc import Sequence
from pathlib import Path

from labkit.cases.build import changed_files, names_output_folder
from labkit.markdown import first_paragraph, sections
from labkit.terminal import heading, paint, say
from linklab.catalogue import Case

LAST_HINT = 3


def exercise_text(case: Case, section: str) -> str:
    text = (case.directory / "exercise.md").read_text(encoding="utf-8")
    return first_paragraph(sections(text)[section])


def show_hints(case: Case, count: int, attempt: Path) -> None:
    say("Hint 1 of 3: a nudge", colour="cyan")
    say(exercise_text(case, "Nudge"), "  ")
    if count >= 2:
        heading("Hint 2 of 3: the cause")
        say(first_paragraph(sections(case.lesson)["Why it fails"]), "  ")
    if count == LAST_HINT:
        heading("Hint 3 of 3: one fix")
        _show_fix(case, attempt)


def _show_fix(case: Case, attempt: Path) -> None:
    makefile = attempt / "Makefile"
    for name, old, new in changed_files(case):
        if not new:
            _show_lines(f"Delete {name}.", [], "")
        elif not old:
            _show_lines(f"Add the file {name}:", new, "green")
        elif name == "Makefile" and makefile.is_file() and names_output_folder(makefile):
            # Rules with no $(O)/ cannot be mixed with such a Makefile's.
            rules = [line for line in new if not line.startswith("include ")]
            _show_lines(
                "In Makefile, replace everything below the include line with:", rules, "green"
            )
        else:
            for hunk in difflib.SequenceMatcher(None, old, new, False).get_grouped_opcodes(1):
                _show_lines(f"In {name}, replace:", old[hunk[0][1] : hunk[-1][2]], "yellow")
                _show_lines("with:", new[hunk[0][3] : hunk[-1][4]], "green")


def _show_lines(title: str, lines: Sequence[str], colour: str) -> None:
    """As they stand in the file: not indented, not wrapped, and with their tabs."""
    print(f"\n{paint(title, 'bold')}\n")
    for line in "\n".join(lines).strip("\n").splitlines():
        print(paint(line, colour))
