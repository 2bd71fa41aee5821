"""A device link and the host link that takes its output, and what is wrong with the two."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from linklab.link import stand_ins
from linklab.link.device_linker import link_device
from linklab.link.host_linker import link_host
from linklab.model.binary import Binary, Kind
from linklab.model.link import Fault, Flaw, LinkInput, LinkStep, Outcome, Skip
from linklab.model.log import Stage
from linklab.symbols import HANDSHAKE, Role, role

OWN_DEVICE_LINK = "the device link"
"""How a host link spells the output of a device link that has no file of its own."""
_SYSTEM_LIBRARY = re.compile(
    r"(?:^-l|/lib)(?:dl|rt|m|c|pthread|stdc\+\+|gomp|cu(?:da|blas|fft|rand))(?:\.a|\.so)?$"
)
_PROJECT_SYMBOL = re.compile(r"_Z(?:\d|NK?(?!9__gnu_cxx|10__cxxabi)\d)")


@dataclass(frozen=True)
class LinkChain:
    """The links that make one program or library. Either is None if it is absent or unknown."""

    device: LinkStep | None
    host: LinkStep | None
    joint: str = OWN_DEVICE_LINK
    """How the host link spells the output of the device link."""
    relinks: bool = True
    """The device link is to run. If not, the host link takes the object that is on disk."""
    known: bool = True
    """The inputs come from commands. If not, they are assumed from the files."""
    reported: frozenset[str] = frozenset()
    """The host symbols that a log calls undefined."""
    mended: frozenset[str] = frozenset()
    """The symbols whose faults an edit of a source is taken to end. The model compiles nothing."""

    def with_inputs(self, change: Callable[[LinkStep], Iterable[LinkInput]]) -> "LinkChain":
        """Return it with other inputs for each of its links."""
        steps = (self.device, self.host)
        device, host = (step and replace(step, inputs=tuple(change(step))) for step in steps)
        return replace(self, device=device, host=host)

    def with_binaries(self, becomes: Callable[[Binary], list[Binary]]) -> "LinkChain":
        """Return it with each binary replaced, in both links. An emptied input goes."""
        files = {each.binaries for each in self.inputs}
        new = {old: tuple(made for binary in old for made in becomes(binary)) for old in files}
        return self.with_inputs(
            lambda step: (
                replace(each, binaries=new[each.binaries])
                for each in step.inputs
                if new[each.binaries] or not each.binaries
            )
        )

    def for_architectures(self, names: Iterable[str], is_guess: bool = False) -> "LinkChain":
        device = self.device and replace(self.device, architectures=(*names,), is_guess=is_guess)
        return replace(self, device=device)

    def completed(self) -> "LinkChain":
        """Return it with stand-ins for the runtimes, which no one reads."""
        users = [binary for each in self.inputs for binary in each.binaries]
        return self.with_inputs(lambda step: stand_ins.with_runtimes(step.inputs, users))

    @property
    def inputs(self) -> list[LinkInput]:
        return [each for step in (self.device, self.host) if step for each in step.inputs]

    @cached_property
    def binaries(self) -> list[Binary]:
        """The inputs of both links, with what the device link makes."""
        steps = (step for step in (self.device, self.linked_host) if step)
        return list(dict.fromkeys(binary for step in steps for binary in step.binaries))

    @cached_property
    def device_outcomes(self) -> dict[str, Outcome]:
        step = self.device
        return {name: link_device(step, name) for name in step.architectures} if step else {}

    @cached_property
    def linked_host(self) -> LinkStep | None:
        """The host link, with what the device link makes among its inputs."""
        if not (self.host and self.device and self.relinks):
            return self.host
        covers = set[str]().union(*(outcome.covers for outcome in self.device_outcomes.values()))
        path = self.joint if self.joint == OWN_DEVICE_LINK else self.device.step.output
        made = stand_ins.device_link_object(Path(path), covers)
        inputs = (
            replace(each, binaries=(made,)) if each.spelling == self.joint else each
            for each in self.host.inputs
        )
        return replace(self.host, inputs=tuple(inputs))

    @cached_property
    def device_output(self) -> Binary | None:
        """The output of the device link, as the host link gets it."""
        inputs = self.linked_host.inputs if self.linked_host and self.device else ()
        return next((b for i in inputs if i.spelling == self.joint for b in i.binaries), None)

    @cached_property
    def host_outcome(self) -> Outcome:
        return link_host(self.linked_host) if self.linked_host else Outcome()

    @cached_property
    def faults(self) -> list[Fault]:
        """In the order in which a build would meet them."""
        found = dict.fromkeys([*self._device_faults(), *self._host_faults()])
        return [fault for fault in found if fault.symbol not in self.mended]

    def _device_faults(self) -> Iterator[Fault]:
        in_program = set(self.host_outcome.taken)
        for name, outcome in self.device_outcomes.items():
            for symbol, pair in outcome.duplicated.items():
                yield Fault(Stage.DEVICE_LINK, Flaw.DUPLICATED, symbol, pair, name)
            for symbol, wanter in outcome.undefined.items():
                yield Fault(Stage.DEVICE_LINK, Flaw.UNDEFINED, symbol, (wanter,), name)
            for binary, reason in outcome.skipped.items():
                matters = not binary.member or (binary.kernels and binary in in_program)
                if reason is Skip.NO_IMAGE and matters and binary.modules:
                    module = min(binary.modules)
                    yield Fault(Stage.DEVICE_LINK, Flaw.LEFT_OUT, module, (binary,), name)

    def _host_faults(self) -> Iterator[Fault]:
        outcome = self.host_outcome
        for symbol, pair in outcome.duplicated.items():
            yield Fault(Stage.HOST_LINK, Flaw.DUPLICATED, symbol, pair)
        passed = {symbol for binary in outcome.skipped for symbol in binary.strong}
        for symbol, wanter in outcome.undefined.items():
            if symbol in self.reported or self._stays_undefined(symbol, wanter, symbol in passed):
                yield Fault(Stage.HOST_LINK, Flaw.UNDEFINED, symbol, (wanter,))

    def _stays_undefined(self, symbol: str, wanter: Binary, was_passed: bool) -> bool:
        """Whether neither the loader nor a library that was not read can provide a symbol."""
        if wanter.kind is Kind.SHARED_LIBRARY:
            return False
        if role(symbol) in HANDSHAKE:
            return True
        if self.host and self.host.shared:
            return False
        is_ours = role(symbol) is Role.RUNTIME or bool(_PROJECT_SYMBOL.match(symbol))
        return was_passed or (is_ours and self.has_read_all)

    @cached_property
    def has_read_all(self) -> bool:
        """Whether no input that the model has not seen could define a symbol of the project."""
        return self.known and all(
            (each.binaries and not each.binaries[0].is_made_up)
            or each.spelling == self.joint
            or stand_ins.runtime_name(each.spelling)
            or _SYSTEM_LIBRARY.search(each.spelling)
            for each in self.inputs
        )
