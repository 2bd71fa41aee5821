"""Runs the rules, folds their findings by cause and ranks them."""

from collections.abc import Sequence
from dataclasses import replace

from linklab.engine import link_model, registry
from linklab.engine.evidence import Evidence
from linklab.engine.guessing import guesses
from linklab.findings import Finding, Severity
from linklab.model.log import Message, Notice, Stage
from linklab.symbols import demangle_all

_MOST_CLUES = 6


def diagnose(evidence: Evidence) -> list[Finding]:
    """Judge a log. If it shows no sure failure, look for silent faults in its files.

    A finding is dropped if earlier rules have settled all the messages that it explains.
    """
    messages = evidence.log.messages
    demangle_all(m.symbol for m in messages)
    demangle_all(m.other_symbol for m in messages if isinstance(m, Notice))
    findings: list[Finding] = []
    settled: set[Message] = set()
    for rule in (link_model.from_log, *registry.log_rules(), guesses):
        news = [f for f in rule(evidence) if not (f.explains and settled.issuperset(f.explains))]
        settled.update(m for f in news if f.confidence != "possible" for m in f.explains)
        findings += news
    if not any(f.severity is Severity.ERROR and f.confidence != "possible" for f in findings):
        silent = [finding for rule in registry.file_rules() for finding in rule(evidence)]
        known = {finding.cause for finding in findings if finding.actions}
        # The compiler's warning tells these two apart, which their files cannot.
        if any(finding.cause == "extern-variable-without-rdc" for finding in findings):
            known.add("static-constant-in-header")
        findings += [replace(f, severity=Severity.WARNING) for f in silent if f.cause not in known]
    return _conclude(findings)


def inspect(evidence: Evidence) -> list[Finding]:
    """Judge files alone, and the links that they are yet to go through."""
    rules = [*registry.file_rules(), link_model.from_files]
    return _conclude([finding for rule in rules for finding in rule(evidence)])


def _rank(finding: Finding) -> tuple[int, bool]:
    """A failed compile, other errors, warnings, guesses, and last what does no harm."""
    if finding.severity is Severity.HARMLESS:
        return 4, False
    if finding.confidence == "possible":
        return 3, False
    if finding.severity is Severity.WARNING:
        return 2, finding.confidence != "certain"
    is_compile = any(getattr(m, "stage", None) is Stage.COMPILE for m in finding.explains[:1])
    return int(not is_compile), finding.confidence != "certain"


def _conclude(findings: list[Finding]) -> list[Finding]:
    by_cause: dict[str, list[Finding]] = {}
    for finding in sorted(findings, key=_rank):
        by_cause.setdefault(finding.cause, []).append(finding)
    return [_fold(group) for group in by_cause.values()]


def _fold(group: Sequence[Finding]) -> Finding:
    """Keep the best finding, add others' clues on the same matter, and count the rest."""
    best = group[0]
    alike = [finding for finding in group if finding.headline == best.headline]
    clues = list(dict.fromkeys(clue for finding in alike for clue in finding.clues))
    others = {finding.headline for finding in group if _rank(finding) == _rank(best)}
    more = best.more + len(others) - 1 + len(clues[_MOST_CLUES:])
    sure = [finding for finding in group if finding is best or finding.confidence != "possible"]
    test = registry.causes()[best.cause].test if best.confidence == "possible" else ""
    return replace(
        best,
        check=best.check or test,
        clues=tuple(clues[:_MOST_CLUES]),
        more=more,
        actions=tuple(dict.fromkeys(action for finding in sure for action in finding.actions)),
        explains=tuple(dict.fromkeys(m for finding in group for m in finding.explains)),
    )
