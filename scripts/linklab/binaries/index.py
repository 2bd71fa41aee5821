"""A set of units, indexed by the questions that rules ask."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

from linklab.model.binary import Binary, Kind


class BinaryIndex:
    """Units. By module id, `holders` are or contain it, and `coverers` have device-linked it."""

    def __init__(self, units: Iterable[Binary]) -> None:
        self.units = list(dict.fromkeys(units))
        self.holders = self._index(lambda unit: unit.modules)
        self.coverers = self._index(lambda unit: unit.covers)
        self._by_path = self._index(lambda unit: [str(unit.path)])
        self._members = self._index(lambda unit: [unit.member])

    def _index(self, keys: Callable[[Binary], Iterable[str]]) -> dict[str, list[Binary]]:
        index = defaultdict(list)
        for unit in self.units:
            for key in keys(unit):
                index[key].append(unit)
        return index

    def of_kind(self, *kinds: Kind) -> list[Binary]:
        """The units of the given kinds."""
        return [unit for unit in self.units if unit.kind in kinds]

    def products(self) -> list[Binary]:
        """The programs and the shared libraries."""
        return [unit for unit in self.units if unit.is_linked]

    def in_file(self, path: Path) -> list[Binary]:
        """The members of an archive, or the one unit of any other file."""
        return self._by_path[str(path)]

    def archived_copies(self, unit: Binary) -> list[Binary]:
        """The archive members that were made from a loose object."""
        members = [] if unit.member else self._members[unit.path.name]
        return [m for m in members if (m.strong, m.sources) == (unit.strong, unit.sources)]

    def objects(self, module: str) -> list[Binary]:
        """The objects that a device link may have taken for a module; builds can share ids."""
        return [unit for unit in self.holders[module] if unit.kind is Kind.RELOCATABLE]

    def device_links(self) -> list[Binary]:
        """The device-link objects, each once though it is also in an archive."""
        return [link for link in self.of_kind(Kind.DEVICE_LINK) if not self.archived_copies(link)]

    def unaccompanied_products(self) -> list[Binary]:
        """Programs and libraries whose device link is not there to be examined by itself."""
        links = {link.covers for link in self.of_kind(Kind.DEVICE_LINK)}
        # A stripped file no longer says which modules it covers.
        linked = (u for u in self.products() if u.covers or (u.input_images and not u.unlinked))
        return [unit for unit in linked if unit.covers not in links]
