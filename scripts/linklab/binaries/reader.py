"""Reads many files at once, each only once, and keeps going past those it cannot read."""

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from linklab.binaries import device, elf, find, host, subprocesses
from linklab.errors import InputError
from linklab.model.binary import Binary
from linklab.model.releases import nvidia_library
from linklab.observe.flow import real_path

# cuobjdump unpacks all of a library's device code at once, to eight times its size or so.
_MOST_UNPACKED = 16 << 20
_LARGE_FILE = 32 << 20
_NO_CUOBJDUMP = (
    "cuobjdump was not found, so device symbols were not read; put it on PATH or set CUOBJDUMP "
    "(it comes with the CUDA toolkit, and conda-forge has it as cuda-cuobjdump)"
)


class Reader:
    """A cache of read files. `problems` has a line for whatever could not be read."""

    def __init__(self) -> None:
        self.problems: list[str] = []
        self._units: dict[Path, list[Binary]] = {}

    def read(self, paths: Iterable[Path]) -> list[Binary]:
        """Return the units in the given files. Links to one file count once."""
        real = list(dict.fromkeys(map(real_path, paths)))
        fresh = {path: self._host_code(path) for path in real if path not in self._units}
        self._units |= fresh
        pending = [path for path, units in fresh.items() if any(u.has_device_code for u in units)]
        small = {path for path in pending if path.stat().st_size <= _LARGE_FILE}
        with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
            self._units |= zip(small, pool.map(self._with_device_code, small), strict=True)
        self._units |= {path: self._with_device_code(path) for path in pending if path not in small}
        return [unit for path in real for unit in self._units[path]]

    def complain(self, problem: str) -> None:
        """Record a problem, once."""
        if problem not in self.problems:
            self.problems.append(problem)

    def _host_code(self, path: Path) -> list[Binary]:
        try:
            if find.is_archive(path):
                return list(host.read_archive(path))
            return [host.read_object(path, elf.whole(path))]
        except (InputError, OSError) as error:
            self.complain(f"{path}: {error}")
            return []

    def _with_device_code(self, path: Path) -> list[Binary]:
        """Add the images and their symbols, or say why that cannot be done."""
        units = self._units[path]
        sections = map(elf.Elf(units[0].extent).section, (device.LOADABLE, device.INPUTS))
        if units[0].is_linked and sum(section.size for section in sections) > _MOST_UNPACKED:
            # The build under judgement did not make NVIDIA's libraries.
            if not nvidia_library(path.name):
                self.complain(f"{path}: has too much device code for its symbols to be read")
        elif not subprocesses.cuobjdump():
            self.complain(_NO_CUOBJDUMP)
        else:
            try:
                return list(device.with_symbols(units))
            except InputError as error:
                self.complain(f"{path}: its device symbols were not read: {error}")
        return units
