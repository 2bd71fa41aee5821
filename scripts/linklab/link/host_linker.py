"""What GNU ld, gold and lld take from their inputs.

GNU ld and gold search an archive only where it stands, until it has nothing more to give, and
a group of archives in the same way. lld remembers what every archive could define, and mold
is taken to do the same.
"""

from itertools import groupby

from linklab.model.binary import Binary
from linklab.model.link import LinkInput, LinkStep, Outcome, Skip


def link_host(step: LinkStep) -> Outcome:
    """Resolve the symbols of a host link."""
    table = _SymbolTable(step.linker)
    for group, members in groupby(step.inputs, key=lambda each: each.operand.group):
        inputs = list(members)
        for each in inputs:
            table.add(each)
        while group and sum(map(table.search, inputs)):
            pass
    taken = set(table.outcome.taken)
    table.outcome.skipped = {b: Skip.NOT_YET_NEEDED for b in step.binaries if b not in taken}
    return table.outcome


class _SymbolTable:
    def __init__(self, linker: str) -> None:
        self.linker = linker
        self.outcome = Outcome()
        self._defined: set[str] = set()
        self._strong: dict[str, Binary] = {}
        self._remembered: dict[str, Binary] = {}

    def add(self, given: LinkInput) -> None:
        if given.operand.whole_archive or not given.is_library:
            for binary in given.binaries:
                self._take(binary)
        elif self._is_searched(given):
            self.search(given)
        elif given.binaries:
            self._take(given.binaries[0])

    def _is_searched(self, given: LinkInput) -> bool:
        """Under `--as-needed`, GNU ld treats a shared library like an archive of one member."""
        optional = given.operand.as_needed and self.linker in ("", "bfd")
        return bool(given.binaries and given.is_library and (optional or given.binaries[0].member))

    def search(self, library: LinkInput) -> int:
        """Take from a library until it has no more to give, and return how much that was."""
        start, before = len(self.outcome.taken), -1
        while self._is_searched(library) and before < len(self.outcome.taken):
            before = len(self.outcome.taken)
            for member in library.binaries:
                if not self.outcome.undefined.keys().isdisjoint(member.defined):
                    self._take(member)
                elif self.linker in ("lld", "mold"):
                    for symbol in member.defined:
                        self._remembered.setdefault(symbol, member)
        return len(self.outcome.taken) - start

    def _take(self, first: Binary) -> None:
        self._define(first)
        wants = [(symbol, first) for symbol in sorted(first.wanted, reverse=True)]
        while wants:
            symbol, wanter = wants.pop()
            if symbol in self._defined:
                continue
            if member := self._remembered.get(symbol):
                self._define(member)
                wants += [(other, member) for other in sorted(member.wanted, reverse=True)]
            else:
                self.outcome.undefined.setdefault(symbol, wanter)

    def _define(self, binary: Binary) -> None:
        self.outcome.taken.append(binary)
        for symbol in binary.defined - self._defined:
            self._defined.add(symbol)
            self.outcome.undefined.pop(symbol, None)
        for symbol in () if binary.is_linked else sorted(binary.strong):
            if symbol in self._strong:
                self.outcome.duplicated.setdefault(symbol, (self._strong[symbol], binary))
            else:
                self._strong[symbol] = binary
