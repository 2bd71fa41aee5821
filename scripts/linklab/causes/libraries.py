"""A library of the toolchain is not given to the host link, or the linker cannot find it."""

import os
import posixpath
import re
import shlex
from collections.abc import Iterator

from linklab.causes.missing_cudadevrt import MISSING_CUDADEVRT
from linklab.engine import Cause, Clue, Evidence, Finding, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Flaw, Problem, on_fault
from linklab.link.stand_ins import runtime_name
from linklab.model.actions import AddFlag, AddInput, Step
from linklab.model.command import Action
from linklab.model.log import BuildSystem, Notice, Stage
from linklab.model.releases import nvidia_library
from linklab.symbols import Role, library_of, role

MISSING_CUDART = Cause(
    "missing-cudart",
    fix="add -L$CUDA_HOME/lib64 -lcudart after the objects, or link with nvcc",
    fix_in={
        BuildSystem.CMAKE: (
            "find_package(CUDAToolkit) and target_link_libraries(<target> CUDA::cudart)"
        ),
        BuildSystem.MSBUILD: "add cudart_static.lib to Linker > Input > Additional Dependencies",
        BuildSystem.BAZEL: "add the CUDA runtime's target to deps",
        BuildSystem.SETUPTOOLS: "add 'cudart' to the extension's libraries",
        BuildSystem.MESON: "add dependency('cuda') to the target's dependencies",
        BuildSystem.CARGO: (
            'in build.rs, print "cargo:rustc-link-lib=cudart", and the toolkit\'s lib64 as '
            '"cargo:rustc-link-search"'
        ),
    },
    test="make VERBOSE=1 | grep cudart  # is it on the link at all?",
    fires=["undefined reference to `cudaMalloc'"],
    silent=['a.cu(4): error: identifier "cudaMalloc" is undefined'],
)
MISSING_DRIVER_LIBRARY = Cause(
    "missing-driver-library",
    fix="add -lcuda after the objects, and -L$CUDA_HOME/lib64/stubs if no driver is installed",
    fix_in={
        BuildSystem.CMAKE: (
            "find_package(CUDAToolkit) and target_link_libraries(<target> CUDA::cuda_driver)"
        ),
        BuildSystem.MSBUILD: "add cuda.lib to Linker > Input > Additional Dependencies",
        BuildSystem.BAZEL: "add the CUDA driver's target, or its stub, to deps",
        BuildSystem.SETUPTOOLS: "add 'cuda' to the extension's libraries",
    },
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
_HAS_ARCHIVE = re.compile("cublas|cufft|curand|cusolver|cusparse|npp|nvrtc|nvJitLink")
_CMAKE_NAMES = {"nvidia-ml": "nvml", "cufile": "cuFile"}
# What CMake leaves around the name of a library that it could not resolve.
_DECORATION = re.compile(r"^(?:CUDA|opencv_dep)_|(?:_static)?(?:_LIBRARY-NOTFOUND|\.[\d.]+)?$")
_WITHOUT_DRIVER = (
    'on a machine without a driver, add -L"$CUDA_HOME/lib64/stubs" -lcuda to the link, or link '
    "with -Wl,--allow-shlib-undefined"
)
_DRIVER_PART_ABSENT = (
    "give the linker the driver's libraries with -Wl,-rpath-link,FOLDER (a container has them only "
    "under --gpus all, or --runtime nvidia on Jetson), or link with -Wl,--allow-shlib-undefined"
)


def _cause_without(library: str) -> Cause:
    return _CAUSES.get(library, MISSING_TOOLKIT_LIBRARY)


def _adding(library: str, system: BuildSystem) -> str:
    """How to add one of those libraries to a link."""
    known = nvidia_library(library)
    if (
        system is BuildSystem.CMAKE
        and known
        and (known.home == "toolkit" or library in _CMAKE_NAMES)
    ):
        target = f"CUDA::{_CMAKE_NAMES.get(library, library)}"
        return f"find_package(CUDAToolkit) and target_link_libraries(<target> {target})"
    if system is BuildSystem.MSBUILD:
        return f"add {library}.lib to Linker > Input > Additional Dependencies"
    if system in (BuildSystem.SETUPTOOLS, BuildSystem.TORCH_EXTENSION):
        return f"add '{library}' to the extension's libraries"
    return f"add -l{library} to the link, after the objects"


@on_notice(
    rf"can ?(?:not )+find {_LIBRARY}",
    rf"unable to find library {_LIBRARY}",
    rf"library not found for {_LIBRARY}",
    rf"ld: file not found: {_LIBRARY}",
    rf"ne peut (?:pas )?trouver {_LIBRARY}",
    rf"no se puede encontrar {_LIBRARY}",
    rf"impossibile trovare {_LIBRARY}",
    rf"невозможно найти {_LIBRARY}",
    rf"找不到 {_LIBRARY}",
    rf": kann {_LIBRARY}",
    rf"{_LIBRARY} が見つかりません",
    r"library not found: (?P<symbol>[\w.+-]+)",
    r"ld: library <symbol> not found",
    r"could not find native static library \W?(?P<symbol>[\w+-]+)",
    r"cannot find (?:\S*/)?lib(?P<symbol>[\w+-]+)\.(?:so|a)\b",
    r"could not open \W?(?P<symbol>[\w+-]+)\.lib\b",
    r"cannot open (?:input )?file \W?(?P<symbol>[\w+-]+)\.lib\b",
    r"LNK11(?:04|81)\b.*?\b(?P<symbol>[\w+-]+)\.lib\b",
)
def not_found(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """The link names one of NVIDIA's libraries, and the linker has no folder with it."""
    if library := _library_in(notice):
        yield _not_found(evidence, notice, library)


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
    if library := _library_in(notice):
        stub = "; with no driver, use lib64/stubs/libcuda.so" * (library == "cuda")
        fix = (
            f"install lib{library} or correct its path; in CMake, delete CMakeCache.txt, call "
            f"find_package(CUDAToolkit) first, and set CUDAToolkit_ROOT to the toolkit{stub}"
        )
        yield Finding(
            _cause_without(library).name,
            "likely" if notice.file else "possible",
            f"the build needs the library {library}, and does not find it",
            (evidence.clue(notice.file, "is not there"),) if notice.file else (),
            _withdrawn(library) or fix,
        )


def _library_in(notice: Notice) -> str:
    """The library that a notice names, if it is NVIDIA's."""
    name = _DECORATION.sub("", notice.symbol)
    return "" if not nvidia_library(name) else name.lower() if name.isupper() else name


def _not_found(evidence: Evidence, notice: Notice, library: str) -> Finding:
    link = evidence.failed_link(notice, Action.LINK)
    searched = link.library_folders if link else ()
    siblings = [f.removesuffix("64") for f in searched if posixpath.basename(f) == "lib64"]
    names = (f"lib{notice.symbol}.so", f"lib{notice.symbol}.a")
    places = [(folder, evidence.files.directory / folder) for folder in siblings]
    folder = next((f for f, path in places if any(os.path.exists(path / n) for n in names)), "")
    option = f"-L{os.path.abspath(evidence.files.directory / folder)}"
    return Finding(
        _cause_without(library).name,
        "certain",
        f"the link asks for the library {notice.symbol}, and the linker cannot find it",
        (Clue(folder, "has it, and the link looks in lib64"),) if folder else (),
        f"add {shlex.quote(option)} to the link" if folder else _finding_it(library, evidence),
        actions=(AddFlag(Step(link.output, command=link), option),) if link and folder else (),
    )


def _finding_it(library: str, evidence: Evidence) -> str:
    known = nvidia_library(library)
    if advice := _withdrawn(library):
        return advice
    if known and known.home == "elsewhere":
        return f"install {library}, which the toolkit lacks, and give the link its folder"
    if evidence.log.on_windows:
        return (
            f"add the folder of {library}.lib, usually $(CUDA_PATH)\\lib\\x64, to the library path"
        )
    if known and known.in_driver:
        return (
            f'make lib{library}.so findable: add -L"$CUDA_HOME/lib64/stubs" to the link or that '
            f"folder to LIBRARY_PATH, or link the name to the driver's lib{library}.so.1"
            + "; Triton reads its folder from TRITON_LIBCUDA_PATH"
            * (library == "cuda")
        )
    return (
        'add -L"$CUDA_HOME/lib64" to the link; the toolkits of conda and pip keep their libraries '
        "in lib, so there use that folder, or make lib64 a link to it"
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
        _WITHOUT_DRIVER if library == "cuda" else _DRIVER_PART_ABSENT * known.in_driver,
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
    cause, library = _cause_without(seen.library), seen.library
    # The toolkit's archives call functions that only its other archives export.
    if _HAS_ARCHIVE.match(library) and re.search(r"lib(?:cu|nv|npp)\w*\.a$", seen.file.path):
        library += "_static"
    fix = _adding(library, seen.evidence.build_system) if cause is MISSING_TOOLKIT_LIBRARY else ""
    actions = (AddInput(seen.step, f"-l{library}"),) if seen.link else ()
    reason = f"lib{seen.library} has it, and may be missing from the link"
    if seen.is_library_given:
        yield Guess(cause, 4, reason, fix)
    else:
        yield Guess(cause, 6, reason, fix, actions)
    if seen.is_library_left_out:
        yield Guess(cause, 7, Clue("the link", f"is not given lib{seen.library}"))
    if seen.is_versioned:
        yield Guess(cause, -4)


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


def _withdrawn(library: str) -> str:
    known = nvidia_library(library)
    return known.withdrawn if known else ""
