"""Which faults a seed stands for. Its answers must never change, since users store mysteries."""

import json
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from labkit.capstone.faults import BUILDS, STAGES, Fault, Files, faults, healthy, with_slip
from labkit.failures import LabError

RECORD = ".mystery.json"
FORMAT = 1
_LONGEST_SEED = 40


@dataclass(frozen=True)
class Mystery:
    seed: str
    count: int
    build: str

    @staticmethod
    def chosen(seed: str, count: str, build: str) -> "Mystery":
        if count not in ("1", "2", "3"):
            raise LabError(f"FAULTS must be 1, 2 or 3, and not {count!r}")
        if build not in BUILDS:
            raise LabError(f"BUILD must be make or cmake, and not {build!r}")
        return Mystery(checked_seed(seed), int(count), build)

    @staticmethod
    def stored(folder: Path) -> "Mystery":
        try:
            record = json.loads((folder / RECORD).read_bytes())
            if record["format"] > FORMAT:
                raise LabError(f"{folder / RECORD} is from a newer release; update this checkout")
            seed = folder.name.removeprefix("mystery-")
            return Mystery.chosen(seed, str(record["faults"]), record["build"])
        except (ValueError, KeyError, TypeError, OSError) as error:
            example = Mystery("", 1, "make").record.strip()
            raise LabError(f"{folder / RECORD} must say how it was made, as {example}") from error

    @property
    def record(self) -> str:
        return json.dumps({"format": FORMAT, "faults": self.count, "build": self.build}) + "\n"

    @property
    def layout(self) -> str:
        return min(("static", "shared"), key=self._lot)

    def with_own_scene(self, files: Files) -> Files:
        """So that sources copied from capstone/, or from another mystery, give another picture."""
        options, scene = "src/program/options.h", 2 + self._lot("scene") % 999_998
        return files | {options: files[options].replace("scene = 1;", f"scene = {scene};")}

    def files(self, *slips: str) -> Files:
        files = self.with_own_scene(healthy(self.build, self.layout))
        for slip in slips:
            files = with_slip(files, slip)
        return files

    def slips(self) -> dict[Fault, str]:
        """In the order in which they show. No two share a stage, and at most one needs a GPU."""
        chosen: dict[Fault, str] = {}
        for fault in sorted(faults(), key=lambda fault: self._lot(fault.name)):
            if len(chosen) == self.count:
                break
            if any(f.stage == fault.stage or (f.needs_gpu and fault.needs_gpu) for f in chosen):
                continue
            for slip in sorted(fault.slips(self.build, self.layout), key=self._lot):
                # Two slips in one library's sources could make an error that neither has.
                apart = not any(_folders(slip) & _folders(other) for other in chosen.values())
                if apart and fault not in chosen:
                    more = sorted([*chosen.items(), (fault, slip)], key=_place_of_stage)
                    with suppress(LookupError):  # Another slip changes the same lines.
                        self.files(*dict(more).values())
                        chosen = dict(more)
        return chosen

    def _lot(self, choice: str) -> int:
        return int(sha256(f"{self.seed}/{choice}".encode()).hexdigest(), 16)


def _folders(slip: str) -> set[str]:
    return set(re.findall(r"^--- src/(\w+)", slip, re.MULTILINE))


def _place_of_stage(item: tuple[Fault, str]) -> int:
    return STAGES.index(item[0].stage)


def checked_seed(seed: str) -> str:
    """It becomes part of a folder's name, and of a target of make."""
    seed = unicodedata.normalize("NFC", seed)
    plain = all(unicodedata.category(each)[0] in "LMN" or each in "._-" for each in seed)
    if not plain or not 0 < len(seed) <= _LONGEST_SEED or re.search(r"\.attempt-\d+$", seed):
        raise LabError(
            f"SEED must be one word of up to {_LONGEST_SEED} letters, digits, dots, dashes and "
            f"underscores that does not end in .attempt-N, as in SEED=7, and not {seed!r}"
        )
    return seed
