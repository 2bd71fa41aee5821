"""Facts about NVIDIA's GPUs and libraries, and the releases of CUDA that have them."""

import re
from dataclasses import dataclass, replace
from typing import Literal

# The oldest GPU that each major release compiles for, and the first release for the newer GPUs.
_OLDEST = {"9": 30, "11": 35, "12": 50, "13": 75}
_FIRST = {75: "10.0", 80: "11.0", 86: "11.1", 87: "11.4", 89: "11.8", 90: "11.8", 100: "12.8"}
_FIRST |= {120: "12.8", 103: "12.9", 121: "12.9", 88: "13.0", 110: "13.0"}


def support(gpu: int) -> str:
    """Say which releases compile for the GPU with this number."""
    for release, oldest in _OLDEST.items():
        if gpu < oldest:
            return f"was dropped in CUDA {release}, which starts at sm_{oldest}"
    return f"needs CUDA {_FIRST[gpu]} or newer" if gpu in _FIRST else "is not in this toolkit"


@dataclass(frozen=True)
class NvidiaLibrary:
    """A family of NVIDIA's libraries, and the number in the name of one of its files."""

    family: str
    home: Literal["toolkit", "driver", "elsewhere"] = "toolkit"
    is_numbered: bool = False
    """The number in its name is CUDA's major version."""
    number: int = 0

    @property
    def in_driver(self) -> bool:
        """Whether it is installed with the driver."""
        return self.home == "driver"

    @property
    def cuda_major(self) -> int:
        """The major version of CUDA that has it, or 0 if the name does not tell."""
        return self.number if self.is_numbered else 0

    @property
    def origin(self) -> str:
        """Where it comes from, as the rest of a sentence."""
        if self.cuda_major:
            return f"comes with CUDA {self.number}, and no other major version can replace it"
        if self.home == "elsewhere":
            return "comes in a package of its own, not with the toolkit or the driver"
        return "comes with the NVIDIA driver" if self.in_driver else "comes with the CUDA toolkit"


_NUMBERED = "cudart cupti nvrtc cublas npp nvfatbin nvjitlink nvjpeg"
_IN_DRIVER = "cuda nvcuda nvidia- nvml nvcuvid nvoptix nvdla nvrm_ nvmedia"
_IN_TOOLKIT = """cudadevrt cudla cufft cufile culibos curand cusolver cusparse nvblas nvperf
    nvptxcompiler nvrtc-builtins nvtoolsext nvvm"""
_ELSEWHERE = """cublasmp cudnn cudss cufftmp cusolvermp cusparselt custatevec cutensor nccl
    nvcaffe_parser nvcomp nvidia-container nvinfer nvjpeg2k nvonnxparser nvparsers nvshmem"""
_LIBRARIES = (
    *(NvidiaLibrary(name, is_numbered=True) for name in _NUMBERED.split()),
    *(NvidiaLibrary(name) for name in _IN_TOOLKIT.split()),
    *(NvidiaLibrary(name, "driver") for name in _IN_DRIVER.split()),
    *(NvidiaLibrary(name, "elsewhere") for name in _ELSEWHERE.split()),
)
_BY_FAMILY = {library.family: library for library in _LIBRARIES}
# The longest name counts. `cuda` also starts the names of other libraries.
_FAMILY = "|".join(sorted(_BY_FAMILY.keys() - {"cuda"}, key=lambda name: -len(name)))
# Windows adds the minor version, as in cudart64_110.dll, and CUPTI has a year there.
_NAME = re.compile(rf"(?:lib)?(cuda\b(?!-)|{_FAMILY})(?:.*?(?:\.so\.|64_)(1\d|\d)\d?(?!\d))?")


def nvidia_library(name: str) -> NvidiaLibrary | None:
    """Recognise `libcublasLt.so.12`, `cudart64_110.dll` or `cuDNN`."""
    found = _NAME.match(name.lower())
    return replace(_BY_FAMILY[found[1]], number=int(found[2] or 0)) if found else None
