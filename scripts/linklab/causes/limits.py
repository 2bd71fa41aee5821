"""The linked code is over a limit that no single file reaches."""

from collections.abc import Iterator

from linklab.binaries import code
from linklab.engine import Cause, Clue, Evidence, Finding, on_log, on_notice
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.model.actions import AddFlag
from linklab.model.log import BuildSystem, Notice, Stage, Topic
from linklab.symbols import demangle

REGISTER_LIMIT = Cause(
    "register-limit",
    fix=(
        "cap the callee's file with -maxrregcount, or relax the kernel's __launch_bounds__ and "
        "launch smaller blocks"
    ),
    test="cuobjdump -res-usage PROGRAM  # is REG times the block's size over 65,536?",
    fires=["step: too many resources requested for launch"],
    silent=["ptxas info : Used 70 registers"],
)
CONSTANT_OVERFLOW = Cause(
    "constant-overflow",
    fix="move a table from __constant__ to __device__: one device link shares 64 KiB",
    fires=["File uses too much global constant data (0x18000 bytes, 0x10000 max)"],
)
SHARED_MEMORY_OVERFLOW = Cause(
    "shared-memory-overflow",
    fix=(
        "keep the __shared__ arrays of the kernel and its callees within 48 KiB, as by passing "
        "one buffer down; for more, use dynamic shared memory and raise "
        "cudaFuncAttributeMaxDynamicSharedMemorySize"
    ),
    fires=["Entry function 'f' uses too much shared data (0xd000 bytes, 0xc000 max)"],
    silent=["Entry function 'f' uses too much local data (0xd000 bytes, 0xc000 max)"],
)
FATBIN_TOO_LARGE = Cause(
    "fatbin-too-large",
    fix="build for fewer architectures, add -Xfatbin -compress-all, or split the library",
    fix_in={BuildSystem.CMAKE: "shorten CMAKE_CUDA_ARCHITECTURES, or split the library"},
    note=(
        "Host code reaches its data by 32-bit offsets. The embedded device code lies between the "
        "two, in one copy for each architecture; past 2 GiB the offsets no longer fit."
    ),
    test="size -A *.o | grep fatbin  # do these sizes add up to nearly 2 GiB?",
    fires=["a.cu.o: relocation truncated to fit: R_X86_64_PC32 against `.bss'"],
    silent=["a.cu.o: relocation truncated to fit: R_X86_64_PC32 against `x' in COMMON"],
)

_OVER_LIMIT = r"(?: \((?P<found>0x[0-9a-f]+) bytes[^,]*, (?P<allowed>0x[0-9a-f]+) max)?"
_SECTION = r"(?:.{0,500}?(?P<symbol>COMMON|GOTPCREL))?"
_OVERFLOW = Topic(
    rf"relocation truncated to fit{_SECTION}",
    r"relocation R_\w+?(?P<symbol>GOTPCREL)?X? (?:against .* )?out of range",
    rf"relocation overflow{_SECTION}",
    r"failed to convert (?P<symbol>GOTPCREL)",
    r"PC-relative offset overflow",
    r"LNK1248",
)
_OUT_OF_RESOURCES = Topic(
    r"too many resources requested for launch",
    r"cudaErrorLaunchOutOfResources",
    r"CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES",
    headline="a block needs more registers than the GPU has",
)


@on_notice(
    r"function <symbol> with max regcount of (?P<allowed>\d+) calls function "
    r"<other_symbol> with regcount of (?P<found>\d+)"
)
def registers(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    clues = (
        Clue(demangle(notice.symbol), f"may use {notice.allowed} registers"),
        Clue(demangle(notice.other_symbol), f"was compiled apart and uses {notice.found}"),
    )
    headline = "a kernel calls a function that needs more registers than it may use"
    files, callee = evidence.files, notice.other_symbol
    objects = (b for b in files.mentioning(callee) if callee in b.device_defined)
    steps = [files.step_of(b) for b in objects if b.modules and not b.is_linked]
    cap = f"-maxrregcount={notice.allowed}"
    actions = tuple(AddFlag(step, cap) for step in steps if step.command)[:1]
    yield Finding(REGISTER_LIMIT.name, "certain", headline, clues, actions=actions)


@on_guess(_OUT_OF_RESOURCES)
def guess_registers(seen: Sighting) -> Iterator[Guess]:
    yield Guess(REGISTER_LIMIT, 3, "a function in another file may have raised the count")


@on_notice(rf"uses too much (?:global )?constant data{_OVER_LIMIT}")
def constants(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    headline = f"the linked files have too much __constant__ data{_amounts(notice)}"
    users = tuple(
        evidence.clue(unit, f"has {size:,} bytes")
        for unit in evidence.files.named.units
        if not unit.covers
        and (size := max((c.constant_bytes for c in code.cubins(unit)), default=0))
    )
    yield Finding(CONSTANT_OVERFLOW.name, "certain", headline, users)


@on_notice(rf"(?:function <symbol> )?uses too much shared data{_OVER_LIMIT}")
def shared_memory(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    remark = "has the __shared__ arrays of all the functions that it can call"
    clue = Clue(demangle(notice.symbol) or "it", remark)
    headline = f"a kernel has too much static shared memory{_amounts(notice)}"
    yield Finding(SHARED_MEMORY_OVERFLOW.name, "certain", headline, (clue,))


def _amounts(notice: Notice) -> str:
    if not notice.found:
        return ""
    return f": {int(notice.found, 16):,} bytes of {int(notice.allowed, 16):,}"


@on_log(Stage.HOST_LINK)
def size(evidence: Evidence) -> Iterator[Finding]:
    """Device code has pushed the host's code and data more than 2 GiB apart."""
    notices = evidence.log.notices(_OVERFLOW)
    signs = {notice.symbol for notice in notices}
    # A large array ends the program, so it cannot come between code and its offset table.
    in_the_middle = "GOTPCREL" in signs and not evidence.log.other_platform
    if not notices or "COMMON" in signs or not (evidence.log.mentions_cuda or in_the_middle):
        return
    yield Finding(
        FATBIN_TOO_LARGE.name,
        "likely" if evidence.log.mentions_cuda else "possible",
        "the output has outgrown the 2 GiB that a relocation can span",
        (Clue("", "it holds one copy of the device code for each architecture"),),
        more=len(notices) - 1,
        explains=tuple(notices),
    )
