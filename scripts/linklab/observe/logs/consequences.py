"""Takes out of a log the errors that only follow from a compile that failed before them."""

import re
from dataclasses import replace

from linklab.model.log import ErrorLine, Log, Stage, Undefined
from linklab.symbols import Role, library_of, role

_OF_A_COMPILE = re.compile(
    r"\S+\.(?:cuh?|c|cc|cpp|cxx|h|hpp)(?:\(\d+\)|:[\d:]+):? (?:fatal )?error|(?:ptxas|nvcc) fatal"
)
_OBJECT_ABSENT = re.compile(r"\.o: No such file|(?:cannot find|open input file) \S+\.o\b")


def without_consequences(log: Log) -> Log:
    """A script may go on after a compile fails, and its link then lacks that object's symbols.

    Make and Ninja never link what a failed step was to make, so a link after one is another's.
    """
    compiles = (e for e in log.errors if _OF_A_COMPILE.match(e.text) and not _is_of_a_link(e))
    start = next((error.line for error in compiles), None)
    if start is None or any(step.product.endswith((".o", ".obj")) for step in log.failed_steps):
        return log
    end = min((step.line for step in log.failed_steps if step.line > start), default=float("inf"))
    following = {error for error in log.errors if start < error.line < end and _follows(error)}
    messages = {error.message for error in following}
    return replace(
        log,
        messages=tuple(message for message in log.messages if message not in messages),
        errors=tuple(error for error in log.errors if error not in following),
    )


def _is_of_a_link(error: ErrorLine) -> bool:
    return getattr(error.message, "stage", None) in (Stage.DEVICE_LINK, Stage.HOST_LINK)


def _follows(error: ErrorLine) -> bool:
    if isinstance(error.message, Undefined) and _is_of_a_link(error):
        symbol = error.message.symbol
        return role(symbol) in (Role.USER, Role.KERNEL_STUB) and not library_of(symbol)
    return bool(_OBJECT_ABSENT.search(error.text))
