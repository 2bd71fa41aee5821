"""Writes a class's marks as Markdown or as CSV, in which students' text stays text."""

import calendar
import csv
import html
import io
import re
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from labkit.markdown import table
from linklab.text import printable

SOLVED, NOT_VERIFIED, NOT_CHECKED = _COUNTED = ("solved", "not verified", "not checked")

_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])")
_MONTHS = "|".join([*calendar.month_name[1:], *calendar.month_abbr[1:], "Sept"])
_A_VALUE = re.compile(rf"(true|false) *$|({_MONTHS})\W*\d", re.IGNORECASE)


@dataclass
class Mark:
    """What became of one attempt. Until it is checked, it says that grading was interrupted."""

    attempt: Path | None
    """None if there is no telling which folder to check."""
    key: str
    made_with: str = ""
    """How a mystery was made, for the teacher to compare with what was set."""
    copies: str = ""
    """Which copy is graded, if there are several."""
    verdict: str = NOT_CHECKED
    reason: str = "Grading was interrupted before it had a verdict."

    def __str__(self) -> str:
        return f"{self.key} ({self.made_with}): {self.verdict}" if self.made_with else self.verdict


@dataclass(frozen=True)
class Row:
    name: str
    cells: list[list[Mark]]
    """A cell has no mark if nothing was handed in, and may have several for mysteries."""
    empty: bool
    """Whether the hand-in holds no attempt at all, assigned or not."""

    @property
    def marks(self) -> list[Mark]:
        return [mark for cell in self.cells for mark in cell]

    def reasons(self) -> Iterator[str]:
        if self.empty:
            yield "no attempt was found. Is it unpacked, and readable?"
        for mark in self.marks:
            reason = "" if mark.verdict == SOLVED else " ".join(mark.reason.split())
            if reason or mark.copies:
                yield f"exercise {mark.key}: " + f"{reason} {mark.copies}".strip()


@dataclass(frozen=True)
class Gradebook:
    columns: list[str]
    assigned: bool
    rows: list[Row]
    remarks: list[str]

    def write_markdown(self) -> None:
        for remark in self.remarks:
            print(markdown_text(remark), end="\n\n")
        lines = [self._header(), *(self._line(row, absent="-") for row in self.rows)]
        print(table([[markdown_text(str(cell)) for cell in line] for line in lines]), end="\n\n")
        # A note is not wrapped, because a student's text could then begin a line.
        notes = [f"Hand-in {row.name}, {reason}" for row in self.rows for reason in row.reasons()]
        if notes:
            print(*(f"- {markdown_text(note)}" for note in notes), sep="\n", end="\n\n")
        print(self._what_is_left(), flush=True)

    def write_csv(self) -> None:
        sheet = io.StringIO()
        writer = csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC)
        writer.writerow([*self._header(), "reasons"])
        for row in self.rows:
            line = [*self._line(row, absent=""), " | ".join(row.reasons())]
            writer.writerow(sheet_text(cell) if isinstance(cell, str) else cell for cell in line)
        # Without a byte order mark, Excel does not take a file for UTF-8.
        text = sheet.getvalue()
        sys.stdout.buffer.write(text.encode("ascii" if text.isascii() else "utf-8-sig"))
        sys.stdout.buffer.flush()
        print(*map(printable, self.remarks), self._what_is_left(), sep="\n", file=sys.stderr)

    def _header(self) -> list[str | int]:
        out_of = ["out of"] if self.assigned else []
        return ["hand-in", *self.columns, *_COUNTED, *out_of]

    def _line(self, row: Row, absent: str) -> list[str | int]:
        absent = "missing" if self.assigned else absent
        cells = ["; ".join(map(str, cell)) or absent for cell in row.cells]
        counts = [sum(mark.verdict == each for mark in row.marks) for each in _COUNTED]
        if self.assigned:
            counts.append(len(self.columns))
        return [row.name, *cells, *counts]

    def _what_is_left(self) -> str:
        count = Counter(mark.verdict for row in self.rows for mark in row.marks)
        if not (left := count[NOT_VERIFIED] + count[NOT_CHECKED]):
            return "No attempt needs a GPU or a look."
        line = "1 attempt needs" if left == 1 else f"{left} attempts need"
        line += " a GPU or a look before these marks are final."
        if count[NOT_VERIFIED]:
            line += f" For the {count[NOT_VERIFIED]} not verified, grade again on a machine with a"
            line += " GPU, or read the code."
        if count[NOT_CHECKED]:
            line += f" For the {count[NOT_CHECKED]} not checked, see the reason and grade again,"
            line += " with a higher TIME_LIMIT if a build was only slow."
        return line


def markdown_text(text: str) -> str:
    """For use inside a line."""
    return _MARKUP.sub(r"\\\g<0>", html.escape(printable(text), quote=False))


def sheet_text(text: str) -> str:
    """An apostrophe goes before whatever a spreadsheet could take for a formula or a value."""
    text = printable(text)
    return f"'{text}" if text and (not text[0].isalpha() or _A_VALUE.match(text)) else text
