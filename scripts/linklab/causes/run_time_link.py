"""What goes wrong when a program links device code as it runs, with nvJitLink."""

from collections.abc import Iterator

from linklab.engine import Cause, Evidence, Finding, on_notice
from linklab.model.log import Notice, Topic
from linklab.observe.logs import wordings
from linklab.symbols import demangle

JIT_DUPLICATE_SYMBOL = Cause(
    "jit-duplicate-symbol",
    fix=(
        "give the run-time link one definition: leave one of the two inputs out, or make the "
        "function inline or static. Do not trust nvJitLinkComplete here: with cubins it can "
        "return success and keep the first"
    ),
    fires=["error   : Multiple definition of 'gain' in 'user', first defined in 'defaults'"],
    silent=["nvlink error : Multiple definition of 'x' in 'b.o', first defined in 'a.o'"],
)

_TWICE = Topic(
    rf"^error   : Multiple definition of (?!.*\.o(?:bj)?\b)<symbol>{wordings.BOTH_FILES}",
    r"^(?!\S*\.o(?:bj)?:)(?P<file>\S+): link error: .{0,20}Linking globals named <symbol>",
    order=-1,
)


@on_notice(_TWICE)
def duplicates(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """Two inputs define one symbol. They exist only in memory, so no file can show it."""
    inputs = ((notice.other_file, "defines it first"), (notice.file, "defines it again"))
    yield Finding(
        JIT_DUPLICATE_SYMBOL.name,
        "likely",
        f"a link at run time has two definitions of {demangle(notice.symbol)}",
        tuple(evidence.clue(name.path, remark) for name, remark in inputs if name),
    )
