"""Small logs of every kind, each with the cause that must come first ("" for no finding)."""

MODULE = "1a2b3c4d_9_solver_cu_5e6f7a8b"
REGISTER = f"__cudaRegisterLinkedBinary_{MODULE}"
WRAP = f"__fatbinwrap_{MODULE}"
DEVRT = "9f8e7d6c_22_cuda_device_runtime_cu_0a1b2c3d"
STUB = "tmpxft_00000a1b_00000000-6_solver.cudafe1.cpp:(.text+0x1d)"
ONE_INPUT = "nvcc fatal   : A single input file is required for a non-link phase when an output"
NVLINK_UNDEFINED = "nvlink error   : Undefined reference to '_Z5dragsf' in 'step.o'"


def undefined(symbol: str, file: str = "solver.cu.o") -> str:
    return (
        f"/usr/bin/ld: {file}: in function `setup()':\n"
        f"solver.cpp:(.text+0x1d): undefined reference to `{symbol}'\n"
        "collect2: error: ld returned 1 exit status\n"
    )


def duplicate(symbol: str, first: str = "a.cu.o", second: str = "b.cu.o") -> str:
    return (
        f"/usr/bin/ld: {second}: in function `{symbol}':\n"
        f"b.cpp:(.text+0x0): multiple definition of `{symbol}'; "
        f"{first}:a.cpp:(.text+0x0): first defined here\n"
    )


def nvlink_duplicate(first: str, second: str) -> str:
    return (
        f"nvlink error   : Multiple definition of 'wind' in '{second}', first defined in '{first}'"
    )


def msvc_runtimes(file: str) -> str:
    return (
        f"{file} : error LNK2038: mismatch detected for 'RuntimeLibrary': value "
        "'MTd_StaticDebug' doesn't match value 'MDd_DynamicDebug' in main.obj"
    )


HOST_LINKERS = [
    ("missing-dlink", undefined(REGISTER)),
    ("missing-dlink", f"solver.o:{STUB}: error: undefined reference to '{REGISTER}'"),
    (
        "missing-dlink",
        f"ld.lld: error: undefined symbol: {REGISTER}\n>>> referenced by solver.cu\n"
        ">>>               solver.o:(setup()) in archive out/libflow.a",
    ),
    ("missing-dlink", f'  "_{REGISTER}", referenced from:\n      setup() in libflow.a(solver.o)'),
    ("missing-dlink", f"{STUB} : référence indéfinie vers « {REGISTER} »"),
    ("missing-dlink", f"{STUB}：对‘{REGISTER}’未定义的引用"),
    ("missing-dlink", f"{STUB}: неопределённая ссылка на «{REGISTER}»"),
    (
        "missing-dlink",
        f"3>flow.lib(solver.obj) : error LNK2001: unresolved external symbol {REGISTER}",
    ),
    (
        "missing-cudart",
        'solver.obj : error LNK2019: Verweis auf nicht aufgelöstes externes Symbol "cudaFree" '
        'in Funktion "main".',
    ),
    ("missing-cudart", "solver.obj : error LNK2019: símbolo externo _cudaMalloc@8 sin resolver"),
    ("missing-cudart", "solver.obj : error LNK2019: 无法解析的外部符号 cudaFree，函数 main 中引用"),
    ("missing-cudart", undefined("cudaMalloc")),
    (
        "missing-cudart",
        "g++ solver.o -o run\n" + undefined("__cudaPopCallConfiguration", "solver.o"),
    ),
    ("missing-cudart", "/usr/bin/ld: cannot find -lcudart: No such file or directory"),
    ("missing-cudart", "error: could not find native static library `cudart_static`, perhaps"),
    ("library-order", "g++ -lcudart solver.o -o run\n" + undefined("cudaMalloc", "solver.o")),
    ("library-order", "gcc -lcuda probe.c -o probe\n" + undefined("cuInit", "/tmp/ccAb12Cd.o")),
    ("library-order", "g++ -lflow a.o link.o -o run\n" + undefined(WRAP, "link.o")),
    ("stale-dlink", undefined(REGISTER + "_22") + undefined(WRAP + "_11", "link.o")),
    ("missing-cudadevrt", undefined(f"__fatbinwrap_{DEVRT}", "link.o")),
    ("missing-driver-library", undefined("cuCtxCreate_v2", "probe.o")),
    ("missing-driver-library", "ld.lld: error: unable to find library -lcuda"),
    ("missing-cxx-runtime", undefined("__gxx_personality_v0")),
    ("cu-not-compiled", undefined("blur_gpu(float*)", "main.o")),
    (
        "extern-c-mismatch",
        "ld.lld: error: undefined symbol: blur\n>>> referenced by main.c\n>>> main.o:(main)\n"
        '>>> did you mean to declare blur(float*) as extern "C"?\n>>> defined in: blur.cu.o',
    ),
    (
        "template-kernel-stub",
        undefined("void fill<float>(float*)")
        + "/usr/bin/ld: run: hidden symbol `_Z4fillIfEvPT_' isn't defined",
    ),
    ("double-dlink", duplicate(REGISTER, "run_link.o", "libflow.a(flow_link.o)")),
    ("two-resolved-libraries", duplicate(REGISTER, "liba.a(link.o)", "libb.a(link.o)")),
    (
        "two-resolved-libraries",
        f"b.lib(b.device-link.obj) : error LNK2005: {REGISTER} ist bereits in "
        "a.lib(a.device-link.obj) definiert.",
    ),
    ("duplicate-module-id", duplicate(WRAP, "solver.o", "solver.o")),
    ("included-cu", duplicate("__device_stub__Z4blurPf(float*)")),
    (
        "included-cu",
        "ld.lld: error: duplicate symbol: __device_stub__Z4blurPf(float*)\n"
        ">>> defined at a.cu\n>>>            a.o:(x)\n>>> defined at b.cu\n>>>            b.o:(x)",
    ),
    ("device-function-in-header", duplicate("cross(float3, float3)")),
    ("duplicate-cudart", duplicate("__cudart12", "a/libcudart_static.a(c.o)", "libcudart.a(c.o)")),
    (
        "missing-fpic",
        f"/usr/bin/ld: link.o: relocation R_X86_64_PC32 against undefined symbol `{WRAP}' "
        "can not be used when making a shared object; recompile with -fPIC",
    ),
    ("host-lto-fatbin", "/tmp/ccAb12Cd.s:88: Error: symbol `fatbinData' is already defined"),
    ("fatbin-too-large", f"{STUB}: relocation truncated to fit: R_X86_64_PC32 against `.bss'"),
]

NVIDIA_TOOLS = [
    ("missing-rdc", "ptxas fatal   : Unresolved extern function '_Z5dragsf'"),
    (
        "launch-without-rdc",
        "tree.cu(9): error: kernel launch from __device__ or __global__ functions requires "
        "separate compilation mode",
    ),
    (
        "device-synchronize-removed",
        'tree.cu(9): error: calling a __host__ function("cudaDeviceSynchronize") from a '
        '__global__ function("grow") is not allowed',
    ),
    (
        "extern-variable-without-rdc",
        "a.cu(2): warning #20044-D: extern declaration of the entity wind is treated as a static "
        "definition",
    ),
    (
        "template-kernel-stub",
        'a.cu(2): warning #20281-D: in whole program compilation mode ("-rdc=false"), a __global__ '
        'function template instantiation or specialization ("fill<int> ") will be required to have '
        'a definition in the current translation unit, when "-static-global-template-stub" will',
    ),
    ("missing-device-library", NVLINK_UNDEFINED),
    (
        "missing-device-library",
        "nvcc step.o -lair -o run\n" + NVLINK_UNDEFINED.replace("_Z5dragsf", "_Z4dragIfET_S0_"),
    ),
    ("uninstantiated-template", NVLINK_UNDEFINED.replace("_Z5dragsf", "_Z4dragIfET_S0_")),
    (
        "prelinked-archive",
        "nvcc -dlink drag.o -o linked.o\nar rcs libair.a drag.o linked.o\n"
        f"nvcc -dlink step.o -L. -lair -o link.o\n{NVLINK_UNDEFINED}",
    ),
    (
        "device-code-in-shared-library",
        f"nvcc -shared drag.o -o libair.so\nnvcc step.o -L. -lair -o run\n{NVLINK_UNDEFINED}",
    ),
    (
        "arch-mismatch",
        "nvcc -arch=sm_90 -dc drag.cu\nar rcs libair.a drag.o\n"
        f"nvcc -arch=sm_80 step.o libair.a -o run\n{NVLINK_UNDEFINED}",
    ),
    ("host-only-definition", f"nvcc -dc drag.cpp\nnvcc step.o drag.o -o run\n{NVLINK_UNDEFINED}"),
    ("missing-cudadevrt", NVLINK_UNDEFINED.replace("_Z5dragsf", "__cudaCDP2LaunchDeviceV2")),
    ("arch-mismatch", "nvlink warning : SM Arch ('sm_75') not found in 'step.o'"),
    ("device-function-in-header", nvlink_duplicate("a.o", "b.o")),
    ("duplicate-device-symbol", nvlink_duplicate("liba.a:air.o", "libb.a:air.o")),
    ("library-listed-twice", nvlink_duplicate("/out/libair.a:air.o", "libair.a:air.o")),
    ("lto-mismatch", "nvlink fatal   : LTO objects found, use -dlto"),
    ("missing-libnvvm", "nvlink fatal   : elfLink linker library load error"),
    (
        "register-limit",
        "nvlink error   : entry function '_Z4stepv' with max regcount of 32 calls function "
        "'_Z5dragsf' with regcount of 70",
    ),
    (
        "constant-overflow",
        "nvlink error   : File uses too much global constant data (0x18000 bytes, 0x10000 max)",
    ),
    (
        "size-mismatch",
        "nvlink error   : Size doesn't match for 'wind' in 'b.o', first specified in 'a.o'",
    ),
    ("toolkit-mismatch", "nvlink fatal   : Input file 'a.o' newer than toolkit (124 vs 121)"),
    ("stale-object", "nvlink fatal   : Could not find fatbin in 'old.o'"),
    (
        "duplicate-module-id",
        f"link.reg.c:3:1: error: redefinition of ‘const char def_module_id_str_{MODULE} []’",
    ),
    (
        "empty-glibc-archive",
        "nvlink warning : Skipping incompatible '/usr/lib/libdl.a' when searching for -ldl",
    ),
]

AFTER_THE_BUILD = [
    ("unlinked-plugin", f"ImportError: /env/flow.cpython-311.so: undefined symbol: {REGISTER}"),
    ("toolkit-mismatch", "OSError: ./libflow.so: undefined symbol: __cudaRegisterFatBinaryEnd"),
    (
        "missing-driver-library",
        "./run: symbol lookup error: ./libflow.so: undefined symbol: cuInit",
    ),
    ("no-kernel-image", "a.cu:4: no kernel image is available for execution on the device"),
    ("no-kernel-image", "copy failed: invalid device symbol"),
    ("register-limit", "step: too many resources requested for launch"),
]

DAMAGED = [
    ("missing-dlink", undefined(REGISTER.lstrip("_"))),
    ("missing-cudart", f"{STUB}: odefinierad referens till ”cudaMalloc”"),
    ("missing-cudart", "a.c:9: undefined reference to &#39;cudaFree&#39;"),
    ("unlinked-plugin", f"dlopen gave up on an unresolved symbol {REGISTER}"),
    ("missing-rdc", "ptxas fatal : Unresolved extern function _Z5dragsf"),
    ("missing-device-library", "nvlink error : Undefined reference to '_Z5dra"),
    ("missing-device-library", "nvlink error : undefined reference to drags"),
    (
        "launch-without-rdc",
        "a.cu(3): error: kernel launch from device or global functions requires separate",
    ),
    ("template-kernel-stub", "a.cu(2): warning #20280-D: when"),
    ("missing-fpic", "ld: a.cu.o: relocation R_X86_64_32 against `.bss' can not be used"),
]

INDIRECT_SIGNS = [
    ("host-only-definition", "ptxas fatal   : Unresolved extern function '_Z4sqrti'"),
    ("toolkit-mismatch", "g++ a.o -lcudart -o run\n" + undefined("cudaMemAdvise", "a.o")),
    (
        "missing-cxx-runtime",
        "ld: a.cu.o: undefined reference to symbol '_ZSt4cout@@GLIBCXX_3.4'\n"
        "ld: /lib/libstdc++.so.6: error adding symbols: DSO missing from command line",
    ),
    ("device-function-in-header", "Multiple definition of '_ZN3air4windE'"),
    (
        "library-order",
        "ld: libair.a(drag.o): undefined reference to symbol 'cudaFree@@libcudart.so.12'\n"
        "ld: /opt/libcudart.so: error adding symbols: DSO missing from command line",
    ),
    ("host-lto-fatbin", undefined("fatbinData", "ltrans0.o")),
    ("lto-mismatch", "ERROR 1: LTO-IR input cannot be used without LTO enabled (-lto)"),
    ("extern-variable-without-rdc", "ptxas warning : Unresolved extern variable 'wind' in whole"),
    ("size-mismatch", "nvlink error   : Memory space doesn't match for 'wind' in 'b.o'"),
    ("host-only-definition", NVLINK_UNDEFINED.replace("_Z5dragsf", "air_drag_")),
    ("no-kernel-image", "step.cu:8] Check failed: e == cudaSuccess  invalid device function"),
    ("no-kernel-image", "step: CUDA error 209"),
    ("missing-driver-library", "ld: warning: libcuda.so.1, needed by libflow.so, not found"),
    ("missing-driver-library", "ld.lld: error: undefined reference: cuInit"),
    ("missing-cudart", "/usr/bin/ld: cannot find -lCUDA::cudart"),
    ("missing-cxx-runtime", "undefined symbol: __cxa_guard_acquire"),
    ("template-kernel-stub", undefined("void fill<float>(float*, int)")),
    ("template-kernel-stub", "ImportError: flow.so: undefined symbol: _ZN3air6kernelIfEEvPT_"),
    ("cu-not-compiled", undefined("blur(float*, CUstream_st*)", "main.o")),
    (
        "extern-c-mismatch",
        "nvcc -c blur.cu\ngcc main.o blur.o -lcudart -o run\n" + undefined("blur", "main.o"),
    ),
    (
        "included-cu",
        duplicate("blur(float*)", "a.o", "b.o")
        + "/usr/bin/ld: b.o: in function `__device_stub__Z4blurPf(float*)':",
    ),
    ("device-function-in-header", duplicate("atomicMax(float*, float)")),
    ("device-function-in-header", "ld: duplicate symbol dot(float2) in a.cu.o and b.cu.o"),
]

CANNOT_OPEN = "cannot open shared object file: No such file or directory"

LOADING = [
    *(
        ("library-not-found-at-load", log)
        for log in (
            f"./flow: error while loading shared libraries: libcufft.so.11: {CANNOT_OPEN}",
            f"ImportError: libcudart.so.11.0: {CANNOT_OPEN}",
            f"OSError: libcuda.so.1: {CANNOT_OPEN}",
            f"ImportError: libc10.so: {CANNOT_OPEN}",
            f"W loader.cc:64] Could not load dynamic library 'libcudnn.so.8'; {CANNOT_OPEN}",
            "\tlibnvrtc.so.12 => not found",
            "RuntimeError: Library cublas64_12.dll is not found or cannot be loaded",
            "flow: failed to dlopen the compiler library libnvrtc.so.12",
            "ImportError: DLL load failed while importing flow_cuda: Das Modul fehlt.",
            "ImportError: libcurand.so.10: Kann die Shared-Object-Datei nicht öffnen",
            "W device.cc:9] Cannot dlopen some GPU libraries. Skipping registering GPU devices",
            "RuntimeError: Unable to load cuFFT. Is it installed?",
        )
    ),
    *(
        ("older-library-loaded", log)
        for log in (
            "OSError: libcublas.so.12: undefined symbol: cublasLtF, version libcublasLt.so.12",
            "flow: relocation error: flow.so: symbol cudnnFlow version libcudnn.so.8 not defined "
            "in file libcudnn.so.8 with link time reference",
            "ImportError: /env/torch/lib/libtorch_cuda.so: undefined symbol: ncclCommSplit",
            "./flow: libcufft.so.10: version `libcufft.so.10' not found (required by ./flow)",
            "E dnn.cc:9] Loaded runtime CuDNN library: 9.1.0 but source was compiled with: 9.3.0.",
            "nvvmAddModuleToProgram, may need newer version of nvJitLink library",
            "flow.cu:8: CUDA driver is a stub library",
        )
    ),
    *(
        ("driver-too-old", log)
        for log in (
            "cudaGetDeviceCount: CUDA driver version is insufficient for CUDA runtime version",
            "flow.cu:8: cudaErrorUnsupportedPtxVersion",
            "ImportError: /env/flow.so: undefined symbol: cuTensorMapEncodeTiled",
            "AttributeError: /usr/lib/libcuda.so.1: undefined symbol: cuFuncGetName",
        )
    ),
    ("cxx-abi-mismatch", "ImportError: ops.so: undefined symbol: _ZN3c104warnERKSs"),
    ("cxx-abi-mismatch", "NotFoundError: op.so: undefined symbol: _ZN10tensorflow4NameB5cxx11Ev"),
    ("cxx-abi-mismatch", undefined("c10::warn(std::string const&)")),
    ("framework-mismatch", "ImportError: ops.so: undefined symbol: _ZN3c104cuda12device_countEv"),
    ("framework-mismatch", f"ImportError: libtorch_cuda_cpp.so: {CANNOT_OPEN}"),
    ("framework-mismatch", "NotFoundError: op.so: undefined symbol: _ZTIN10tensorflow8OpKernelE"),
    (
        "unknown-stack-size",
        "nvlink warning : Stack size for entry function '_Z2goPi' cannot be statically determined",
    ),
    (
        "jit-duplicate-symbol",
        "error   : Multiple definition of '_Z4gainf' in 'user', first defined in 'defaults'",
    ),
    (
        "jit-duplicate-symbol",
        "ERROR in nvvmCompileProgram: NVVM_ERROR_COMPILATION\n"
        "user: link error: error: Linking globals named '_Z4gainf': symbol multiply defined!",
    ),
    ("lto-mismatch", "ERROR 1: TODO: nvvm input without LTO"),
    ("launch-before-registration", "flow.cu:8: cudaErrorInvalidResourceHandle"),
    ("", "ImportError: DLL load failed while importing flow: The specified module is absent."),
    ("", "hipcc ops.hip.o\n" + undefined("c10::warn(std::string const&)", "ops.hip.o")),
    ("", f"ImportError: libGL.so.1: {CANNOT_OPEN}"),
    ("", f"./flow: error while loading shared libraries: libcurl.so.4: {CANNOT_OPEN}"),
    (
        "",
        "ImportError: libstdc++.so.6: version `GLIBCXX_3.4.30' not found (required by a_cuda.so)",
    ),
    ("", "ImportError: flow_cuda.so: undefined symbol: _ZNSt7__cxx1119basic_ostringstreamIcEC1Ev"),
    ("", "ImportError: flow.so: undefined symbol: _ZN5boost4joinERKSs"),
]

LIBRARIES = [
    ("missing-toolkit-library", undefined("cublasCreate_v2")),
    ("missing-toolkit-library", undefined("nvtxRangePushA", "main.o")),
    ("missing-toolkit-library", "ImportError: ./flow.so: undefined symbol: cufftPlan1d"),
    ("missing-toolkit-library", "/usr/bin/ld: cannot find -lcudnn"),
    ("missing-toolkit-library", "LINK : fatal error LNK1181: cannot open input file 'curand.lib'"),
    ("library-order", "g++ -lnccl a.o -o run\n" + undefined("ncclAllReduce", "a.o")),
    ("missing-cudart", "lld-link: error: undefined symbol: __declspec(dllimport) cudaMalloc"),
    ("missing-system-libraries", undefined("shm_open", "/cuda/libcudart_static.a(cudart.o)")),
    (
        "dependency-not-found",
        "ld: libflow.so: undefined reference to `cufftExecC2C@libcufft.so.11'",
    ),
    (
        "dependency-not-found",
        "ld: warning: libcublas.so.11, needed by libflow.so, not found (try using -rpath)\n"
        "ld: libflow.so: undefined reference to `cublasSgemm_v2'",
    ),
    (
        "older-library-loaded",
        "ld: libcusparse.so: undefined reference to `__nvJitLinkCreate_12_3@libnvJitLink.so.12'",
    ),
    ("older-library-loaded", "ImportError: flow.so: undefined symbol: cudnnSetTensorTransform"),
    ("older-library-loaded", "version libcufft.so.11 not defined in file libcufft.so.11"),
    ("library-not-found-at-load", "Invalid handle. Cannot load symbol cudnnCreate"),
    ("driver-too-old", "cudaMalloc error: 35"),
    ("no-kernel-image", "ROCM used to build: N/A\nRuntimeError: no kernel image is available"),
    ("missing-dlink", undefined(REGISTER.replace("9_solver", "20_separate_callback"))),
    ("msvc-runtime-mismatch", msvc_runtimes("flow.lib(solver.cu.obj)")),
    ("rdc-differs-from-library", nvlink_duplicate("a.o", "b.o").replace("wind", "kokkos_impl_buf")),
    (
        "rdc-differs-from-library",
        "Macros.hpp:20:2: error: #error Relocatable device code mode incompatible with desul",
    ),
]

RARER_MESSAGES = [
    ("compile-flag-on-link", f"nvcc -arch=sm_80 -dc a.o b.o -o run\n{ONE_INPUT}"),
    ("compile-flag-on-link", ONE_INPUT),
    (
        "shared-memory-overflow",
        "nvlink error   : Entry function '_Z4stepv' uses too much shared data (0xd000 bytes, "
        "0xc000 max)",
    ),
    ("lto-option-mismatch", "nvlink fatal   : Cicc option values for '-fmad' do not match"),
    ("device-function-in-header", nvlink_duplicate("a.o", "b.o").replace("tion of", "tions of")),
    ("missing-device-library", "nvlink fatal   : Could not open input file 'drag.o'"),
    ("missing-device-library", "nvlink fatal   : Could not open input file ''"),
    ("missing-device-library", "nvlink error   : Library file 'air' not found in paths"),
    (
        "missing-device-library",
        "nvlink warning : Skipping incompatible './libair.a' when searching for -lair",
    ),
    (
        "missing-rdc",
        f"nvcc -c drag.cu\nnvcc -dc step.cu\nnvcc step.o drag.o -o run\n{NVLINK_UNDEFINED}",
    ),
    ("size-mismatch", "nvlink error   : Managed attribute doesn't match for 'wind' in 'b.o'"),
    ("library-order", "nvlink fatal   : unexpected object after cudadevrt"),
    (
        "extern-variable-without-rdc",
        "air.h(3): error: An inline __device__/__constant__/__managed__ variable must have "
        "internal linkage when the program is compiled in whole program mode (-rdc=false)",
    ),
    (
        "fatbin-too-large",
        "mold: error: a.cu.o:(.text): relocation R_X86_64_PC32 against .bss out of range",
    ),
    ("missing-fpic", f"{STUB}: relocation truncated to fit: R_AARCH64_LD64_GOTPAGE_LO15 against"),
    ("no-kernel-image", "ptxas fatal   : SM version specified by .target is higher than default"),
    ("driver-too-old", "RuntimeError: Error [CUDA]: device kernel image is invalid"),
    ("older-library-loaded", "cuInit: CUDA_ERROR_SYSTEM_DRIVER_MISMATCH"),
    ("no-kernel-image", "FATAL: kernel `blur_sm80` is for sm80-sm100, but was built for sm50"),
    ("cu-not-compiled", "ImportError: flow/_C.so: undefined symbol: _Z4blurRN2at6TensorE"),
]

OTHER_PROGRAMS = [
    *(
        ("library-not-found-at-load", log)
        for log in (
            "RuntimeError: the library (cublas64_11.dll) of flow is not configured correctly",
            'Unable to dynamically load the "nvrtc" shared library',
            "flow: the CUDA driver library cannot be found",
            "Error: dlopen(libcuda.dylib): image not found",
            "Der Start ist fehlgeschlagen, da cudart64_12.dll nicht gefunden wurde.",
            "SETUP: wanted version not found: libflow_cuda124.so",
            f"ImportError: libnvdla_compiler.so: {CANNOT_OPEN}",
            "Could not locate zlibwapi.dll",
            "[W:flow] Failed to create CUDAExecutionProvider.",
            "RuntimeError: Found no NVIDIA driver on your system.",
        )
    ),
    ("driver-too-old", "Cuda driver error 804 in flow.h"),
    ("older-library-loaded", "Failed to initialize NVML: Driver/library version mismatch"),
    ("older-library-loaded", "ld: libcublas.so: undefined reference to `flow@libcublasLt.so.12'"),
    ("older-library-loaded", "libcublas.so: undefined reference to `cublasLtF@libcublasLt.so.12'"),
    ("no-kernel-image", "Kokkos::Cuda::initialize ERROR: likely mismatch of architecture"),
    ("framework-mismatch", "DLL load failed while importing flow_cuda: a procedure is absent"),
    ("framework-mismatch", "DLL load failed while importing _C: a procedure is absent"),
    ("framework-mismatch", "ImportError: ops.so: undefined symbol: *ZN3c1010next*shapeEv"),
    ("library-not-found-at-load", "Failed to load ./native/cuda12/flow.dll"),
    (
        "framework-mismatch",
        "The procedure entry point ?next@Shape@c10@@QEAAXXZ could not be located in the dynamic "
        "link library ops.pyd",
    ),
    ("missing-driver-library", "configure: failed to link against libcuda"),
    ("cu-not-compiled", "RuntimeError: blur is not compiled with GPU support"),
    ("dependency-not-found", "ld: /lib/libnvinfer.so: undefined reference to `nvdla::open()'"),
    (
        "dependency-not-found",
        "ld: warning: libnvdla_compiler.so, needed by /lib/libnvinfer.so, not found\n"
        "ld: /lib/libnvinfer.so: undefined reference to `nvdla::open()'",
    ),
    (
        "missing-driver-library",
        "./nvidia-flow: symbol lookup error: ./nvidia-flow: undefined symbol: cuInit",
    ),
    (
        "missing-driver-library",
        "make: *** No rule to make target '/cuda/libcuda.so', needed by 'run'.",
    ),
    ("missing-cudart", "g++: error: /cuda/lib64/libcudart.so: No such file or directory"),
    ("missing-cudart", 'CMake Error at a.txt:3:\n  Target "run" links to:\n\n    CUDA::cudart\n'),
    ("missing-cudart", "ld: file not found: -lcudart.9.0"),
    ("missing-toolkit-library", "/usr/bin/ld: cannot find -lnvinfer"),
    ("missing-toolkit-library", "ld: cannot find -lCUDA_cublas_device_LIBRARY-NOTFOUND"),
    ("missing-toolkit-library", undefined("createInferRuntime_INTERNAL", "main.o")),
    ("device-function-in-header", duplicate("Least<int>::start()")),
    ("uninstantiated-template", "op.so: undefined symbol: _Z18BlurKernelLauncherIfEvPT_"),
    ("", f"node:1:1 [0] NCCL INFO NET/Plugin : libnccl-net.so: {CANNOT_OPEN}\nAborted"),
    ("", "-- Looking for libnvToolsExt.so - not found\nCMake Error at a.txt:3 (project):"),
    ("", "make: *** No rule to make target '/usr/lib/libcurl.so', needed by 'run'.  Stop."),
    ("", "ImportError: libcublas.so.12: failed to map segment from shared object"),
    ("", "cc1plus: out of memory allocating 64 bytes"),
    ("", "GPU 0: cudaError 999 in step"),
    ("", "Cuda driver error 100 in flow.h"),
]

THRUST = "radix_sort: failed on 2nd step: cudaErrorInvalidValue: invalid argument"
OPTIONS_AND_COMPANIONS = [
    ("unsupported-architecture", "nvcc fatal   : Unsupported gpu architecture 'compute_30'"),
    (
        "unsupported-architecture",
        "ptxas fatal : Value 'sm_120' is not defined for option 'gpu-name'",
    ),
    ("host-flag-to-nvcc", "nvcc fatal   : Unknown option '-Wl,-rpath,/opt/air'"),
    ("host-flag-to-nvcc", "nvcc fatal   : Unknown option 'fPIC'"),
    ("", "nvcc fatal   : Unknown option '--compress-mode=size'"),
    ("interposed-kernel", THRUST),
    ("interposed-kernel", "reduce failed to synchronize: cudaErrorInvalidDeviceFunction: invalid"),
    ("duplicate-device-symbol", nvlink_duplicate("a.o", "b.o").replace("wind", "_air_mod_16")),
    ("missing-toolkit-library", undefined("sgeqrf_gpu", "/cuda/libcusolver_static.a(qr.o)")),
    (
        "missing-system-libraries",
        "cudart_static.lib(os.obj) : error LNK2001: unresolved external symbol __imp_SetEvent",
    ),
    ("", undefined("dlopen", "libcurl.a(open.o)")),
    ("", 'Thread 1 "flow" received signal SIGSEGV, Segmentation violation.'),
]

NOT_OURS = [
    ("", undefined("void save<float>(std::vector<float> const&)")),
    ("", undefined("void fill<float>(float*, int)", "main.o")),
    ("", 'a.cu(4): error: identifier "cudaMalloc" is undefined'),
    ("", undefined("png_read_info")),
    ("", undefined("cv::cuda::GpuMat::release()", "main.o")),
    ("", undefined("__gxx_personality_v0", "main.o")),
    ("", undefined("main", "crt1.o")),
    ("", duplicate("Timer::stop()")),
    ("", duplicate("main")),
    ("", duplicate("checksum", "a.o", "b.o")),
    ("", "/usr/bin/ld: cannot find -lpng"),
    ("", undefined("dlopen", "libplugins.a(open.o)")),
    ("", "ld: warning: libtiff.so.5, needed by libflow.so, not found (try using -rpath)"),
    ("", msvc_runtimes("png.lib(read.obj)")),
    ("", f"nvcc /EHsc -c a.cu -o a.obj\n{ONE_INPUT}"),
    (
        "",
        "nvcc -c a.cu\n/usr/bin/ld: libz.a(crc.o): relocation R_X86_64_32 against `.rodata' "
        "can not be used when making a shared object; recompile with -fPIC",
    ),
    ("", "grid.f:(.text+0x9): relocation truncated to fit: R_X86_64_PC32 against `.bss'"),
    ("", 'a.cu(3): error: calling a __host__ function("puts") from a __device__ function("f")'),
    ("", "ld: rocm/a.cu.o: relocation R_X86_64_32 against `.bss' can not be used"),
    ("", "HIP error: invalid device function"),
    ("", "CUDA error: out of memory"),
]

ALL = [
    *DAMAGED,
    *INDIRECT_SIGNS,
    *HOST_LINKERS,
    *NVIDIA_TOOLS,
    *AFTER_THE_BUILD,
    *LIBRARIES,
    *RARER_MESSAGES,
    *LOADING,
    *OTHER_PROGRAMS,
    *OPTIONS_AND_COMPANIONS,
    *NOT_OURS,
]
