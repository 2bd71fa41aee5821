"""A fault of the modelled link, as the causes get it when they are asked for a repair."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from linklab.engine.evidence import Evidence
from linklab.engine.registry import Mark
from linklab.findings import Clue, Confidence, Finding
from linklab.link import assembly
from linklab.link.chain import LinkChain
from linklab.link.definers import Definer
from linklab.model.actions import AddInput, DropInput, FixAction, Step
from linklab.model.binary import Binary
from linklab.model.cause import Cause
from linklab.model.command import Action
from linklab.model.link import Fault, Flaw, Skip
from linklab.model.log import Message, Stage
from linklab.symbols import Role, demangle, kernel_of_stub, module_id, module_source, role

__all__ = ["Definer", "Flaw", "Problem", "Skip", "failed_chain", "on_fault", "on_skip"]


@dataclass(frozen=True)
class Problem:
    """One fault, in the links as the repairs so far have left them."""

    evidence: Evidence
    chain: LinkChain
    fault: Fault

    @property
    def symbol(self) -> str:
        return self.fault.symbol

    @property
    def wanter(self) -> Binary:
        """The binary that wants an undefined symbol."""
        return self.fault.binaries[0]

    @property
    def on_device(self) -> bool:
        return self.fault.stage is Stage.DEVICE_LINK

    @property
    def link(self) -> Step:
        """The step that has the fault."""
        step = self.chain.device if self.on_device else self.chain.host
        return step.step if step else Step()

    @property
    def if_known(self) -> Confidence:
        """How sure a finding can be that rests on what is, or is not, on the link."""
        return "certain" if self.chain.known else "likely"

    def binaries(self, text: str) -> list[Binary]:
        """The inputs; or, if those are not known, the project's binaries that hold some text."""
        return self.chain.binaries if self.chain.known else self.evidence.files.mentioning(text)

    def step(self, binary: Binary) -> Step:
        return self.evidence.files.step_of(binary)

    def clue(self, binary: Binary, remark: str) -> Clue:
        return self.evidence.clue(binary, remark)

    def adding(self, binary: Binary) -> AddInput:
        """The action that gives the file of a binary to the link."""
        wanter = str(self.wanter.path)
        return AddInput(self.link, str(binary.path), self.on_device, wanted_by=wanter)

    def dropping(self, binary: Binary, keep_first: bool = False) -> list[FixAction]:
        """The actions that take the file of a binary off both links."""
        steps = (step for step in (self.chain.device, self.chain.host) if step)
        given = ((step.step, step.input_of(binary)) for step in steps)
        drops = (DropInput(step, each.spelling, keep_first) for step, each in given if each)
        return list(dict.fromkeys(drops))

    def finding(
        self,
        cause: Cause,
        clues: Iterable[Clue],
        actions: Iterable[FixAction],
        confidence: Confidence = "certain",
        headline: str = "",
    ) -> Finding:
        """A proposal. It is reported only if its actions clear the fault in the model."""
        headline = headline or self._headline
        return Finding(cause.name, confidence, headline, tuple(clues), actions=tuple(actions))

    @property
    def _headline(self) -> str:
        name, wanter = demangle(kernel_of_stub(self.symbol)), self.evidence.name(self.wanter)
        if self.fault.flaw is Flaw.DUPLICATED:
            return f"{name} is defined twice"
        if role(self.symbol) is Role.WRAPPER:
            return f"{wanter} needs the object made from {module_source(module_id(self.symbol))}"
        return f"{wanter} needs {'device code for ' if self.on_device else ''}{name}"


def failed_chain(evidence: Evidence, message: Message, *actions: Action) -> LinkChain:
    """The link that printed a message. It is empty if that is unknown or not modelled."""
    command = evidence.failed_link(message, *actions)
    return (command and assembly.from_command(evidence.files, command)) or LinkChain(None, None)


on_skip = Mark[Callable[[Problem, Definer], Finding | None]]()
"""Marks a rule that proposes a repair when the linker has a `Skip` for a definition."""
on_fault = Mark[Callable[[Problem], Iterator[Finding]]]()
"""Marks a rule that proposes repairs for a `Flaw` that no skip accounts for."""
