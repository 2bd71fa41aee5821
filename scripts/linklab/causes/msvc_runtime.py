"""nvcc and cl were told to use different C++ runtimes of Visual Studio."""

from collections.abc import Iterator

from linklab.engine import Cause, Evidence, Finding, on_log
from linklab.model.log import BuildSystem, Stage, Topic

MSVC_RUNTIME_MISMATCH = Cause(
    "msvc-runtime-mismatch",
    fix="give nvcc the same /MD or /MT as the C++ files, as -Xcompiler /MD, and rebuild",
    fix_in={
        BuildSystem.CMAKE: (
            "set one CMAKE_MSVC_RUNTIME_LIBRARY for all targets, take every /MD and /MT out of "
            "the flags, and rebuild; with FindCUDA, put -Xcompiler /MD or /MT in CUDA_NVCC_FLAGS"
        ),
        BuildSystem.MSBUILD: (
            "set CUDA C/C++ > Host > Runtime Library to the same /MD or /MT as C/C++ > Code "
            "Generation > Runtime Library, in every project, and rebuild"
        ),
    },
    note=(
        "All the objects of a Windows program must use one C++ runtime: the DLL (/MD) or the "
        "static one (/MT), for release or for debug. nvcc runs cl for the host code with flags of "
        "its own, so a setting made for the C++ files does not reach the CUDA files."
    ),
    test="dumpbin /directives FILE.obj  # do the objects name different runtimes?",
    fires=["a.cu.obj : error LNK2038: mismatch detected for 'RuntimeLibrary'"],
    silent=["a.obj : error LNK2038: mismatch detected for 'RuntimeLibrary'"],
)

_RUNTIMES_DIFFER = Topic(
    r"LNK2038.{0,80}RuntimeLibrary.{0,80}?(?P<found>M[TD]d?)_.{0,80}?(?P<allowed>M[TD]d?)_",
    r"LNK2038.{0,80}(?:RuntimeLibrary|_ITERATOR_DEBUG_LEVEL)",
    files="two objects",
)


@on_log(Stage.HOST_LINK)
def runtimes_differ(evidence: Evidence) -> Iterator[Finding]:
    """Between two C++ objects, the same message is no matter of CUDA's."""
    notices = evidence.log.notices(_RUNTIMES_DIFFER)
    ours = [n for n in notices if evidence.is_cuda(n.file) or evidence.is_cuda(n.other_file)]
    for notice in ours or (notices[:1] if evidence.log.mentions_cuda else []):
        sides = ((notice.file, notice.found), (notice.other_file, notice.allowed))
        yield Finding(
            MSVC_RUNTIME_MISMATCH.name,
            "certain" if ours else "possible",
            "CUDA and C++ objects were compiled for different C++ runtimes",
            tuple(evidence.clue(file, f"has /{flag}") for file, flag in sides if flag),
            explains=(notice,),
        )
