"""What only some cases and tests need. Each is made ready, or says why it cannot be had."""

import shlex
import shutil
from collections.abc import Callable
from pathlib import Path

from labkit.failures import LabError, NoGpu, Unavailable
from labkit.toolchain import tools
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.clang import publish_clang
from labkit.toolchain.config import require_cuobjdump
from labkit.toolchain.fetch import fetch_large
from labkit.toolchain.fit import advice, builds_for, driver_reads_ptx, fitting
from labkit.toolchain.packages import TOOLKITS
from labkit.toolchain.toolkit import Toolkit, fetched_toolkit, version_key


def toolkits_in_order(toolchain: Toolchain) -> list[Toolkit]:
    """This toolkit and a fetched one of the same major version, so one driver runs both."""
    own = version_key(toolchain.toolkit.version)
    partners = [
        version
        for version in TOOLKITS
        if version_key(version) != own and builds_for(version, toolchain.arch)
    ]
    partner = max(partners, key=lambda v: (version_key(v)[0] == own[0], version_key(v)), default="")
    if not partner or partner not in fitting(toolchain.gpu):
        raise Unavailable(f"no second toolkit builds for {toolchain.arch} and runs on this driver")
    pair = [toolchain.toolkit, fetched_toolkit(partner)]
    return sorted(pair, key=lambda toolkit: version_key(toolkit.version))


def jit_folders(toolchain: Toolchain) -> tuple[Path, Path]:
    """Where the headers and the libraries of NVRTC and nvJitLink are."""
    toolkit = toolchain.toolkit
    if all(Path(toolkit.include, header).exists() for header in ("nvrtc.h", "nvJitLink.h")):
        return Path(toolkit.include), Path(toolkit.lib)
    if toolkit.version not in TOOLKITS:
        raise Unavailable(
            "your toolkit was installed without NVRTC or nvJitLink; "
            f"to fetch one with them, {advice(toolchain.gpu)}"
        )
    (home,) = fetch_large(f"jit-{toolkit.version}", "NVRTC with nvJitLink", 45).glob("targets/*")
    return home / "include", home / "lib"


def _clang_command(toolchain: Toolchain) -> str:
    clang = str(publish_clang(toolchain))
    return "clang++" if shutil.which("clang++") == clang else shlex.quote(clang)


def _gpu(toolchain: Toolchain) -> None:
    if toolchain.gpu.absent:
        raise NoGpu(f"no GPU: {toolchain.gpu.absent}")


def _lto(toolchain: Toolchain) -> None:
    if not toolchain.toolkit.has_lto:
        raise Unavailable(
            "your toolkit was installed without nvvm/lib64/libnvvm.so, so it cannot link "
            f"device LTO; to fetch a complete one, {advice(toolchain.gpu)}"
        )


def _older_arch(toolchain: Toolchain) -> None:
    if toolchain.archs_in_order[0] == toolchain.arch:
        remedy = "; add CUDA=12.9" if version_key(toolchain.arch) >= (70,) else ""
        raise Unavailable(
            f"CUDA {toolchain.toolkit.version} has no generation before {toolchain.arch}{remedy}"
        )


def _ptx_driver(toolchain: Toolchain) -> None:
    cuda = toolchain.toolkit.version
    if not driver_reads_ptx(cuda, toolchain.gpu):
        raise Unavailable(f"your driver compiles no PTX from CUDA {cuda}; {advice(toolchain.gpu)}")


NEEDS: dict[str, Callable[[Toolchain], object]] = {
    "gpu": _gpu,
    "lto": _lto,
    "older-arch": _older_arch,
    "ptx-driver": _ptx_driver,
    "second-toolkit": toolkits_in_order,
    "clang": publish_clang,
    "jit": jit_folders,
    "cmake": lambda _: tools.cmake(),
    "cuobjdump": require_cuobjdump,
}
NEVER_FETCHED = ("lto", "older-arch", "ptx-driver")

# The variables that mk/extras.mk asks for when a recipe first uses them, quoted for the shell.
MAKE_VARIABLES: dict[str, Callable[[Toolchain], str]] = {
    "CMAKE": lambda _: shlex.quote(str(tools.cmake())),
    "CLANG": _clang_command,
    "JIT_INCLUDE": lambda toolchain: shlex.quote(str(jit_folders(toolchain)[0])),
    "JIT_LIB": lambda toolchain: shlex.quote(str(jit_folders(toolchain)[1])),
    "OLD_NVCC": lambda toolchain: toolkits_in_order(toolchain)[0].command,
    "NEW_NVCC": lambda toolchain: toolkits_in_order(toolchain)[1].command,
}


def require(need: str, toolchain: Toolchain) -> None:
    if need not in NEEDS:
        raise LabError(f"no such need: {need}")
    NEEDS[need](toolchain)


def lacking(need: str, toolchain: Toolchain) -> str:
    """Makes it ready, or says why it cannot be had."""
    try:
        require(need, toolchain)
    except Unavailable as error:
        return str(error)
    return ""
