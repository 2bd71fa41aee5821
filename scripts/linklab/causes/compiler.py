"""Failures and warnings from compiling one file."""

from collections.abc import Iterator

from linklab.causes.missing_rdc import relocatable_actions
from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_log
from linklab.findings import Finding, Severity
from linklab.model.cause import Cause
from linklab.model.log import BuildSystem, Stage, Topic

_SEPARATE_COMPILATION = {
    BuildSystem.CMAKE: "set_target_properties(<target> PROPERTIES CUDA_SEPARABLE_COMPILATION ON)",
    BuildSystem.MSBUILD: "set CUDA C/C++ > Common > Generate Relocatable Device Code to Yes",
}

LAUNCH_WITHOUT_RDC = Cause(
    "launch-without-rdc",
    fix="compile with -dc (-rdc=true -c), and link with nvcc or add -dlink",
    wordings={
        **_SEPARATE_COMPILATION,
        BuildSystem.BAZEL: "set rdc = True on the cuda_library",
        BuildSystem.TORCH_EXTENSION: (
            "add -rdc=true to extra_compile_args['nvcc'] and pass dlink=True to CUDAExtension"
        ),
        BuildSystem.MESON: (
            "add '-rdc=true' to the target's cuda_args, and its -arch to link_args"
        ),
    },
)
DEVICE_SYNCHRONIZE_REMOVED = Cause(
    "device-synchronize-removed",
    fix="move the work that follows the wait into a kernel launched into cudaStreamTailLaunch",
)
EXTERN_VARIABLE_WITHOUT_RDC = Cause(
    "extern-variable-without-rdc",
    fix="compile the files that share the variable with -dc",
    wordings=_SEPARATE_COMPILATION,
)


@on_log(Stage.COMPILE, first=True)
def front_end(evidence: Evidence) -> Iterator[Finding]:
    """The nvcc front end said what is wrong in so many words."""
    for notice in evidence.log.notices(Topic.LAUNCH_NEEDS_RDC):
        clue = evidence.clue(notice.file or "the file", "is compiled as a whole program")
        headline = "a launch from device code needs relocatable device code"
        yield Finding(
            "launch-without-rdc",
            "certain",
            headline,
            (clue,),
            actions=relocatable_actions(evidence, notice),
            explains=(notice,),
        )
    for notice in evidence.log.notices(Topic.DEVICE_SYNCHRONIZE):
        clue = evidence.clue(notice.file or "the file", "waits inside a kernel")
        headline = "device code calls cudaDeviceSynchronize, which CUDA 12 removed there"
        yield Finding(
            "device-synchronize-removed", "certain", headline, (clue,), explains=(notice,)
        )
    for notice in evidence.log.notices(Topic.EXTERN_MADE_STATIC):
        remark = "is compiled as a whole program, so it gets a zeroed copy of its own"
        yield Finding(
            "extern-variable-without-rdc",
            "certain",
            f"the extern device variable {notice.symbol} is not shared between files",
            (evidence.clue(notice.file or "the file", remark),),
            severity=Severity.WARNING,
            actions=relocatable_actions(evidence, notice),
            explains=(notice,),
        )
    for notice in evidence.log.notices(Topic.INLINE_VARIABLE_NEEDS_RDC):
        yield Finding(
            "extern-variable-without-rdc",
            "certain",
            "files can share an inline device variable only as relocatable device code",
            (evidence.clue(notice.file or "the file", "is compiled as a whole program"),),
            "compile with -dc; or make the variable static, if each file may have its own copy",
            explains=(notice,),
        )
