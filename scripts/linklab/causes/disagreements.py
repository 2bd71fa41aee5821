"""Inputs of a device link disagree on a declaration, or come from different toolkits."""

from collections.abc import Iterator

from linklab.engine import Cause, Evidence, Finding, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.model.actions import DeclareOnce
from linklab.model.log import BuildSystem, Notice, Topic
from linklab.observe.logs import wordings
from linklab.symbols import demangle

SIZE_MISMATCH = Cause(
    "size-mismatch",
    fix="declare it once, in a header that both files include, and rebuild both",
    fires=["nvlink error : Size doesn't match for 'wind' in 'b.o'"],
)
TOOLKIT_MISMATCH = Cause(
    "toolkit-mismatch",
    fix="compile, link and run with one toolkit, or link with the newest of those in use",
    fix_in={
        BuildSystem.SETUPTOOLS: (
            "delete build/ and rebuild with CUDA_HOME at the toolkit whose runtime Python loads"
        ),
    },
    test="which -a nvcc; ldconfig -p | grep libcudart  # is there more than one toolkit?",
    fires=["nvlink fatal : Input file 'a.o' newer than toolkit (124 vs 121)"],
    silent=["ptxas application ptx input, line 9; fatal : Unsupported .version 8.8"],
)

LTO_UNREADABLE = Topic(
    r"elfLink nvvm error",
    r"elfLink fatbinary error",
    r"nvlink \w+ *: Uncompress failed",
    headline="nvlink cannot read the device code of an input",
)


@on_notice(
    r"(?P<found>Size|Prototype|Type|Memory space|Managed attribute) doesn\W?t match for "
    rf"<symbol>{wordings.BOTH_FILES}",
    r"Common symbol <symbol> in file <file> has larger size than initialization",
    r"Duplicate weak parameter bank for <symbol>",
)
def declarations_differ(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    clues = (
        evidence.clue(notice.other_file, "declares it one way"),
        evidence.clue(notice.file, "declares it another"),
    )
    matter = notice.found.lower() or "size"
    headline = f"two files disagree on the {matter} of {demangle(notice.symbol)}"
    units = filter(None, map(evidence.files.unit, (notice.other_file, notice.file)))
    actions = tuple(DeclareOnce(evidence.files.step_of(unit), notice.symbol) for unit in units)
    yield Finding(SIZE_MISMATCH.name, "certain", headline, clues, actions=actions)


@on_notice(
    r"(?:Input file <file> )?newer than toolkit(?: \((?P<found>\d+) vs (?P<allowed>\d+))?",
    r"Input file <file> (?:ABI version \S+ is incompatible|abi does not match"
    r"|size does not match target|must be recompiled with toolkit)",
    r"Object <file> cannot be linked due to version mismatch",
    r"Object <file> has cuda-api-version",
    r"Cannot link sanitized object <file>",
    r"all objects must be compiled with \d",
    r"^(?!.*application ptx input).*fatal +: Unsupported \.version \d",
)
def other_toolkit(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    clue = evidence.clue(notice.file, "is in the format of another toolkit")
    headline = "an input comes from another toolkit, and this one cannot read it"
    yield Finding(TOOLKIT_MISMATCH.name, "certain" if notice.found else "likely", headline, (clue,))


@on_guess(LTO_UNREADABLE)
def guess_input(seen: Sighting) -> Iterator[Guess]:
    yield Guess(TOOLKIT_MISMATCH, 6, "an input may come from a newer toolkit")


@on_guess(Symptom.OF_A_LIBRARY)
def guess_library(seen: Sighting) -> Iterator[Guess]:
    if seen.library != "cuda":
        yield Guess(TOOLKIT_MISMATCH, 1, f"lib{seen.library} may be of another release")
        if seen.library == "cudart" and seen.is_of_some_releases:
            yield Guess(TOOLKIT_MISMATCH, 6)
        if seen.is_library_given and seen.is_few_and_unusual:
            yield Guess(TOOLKIT_MISMATCH, 5)
