"""One case on one toolkit and linker, kept in build/matrix/ with its programs.

That folder holds all that a run needs, so it can be built on one machine and finished on
another that has a GPU and no toolkits. docs/matrix.json keeps the outcomes for the page.
"""

import json
from dataclasses import asdict, dataclass, replace
from functools import cache
from pathlib import Path

from labkit.cases.build import VARIANTS, variant_files
from labkit.cases.expectation import Expectation, read_expectation
from labkit.folders import BUILD, ROOT, write_atomically
from labkit.toolchain.choice import Platform
from labkit.toolchain.packages import TOOLKITS
from labkit.toolchain.toolkit import digest
from labkit.toolchain.tools import LINKERS
from linklab.catalogue import Case, cases

MATRIX = BUILD / "matrix"
RECORD = ROOT / "docs" / "matrix.json"


@dataclass(frozen=True)
class CellOutcome:
    not_applicable: str = ""
    """Why the toolkit cannot show the case."""
    problem: str = ""
    """What happened that expect.ini does not foresee."""
    gpu: str = ""
    """The card that ran the programs."""
    driver: str = ""


@dataclass(frozen=True)
class Cell:
    case: Case
    platform: Platform
    arch: str

    def expected(self, driver: str = "") -> Expectation:
        return read_expectation(self.case, self.platform._replace(driver=driver))

    @property
    def key(self) -> str:
        return f"{self.platform.cuda}/{self.case.directory.name}/{self.platform.linker}"

    @property
    def folder(self) -> Path:
        return MATRIX / self.key

    @property
    def inputs(self) -> str:
        """Changes when the case does, in anything that is built or judged."""
        judged = replace(self.expected(), symptom="", note="", diagnosable=True)
        return digest(_sources(self.case), self.arch, list(asdict(judged).values()))

    def outcome(self) -> CellOutcome | None:
        """None until it has been built here from the case as that stands."""
        path = self.folder / "outcome.json"
        return self.read(json.loads(path.read_text()) if path.exists() else {})

    def store(self, outcome: CellOutcome) -> None:
        write_atomically(self.folder / "outcome.json", json.dumps(self.written(outcome)))

    def written(self, outcome: CellOutcome) -> dict[str, str]:
        return {"inputs": self.inputs} | {k: v for k, v in asdict(outcome).items() if v}

    def read(self, stored: dict[str, str]) -> CellOutcome | None:
        fields = {key: value for key, value in stored.items() if key != "inputs"}
        return CellOutcome(**fields) if stored.get("inputs") == self.inputs else None


def all_cells(arch: str) -> list[Cell]:
    """A case that fails at the host link has a cell for each linker."""
    return [
        Cell(case, Platform(cuda, linker), arch)
        for case in cases()
        for linker in (LINKERS if read_expectation(case).step == "host-link" else LINKERS[:1])
        for cuda in TOOLKITS
    ]


def recorded_outcomes(arch: str) -> dict[Cell, CellOutcome | None]:
    """What docs/matrix.json says of each cell, unless its case has changed since."""
    stored = json.loads(RECORD.read_text()) if RECORD.exists() else {}
    return {cell: cell.read(stored.get(cell.key, {})) for cell in all_cells(arch)}


def update_record(arch: str) -> dict[Cell, CellOutcome | None]:
    """Adds what was tried here. Building a cell again does not forget that it once ran."""
    outcomes = recorded_outcomes(arch)
    for cell, old in outcomes.items():
        new = cell.outcome()
        if new and not (new == CellOutcome() and old and old.gpu and not old.problem):
            outcomes[cell] = new
    rows = [f'"{c.key}": {json.dumps(c.written(o))}' for c, o in outcomes.items() if o]
    write_atomically(RECORD, "{\n" + ",\n".join(rows) + "\n}\n")
    return outcomes


@cache
def _sources(case: Case) -> list[tuple[str, bytes]]:
    files = [path for variant in VARIANTS for path in variant_files(case, variant).values()]
    files += [ROOT / "common.mk", ROOT / "include" / "lab.h"]
    return [(path.name, path.read_bytes()) for path in files]
