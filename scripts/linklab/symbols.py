"""What a symbol's name says: its role in the CUDA toolchain, its module, its C++ spelling."""

import enum
import re
import shutil
import subprocess
from collections.abc import Iterable

REGISTRATION = "__cudaRegisterLinkedBinary_"
WRAPPER = "__fatbinwrap_"
STUB = "__device_stub__"


class Role(enum.Enum):
    """Who is meant to define a symbol."""

    REGISTRATION = "a device link defines one for each module that it covers"
    WRAPPER = "a relocatable object defines one for its own module"
    KERNEL_STUB = "nvcc defines one beside each kernel"
    RUNTIME = "libcudart"
    DEVICE_RUNTIME = "libcudadevrt"
    DRIVER = "libcuda"
    CXX_RUNTIME = "libstdc++"
    USER = "the project, or a library that it uses"


HANDSHAKE = (Role.REGISTRATION, Role.WRAPPER)
"""The symbols by which a relocatable object and its device link refer to each other."""

PATTERNS = {
    Role.REGISTRATION: REGISTRATION.rstrip("_"),
    Role.WRAPPER: WRAPPER,
    Role.KERNEL_STUB: rf".*{STUB}",
    Role.DEVICE_RUNTIME: r"__cudaCDP|cuda(?:GetParameterBuffer|LaunchDevice|CG[A-Z])\w*$",
    Role.RUNTIME: r"cudart::|libcudart_static_[0-9a-f]{8}|"
    r"(?:__cuda[A-Z]|__cudart\d|cuda(?:D3D|VDPAU|Mipmapped|Array|Bind|Choose|Configure|Ctx|EGL"
    r"|Create(?:Channel|Texture|Surface)"
    r"|Destroy|Device|Driver|Event|External|Free|Func|GL|Get|Graph|Host|Import|InitDevice"
    r"|Ipc|Launch|Library|Malloc|Mem|Occupancy|Peek|Pointer|Profiler|Runtime|Set[DuV]"
    r"|Logs|Signal|Stream|Thread|Unbind|UserObject|Wait))\w*$",
    Role.DRIVER: r"cu(?:Init$|Array|Ctx|Device|Driver|EGL|Event|Func|GL|Get(?:Error|Proc|Export)"
    r"|Graph|GreenCtx|Import|Ipc|Kernel|Launch|Library|Link|Mem|Mipmapped|Module|Multicast"
    r"|Occupancy|Param|Pointer|Profiler|Stream|Surf|TensorMap|Tex|D3D|UserObject"
    r"|(?:Destroy|Signal|Wait)?External|ThreadExchange|Checkpoint|DevResource|FlushGPU)\w*$",
    Role.CXX_RUNTIME: r"__cxa_guard_|__gxx_personality_|_Z(?:nw|dl)|operator (?:new|delete)"
    r"|std::ios_base::Init|_ZSt4c(?:out|err)|std::c(?:out|err)$",
}
_ROLE = re.compile("|".join(f"(?P<{role.name}>{pattern})" for role, pattern in PATTERNS.items()))
# These put their own name before that of each function.
_SELF_NAMED = """cublasLt cublas cudnn cudss cufft culibos cupti curand cusolverMg cusolver
    cusparseLt cusparse cutensor npps nvcomp nvjpeg nvrtc nvvm"""
# The first that fits counts.
LIBRARIES = {
    **{name: f"{name}[A-Z]" for name in _SELF_NAMED.split()},
    "cufile": r"cuFile[A-Z]",
    "nccl": r"p?nccl[A-Z]",
    "nppc": r"npp[GS]et",
    "nppi*": r"nppi[A-Z]",
    "nvcuvid": r"cuvid[A-Z]",
    "nvfatbin": r"nvFatbin[A-Z]",
    "nvidia-ml": r"nvml[A-Z]",
    "nvinfer": r"createInfer[A-Z]|getInferLib|get(?:Builder)?PluginRegistry",
    "nvinfer_plugin": r"initLibNvInfer[A-Z]",
    "nvJitLink": r"(?:__)?nvJitLink[A-Z]",
    "nvonnxparser": r"createNvOnnx[A-Z]",
    "nvptxcompiler_static": r"nvPTXCompiler[A-Z]",
    "nvToolsExt": r"nvtx(?:Range|Mark|Name|Domain)",
    "dl": r"dl(?:m?open|close|v?sym|error|addr|info)",
    "rt": r"shm_(?:open|unlink)|clock_get",
    "pthread": r"pthread_|sem_",
}
_LIBRARY = re.compile("(?:" + "|".join(f"({name})" for name in LIBRARIES.values()) + r")\w*$")
_MODULE = re.compile(
    r"(?:\d+_tmpxft_[0-9a-f]+_[0-9a-f]+_\d+_(?P<old>\w+?)(?:_compute_\d+a?)?_cpp\d_ii"
    r"|[0-9a-f]{8}_(?P<length>\d+)_(?P<new>\w+)"
    r"|\d+_(?P<plain>\w+?)(?:_compute_\d+a?)?_cpp\d_ii)"
)
_demangled: dict[str, str] = {}


def role(symbol: str) -> Role:
    """Classify a symbol, mangled or not."""
    found = _ROLE.match(symbol)
    return Role[found.lastgroup] if found and found.lastgroup else Role.USER


def library_of(symbol: str) -> str:
    """Return the library of the toolchain or the system that has a symbol, as `-l` names it."""
    found = _LIBRARY.match(symbol)
    if found and found.lastindex:
        return list(LIBRARIES)[found.lastindex - 1]
    definer = role(symbol).value
    return definer.removeprefix("lib") if definer.startswith("lib") else ""


def module_id(symbol: str) -> str:
    """Return the id in a registration or wrapper symbol."""
    return symbol.removeprefix(REGISTRATION).removeprefix(WRAPPER)


def module_name(module: str) -> str:
    """What to call a module in a message: its source, or the library that NVIDIA ships it in."""
    return "libcudadevrt" if is_device_runtime(module) else module_source(module)


def module_source(module: str) -> str:
    """Recover the source file's name from a module id.

    nvcc turns every punctuation mark into `_`, so `a-b.cu` comes back as `a_b.cu`.
    """
    found = _MODULE.match(module)
    if not found:
        return module
    if found["new"]:
        stem, _, suffix = found["new"][: int(found["length"])].rpartition("_")
        return f"{stem}.{suffix}" if stem else suffix
    return f"{found['old'] or found['plain']}.cu"


def source_stem(name: str) -> str:
    """Return `a` for a file symbol such as `a.cpp` or `tmpxft_0_0-6_a.compute_80.cudafe1.cpp`."""
    found = re.fullmatch(r"(?:tmpxft_\w+-\d+_)?(.*?)(?:\.compute_\w+)?(?:\.cudafe1)?\.[\w+]+", name)
    return found[1].rpartition("/")[2] if found else name


def is_device_runtime(module: str) -> bool:
    """Tell whether a module id is that of libcudadevrt."""
    return "cuda_device_runtime" in module


def demangle_all(symbols: Iterable[str]) -> None:
    """Demangle many symbols with one run of c++filt, so that `demangle` finds them ready."""
    fresh = sorted({s for s in symbols if s not in _demangled and re.fullmatch(r"_Z[\w.$]+", s)})
    tool = shutil.which("c++filt") if fresh else None
    if tool:
        result = subprocess.run(
            [tool], input="\n".join(fresh), capture_output=True, encoding="utf-8", check=False
        )
        _demangled.update(zip(fresh, result.stdout.splitlines(), strict=False))


def demangle(symbol: str) -> str:
    """Return a symbol as C++ spells it; without c++filt, as it is."""
    demangle_all([symbol])
    return _demangled.get(symbol, symbol)


def qualified_name(symbol: str) -> str:
    """Return `ns::f` for `void ns::f<int>(float)`, mangled or not."""
    if demangle(symbol).startswith("_Z"):
        return "::".join(_mangled_scopes(symbol)[0]) or symbol
    name = demangle(symbol).replace("(anonymous namespace)::", "")
    name = re.sub(r"\[abi:\w+\]", "", name)
    count = 1
    while count:
        name, count = re.subn(r"<[^<>]*>", "", name)
    words = name.partition("(")[0].split()
    return words[-1].lstrip("*&") if words else symbol


def _mangled_scopes(symbol: str) -> tuple[list[str], str]:
    """For a name that c++filt is absent for or refuses: its leading identifiers, and the rest."""
    names: list[str] = []
    is_nested, rest = symbol.startswith("_ZN"), symbol[2:].lstrip("NKL")
    while (length := re.match(r"\d{1,4}", rest)) and (is_nested or not names):
        end = length.end() + int(length[0])
        names.append(rest[length.end() : end])
        rest = rest[end:]
    return names, rest


def base_name(symbol: str) -> str:
    """Return `f` for `void ns::f<int>(float)`, mangled or not."""
    return qualified_name(symbol).rpartition("::")[2]


def name_words(name: str) -> set[str]:
    """Split an identifier or a file name into lower-case words."""
    return {word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name)}


def is_template(symbol: str) -> bool:
    """Tell whether a symbol is an instance of a template or a member of one."""
    if demangle(symbol).startswith("_Z"):
        return _mangled_scopes(symbol)[1].startswith("I")
    return "<" in re.sub(r"operator\s*<<?=?", "", demangle(symbol)).partition("(")[0]


def could_be_template_kernel(symbol: str) -> bool:
    """Tell whether a symbol is a void function template; only templates spell a return type."""
    name = demangle(symbol)
    return is_template(name) and "Ev" in name if name.startswith("_Z") else name.startswith("void ")


def has_c_linkage(symbol: str) -> bool:
    """Tell whether a symbol is a bare identifier: a C function or a global variable."""
    return symbol.isidentifier() and not symbol.startswith("_Z")


def kernel_of_stub(symbol: str) -> str:
    """Return the kernel for which nvcc made a `__device_stub__` function."""
    found = re.search(rf"{STUB}(Z\w+)", demangle(symbol))
    return f"_{found[1]}" if found else symbol.replace(STUB, "")


def is_stub_of(symbol: str, kernel: str) -> bool:
    """Tell whether a symbol is the `__device_stub__` function of a kernel, both mangled."""
    name = kernel[1:] if kernel.startswith("_Z") else f"Z{len(kernel)}{kernel}"
    return STUB + name in symbol


def private_name(symbol: str) -> str:
    """Return a file-local device symbol without the module ids of `-dc` and of a namespace."""
    if found := re.match(r"__nv_static_(\d+)_", symbol):
        symbol = symbol[found.end() + int(found[1]) + 1 :]
    found = re.match(r"_ZN(\d+)(?=_INTERNAL_)", symbol)
    return f"_ZN{symbol[found.end() + int(found[1]) :]}" if found else symbol
