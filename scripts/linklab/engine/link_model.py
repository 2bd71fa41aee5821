"""Puts a build's links to the model, and asks the causes to repair the faults that it shows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from linklab.engine.evidence import Evidence
from linklab.engine.link_fault import Problem, on_fault, on_skip
from linklab.engine.link_reports import informed
from linklab.findings import Finding, Severity
from linklab.link import assembly
from linklab.link.chain import LinkChain
from linklab.link.definers import definers, standing_for_all
from linklab.link.search import RepairSearch, at_most_likely
from linklab.model.actions import Step
from linklab.model.binary import Binary, Kind, in_order
from linklab.model.command import Action, Operand
from linklab.model.link import Fault, Flaw, LinkInput, Skip
from linklab.model.log import Duplicate, Message, Notice, Stage, files_of
from linklab.observe.logs import wordings
from linklab.symbols import HANDSHAKE, WRAPPER, Role, demangle, demangle_all, kernel_of_stub, role

_LINKS = {Stage.HOST_LINK: [Action.LINK], Stage.DEVICE_LINK: [Action.LINK, Action.DEVICE_LINK]}
_NO_IMAGE = (wordings.ARCHITECTURE_ABSENT, wordings.ARCHITECTURE_REJECTED)
_MOST_PLACES = 50
_MOST_LINKS = 10
_MOST_SOUGHT = 5


def from_log(evidence: Evidence) -> Iterator[Finding]:
    """Explain the messages that the model reproduces, and foresee the faults behind them."""
    files, left = evidence.files, [m for m in evidence.log.messages if _stage(m) in _LINKS]
    places = {(_stage(m), *files_of(m)): m for m in reversed(left)}
    samples = sorted(places.values(), key=lambda message: message.line)[:_MOST_PLACES]
    failed = (evidence.failed_link(message, *_LINKS[_stage(message)]) for message in samples)
    commands = list(dict.fromkeys(failed))[:_MOST_LINKS]
    if all(commands) and not all(command.complete for command in commands if command):
        commands.append(None)
    for command in commands:
        chain = assembly.from_command(files, command) if command else _assumed(evidence, left)
        if chain and any(b.is_source or not b.is_made_up for b in chain.binaries):
            findings = list(_explain(evidence, chain, left))
            explained = {message for finding in findings for message in finding.explains}
            left = [message for message in left if message not in explained]
            yield from findings


def from_files(evidence: Evidence) -> Iterator[Finding]:
    """With no log: find why the links that have not made their output would fail.

    Nothing has run them, and their environment is unknown, so no finding is certain.
    """
    files = evidence.files
    given = {binary.path for binary in files.named.units}
    links = [c for c in files.commands if c.action is Action.LINK and c.complete]
    unmade = (c for c in links if not c.shared and not files.locate(c.output))
    chains = filter(None, (assembly.from_command(files, command) for command in unmade))
    asked = [(c, c.faults) for c in chains if c.known and given & {b.path for b in c.binaries}]
    if {path.parent for path in given}.isdisjoint(files.place(c.output).parent for c in links):
        asked.append(_loose_ends(evidence))
    for chain, faults in asked:
        search = RepairSearch(partial(_proposals, evidence), files)
        yield from (at_most_likely(finding) for finding, _ in search.mend(chain, faults))


def _stage(message: Message) -> Stage:
    """Of the notices, the model can repeat only a few of the device link's."""
    if isinstance(message, Notice):
        is_modelled = message.topic in (*_NO_IMAGE, wordings.MODULE_ID_REDEFINED)
        return Stage.DEVICE_LINK if is_modelled else Stage.COMPILE
    return message.stage


def _assumed(evidence: Evidence, messages: Sequence[Message]) -> LinkChain:
    """With no command, take the files that the messages name to be the link."""
    files = evidence.files
    names = dict.fromkeys(name for message in messages for name in files_of(message))
    named = [b for unit in map(files.unit, names) if unit for b in files.read(unit.path)]
    on_device = any(_stage(message) is Stage.DEVICE_LINK for message in messages)
    step = Step(str(next(iter(evidence.failed_outputs), "")))
    # A host link that has no complaint about modules has a device link that is in order.
    has_device_link = on_device or not any(role(m.symbol) in HANDSHAKE for m in messages)
    return assembly.from_files(named, step, has_device_link, not on_device)


def _explain(evidence: Evidence, chain: LinkChain, messages: list[Message]) -> Iterator[Finding]:
    said = (getattr(m, "allowed", "") or getattr(m, "architecture", "") for m in messages)
    told = in_order(name for name in said if name.startswith("sm_"))
    if told and chain.device and chain.device.is_guess:
        chain = chain.for_architectures(told)
    chain, has_rivals = _with_unusable_definers(evidence, informed(evidence.files, chain, messages))
    readings = [(each, _reproduced(evidence, each, messages)) for each in _readings(chain, told)]
    chain, reported = max(readings, key=lambda pair: _fit(*pair))
    if not reported:
        return
    is_proved = not has_rivals and not _is_approximate(chain)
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


def _is_approximate(chain: LinkChain) -> bool:
    """The model takes mold for lld, and reads what a source defines from its text."""
    if chain.host and chain.host.linker == "mold":
        return True
    return any(role(s) is Role.USER for b in chain.binaries if b.is_source for s in b.strong)


def _with_unusable_definers(evidence: Evidence, chain: LinkChain) -> tuple[LinkChain, bool]:
    """An assumed link was more likely given a definition that it cannot use than none at all.

    Also tell whether any symbol has several definitions, so that the choice is a guess.
    """
    if not chain.device or chain.device.step.command or chain.host:
        return chain, False
    faults = [fault for fault in chain.faults if fault.flaw is Flaw.UNDEFINED][:_MOST_SOUGHT]
    found = [list(definers(evidence.files, chain, fault)) for fault in faults]
    firsts = (next((d for d in each if d.reason is not Skip.NOT_GIVEN), None) for each in found)
    paths = {d.binary.path for d in firsts if d} - {binary.path for binary in chain.binaries}
    added = [LinkInput(Operand(str(p)), tuple(evidence.files.read(p))) for p in sorted(paths)]
    device = replace(chain.device, inputs=(*added, *chain.device.inputs))
    return replace(chain, device=device).completed(), any(len(each) > 1 for each in found)


def _readings(chain: LinkChain, told: tuple[str, ...]) -> Iterator[LinkChain]:
    """A command may leave `--as-needed` to the installation, and the GPU to the environment."""
    yield chain
    if chain.host:
        modes = ((i, i.operand.as_needed is not False) for i in chain.host.inputs)
        inputs = (LinkInput(replace(i.operand, as_needed=on), i.binaries) for i, on in modes)
        yield replace(chain, host=replace(chain.host, inputs=tuple(inputs)))
    if chain.device and told and told != chain.device.architectures:
        yield chain.for_architectures(told)
    if chain.device and chain.device.is_guess:
        for name in in_order(name for binary in chain.binaries for name in binary.architectures):
            yield chain.for_architectures([name], is_guess=True)


def _fit(chain: LinkChain, reported: dict[Fault, list[Message]]) -> int:
    """A reading is the better for each message that it reproduces and each that it does not add."""
    stages = {fault.stage for fault in reported}
    added = sum(fault.stage in stages and fault not in reported for fault in chain.faults)
    is_runtime = any(role(fault.symbol) is Role.RUNTIME for fault in reported)
    return len(reported) - added if is_runtime else len(reported)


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


def _loose_ends(evidence: Evidence) -> tuple[LinkChain, list[Fault]]:
    """Assume a link of the files: of one program if they hold one `main` and no product."""
    pool = evidence.files.named
    binaries = standing_for_all(b for b in pool.units if b.kind is not Kind.EXECUTABLE)
    mains = [binary for binary in binaries if "main" in binary.strong]
    links = [b for b in binaries if b.kind is Kind.DEVICE_LINK and not b.member]
    if len(mains) == 1 and not pool.of_kind(Kind.EXECUTABLE):
        chain = assembly.from_files(binaries, Step(), not links, True)
        faults = [f for f in chain.faults if f.stage is Stage.HOST_LINK or not links]
    else:
        chain = assembly.from_files((b for b in binaries if b not in links), Step(), True, False)
        linked = {m for b in pool.units for m in (b.modules if b.is_linked else b.covers)}
        undefined = (fault for fault in chain.faults if fault.flaw is Flaw.UNDEFINED)
        faults = [fault for fault in undefined if linked.isdisjoint(fault.binaries[0].modules)]
    # Files that merely lie together may be meant for different GPUs.
    return chain, [fault for fault in faults if fault.flaw is not Flaw.LEFT_OUT]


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
