"""The linked code is over a limit that no single file reaches."""

from collections.abc import Iterator

from linklab.binaries import code
from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_log
from linklab.findings import Clue, Finding
from linklab.model.actions import AddFlag
from linklab.model.cause import Cause
from linklab.model.log import BuildSystem, Notice, Stage, Topic
from linklab.symbols import demangle, qualified_name

REGISTER_LIMIT = Cause(
    "register-limit",
    fix=(
        "cap the callee's file with -maxrregcount, or relax the kernel's __launch_bounds__ and "
        "launch smaller blocks"
    ),
)
CONSTANT_OVERFLOW = Cause(
    "constant-overflow",
    fix="move a table from __constant__ to __device__: one device link shares 64 KiB",
)
SHARED_MEMORY_OVERFLOW = Cause(
    "shared-memory-overflow",
    fix=(
        "keep the __shared__ arrays of the kernel and its callees within 48 KiB, as by passing "
        "one buffer down; for more, use dynamic shared memory and raise "
        "cudaFuncAttributeMaxDynamicSharedMemorySize"
    ),
)
FATBIN_TOO_LARGE = Cause(
    "fatbin-too-large",
    fix="build for fewer architectures, add -Xfatbin -compress-all, or split the library",
    wordings={
        BuildSystem.CMAKE: "shorten CMAKE_CUDA_ARCHITECTURES, or split the library",
    },
    message="relocation truncated to fit: R_X86_64_PC32 against ...",
    note=(
        "Host code reaches its data by 32-bit offsets. The embedded device code lies between the "
        "two, in one copy for each architecture; past 2 GiB the offsets no longer fit."
    ),
)


@on_log(Stage.DEVICE_LINK)
def limits(evidence: Evidence) -> Iterator[Finding]:
    """Registers and constant memory, which only the link can add up."""
    for notice in evidence.log.notices(Topic.REGISTER_COUNT):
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
        yield Finding(
            "register-limit", "certain", headline, clues, actions=actions, explains=(notice,)
        )
    for notice in evidence.log.notices(Topic.GENERATED_CONSTANTS):
        clue = Clue(qualified_name(notice.symbol), "reaches more literals than fit in 64 KiB")
        headline = "the compiler's own constants overflow constant memory"
        fix = "compile with -Xptxas --disable-optimizer-constants"
        yield Finding("constant-overflow", "likely", headline, (clue,), fix, explains=(notice,))
    for notice in evidence.log.notices(Topic.CONSTANT_SPACE):
        headline = f"the linked files have too much __constant__ data{_amounts(notice)}"
        users = tuple(
            evidence.clue(unit, f"has {size:,} bytes")
            for unit in evidence.files.named.units
            if not unit.covers and (size := code.constant_bytes(unit))
        )
        yield Finding("constant-overflow", "certain", headline, users, explains=(notice,))
    for notice in evidence.log.notices(Topic.SHARED_SPACE):
        remark = "has the __shared__ arrays of all the functions that it can call"
        yield Finding(
            SHARED_MEMORY_OVERFLOW.name,
            "certain",
            f"a kernel has too much static shared memory{_amounts(notice)}",
            (Clue(demangle(notice.symbol) or "it", remark),),
            explains=(notice,),
        )


def _amounts(notice: Notice) -> str:
    if not notice.found:
        return ""
    return f": {int(notice.found, 16):,} bytes of {int(notice.allowed, 16):,}"


@on_log(Stage.HOST_LINK)
def size(evidence: Evidence) -> Iterator[Finding]:
    """Device code has pushed the host's code and data more than 2 GiB apart."""
    notices = evidence.log.notices(Topic.RELOCATION_OVERFLOW)
    signs = {notice.symbol for notice in notices}
    # A large array ends the program, so it cannot come between code and its offset table.
    in_the_middle = "GOTPCREL" in signs and not evidence.log.other_platform
    if not notices or "COMMON" in signs or not (evidence.log.mentions_cuda or in_the_middle):
        return
    yield Finding(
        "fatbin-too-large",
        "likely" if evidence.log.mentions_cuda else "possible",
        "the output has outgrown the 2 GiB that a relocation can span",
        (Clue("", "it holds one copy of the device code for each architecture"),),
        check="" if evidence.log.mentions_cuda else "size -A *.o | grep fatbin",
        more=len(notices) - 1,
        explains=tuple(notices),
    )


@on_log(Stage.HOST_LINK)
def small_offset_table(evidence: Evidence) -> Iterator[Finding]:
    """On aarch64 the same words tell of -fpic, whose offset table holds 4,096 entries."""
    notices = evidence.log.notices(Topic.SMALL_GOT_FULL)
    if notices and evidence.log.mentions_cuda:
        yield Finding(
            "missing-fpic",
            "likely",
            "the objects have more symbols than -fpic allows; the device code's size is no matter",
            (evidence.clue(notices[0].file, "was compiled with -fpic"),),
            "compile with -Xcompiler -fPIC in place of -fpic, and rebuild",
            explains=tuple(notices),
        )
