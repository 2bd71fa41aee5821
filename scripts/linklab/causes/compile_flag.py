"""A link was given the flag that makes nvcc stop after compiling."""

from collections.abc import Iterator

from linklab.engine import Cause, Clue, Evidence, Finding, on_notice
from linklab.model.actions import AddFlag, DropFlag, FixAction
from linklab.model.command import Action, Command
from linklab.model.log import FileName, Notice

COMPILE_FLAG_ON_LINK = Cause(
    "compile-flag-on-link",
    fix="take -dc or -c off the link; flags that compiles and links share can have -rdc=true",
    note=(
        "-dc means -rdc=true -c, and -c tells nvcc to compile and not to link, so with -o it "
        "takes one source. The flag usually reaches the link through a variable that the compiles "
        "share. A compile prints the same message if nvcc takes some other word for a second "
        "file: a path with a space, or an option of cl such as /EHsc without -Xcompiler."
    ),
    fires=["nvcc fatal : A single input file is required for a non-link phase"],
    silent=["nvcc /EHsc -c a.cu\nA single input file is required for a non-link phase"],
)
_COMPILE_FLAGS = frozenset({"-dc", "-dw", "-c"})
_STRAY_WORD = (
    "if the command is a compile, nvcc takes another word for a file: quote a path with a space, "
    "and pass an option such as /EHsc through -Xcompiler"
)


@on_notice(r"A single input file is required for a non-link phase")
def on_a_link(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """Only the command tells this from a stray word on a compile."""
    shown = [command for command in evidence.commands_before(notice) if command.by_nvcc]
    kinds = Action.LINK, Action.DEVICE_LINK
    links = filter(None, [evidence.failed_link(notice, *kinds), *shown, *evidence.files.commands])
    faulty = (c for c in links if c.action in kinds and c.by_nvcc and c.flags & _COMPILE_FLAGS)
    if link := next(faulty, None):
        yield _shown(evidence, link)
    elif not shown:
        yield Finding(
            COMPILE_FLAG_ON_LINK.name,
            "possible",
            "nvcc was asked to compile several files into one",
            (Clue("", "-dc or -c may be on the link"),),
            f"{COMPILE_FLAG_ON_LINK.fix}; {_STRAY_WORD}",
            "make VERBOSE=1  # what are the files on that nvcc command?",
        )


def _shown(evidence: Evidence, link: Command) -> Finding:
    step, flag = evidence.files.step(link), min(link.flags & _COMPILE_FLAGS)
    actions: list[FixAction] = [DropFlag(step, flag)]
    if flag == "-dc" and link.as_cuda:
        actions.append(AddFlag(step, "-rdc=true"))
    headline = f"{flag} is on the link, and tells nvcc not to link"
    clue = evidence.clue(FileName(link.output), f"is made from {len(link.inputs)} inputs")
    return Finding(COMPILE_FLAG_ON_LINK.name, "certain", headline, (clue,), actions=tuple(actions))
