"""Device LTO makes one module of all files, so it needs one set of options."""

from collections.abc import Iterator

from linklab.engine import Cause, Evidence, Finding, on_notice
from linklab.model.actions import DropFlag, Step
from linklab.model.command import Action, Command
from linklab.model.log import FileName, Notice

LTO_OPTION_MISMATCH = Cause(
    "lto-option-mismatch",
    fix=(
        "compile every file that has -dlto with the same --use_fast_math, -ftz, -prec-div, "
        "-prec-sqrt and -fmad, or compile the odd one without -dlto"
    ),
    fires=["nvlink fatal : Cicc option values for '-fmad' do not match"],
)
_SET_BY_FAST_MATH = ("-ftz", "-prec-div", "-prec-sqrt", "-fmad")


@on_notice(r"option values for <symbol> do not match")
def options_differ(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """Where the commands are known, take the option off the compiles, if only some have it."""
    names = (notice.symbol, "-use_fast_math" if notice.symbol in _SET_BY_FAST_MATH else "")
    compiles = [c for c in evidence.files.commands if c.action is Action.COMPILE and _is_lto(c)]
    setters = [(c, f) for c in compiles for f in sorted(c.flags) if f.partition("=")[0] in names]
    if len(setters) >= len(compiles):
        setters = []
    yield Finding(
        LTO_OPTION_MISMATCH.name,
        "certain",
        f"the files of an LTO link were compiled with different values of {notice.symbol}",
        tuple(evidence.clue(FileName(c.output), f"has {flag}") for c, flag in setters),
        actions=tuple(
            DropFlag(Step(c.output, source=c.inputs[0], command=c), flag) for c, flag in setters
        ),
    )


def _is_lto(command: Command) -> bool:
    return "-dlto" in command.flags or any(a.startswith("lto") for a in command.architectures)
