"""The search for a repair: try what the causes propose, and keep what clears the fault."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from linklab.binaries.build_files import BuildFiles
from linklab.findings import Finding
from linklab.link.chain import LinkChain
from linklab.link.effects import apply
from linklab.model.link import Fault, Flaw
from linklab.symbols import Role, role

Repair = tuple[Finding, LinkChain]
"""A finding whose actions clear a fault, and the links as they leave them."""
_MOST_TRIALS = 150
_MOST_MISSES = 8
_MOST_NESTED = 12


@dataclass
class RepairSearch:
    """One search, with a budget: a link can have thousands of faults."""

    propose: Callable[[LinkChain, Fault], Iterable[Finding]]
    files: BuildFiles
    trials: int = 0

    def mend(self, chain: LinkChain, faults: list[Fault]) -> Iterator[tuple[Finding, set[Fault]]]:
        """Mend faults one after another. Yield each finding with the faults that it clears.

        One fault can hide the repair of another, so each repair gives the others a new try.
        A repair that leaves a new fault behind is not certain.
        """
        for fault in faults[:_MOST_MISSES]:
            # An equal fault of the present chain names that chain's own binaries.
            if repair := self._repair(chain, chain.faults[chain.faults.index(fault)], 0):
                finding, after = repair
                is_whole = set(after.faults) <= set(chain.faults)
                cleared = set(faults).difference(after.faults)
                yield finding if is_whole else at_most_likely(finding), cleared
                yield from self.mend(after, [each for each in faults if each not in cleared])
                return

    def _repair(self, chain: LinkChain, fault: Fault, depth: int) -> Repair | None:
        """Return the first repair that adds no fault, or else the first that clears this one."""
        partial = None
        for finding in self.propose(chain, fault) if depth < _MOST_NESTED else ():
            self.trials += 1
            if self.trials > _MOST_TRIALS:
                break
            after, seen = apply(chain, fault, finding.actions, self.files), set(chain.faults)
            while new := next((each for each in after.faults if each not in seen), None):
                seen.add(new)
                # A repair that makes two definitions clash has added the wrong file.
                is_clash = new.flaw is Flaw.DUPLICATED and role(new.symbol) is not Role.REGISTRATION
                if not is_clash and (further := self._repair(after, new, depth + 1)):
                    finding = replace(finding, actions=finding.actions + further[0].actions)
                    after = further[1]
            if fault not in after.faults:
                if set(after.faults) <= set(chain.faults):
                    return finding, after
                partial = partial or (finding, after)
        return partial


def at_most_likely(finding: Finding) -> Finding:
    return replace(finding, confidence="likely") if finding.confidence == "certain" else finding
