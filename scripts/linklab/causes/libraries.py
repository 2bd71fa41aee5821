"""A library of the toolchain is not given to the host link, or the linker cannot find it."""

import re
from collections.abc import Iterator

from linklab.causes.missing_cudadevrt import MISSING_CUDADEVRT
from linklab.engine import Cause, Clue, Evidence, Finding, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Flaw, Problem, on_fault
from linklab.link.stand_ins import runtime_name
from linklab.model.actions import AddInput
from linklab.model.log import BuildSystem, Notice, Stage
from linklab.model.releases import nvidia_library
from linklab.symbols import Role, has_c_linkage, library_of, role


def _adding(library: str, target: str) -> dict[BuildSystem, str]:
    """How each build system adds a library to a link. CMake's toolkit package may have a target."""
    found = f"find_package(CUDAToolkit) and target_link_libraries(<target> CUDA::{target})"
    return {
        BuildSystem.CMAKE: found if target else f"target_link_libraries(<target> {library})",
        BuildSystem.MSBUILD: f"add {library}.lib to Linker > Input > Additional Dependencies",
        BuildSystem.SETUPTOOLS: f"add '{library}' to the extension's libraries",
        BuildSystem.TORCH_EXTENSION: f"add '{library}' to CUDAExtension's libraries",
        BuildSystem.MESON: f"add dependency('cuda', modules: ['{library}']) to its dependencies",
    }


MISSING_CUDART = Cause(
    "missing-cudart",
    fix="add -L$CUDA_HOME/lib64 -lcudart after the objects, or link with nvcc",
    fix_in=_adding("cudart", "cudart"),
    test="make VERBOSE=1 | grep cudart  # is it on the link at all?",
    fires=["undefined reference to `cudaMalloc'"],
    silent=['a.cu(4): error: identifier "cudaMalloc" is undefined'],
)
MISSING_DRIVER_LIBRARY = Cause(
    "missing-driver-library",
    fix="add -lcuda after the objects, and -L$CUDA_HOME/lib64/stubs if no driver is installed",
    fix_in=_adding("cuda", "cuda_driver"),
    note=(
        "Functions named cu... belong to the driver API, in libcuda. Those named cuda... belong "
        "to the runtime, in libcudart. nvcc links the runtime by itself, but never the driver "
        "library, which comes with the GPU driver. For machines without one the toolkit has a "
        "stub in lib64/stubs; link against it, but never put it on the path at run time."
    ),
    test="make VERBOSE=1 | grep -w -e -lcuda  # is it on the link at all?",
    fires=["undefined reference to `cuInit'"],
    silent=["undefined reference to `cudaMalloc'"],
)
MISSING_TOOLKIT_LIBRARY = Cause(
    "missing-toolkit-library",
    fix="add the library that has the symbol to the link, after the objects",
    note=(
        "cuBLAS, cuFFT, NVRTC, NCCL and the others are libraries of their own. Their headers "
        "only declare the functions, and nvcc links none of them unasked. The start of a "
        "function's name tells its library: cublasCreate_v2 needs -lcublas."
    ),
    test="nm -A --defined-only $CUDA_HOME/lib64/*.a | grep NAME  # is that one linked?",
    fires=["undefined reference to `cublasCreate_v2'"],
    silent=["/usr/bin/ld: cannot find -lcurl"],
)
DEPENDENCY_NOT_FOUND = Cause(
    "dependency-not-found",
    fix=(
        "give the linker the folder of the CUDA library that the shared library needs, with "
        "-Wl,-rpath-link,FOLDER or in LD_LIBRARY_PATH (-L does not count here); if that release "
        "is not installed, rebuild the shared library with the one that is"
    ),
    note=(
        "When it links a program, GNU ld also opens the libraries that its shared libraries need, "
        "to check their symbols. It looks for those as the loader would, and not in the -L folders."
    ),
    test="ldd LIBRARY.so | grep 'not found'  # does the shared library lack one?",
    fires=["warning: libcudart.so.12, needed by libx.so, not found (try using -rpath-link)"],
    silent=["warning: libtiff.so.5, needed by libx.so, not found (try using -rpath-link)"],
)

_CAUSES = {"cudart": MISSING_CUDART, "cudadevrt": MISSING_CUDADEVRT, "cuda": MISSING_DRIVER_LIBRARY}
_LIBRARY = r"-l(?:CUDA::|:lib)?(?P<symbol>[\w+-]+(?:\.\d+)*)"
_ARCHIVE_OR_SHARED = r"(?P<file>[^\s'\"`‘]{0,500}/lib(?P<symbol>[\w+-]+)\.(?:a|so)[.\d]*)"
_CMAKE_NAMES = {"nvidia-ml": "nvml", "cufile": "cuFile"}
_FINDING_IT = {
    "toolkit": 'add -L"$CUDA_HOME/lib64" to the link; the toolkits of conda and pip keep their '
    "libraries in lib, so there use that folder, or make lib64 a link to it",
    "driver": 'make lib{0}.so findable: add -L"$CUDA_HOME/lib64/stubs" to the link or that folder '
    "to LIBRARY_PATH (for Triton, TRITON_LIBCUDA_PATH), or link the name to lib{0}.so.1",
    "elsewhere": "install {0}, which the toolkit lacks, and give the link its folder",
}
_WITHOUT_DRIVER = (
    'on a machine without a driver, add -L"$CUDA_HOME/lib64/stubs" -lcuda to the link, or link '
    "with -Wl,--allow-shlib-undefined"
)
_DRIVER_PART_ABSENT = (
    "give the linker the driver's libraries with -Wl,-rpath-link,FOLDER (a container has them only "
    "under --gpus all, or --runtime nvidia on Jetson), or link with -Wl,--allow-shlib-undefined"
)


@on_notice(
    rf"can ?(?:not )+find {_LIBRARY}",
    rf"unable to find library {_LIBRARY}",
    rf"ld: file not found: {_LIBRARY}",
    rf"ne peut (?:pas )?trouver {_LIBRARY}",
    rf"no se puede encontrar {_LIBRARY}",
    rf"impossibile trovare {_LIBRARY}",
    rf"невозможно найти {_LIBRARY}",
    rf"找不到 {_LIBRARY}",
    rf": kann {_LIBRARY}",
    rf"{_LIBRARY} が見つかりません",
    r"library not found: (?P<symbol>[\w.+-]+)",
    r"could not find native static library \W?(?P<symbol>[\w+-]+)",
    r"cannot find (?:\S*/)?lib(?P<symbol>[\w+-]+)\.(?:so|a)\b",
    r"could not open \W?(?P<symbol>[\w+-]+)\.lib\b",
    r"cannot open (?:input )?file \W?(?P<symbol>[\w+-]+)\.lib\b",
    r"LNK11(?:04|81)\b.*?\b(?P<symbol>[\w+-]+)\.lib\b",
)
def not_found(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """The link names one of NVIDIA's libraries, and the linker has no folder with it."""
    name = _undecorated(notice.symbol)
    if not (library := nvidia_library(name)):
        return
    cause = _CAUSES.get(name, MISSING_TOOLKIT_LIBRARY)
    headline = f"the link asks for the library {notice.symbol}, and the linker cannot find it"
    fix = _FINDING_IT[library.home].format(name)
    if evidence.log.on_windows and library.home != "elsewhere":
        fix = f"add the folder of {name}.lib, usually $(CUDA_PATH)\\lib\\x64, to the library path"
    yield Finding(cause.name, "certain", headline, fix=fix)


def _undecorated(text: str) -> str:
    """Take off what CMake leaves around the name of a library that it could not resolve."""
    name = re.sub(r"^(?:CUDA|opencv_dep)_|(?:_static)?(?:_LIBRARY-NOTFOUND|\.[\d.]+)?$", "", text)
    return name.lower() if name.isupper() else name


@on_notice(
    rf"No rule to make target \W?{_ARCHIVE_OR_SHARED}",
    rf"ninja: error: \W?{_ARCHIVE_OR_SHARED}\W*, needed by",
    rf"(?:cc|\+\+|clang)[-.\d]*: error: {_ARCHIVE_OR_SHARED}: No such file",
    rf"error: no such file or directory: \W?{_ARCHIVE_OR_SHARED}",
    r"^CUDA_(?P<symbol>\w+)_LIBRARY(?: \(ADVANCED\))?$",
    r"failed to link against lib(?P<symbol>\w+)",
    r"^CUDA::(?P<symbol>\w+)$",
    r'links to target "CUDA::(?P<symbol>\w+)',
)
def not_configured(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """The build stops short of the link: it has no path for the library, or a wrong one."""
    name = _undecorated(notice.symbol)
    if nvidia_library(name):
        fix = (
            f"install lib{name} or correct its path (the driver's have stubs in lib64/stubs); in "
            "CMake, delete CMakeCache.txt, set CUDAToolkit_ROOT and call find_package(CUDAToolkit)"
        )
        yield Finding(
            _CAUSES.get(name, MISSING_TOOLKIT_LIBRARY).name,
            "likely" if notice.file else "possible",
            f"the build needs the library {name}, and does not find it",
            (evidence.clue(notice.file, "is not there"),) if notice.file else (),
            fix,
        )


@on_notice(
    r"warning: (?P<symbol>\S+), needed by (?P<file>.+), not found",
    r"(?P<symbol>\blib\S+), [^,]{0,30} (?P<file>\S+), [^(]{0,40}\(.{0,40} -rpath-link",
)
def dependencies(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """The linker says which library of NVIDIA's a shared library needs, and that it is absent."""
    undefined = evidence.log.undefined(Stage.HOST_LINK)
    library = notice.symbol.removeprefix("lib").partition(".so")[0]
    known = nvidia_library(library)
    if not known:
        return
    lost = [
        m
        for m in undefined
        if m.version == notice.symbol
        or library_of(m.symbol) == library
        or (m.wanted_by == notice.file and not library_of(m.symbol))
    ]
    yield Finding(
        MISSING_DRIVER_LIBRARY.name if library == "cuda" else DEPENDENCY_NOT_FOUND.name,
        "certain",
        f"the linker cannot find {notice.symbol}",
        (evidence.clue(notice.file, "needs it"),),
        _WITHOUT_DRIVER if library == "cuda" else _DRIVER_PART_ABSENT if known.in_driver else "",
        explains=tuple(lost),
    )


@on_fault(Flaw.UNDEFINED)
def runtime_not_on_the_link(problem: Problem) -> Iterator[Finding]:
    """The model's link has no CUDA runtime at all."""
    host = problem.chain.host
    is_absent = host and not any("cudart" in runtime_name(each.spelling) for each in host.inputs)
    if is_absent and not problem.on_device and role(problem.symbol) is Role.RUNTIME:
        clue = problem.clue(problem.wanter, f"needs {problem.symbol}")
        action = AddInput(problem.link, "-lcudart")
        headline = "the link has no CUDA runtime"
        yield problem.finding(MISSING_CUDART, [clue], [action], problem.if_known, headline)


@on_guess(Symptom.OF_A_LIBRARY)
def guess_left_out(seen: Sighting) -> Iterator[Guess]:
    cause, library = _CAUSES.get(seen.library, MISSING_TOOLKIT_LIBRARY), seen.library
    fix = ""
    if cause is MISSING_TOOLKIT_LIBRARY:
        known = nvidia_library(library)
        target = _CMAKE_NAMES.get(library, library if known and known.home == "toolkit" else "")
        plain = f"add -l{library} to the link, after the objects"
        fix = _adding(library, target).get(seen.evidence.build_system, plain)
    can_add = seen.link and not seen.is_library_given
    actions = (AddInput(seen.step, f"-l{library}"),) if can_add else ()
    reason = f"lib{seen.library} has it, and may be missing from the link"
    yield Guess(cause, 4 if seen.is_library_given else 6, reason, fix, actions)
    if seen.is_library_left_out:
        yield Guess(cause, 7, Clue("the link", f"is not given lib{seen.library}"))
    if seen.is_versioned:
        yield Guess(cause, -4)
    # dlsym names the library in which it looked, so that one is there.
    if seen.at_load and seen.file.leaf.startswith(f"lib{seen.library}."):
        yield Guess(cause, -6)
    # Every object of nvcc's wants more than these, so something has served it as a runtime.
    if all(re.match(r"__cuda(?:InitModule|Register\w*Var)", name) for name in seen.symbols):
        yield Guess(cause, -2)


@on_guess(Symptom.OF_THE_PROJECT)
def guess_companion(seen: Sighting) -> Iterator[Guess]:
    if seen.by_toolkit_archive and "cudart" not in seen.file.path and has_c_linkage(seen.symbol):
        fix = (
            "add the toolkit's archive that defines it after the one in need: libculibos.a, or for "
            "cuSOLVER its lapack and metis archives; or link the shared library instead"
        )
        reason = "the toolkit's archives need one another, and cannot say so"
        yield Guess(MISSING_TOOLKIT_LIBRARY, 5, reason, fix)


@on_guess(Symptom.OF_A_LIBRARY, Symptom.OF_THE_PROJECT)
def guess_dependency(seen: Sighting) -> Iterator[Guess]:
    if seen.at_load:
        return
    if seen.library and seen.file.is_shared_library:
        reason = f"the linker may not find the lib{seen.library} that {seen.user} needs"
        yield Guess(DEPENDENCY_NOT_FOUND, 4, reason)
    if seen.library and seen.is_versioned:
        reason = f"{seen.user} already names {seen.version}, but the linker does not find it"
        yield Guess(DEPENDENCY_NOT_FOUND, 5, reason)
    if seen.by_nvidia_library and not (seen.library or seen.is_versioned):
        reason = f"the linker may not find a library of the driver that {seen.user} needs"
        yield Guess(DEPENDENCY_NOT_FOUND, 5, reason, _DRIVER_PART_ABSENT)
