"""Reads the machine code and data inside a unit, for the few rules that compare contents."""

import re
import tempfile
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

from linklab.binaries import elf, subprocesses
from linklab.model.binary import Binary

_INSTRUCTION = 16
# The rest of an instruction is scheduling, which a link for sm_100 or later may redo.
_UNSCHEDULED = 13
_KERNEL_FLAG = 0x10
_WITHOUT_BYTES = re.compile(r"\.nv\.(?:global$|shared|local)")
# .nv.callgraph is a run of lists, each opened by the pair (0, marker).
_ADDRESS_TAKEN, _INDIRECT_CALLERS = -2, -3


class Cubin:
    """One image of machine code, from a file that cuobjdump has named after its architecture."""

    def __init__(self, path: Path) -> None:
        file = elf.Elf(elf.whole(path))
        symbols = file.symbols()
        self.architecture = path.stem.rpartition(".")[2]
        self.is_relocatable = file.type == elf.RELOCATABLE
        self.constant_bytes = file.section(".nv.constant3").size
        self.users: dict[str, set[str]] = defaultdict(set)
        """By symbol: the functions that refer to it, and "" if data does."""
        patched = defaultdict(list)
        for number, offset, _, name in file.relocations():
            patched[number].append(offset)
            if "debug" not in file.names[number]:
                self.users[name].add(file.names[number].partition(".text.")[2])

        self.bodies: dict[str, tuple[bytes, set[int], bool]] = {}
        """By symbol: its bytes, the offsets that a link patches, and whether it is a function."""
        for name, _, kind, _, number, start, size in symbols:
            section = file.sections[number] if number < len(file.sections) else elf.Section()
            # nvlink may leave a variable that no code reads outside its section.
            if 0 < size <= section.size - start and not _WITHOUT_BYTES.match(file.names[number]):
                data = file.extent.read(section.offset + start, size)
                offsets = {at - start for at in patched[number] if 0 <= at - start < size}
                self.bodies[name] = data, offsets, kind == elf.FUNCTION

        lists, marker = defaultdict(list), 0
        for first, second in file.rows(file.section(".nv.callgraph"), "<Ii"):
            if first == 0:
                marker = second
            elif first < len(symbols) and symbols[first].type == elf.FUNCTION:
                lists[marker].append(symbols[first])
        self.indirect_callers = {function.name for function in lists[_INDIRECT_CALLERS]}
        self.address_taken = {f.name for f in lists[_ADDRESS_TAKEN] if not f.flags & _KERNEL_FLAG}
        """Device functions, not kernels, to which a pointer is made."""

    def agrees_with(self, other: "Cubin", symbol: str) -> bool | None:
        """Compare a symbol's bodies but for what a link patches; None if that cannot be done."""
        bodies = self.bodies.get(symbol), other.bodies.get(symbol)
        if not bodies[0] or not bodies[1] or self.architecture != other.architecture:
            return None
        (ours, patched, is_function), (theirs, also_patched, _) = bodies[0], bodies[1]
        step, width = (_INSTRUCTION, _UNSCHEDULED) if is_function else (8, 8)
        skipped = {offset - offset % step for offset in patched | also_patched}
        starts = (start for start in range(0, len(ours), step) if start not in skipped)
        alike = (ours[start : start + width] == theirs[start : start + width] for start in starts)
        return len(ours) == len(theirs) and (ours == theirs or all(alike))


@lru_cache(maxsize=64)
def cubins(unit: Binary) -> list[Cubin]:
    """Return a unit's machine code. For a product, that includes its device links' inputs."""
    with tempfile.TemporaryDirectory(prefix="linklab-") as folder:
        if unit.is_dumped and not unit.is_made_up:
            subprocesses.dump(unit, "-all", "-xelf", "all", folder=Path(folder))
        return list(map(Cubin, sorted(Path(folder).glob("*.cubin"))))


def users(unit: Binary, symbol: str) -> set[str] | None:
    """Return what refers to a symbol in a unit's device code, as `Cubin.users`; None if unknown."""
    found = cubins(unit)
    return set[str]().union(*(cubin.users.get(symbol, ()) for cubin in found)) if found else None


def same_code(first: Binary, second: Binary, symbol: str) -> bool | None:
    """Compare a symbol's device code in two units; None if there is nothing to compare."""
    verdicts = (one.agrees_with(other, symbol) for one in cubins(first) for other in cubins(second))
    return next((verdict for verdict in verdicts if verdict is not None), None)
