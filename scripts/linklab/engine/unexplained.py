"""The errors of a log that its findings leave unaccounted for."""

from collections.abc import Sequence

from linklab.findings import Finding, Severity
from linklab.model.log import Log, Message, Undefined
from linklab.symbols import demangle


def unexplained(log: Log, findings: Sequence[Finding]) -> list[str]:
    """Return those lines. One such as `make: ***` counts only if nothing says what failed."""
    explained = {_subject(message) for finding in findings for message in finding.explains}
    specific = [error for error in log.errors if not error.is_summary]
    if not specific and not any(f.severity is Severity.ERROR for f in findings):
        return [error.text for error in log.errors]
    return [e.text for e in specific if not e.message or _subject(e.message) not in explained]


def _subject(message: Message) -> object:
    """A symbol that is explained once is explained for every file that wants it."""
    if isinstance(message, Undefined):
        return message.stage, demangle(message.symbol)
    return message
