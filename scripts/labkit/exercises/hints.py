"""The three hints: a nudge, the cause, and a fix that can be pasted."""

import difflib
from collections.abc import Sequence
from pathlib import Path

from labkit.cases.build import names_output_folder, variant_files
from labkit.exercises.judge import Judgement
from labkit.markdown import first_paragraph, sections
from labkit.terminal import heading, paint, say
from linklab.catalogue import Case, cases
from linklab.text import printable

LAST_HINT = 3


def exercise_text(case: Case, section: str) -> str:
    text = (case.directory / "exercise.md").read_text(encoding="utf-8")
    return first_paragraph(sections(text)[section])


def show_hints(case: Case, count: int, attempt: Path, now: Judgement | None) -> None:
    """`now` is the last verdict, if it was about another fault than the exercise's own."""
    say("Hint 1 of 3: " + ("what your last check showed" if now else "a nudge"), colour="cyan")
    for line in [now.reason, *now.evidence] if now else [exercise_text(case, "Nudge")]:
        say(printable(line), "  ")
    if count >= 2:
        heading("Hint 2 of 3: the cause")
        _show_cause(case, now)
    if count == LAST_HINT:
        heading("Hint 3 of 3: one fix")
        _show_fix(case, attempt)


def _show_cause(case: Case, now: Judgement | None) -> None:
    if not now or now.cause == case.cause:
        say(_why(case), "  ")
    elif now.state == "unverified":
        say("The first error is gone. Look for an edit of yours that the fix did not need.", "  ")
    elif teacher := next((each for each in cases() if each.name == now.cause), None):
        say(f"{_why(teacher)} `make case-{teacher.number}` shows this cause by itself.", "  ")
    else:
        say("The files that you were given did not show this, so look at what you changed.", "  ")
        say(f"The fault that you were asked to mend is this. {_why(case)}", "  ")


def _why(case: Case) -> str:
    return first_paragraph(sections(case.lesson)["Why it fails"])


def _show_fix(case: Case, attempt: Path) -> None:
    """The edits that lead from the attempt, as it is now, to the lesson's fix."""
    fixed, edits = variant_files(case, "fixed"), []
    for name, path in sorted(fixed.items()):
        new, own = _lines(path), attempt / name
        if not own.is_file():
            edits.append((f"Add the file {name}:", new, "green"))
            continue
        old = _lines(own)
        if name == "Makefile":
            old, new = ([line for line in lines if "common.mk" not in line] for lines in (old, new))
        if name == "Makefile" and names_output_folder(own):
            # Rules with no $(O)/ cannot be mixed with such a Makefile's.
            title = "In Makefile, replace everything below the include line with:"
            edits.append((title, new, "green"))
            continue
        for hunk in difflib.SequenceMatcher(None, old, new, False).get_grouped_opcodes(1):
            edits.append((f"In {name}, replace:", old[hunk[0][1] : hunk[-1][2]], "yellow"))
            edits.append(("with:", new[hunk[0][3] : hunk[-1][4]], "green"))
    for name in sorted(variant_files(case, "broken").keys() - fixed.keys()):
        if (attempt / name).exists():
            edits.append((f"The build then has no more use for {name}.", [], ""))
    for edit in edits:
        _show_lines(*edit)
    if not edits:
        say("Your files are the lesson's fix already.", "  ")


def _lines(file: Path) -> list[str]:
    return file.read_text("utf-8-sig", "replace").splitlines()


def _show_lines(title: str, lines: Sequence[str], colour: str) -> None:
    """As they stand in the file: not indented, not wrapped, and with their tabs."""
    print(f"\n{paint(title, 'bold')}\n")
    for line in "\n".join(lines).strip("\n").splitlines():
        print(paint("\t".join(map(printable, line.split("\t"))), colour))
