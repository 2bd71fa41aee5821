"""Puts a build's links to the model, and asks the causes to repair the faults that it shows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from linklab.engine.evidence import Evidence
from linklab.engine.link_fault import Problem, on_fault, on_skip
from linklab.engine.link_reports import informed
from linklab.findings import Finding, Severity
from linklab.link import assembly
from linklab.link.chain import LinkChain
from linklab.link.definers import definers
from linklab.link.search import RepairSearch, at_most_likely
from linklab.model.binary import Binary, in_order
from linklab.model.command import Action
from linklab.model.link import Fault, Flaw, LinkInput, Skip
from linklab.model.log import Duplicate, Message, Notice, Stage, files_of
from linklab.observe.logs import wordings
from linklab.symbols import HANDSHAKE, WRAPPER, Role, demangle, demangle_all, kernel_of_stub, role

_LINKS = {Stage.HOST_LINK: [Action.LINK], Stage.DEVICE_LINK: [Action.LINK, Action.DEVICE_LINK]}
_NO_IMAGE = (wordings.ARCHITECTURE_ABSENT, wordings.ARCHITECTURE_REJECTED)
_MOST_PLACES = 50
_MOST_LINKS = 10


def from_log(evidence: Evidence) -> Iterator[Finding]:
    """Explain the messages that the model reproduces, and foresee the faults behind them."""
    files, left = evidence.files, [m for m in evidence.log.messages if _stage(m) in _LINKS]
    places = {(_stage(m), *files_of(m)): m for m in reversed(left)}
    samples = sorted(places.values(), key=lambda message: message.line)[:_MOST_PLACES]
    failed = (evidence.failed_link(message, *_LINKS[_stage(message)]) for message in samples)
    for command in list(dict.fromkeys(filter(None, failed)))[:_MOST_LINKS]:
        chain = assembly.from_command(files, command)
        if chain and any(b.is_source or not b.is_made_up for b in chain.binaries):
            findings = list(_explain(evidence, chain, left))
            explained = {message for finding in findings for message in finding.explains}
            left = [message for message in left if message not in explained]
            yield from findings


def _stage(message: Message) -> Stage:
    """Of the notices, the model can repeat only a few of the device link's."""
    if isinstance(message, Notice):
        is_modelled = message.topic in (*_NO_IMAGE, wordings.MODULE_ID_REDEFINED)
        return Stage.DEVICE_LINK if is_modelled else Stage.COMPILE
    return message.stage


def _explain(evidence: Evidence, chain: LinkChain, messages: list[Message]) -> Iterator[Finding]:
    said = (getattr(m, "allowed", "") or getattr(m, "architecture", "") for m in messages)
    told = in_order(name for name in said if name.startswith("sm_"))
    if told and chain.device and (chain.device.is_guess or {*told} - {*chain.device.architectures}):
        chain = chain.for_architectures(told)
    chain = _with_as_needed(informed(chain, messages))
    reported = _reproduced(evidence, chain, messages)
    if not reported:
        return
    # What a source defines is only read from its text.
    read = (symbol for binary in chain.binaries if binary.is_source for symbol in binary.strong)
    is_proved = not any(role(symbol) is Role.USER for symbol in read)
    foreseen = [f for f in chain.faults if f not in reported and _may_follow(chain, f, reported)]
    search = RepairSearch(partial(_proposals, evidence), evidence.files)
    for finding, cleared in search.mend(chain, [*reported, *foreseen]):
        ended = [fault for fault in reported if fault in cleared]
        explains = tuple(message for fault in ended for message in reported[fault])
        more = max(0, len({kernel_of_stub(fault.symbol) for fault in ended}) - 1)
        finding = replace(finding, explains=explains, more=more)
        if {getattr(m, "topic", None) for m in explains} == {wordings.ARCHITECTURE_ABSENT}:
            finding = replace(finding, severity=Severity.WARNING)
        yield finding if explains and is_proved else at_most_likely(finding)


def _with_as_needed(chain: LinkChain) -> LinkChain:
    """If the log misses a symbol of a shared library on the link, `--as-needed` is the default."""
    shared = (binary for binary in chain.binaries if binary.is_linked)
    if not chain.host or not any(binary.defined & chain.reported for binary in shared):
        return chain
    modes = ((i, i.operand.as_needed is not False) for i in chain.host.inputs)
    inputs = (LinkInput(replace(i.operand, as_needed=on), i.binaries) for i, on in modes)
    return replace(chain, host=replace(chain.host, inputs=tuple(inputs)))


def _reproduced(
    evidence: Evidence, chain: LinkChain, messages: list[Message]
) -> dict[Fault, list[Message]]:
    """The model's faults that the log reports, each with its messages."""
    demangle_all(fault.symbol for fault in chain.faults)
    faults = {(fault.stage, fault.flaw, demangle(fault.symbol)): fault for fault in chain.faults}
    paths = {binary.path for binary in chain.binaries}
    reported: dict[Fault, list[Message]] = {}
    for message in messages:
        named = [evidence.files.unit(name) for name in files_of(message)]
        if any(unit and unit.path not in paths for unit in named):
            continue
        if isinstance(message, Notice) and message.topic in _NO_IMAGE:
            left_out = (fault for fault in chain.faults if fault.flaw is Flaw.LEFT_OUT)
            modules = named[0].modules if named and named[0] else None
            fault = next((f for f in left_out if modules is None or f.symbol in modules), None)
        elif isinstance(message, Notice):
            fault = faults.get((Stage.DEVICE_LINK, Flaw.DUPLICATED, WRAPPER + message.symbol))
        else:
            flaw = Flaw.DUPLICATED if isinstance(message, Duplicate) else Flaw.UNDEFINED
            fault = faults.get((message.stage, flaw, demangle(message.symbol)))
        if fault:
            reported.setdefault(fault, []).append(message)
    return reported


def _may_follow(chain: LinkChain, fault: Fault, reported: dict[Fault, list[Message]]) -> bool:
    """A linker reports all its faults of one kind at once, so the log rules the others out."""
    if not chain.known:
        return False
    if fault.flaw is Flaw.LEFT_OUT:
        return True
    if fault.stage is Stage.DEVICE_LINK:
        return all(f.stage is fault.stage and f.flaw is Flaw.DUPLICATED for f in reported)
    is_handshake = role(fault.symbol) in HANDSHAKE
    return is_handshake or not any((f.stage, f.flaw) == (fault.stage, fault.flaw) for f in reported)


def _proposals(evidence: Evidence, chain: LinkChain, fault: Fault) -> Iterator[Finding]:
    """The reason for which a definition is skipped is the cause. Other rules come second."""
    problem = Problem(evidence, chain, fault)
    if fault.flaw is Flaw.UNDEFINED:
        for definer in definers(evidence.files, chain, fault):
            for rule in on_skip.rules(definer.reason):
                if finding := rule(problem, definer):
                    yield _with_input(problem, definer.binary, finding, definer.reason)
    rules = on_fault.rules(fault.flaw)
    findings = [finding for rule in rules for finding in rule(problem)]
    yield from sorted(findings, key=lambda finding: finding.confidence != "certain")


def _with_input(problem: Problem, binary: Binary, finding: Finding, reason: Skip) -> Finding:
    """A definition that nvlink could not use may be missing from its inputs besides."""
    chain = problem.chain
    is_given = not problem.on_device or (chain.device and chain.device.input_of(binary))
    if is_given or reason is Skip.NOT_GIVEN:
        return finding
    if chain.known and not (chain.host and chain.host.input_of(binary)):
        finding = at_most_likely(finding)
    if reason is Skip.SHARED_LIBRARY:
        return finding
    return replace(finding, actions=(problem.adding(binary), *finding.actions))
