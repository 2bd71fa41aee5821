"""Thrust's namespace is named after a compile's architectures, and two files disagree on it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from linklab.engine import Cause, Clue, Evidence, Finding, on_files, on_log
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.model.actions import SetArchitectures
from linklab.model.binary import Binary, in_order
from linklab.model.command import Action
from linklab.model.log import Stage
from linklab.symbols import base_name, demangle

THRUST_ARCH_NAMESPACE = Cause(
    "thrust-arch-namespace",
    fix=(
        "compile the caller and the definition as CUDA (nvcc -x cu), with one toolkit and one list "
        "of architectures; or keep Thrust's types out of the function's declaration"
    ),
    test="nm -AC *.o *.a *.so | grep -w NAME  # is it defined with another namespace of Thrust?",
    fires=[
        "undefined reference to `f(thrust::THRUST_200500___CUDA_ARCH_LIST___NS::complex<float>)'",
        "undefined reference to `f(thrust::_V_300200_SM_800_900::complex<float>)'",
    ],
    silent=["undefined reference to `f(thrust::complex<float>)'"],
)
NAMESPACE = re.compile(r"(?<=thrust::)(?:THRUST|_V)_\d{6}_\w+::")
_NO_LIST = "__CUDA_ARCH_LIST__"


@on_log(Stage.HOST_LINK, first=True)
def undefined(evidence: Evidence) -> Iterator[Finding]:
    for message in evidence.log.undefined(Stage.DEVICE_LINK, Stage.HOST_LINK, Stage.LOAD):
        if "thrust" in message.symbol and (user := evidence.files.unit(message.wanted_by)):
            others = evidence.files.mentioning(base_name(message.symbol))
            link = evidence.failed_link(message, Action.LINK, Action.DEVICE_LINK)
            for other, found in _twins(evidence, user, message.symbol, others):
                is_given = link and link.position(other.path.name) is not None
                sure = replace(found, confidence="certain") if is_given else found
                yield replace(sure, explains=(message,))


@on_files
def unmatched(evidence: Evidence) -> Iterator[Finding]:
    units = evidence.files.named.units
    for user in units:
        for symbol in sorted(s for s in user.wanted | user.device_wanted if "6thrust" in s):
            if not any(symbol in unit.defined or symbol in unit.device_defined for unit in units):
                yield from (found for _, found in _twins(evidence, user, symbol, units))


def _twins(
    evidence: Evidence, user: Binary, symbol: str, others: list[Binary]
) -> Iterator[tuple[Binary, Finding]]:
    """The files that define a symbol but for Thrust's namespace, each with its finding."""
    wanted, name = demangle(symbol), base_name(symbol)
    plain = NAMESPACE.sub("", wanted)
    for other in others:
        defined = (demangle(s) for s in other.defined | other.device_defined if name in s)
        if twin := next((s for s in defined if s != wanted and NAMESPACE.sub("", s) == plain), ""):
            clues = _clue(evidence, user, "wants", wanted), _clue(evidence, other, "defines", twin)
            both = in_order(user.architectures + other.architectures)
            short = (u for u in (user, other) if u.architectures not in ((), both))
            actions = (SetArchitectures(evidence.files.step_of(u), both) for u in short)
            headline = f"two files have different symbols for {plain}"
            found = Finding(THRUST_ARCH_NAMESPACE.name, "likely", headline, clues)
            yield other, replace(found, actions=tuple(actions))


def _clue(evidence: Evidence, unit: Binary, verb: str, name: str) -> Clue:
    space = "".join(NAMESPACE.findall(name)[:1])
    built = "as C++" if _NO_LIST in space else f"for {', '.join(unit.architectures) or 'CUDA'}"
    return evidence.clue(unit, f"was compiled {built}, and {verb} it with thrust::{space}")


@on_guess(Symptom.OF_THE_PROJECT, Symptom.ON_DEVICE)
def guess(seen: Sighting) -> Iterator[Guess]:
    """Where the caller's file is at hand, the rules above have looked for the definition."""
    if _NO_LIST in seen.name and not seen.evidence.files.unit(seen.file):
        reason = "the caller was not compiled as CUDA, so it has other names for Thrust's types"
        yield Guess(THRUST_ARCH_NAMESPACE, 7, reason)
    elif NAMESPACE.search(seen.name):
        reason = "its definition may be compiled for other architectures, which renames Thrust"
        yield Guess(THRUST_ARCH_NAMESPACE, 4.5, reason)
