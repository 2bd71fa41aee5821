"""Facts about CUDA's releases, the GPUs that they compile for, and NVIDIA's libraries."""

import re
from dataclasses import dataclass, replace
from typing import Literal

Version = tuple[int, int]


@dataclass(frozen=True, order=True)
class Release:
    """A toolkit, the oldest branch of the driver that supports all of it, and the PTX it writes."""

    cuda: Version
    driver: int
    ptx: Version

    def __str__(self) -> str:
        return f"CUDA {self.cuda[0]}.{self.cuda[1]}"


RELEASES = (
    Release((9, 0), 384, (6, 0)),
    Release((9, 1), 390, (6, 1)),
    Release((9, 2), 396, (6, 2)),
    Release((10, 0), 410, (6, 3)),
    Release((10, 1), 418, (6, 4)),
    Release((10, 2), 440, (6, 5)),
    Release((11, 0), 450, (7, 0)),
    Release((11, 1), 455, (7, 1)),
    Release((11, 2), 460, (7, 2)),
    Release((11, 3), 465, (7, 3)),
    Release((11, 4), 470, (7, 4)),
    Release((11, 5), 495, (7, 5)),
    Release((11, 6), 510, (7, 6)),
    Release((11, 7), 515, (7, 7)),
    Release((11, 8), 520, (7, 8)),
    Release((12, 0), 525, (8, 0)),
    Release((12, 1), 530, (8, 1)),
    Release((12, 2), 535, (8, 2)),
    Release((12, 3), 545, (8, 3)),
    Release((12, 4), 550, (8, 4)),
    Release((12, 5), 555, (8, 5)),
    Release((12, 6), 560, (8, 5)),
    Release((12, 8), 570, (8, 7)),
    Release((12, 9), 575, (8, 8)),
    Release((13, 0), 580, (9, 0)),
    Release((13, 1), 590, (9, 1)),
    Release((13, 2), 595, (9, 2)),
)
# The GPUs that each release was the first to compile for, and the first not to.
_GPUS_ADDED = {
    "10.0": (75,),
    "11.0": (80,),
    "11.1": (86,),
    "11.4": (87,),
    "11.8": (89, 90),
    "12.8": (100, 101, 120),
    "12.9": (103, 121),
    "13.0": (88, 110),
}
_GPUS_DROPPED = {
    "9.0": (20, 21),
    "11.0": (30, 32),
    "12.0": (35, 37),
    "13.0": (50, 52, 53, 60, 61, 62, 70, 72, 101),
}


def support(gpu: int, suffix: str = "") -> tuple[str, str]:
    """The release that added an architecture and the one that dropped it, where either is known."""
    added = [cuda for cuda, gpus in _GPUS_ADDED.items() if gpu in gpus]
    dropped = [cuda for cuda, gpus in _GPUS_DROPPED.items() if gpu in gpus]
    if suffix and gpu < {"a": 90, "f": 100}[suffix]:
        return "", ""
    if added and suffix:
        added = [max(added[0], {"a": "12.0", "f": "12.9"}[suffix])]
    return "".join(f"CUDA {cuda}" for cuda in added), "".join(f"CUDA {cuda}" for cuda in dropped)


@dataclass(frozen=True)
class NvidiaLibrary:
    """A family of NVIDIA's libraries, and the number in the name of one of its files."""

    family: str
    home: Literal["toolkit", "driver", "elsewhere"] = "toolkit"
    wheel: str = ""
    """For a library that is numbered as CUDA's major version is: its name on PyPI."""
    withdrawn: str = ""
    """What to do about a library that toolkits no longer have."""
    number: int = 0

    @property
    def in_driver(self) -> bool:
        """Whether it is installed with the driver."""
        return self.home == "driver"

    @property
    def cuda_major(self) -> int:
        """The major version of CUDA that has it, or 0 if the name does not tell."""
        return self.number if self.wheel else 0

    @property
    def requirement(self) -> str:
        """What to ask pip for, if the name tells."""
        if self.cuda_major < 11:
            return ""
        suffix = f"-cu{self.number}" if self.number < 13 else f"=={self.number}.*"
        return f"nvidia-{self.wheel}{suffix}"

    @property
    def origin(self) -> str:
        """Where it comes from, as the rest of a sentence."""
        if self.cuda_major:
            return f"comes with CUDA {self.number}, and no other major version can replace it"
        if self.home == "elsewhere":
            return "comes in a package of its own, not with the toolkit or the driver"
        return "comes with the NVIDIA driver" if self.in_driver else "comes with the CUDA toolkit"


_IN_DRIVER = "cuda nvcuda nvidia- nvml nvcuvid nvoptix nvdla nvrm_ nvmedia"
_IN_TOOLKIT = """cudadevrt cudla cufft cufile culibos curand cusolver cusparse nvblas nvperf
    nvptxcompiler nvrtc-builtins nvvm"""
_ELSEWHERE = """cublasmp cudnn cudss cufftmp cusolvermp cusparselt custatevec cutensor nccl
    nvcaffe_parser nvcomp nvidia-container nvinfer nvjpeg2k nvonnxparser nvparsers nvshmem"""
_LIBRARIES = (
    NvidiaLibrary("cudart", wheel="cuda-runtime"),
    NvidiaLibrary("cupti", wheel="cuda-cupti"),
    NvidiaLibrary("nvrtc", wheel="cuda-nvrtc"),
    *(NvidiaLibrary(n, wheel=n) for n in ("cublas", "npp", "nvfatbin", "nvjitlink", "nvjpeg")),
    NvidiaLibrary("cublas_device", withdrawn="CUDA 10 has none: drop it, or use CMake 3.13 on"),
    NvidiaLibrary("nppi", withdrawn="CUDA 9 split it: link the parts you use, such as nppial"),
    NvidiaLibrary("nppicom", withdrawn="CUDA 11 has none: drop it, and use nvJPEG instead"),
    NvidiaLibrary("nvtoolsext", withdrawn="from CUDA 12.9, drop it and use <nvtx3/nvToolsExt.h>"),
    *(NvidiaLibrary(name) for name in _IN_TOOLKIT.split()),
    *(NvidiaLibrary(name, "driver") for name in _IN_DRIVER.split()),
    *(NvidiaLibrary(name, "elsewhere") for name in _ELSEWHERE.split()),
)
_BY_FAMILY = {library.family: library for library in _LIBRARIES}
# The longest name counts. `cuda` and `nppi` also start the names of other libraries.
_FAMILY = "|".join(sorted(_BY_FAMILY.keys() - {"cuda", "nppi"}, key=lambda name: -len(name)))
# Windows adds the minor version, as in cudart64_110.dll, and CUPTI has a year there.
_NAME = re.compile(
    rf"(?:lib)?((?:cuda|nppi)\b(?!-)|{_FAMILY})(?:.*?(?:\.so\.|64_)(1\d|\d)\d?(?!\d))?"
)


def nvidia_library(name: str) -> NvidiaLibrary | None:
    """Recognise `libcublasLt.so.12`, `cudart64_110.dll` or `cuDNN`."""
    found = _NAME.match(name.lower())
    return replace(_BY_FAMILY[found[1]], number=int(found[2] or 0)) if found else None


def version(text: str) -> Version | None:
    """Read `12.4`, or 12040 as the CUDA API gives it."""
    if found := re.match(r"(\d{1,3})\.(\d{1,3})", text):
        return int(found[1]), int(found[2])
    return (int(text) // 1000, int(text) % 1000 // 10) if re.fullmatch(r"\d{4,5}", text) else None


def supported_by(branch: int) -> Release | None:
    """The newest release that a branch of the driver supports in full, if the table has it."""
    known = branch <= RELEASES[-1].driver
    return next((r for r in reversed(RELEASES) if known and r.driver <= branch), None)


def numbered(cuda: Version | None) -> Release | None:
    """The release with a version. A driver may report one that no toolkit had, such as 12.7."""
    known = cuda and cuda <= RELEASES[-1].cuda
    return next((r for r in reversed(RELEASES) if cuda and known and r.cuda <= cuda), None)


def writing(ptx: Version | None) -> Release | None:
    """The oldest release that writes a version of PTX."""
    return next((release for release in RELEASES if release.ptx == ptx), None)
