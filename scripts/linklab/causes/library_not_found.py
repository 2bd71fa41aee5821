"""The dynamic loader cannot find a library that a program or an extension needs."""

import glob
import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from linklab.binaries.find import real_path
from linklab.causes.cxx_abi import FRAMEWORK_MISMATCH
from linklab.engine import Cause, Clue, Evidence, Finding, loading, on_files, on_log, on_notice
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.engine.loading import MOST_EXAMINED, Startup
from linklab.findings import Confidence
from linklab.link.loader import SYSTEM, NotFound
from linklab.model.actions import AddFlag, Step
from linklab.model.log import Notice, Stage, Topic
from linklab.model.releases import nvidia_library
from linklab.observe.logs import wordings

NOT_FOUND_AT_LOAD = Cause(
    "library-not-found-at-load",
    fix=(
        "install the library, or a build of the program for the CUDA that you have, and name the "
        "library's folder in LD_LIBRARY_PATH or link with -Xlinker -rpath=FOLDER"
    ),
    test="ldconfig -p | grep -e libcu -e libnv  # is the library among these?",
    fires=["ImportError: libcudart.so.11.0: cannot open shared object file"],
    silent=["ImportError: libcurl.so.4: cannot open shared object file"],
)

_LOADED = r"(?:^|[\s'\"`(\[{=:])(?P<symbol>[^\s'\"`(\[{=:]+)"
_SHARED = r"\W{0,2}?(?P<symbol>[\w/][^\s'\"`,]*\.(?:so(?:\.\d+)*|dll|dylib))\b"
GPU_FILE = (
    r"\b(?P<symbol>(?:(?:lib)?(?:cu|nv|npp|nccl)|\w{1,60}_cuda)[\w-]{0,60}\.(?:so(?:\.\d+)*|dll)"
    r"|lib(?:cuda(?:rt)?|cudnn|cublas|nvrtc|nvvm|NVVM)(?![\w-]|\.[al]\w*))\b"
)
_GPU_LIBRARY = (
    r"\b(?P<symbol>CUDA|cuda|cu(?:DNN|dnn|BLAS|blas|FFT|SOLVER|SPARSE|PTI)|NV(?:RTC|ML|VM)"
    r"|nv(?:rtc|vm)|NCCL)\W?(?: \w+){0,2} [Ll]ibrar"
)
# How programs say that a library is absent, before its name or after it.
_ABSENT = (
    *(rf"{verb} (?:\w+ )?(?:load|open|dlopen|find|locate)\b" for verb in ("ailed to", "nable to")),
    *(rf"{verb} (?:load|open|dlopen|find|found|locate)\b" for verb in ("ould not", "ouldn't")),
    r"annot (?:load|open|dlopen|find|found|locate)\b",
    r"not be (?:found|loaded|opened|located)",
    *("rror loading", "ailure finding", " not found", " Not Found", " not loaded", " is missing"),
    *(" not configured correctly", "nicht gefunden", " introuvable", "no se encontr"),
    *("não foi encontrad", "не обнаружила", "找不到", "が見つから"),
)
_GIVEN_UP = Topic(
    r"Could not load dynamic library <symbol>",
    r"Cannot dlopen some GPU libraries",
    r"CUDA_PATH is set but CUDA wasn\W?t able to be loaded",
    r"Failed to create (?:CUDA|Tensorrt)ExecutionProvider",
    r"ExecutionProvider_(?:Cuda|CUDA): Failed to load",
    r"CUDA Setup failed despite GPU",
    rf"Could not find the bitsandbytes CUDA binary at .{{0,500}}?{GPU_FILE}",
)
_FAILED = Topic(
    rf"(?:{wordings.BY_FILE})?error while loading shared libraries: (?P<symbol>[^\s:]+)"
    r"(?:: (?P<found>file too short))?",
    rf"{_LOADED}: cannot open shared object file",
    rf"{_LOADED}: wrong ELF class",
    rf"{_LOADED} [=-]> not found",
    r"Error loading shared library (?P<symbol>[^\s:]+)",
    r"Error loading <file> which depends on <symbol>",
    r"Could not (?:dlopen|open|load|locate|find) (?:dynamic )?(?:library|module|DLL) "
    r"'(?P<symbol>[^']+\.(?:dll|so[.\d]*))'",
    rf"Could not (?:dlopen|open|load|locate|find) (?:dynamic )?"
    rf"(?:library |module |DLL )?{_SHARED}",
    rf"Unable to load (?:any of |DLL |shared library )?{_SHARED}",
    rf"Library {_SHARED} is not found or cannot be loaded",
    rf"Failed to (?:load|open|dlopen) (?:library |shared library )?{_SHARED}",
    rf"because {_SHARED} was not found",
    rf"because {_SHARED} is missing",
    r"error 126.{0,40} when trying to load <symbol>",
    r"WinError 126.{0,100}Error loading <symbol>",
    r"Cannot load symbol (?P<symbol>cudnn)",
    r"Library not loaded: (?P<symbol>\S+)",
    r"Unable to load (?P<symbol>cu[A-Z]+)\. Is it installed",
    r"UnsatisfiedLinkError: no (?P<symbol>\w+) in java",
    r"DllNotFoundException: (?:Unable to load (?:DLL|shared library) )?<symbol>",
    r"(?P<symbol>CUDNN)_STATUS_SUBLIBRARY_LOADING_FAILED",
    rf"(?=rror: {GPU_FILE} ?: )rror: lib",
    # Any line with both a library and such words, but for CMake's reports of its checks
    *(rf"^(?!-- )(?=.{{0,1000}}?{GPU_FILE}).{{0,1000}}?{words}" for words in _ABSENT),
    *(rf"^(?!-- )(?=.{{0,1000}}?{_GPU_LIBRARY}).{{0,1000}}?{words}" for words in _ABSENT),
    order=1,
    files="importer",
)
_NO_DRIVER = Topic(
    r"Found no NVIDIA driver",
    r"The NVIDIA Driver was not detected",
    headline="the program finds no NVIDIA driver",
)
_TORCH = re.compile(
    r"(?:lib)?(?:c10|torch)(?:_python|_cuda|(?P<split>_cpu|_cuda_\w+))?\.(?:so|dll)"
)
_DLL_PATH = (
    "add the DLL's folder to PATH, or in Python pass it to os.add_dll_directory; a toolkit keeps "
    "its DLLs in bin, and from CUDA 13 in bin\\x64"
)
_LIBRARY_PATH = (
    "add its folder to LD_LIBRARY_PATH; that is lib64 in NVIDIA's toolkit, lib in conda's, and "
    "site-packages/nvidia/*/lib in pip's"
)
_IF_EMPTY = (
    "the file is empty or cut short: install it again, or in a container on Jetson, run with "
    "--runtime nvidia, which mounts the real one over it"
)
_IMPORT_TORCH = (
    "import torch before the extension, and install the PyTorch that it was built for; for a "
    "program, put the lib folder of libtorch on the loader's path"
)
_GET_DRIVER = (
    "install the NVIDIA driver, or start the container with the GPU (docker run --gpus all, or "
    "--runtime nvidia on Jetson); the toolkit's stub serves only a build with no GPU, and can run "
    "nothing; under WSL, add /usr/lib/wsl/lib to LD_LIBRARY_PATH"
)
_TORCH_MODULES = ("_C", "_ext")
_ZLIB = "zlibwapi.dll"


@on_log(Stage.LOAD, first=True)
def reported(evidence: Evidence) -> Iterator[Finding]:
    """Follow the search on this machine if it fails here too, and else go by the name."""
    for notice in evidence.log.notices(_FAILED, _GIVEN_UP)[:MOST_EXAMINED]:
        name = loading.leaf(notice.symbol)
        failures = (
            (startup, missing)
            for startup in loading.startups_for(evidence, notice.file)
            for missing in startup.process.not_found
            if loading.leaf(missing.name) == name and startup.concerns_cuda(name)
        )
        failure = next(failures, None)
        findings = [_from_files(*failure)] if failure else _from_name(evidence, notice, name)
        yield from (replace(finding, explains=(notice,)) for finding in findings)


@on_notice(
    r"DLL load failed(?: while importing (?P<symbol>\w+))?"
    r"(?:.{0,40}?(?P<found>[Pp]ro[cz][eé]d|program|程序|プロシージャ))?"
)
def unnamed_dll(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """Python on Windows does not say which DLL an extension lacks."""
    if evidence.log.mentions_cuda or notice.symbol in _TORCH_MODULES:
        module = notice.symbol or "an extension"
        finding = Finding(
            NOT_FOUND_AT_LOAD.name,
            "likely" if loading.is_named_for_cuda(notice.symbol) else "possible",
            f"Windows cannot load a DLL that {module} needs",
            fix=f"install the major version of CUDA that it was built for, and {_DLL_PATH}",
            check="dumpbin /dependents FILE.pyd",
        )
        other = replace(finding, cause=FRAMEWORK_MISMATCH.name, fix="", check="")
        # A procedure that is not found was looked for in a DLL that was.
        first, second = (other, finding) if notice.found else (finding, other)
        yield first
        yield replace(second, confidence="possible")


@on_files
def cannot_start(evidence: Evidence) -> Iterator[Finding]:
    """A program would not start in this environment. A build machine need not have the driver."""
    startups = loading.inspected_startups(evidence)
    in_programs = {name for s in startups if s.target.is_program for name in s.process.by_name}
    for startup in startups:
        absent = startup.process.not_found
        # A library may count on what its host has loaded, and a framework loads much.
        hosted = not startup.target.is_program
        if hosted and any(m.name.startswith(("libc10", "libtorch", "libtensorf")) for m in absent):
            continue
        for missing in (missing for missing in absent if startup.is_own(missing.user)):
            library = nvidia_library(missing.name)
            if (library and library.in_driver) or (hosted and missing.name in in_programs):
                continue
            # What is built side by side with no run path is meant to be installed, or run with one.
            beside = real_path(missing.user.file.path.parent / loading.leaf(missing.name))
            if evidence.files.named.in_file(beside) and not missing.user.file.runpath:
                continue
            if startup.concerns_cuda(loading.leaf(missing.name)):
                # Whatever starts the program may set LD_LIBRARY_PATH.
                yield replace(_from_files(startup, missing), confidence="likely")


def _from_name(evidence: Evidence, notice: Notice, name: str) -> Iterator[Finding]:
    if notice.topic is _GIVEN_UP and not name:
        fix = f"install the CUDA and cuDNN that the package was built for, and {_LIBRARY_PATH}"
        headline = "the loader cannot find a CUDA library"
        yield Finding(NOT_FOUND_AT_LOAD.name, "possible", headline, fix=f"{fix}; on Windows, PATH")
    torch = _TORCH.match(name)
    in_cuda_folder = re.search(r"[/\\]cuda\d+[/\\][^/\\]+$", notice.symbol)
    is_ours = torch or in_cuda_folder or name == _ZLIB or loading.is_named_for_cuda(name)
    if evidence.log.other_platform or not is_ours:
        return
    # A framework warns of each library that it goes on without, and a project's own library is
    # absent if its build failed. "The cuDNN library" may be missed by a configure step too.
    errors = [error.message for error in evidence.log.errors if not error.is_summary]
    goes_on = notice.topic is _GIVEN_UP or notice not in errors
    may_be_aside = goes_on or not (torch or nvidia_library(name))
    is_doubtful = name.isalpha() or (may_be_aside and None in errors)
    confidence: Confidence = "possible" if is_doubtful else "likely"
    headline = f"the loader cannot find {name}"
    if torch:
        # Only some releases of PyTorch have the libraries with a longer name.
        clues = (Clue(name, "is a part of PyTorch, but not of every release and build"),)
        yield Finding(
            FRAMEWORK_MISMATCH.name, confidence if torch["split"] else "possible", headline, clues
        )
    yield Finding(
        NOT_FOUND_AT_LOAD.name,
        confidence,
        headline,
        (Clue(name, library.origin),) if (library := nvidia_library(name)) else (),
        _IF_EMPTY if notice.found else _how_to_get(name),
        _search_command(name),
    )


def _from_files(startup: Startup, missing: NotFound) -> Finding:
    evidence, name, user = startup.evidence, loading.leaf(missing.name), missing.user.file
    headline = f"the loader cannot find {missing.name} for {evidence.name(user.path)}"
    finding = Finding(NOT_FOUND_AT_LOAD.name, "likely", headline, fix=_how_to_get(name))
    if missing.obstacle:
        clue = evidence.clue(missing.obstacle, "is no library, and the loader gives up there")
        fix = f"put the library or a link to it in place of {clue.subject}, or move that file away"
        return replace(finding, clues=(clue,), fix=fix)
    clues = tuple(_search_clues(startup, missing))
    if "/" in missing.name:
        fix = f"link {name} with -Xlinker -soname={name}, so that its users record no path to it"
        return replace(finding, clues=clues, fix=fix)
    folders, mended = _mend(startup)
    if name in mended.process.by_name:
        return _with_folders(replace(finding, clues=clues), mended, missing, folders)
    others = startup.copies(glob.escape(name.partition(".so")[0]) + ".so*", missing.user)
    for path in (path for path, file in others.items() if file.soname == name):
        clues += (evidence.clue(path, "is the library that it wants, under another name"),)
        link = shlex.join(["ln", "-s", path.name, str(path.with_name(name))])
        fix = f"give the library the name that the loader asks for, {name}"
        return replace(finding, clues=clues, fix=fix, commands=(link,))
    paths = list(dict.fromkeys(file.path for file in others.values()))[:2]
    clues += tuple(evidence.clue(path, "is here, but cannot stand in for it") for path in paths)
    return replace(finding, clues=clues)


def _mend(startup: Startup) -> tuple[list[Path], Startup]:
    """Supply libraries until no more can be. Return the folders to add, and the result."""
    folders: list[Path] = []
    while True:
        mended = Startup(startup.evidence, startup.target, folders)
        copies = (mended.copies(glob.escape(m.name), m.user) for m in mended.process.not_found)
        best = (path.parent for each in copies for path in list(each)[:1])
        folder = next((folder for folder in best if folder not in folders), None)
        if not folder:
            return folders, mended
        folders.append(folder)


def _with_folders(
    finding: Finding, mended: Startup, missing: NotFound, folders: list[Path]
) -> Finding:
    evidence, process, user = mended.evidence, mended.process, missing.user.file
    copy = process.by_name[missing.name].file.path
    fails = process.not_found or (mended.target.is_program and mended.unbound)
    finding = replace(
        finding,
        confidence="likely" if fails else "certain",
        clues=(*finding.clues, evidence.clue(copy, "is the library that it wants")),
        commands=(loading.prepend(folders),),
    )
    run_path = [_run_path(mended, user.path, folder) for folder in folders]
    # A RUNPATH serves only its own file, and nvcc splits an option at a comma or a space.
    is_shared = any(
        each.parent and each.parent.file is not user and not each.parent.file.runpath
        for each in process.files
        if each.place.path.parent in folders
    )
    if is_shared or re.search("[ ,]", "".join(run_path)):
        return replace(finding, fix="put the folders of the libraries in LD_LIBRARY_PATH")
    flag = loading.run_path_flag(run_path)
    makers = evidence.files.makers(user.path)
    if makers and "'" not in flag:
        step = Step(str(user.path), command=makers[0])
        return replace(finding, fix="", actions=(AddFlag(step, flag),))
    fix = f"link {evidence.name(user.path)} with {flag}; the command below does for one shell"
    return replace(finding, fix=fix)


def _run_path(startup: Startup, user: Path, folder: Path) -> str:
    """Relative to the file if both are in one project, so that they can move together."""
    if not any(path.parent == folder for path in startup.project_libraries):
        return str(folder)
    return str(Path("$ORIGIN", os.path.relpath(folder, user.parent)))


def _search_clues(startup: Startup, missing: NotFound) -> Iterator[Clue]:
    evidence, user = startup.evidence, missing.user
    searched: dict[str, list[str]] = {}
    for place in startup.process.places(missing.name, user):
        if startup.process.read(place.path):
            yield evidence.clue(place.path, "is passed over, since it is for another processor")
        if place.route != SYSTEM:
            folder = os.path.normpath(place.path.parent)
            searched.setdefault(startup.describe(place), []).append(folder)
    for route, folders in searched.items():
        yield Clue(route, f"leads to {', '.join(dict.fromkeys(folders))}, without finding it")
    if not searched:
        yield evidence.clue(user.file.path, "has no RUNPATH, and LD_LIBRARY_PATH is not set")
    if user.parent and user.parent.file.runpath and not user.file.runpath:
        yield evidence.clue(user.parent.file.path, "has a RUNPATH, which serves only its own needs")


def _how_to_get(name: str) -> str:
    library, on_windows = nvidia_library(name), name.lower().endswith((".dll", ".pyd"))
    if _TORCH.match(name):
        return _IMPORT_TORCH
    if library and library.in_driver:
        link = f"; if only {name}.1 is there, link {name} to it" if name.endswith(".so") else ""
        return "install the NVIDIA driver" if on_windows else _GET_DRIVER + link
    what = f"the release that has {name}" if library else f"{name} and the CUDA that it needs"
    if library and library.cuda_major:
        pip = f" (pip install {shlex.quote(library.requirement)})" if library.requirement else ""
        what = f"the CUDA {library.cuda_major} library{pip}"
    elif library and library.family == "cudnn" and library.number:
        zlib = f" with zlib's {_ZLIB}" if on_windows and library.number == 8 else ""
        what = f"cuDNN {library.number}{zlib} (on PyPI, nvidia-cudnn-cu12 and the like)"
    elif name == _ZLIB:
        what = f"zlib's {_ZLIB}, which cuDNN 8 needs on Windows"
    return (
        f"install {what}, or a build of the program or package for the release that you have; if "
        f"it is installed, {_DLL_PATH if on_windows else _LIBRARY_PATH}"
    )


def _search_command(name: str) -> str:
    if name.lower().endswith((".dll", ".pyd")):
        return f"where {name}" if re.fullmatch(r"[\w.-]+", name) else ""
    pattern = shlex.quote(f"{name.partition('.so')[0]}.so*" if ".so" in name else f"*{name}*.so*")
    return f"find / -iname {pattern} -not -path '*/stubs/*' 2>/dev/null"


@on_guess(_NO_DRIVER)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(NOT_FOUND_AT_LOAD, 3, "libcuda.so.1 comes with the driver", _GET_DRIVER)
