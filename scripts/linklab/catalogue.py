"""The list of cases, which follows from the folders in cases/."""

import re
from dataclasses import dataclass
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# An installed package carries the lessons inside it; a checkout has them at its root.
CASES = _PACKAGE / "cases" if (_PACKAGE / "cases").is_dir() else _PACKAGE.parents[1] / "cases"
# The cases that show another face of an earlier case's cause.
_CAUSE_OF = {
    "stale-shared-library": "stale-dlink",
    "thrust-in-two-libraries": "interposed-kernel",
    "virtual-function-without-rdc": "missing-rdc",
    "object-without-ptx": "no-kernel-image",
}


class UnknownCase(LookupError):
    """No case has that number or name."""


@dataclass(frozen=True)
class Case:
    number: int
    name: str
    directory: Path

    @property
    def cause(self) -> str:
        """What the diagnoser calls its fault."""
        return _CAUSE_OF.get(self.name, self.name)

    @property
    def lesson(self) -> str:
        return (self.directory / "README.md").read_text(encoding="utf-8")

    @property
    def title(self) -> str:
        """The lesson's heading, less its `# Case N: `."""
        return self.lesson.partition("\n")[0].partition(": ")[2]


def cases() -> list[Case]:
    matches = (re.fullmatch(r"(\d+)-(.+)", path.name) for path in CASES.glob("*-*"))
    found = [Case(int(match[1]), match[2], CASES / match[0]) for match in matches if match]
    return sorted(found, key=lambda case: case.number)


def find_case(key: str) -> Case:
    """The case that `5`, `05`, `prelinked-archive` or `05-prelinked-archive` names."""
    known = cases()
    for case in known:
        if key.lstrip("0") == str(case.number) or key in (case.name, case.directory.name):
            return case
    raise UnknownCase(f"there is no case {key!r}; the cases are 1 to {len(known)}")
