"""Which toolkits can both build for a GPU and run on its driver."""

from labkit.toolchain.gpu import Gpu
from labkit.toolchain.packages import TOOLKITS
from labkit.toolchain.toolkit import version_key

DEFAULT_CUDA = "13.0"


def driver_version(gpu: Gpu) -> str:
    return f"{gpu.driver // 1000}.{gpu.driver % 1000 // 10}" if gpu.driver else ""


def driver_runs(cuda: str, gpu: Gpu) -> bool:
    """Machine code from any toolkit of the driver's major version runs, or from an older one."""
    return not gpu.driver or version_key(cuda)[0] <= gpu.driver // 1000


def driver_reads_ptx(cuda: str, gpu: Gpu) -> bool:
    """PTX needs a driver that is as new as its toolkit, in the minor version too."""
    return not gpu.driver or version_key(cuda) <= version_key(driver_version(gpu))


def builds_for(cuda: str, arch: str) -> bool:
    return arch.removeprefix("sm_") in TOOLKITS[cuda].gpus.split()


def fitting(gpu: Gpu) -> list[str]:
    """The toolkits that fit, oldest first."""
    return [
        v for v in TOOLKITS if not gpu.arch or (builds_for(v, gpu.arch) and driver_runs(v, gpu))
    ]


def best_toolkit(gpu: Gpu) -> str | None:
    """The newest that is no newer than the default or the driver, else the oldest that fits."""
    limit = min(map(version_key, [DEFAULT_CUDA, driver_version(gpu) or DEFAULT_CUDA]))
    versions = fitting(gpu)
    within = [version for version in versions if version_key(version) <= limit]
    return within[-1] if within else next(iter(versions), None)


def advice(gpu: Gpu) -> str:
    """What to do about a toolkit that does not fit."""
    if best := best_toolkit(gpu):
        return f"add CUDA={best}"
    if any(builds_for(version, gpu.arch) for version in TOOLKITS):
        return f"update the driver, which supports only CUDA {driver_version(gpu)}"
    return f"no toolkit that can be fetched knows {gpu.arch}; name one that does with NVCC="
