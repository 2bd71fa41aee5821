"""Turns the user's settings and the machine into one choice of tools and architecture."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from labkit.environment import setting, which
from labkit.failures import LabError, Unavailable
from labkit.toolchain import tools
from labkit.toolchain.fit import DEFAULT_CUDA, advice, best_toolkit, driver_runs, driver_version
from labkit.toolchain.gpu import Gpu, detect_gpu
from labkit.toolchain.toolkit import Toolkit, digest, examine, fetched_toolkit, version_key

DEFAULT_ARCH = "sm_90"


class Platform(NamedTuple):
    """What an expectation may depend on."""

    cuda: str
    linker: str
    driver: str = ""
    """The newest CUDA that the driver supports. Empty with no GPU."""


@dataclass(frozen=True)
class Toolchain:
    toolkit: Toolkit
    gpu: Gpu
    arch: str
    linker: str
    linker_flags: list[str]

    @property
    def id(self) -> str:
        return digest(self)

    @property
    def platform(self) -> Platform:
        return Platform(self.toolkit.version, self.linker or "bfd", driver_version(self.gpu))

    @property
    def other_arch(self) -> str:
        """One of another generation than `arch`, and older if the toolkit has one, as in make."""
        (number,) = version_key(self.arch)
        older = {5: "", 6: "", 7: "sm_60", 8: "sm_75"}.get(number // 10, "sm_80")
        return older if older in self.toolkit.archs else "sm_80"

    @property
    def archs_in_order(self) -> list[str]:
        return sorted([self.arch, self.other_arch], key=version_key)


def choose_toolchain(cuda: str = "", linker: str = "", arch: str = "") -> Toolchain:
    """Arguments that are left out come from the make variables of the same names."""
    arch = arch or setting("ARCH")
    if arch and not re.fullmatch(r"sm_\d+", arch):
        raise LabError(f"ARCH={arch} is not an architecture; write it like ARCH={DEFAULT_ARCH}")
    linker = linker or setting("LINKER")
    flags = tools.linker_flags(linker)
    gpu = detect_gpu()
    toolkit = _choose_toolkit(cuda or setting("CUDA"), gpu)
    if arch and arch not in toolkit.archs:
        known = " ".join(toolkit.archs)
        raise LabError(f"CUDA {toolkit.version} does not know ARCH={arch}; choose from {known}")
    if not arch and gpu.arch and gpu.arch not in toolkit.archs:
        raise Unavailable(
            f"CUDA {toolkit.version} cannot build for this {gpu.name} ({gpu.arch}); {advice(gpu)}"
        )
    if not driver_runs(toolkit.version, gpu):
        # The builds still show what they should. Only the runs are out of reach.
        reason = f"this driver supports CUDA {driver_version(gpu)}, so it cannot run programs"
        gpu = replace(gpu, absent=f"{reason} built with {toolkit.version}; {advice(gpu)}")
    return Toolchain(toolkit, gpu, arch or gpu.arch or DEFAULT_ARCH, linker, flags)


def _choose_toolkit(cuda: str, gpu: Gpu) -> Toolkit:
    if cuda:
        return fetched_toolkit(cuda)
    named = setting("NVCC")
    nvcc = which(named) if named else which("nvcc") or which("/usr/local/cuda/bin/nvcc")
    if nvcc:
        return examine(nvcc)
    if named:
        raise LabError(f"NVCC={named} is not a program; give nvcc's full path, or leave it unset")
    # Where none fits, one that knows the GPU still shows the builds.
    best = best_toolkit(gpu) or best_toolkit(replace(gpu, driver=0))
    return fetched_toolkit(best or DEFAULT_CUDA)
