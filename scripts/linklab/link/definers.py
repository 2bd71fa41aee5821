"""Finds the definitions of an undefined symbol, and why the linker does not use each."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from linklab.binaries import sources
from linklab.binaries.build_files import BuildFiles
from linklab.link.chain import LinkChain
from linklab.link.device_linker import device_code, obstacle, sealed_by
from linklab.link.stand_ins import runtime_name
from linklab.model.binary import Binary, Kind
from linklab.model.link import Fault, Skip
from linklab.model.log import Stage


class Definer(NamedTuple):
    """A binary that has the definition, and what keeps the linker from it."""

    binary: Binary
    reason: Skip
    seal: Binary | None = None
    """For `Skip.SEALED`: the device-link object that covers it."""


def definers(files: BuildFiles, chain: LinkChain, fault: Fault) -> Iterator[Definer]:
    """Yield the likeliest first: those on the link, and only then those that take a search.

    An archive that could be added goes before a shared library that is there already, since
    vendors ship their device code in one and their host code in the other. But where the build
    makes a definition, a file that it does not make is taken to be left from an earlier build.
    """
    given = _among(files, chain, fault, chain.binaries)
    yield from (each for each in given if each.reason is not Skip.SHARED_LIBRARY)
    paths = {binary.path for binary in chain.binaries}
    steps = (step.step.command for step in (chain.device, chain.host) if step)
    folders = [name for command in steps if command for name in command.library_folders]
    found = standing_for_all(files.mentioning(fault.symbol, folders))
    others = _among(files, chain, fault, (b for b in found if b.path not in paths))
    archives = [each for each in others if each.binary.member and each.reason is Skip.NOT_GIVEN]
    shared = [each for each in given if each.reason is Skip.SHARED_LIBRARY]
    rest = dict.fromkeys([*archives, *shared, *others])
    yield from sorted(rest, key=lambda each: not files.makers(each.binary.path))


def _among(
    files: BuildFiles, chain: LinkChain, fault: Fault, binaries: Iterable[Binary]
) -> list[Definer]:
    candidates = [b for b in binaries if b.kind is not Kind.EXECUTABLE]
    if fault.stage is Stage.HOST_LINK:
        skipped = chain.host_outcome.skipped
        found = [b for b in candidates if fault.symbol in b.defined]
        found = [b for b in found if b in skipped or not runtime_name(b.path.name)]
        return [Definer(b, skipped.get(b, Skip.NOT_GIVEN)) for b in standing_for_all(found)]
    found = [b for b in candidates if _could_define(files, b, fault.symbol)]
    found.sort(key=lambda binary: fault.symbol not in binary.device_defined)
    return [_for_nvlink(files, chain, fault, binary) for binary in standing_for_all(found)]


def standing_for_all(binaries: Iterable[Binary]) -> list[Binary]:
    """Leave out the loose objects that have gone into a library among the binaries."""
    binaries = list(binaries)
    members = {(b.member, b.strong) for b in binaries if b.member}
    shared = {module for b in binaries if b.kind is Kind.SHARED_LIBRARY for module in b.modules}
    absorbed = {b for b in binaries if (b.path.name, b.strong) in members or b.modules & shared}
    return [b for b in binaries if b.member or b.is_linked or b not in absorbed]


def _could_define(files: BuildFiles, binary: Binary, symbol: str) -> bool:
    """Whether a binary has the symbol as device code, or has the source to make that from."""
    if binary.kind in (Kind.DEVICE_LINK, Kind.OFFLOAD):
        return False
    if binary.kind is Kind.SHARED_LIBRARY:
        return binary.has_device_code and symbol in binary.device_defined | binary.defined
    if symbol in binary.device_defined or symbol in binary.strong:
        return True
    if any(symbol in image.private_variables for image in binary.images):
        return binary.kind is Kind.WHOLE_PROGRAM
    if symbol not in binary.weak:
        return False
    # Any file that uses an inline function or a template on the host has a weak copy of it.
    if binary.kind is Kind.RELOCATABLE:
        return not binary.lists_device_symbols
    return sources.definition_in(Path(files.step_of(binary).source), symbol) is not None


def _for_nvlink(files: BuildFiles, chain: LinkChain, fault: Fault, binary: Binary) -> Definer:
    beside = [] if binary in chain.binaries else files.read(binary.path)
    sealed = sealed_by(b for b in chain.binaries + beside if b is not chain.device_output)
    reason = obstacle(binary, fault.architecture, sealed)
    if reason is Skip.SEALED:
        return Definer(binary, reason, next(sealed[m] for m in binary.modules if m in sealed))
    code = device_code(binary, fault.architecture)
    if not reason and fault.symbol not in code.strong | code.weak:
        is_merged = len(binary.modules) > 1 and fault.symbol in binary.device_defined
        reason = Skip.MERGED if is_merged else Skip.HOST_FUNCTION
    skipped = chain.device_outcomes[fault.architecture].skipped
    return Definer(binary, reason or skipped.get(binary, Skip.NOT_GIVEN))
