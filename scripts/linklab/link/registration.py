"""A model of how the relocatable modules of a process register with their device links.

As its file loads, each module calls its registration function, which the loader binds like any
other. A device link counts those calls, and gives its image to the runtime on the last one.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from linklab.binaries.dynamic import Loadable
from linklab.model.releases import nvidia_library
from linklab.symbols import REGISTRATION


class Module(NamedTuple):
    """One module in one process, and the files that have device-linked it."""

    id: str
    links: list[Loadable]
    holders: dict[Loadable, Loadable | None]
    """Each file that has a copy of it, and the link with which that copy registers."""

    def calls_to(self, link: Loadable) -> int:
        """How often it registers with a link, which expects it once."""
        return list(self.holders.values()).count(link)


def modules(scopes: Iterable[Sequence[Loadable]]) -> Iterator[Module]:
    """Each scope is a program or a plugin with its libraries, in the order that they are searched.

    A file is loaded once, so it belongs to the first scope that has it.
    """
    scope_of: dict[Loadable, Sequence[Loadable]] = {}
    for scope in scopes:
        own = (file for file in scope if not nvidia_library(file.path.name))
        scope_of |= {file: scope for file in own if file not in scope_of}
    for name in sorted({name for file in scope_of for name in file.modules | file.covers}):
        holders = {f: _bound(f, name, scope) for f, scope in scope_of.items() if name in f.modules}
        yield Module(name, [file for file in scope_of if name in file.covers], holders)


def _bound(file: Loadable, module: str, scope: Sequence[Loadable]) -> Loadable | None:
    """In a program, or under -Bsymbolic or a version script, the linker has bound the call."""
    if module in file.covers and REGISTRATION + module not in file.relocated:
        return file
    return next((each for each in scope if REGISTRATION + module in each.exports), None)
