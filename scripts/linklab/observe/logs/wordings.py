"""The one table of what tools print. Parsing, the sieve and the site's paste box all read it.

A wording is a regular expression that means the same to Python and to JavaScript. The first
one that matches a line gives its topic. `<name>` is a field in any quotes or none, and
`(?P<name>…)` a field of a given form; the names are those of `Notice`. A wording is looked for
by its longest plain text outside groups, so give each phrasing a row of its own.
"""

from linklab.model.log import Topic

_BOTH_FILES = r"(?: in <file>(?:, first \w+ in <other_file>)?)?"
_OVER_LIMIT = r"(?: \((?P<found>0x[0-9a-f]+) bytes[^,]*, (?P<allowed>0x[0-9a-f]+) max)?"
_GLIBC_ARCHIVE = r"\W?(?P<file>[^'‘`]*\blib(?:dl|rt|pthread|util|anl)\.a)\b"
_LIBRARY = r"-l(?:CUDA::|:lib)?(?P<symbol>[\w+-]+(?:\.\d+)*)"
_CUDA_SYMBOL = r"\b(?P<symbol>_{0,3}(?:cu(?:da)?[A-Z]|fatbinwrap_)\w+)(?![\w/\\]|\.\w)"
_LOADED = r"(?:^|[\s'\"`(\[{=:])(?P<symbol>[^\s'\"`(\[{=:]+)"
# The loader starts a message with a file. Only one that starts like a path may have spaces.
_BY_FILE = r"""(?:^|[\s:'"(])(?P<file>(?<!\S)\.{0,2}/[^:'"]{1,500}?|[^\s:'"(]+) ?: ?"""
_GPU_FILE = (
    r"\b(?P<symbol>(?:(?:lib)?(?:cu|nv|npp|nccl)|\w{1,60}_cuda)[\w-]{0,60}\.(?:so(?:\.\d+)*|dll)"
    r"|lib(?:cuda(?:rt)?|cudnn|cublas|nvrtc|nvvm|NVVM)(?![\w-]|\.[al]\w*))\b"
)
_GPU_LIBRARY = (
    r"\b(?P<symbol>CUDA|cuda|cu(?:DNN|dnn|BLAS|blas|FFT|SOLVER|SPARSE|PTI)|NV(?:RTC|ML|VM)"
    r"|nv(?:rtc|vm)|NCCL)\W?(?: \w+){0,2} [Ll]ibrar"
)
_ARCHIVE_OR_SHARED = r"(?P<file>[^\s'\"`‘]{0,500}/lib(?P<symbol>[\w+-]+)\.(?:a|so)[.\d]*)"
_SHARED = r"\W{0,2}?(?P<symbol>[\w/][^\s'\"`,]*\.(?:so(?:\.\d+)*|dll|dylib))\b"
_DEVICE = r"\W*_*(?:global|device)_*\W*"
# In any language, link.exe's symbol is the first thing in quotes, or the first word that is none.
_LINK_EXE = r"""\b[^"“«„]*?(?:(?=["“«„]|\b[A-Za-z]*(?:_|\d|[a-z][A-Z]))|符号 )<symbol>"""
# A program that has checked its result prints `Max error: 1e-7`.
_SAYS_WHAT = r"(?: (?! *(?:[-+\d.e]+%?$|no error))|$)"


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


def _absent(library: str) -> tuple[str, ...]:
    """Any line with both the library and such words, but for CMake's reports of its checks."""
    return tuple(rf"^(?!-- )(?=.{{0,1000}}?{library}).{{0,1000}}?{words}" for words in _ABSENT)


def _numbered(code: int) -> tuple[str, ...]:
    """The ways in which programs print an error of the runtime by its number."""
    number = rf"(?: code)?[ :=(]+{code}\b"
    return (
        f"CUDA error{number}",
        f"[Cc]uda error{number}",
        f"(?:CUDA|[Cc]uda) [Rr]untime error{number}",
        f"(?:CUDA|[Cc]uda) [Dd]river error{number}",
        f"CUDA initialization failure with error{number}",
        rf"\bcuda\w{{1,40}} error: {code}\b",
    )


WORDINGS: dict[Topic, tuple[str, ...]] = {
    # What nvidia-smi and PyTorch's collect_env say of the machine
    Topic.DRIVER_VERSION: (
        r"^\W*(?:NVIDIA-SMI \S+ +)?Driver Version: (?P<found>\d{3}\.\d+)",
        r"^Nvidia driver version: (?P<found>\d{3}\.\d+)",
    ),
    # Lines that use an error's words and report none
    Topic.QUOTATION: (
        r"^\d* *\| ",
        r"\bcase cudaError\w+ ?:",
        r"\bcase CUDA_ERROR\w+ ?:",
        r"[=!]= ?cudaError",
        r"[=!]= ?CUDA_ERROR",
        r"enumeration value",
        r"Error \d+ \(ignored\)",
        r"NCCL INFO .{0,40}(?:[Pp]lugin|TUNER|PROFILER)",
    ),
    # Errors in our words that are not ours: another platform's, or a want of memory at load
    Topic.LOOK_ALIKE: (
        r"\bHIP error",
        r"\bHIP failure",
        r"\bhipError[A-Z]",
        r"WinError 1455",
        r"failed to map segment",
        r"cannot allocate memory in static TLS",
    ),
    # Compiling one file
    Topic.UNDEFINED_IN_FILE: (r"Unresolved extern function <symbol>",),
    Topic.TEMPLATE_STUB: (
        r"in whole program compilation mode .{0,60}function template"
        r"""(?:[^("]*\("(?P<symbol>[^"]*[^" ]) ?"\))?""",
        r" #2028[01]-D",
    ),
    Topic.LAUNCH_NEEDS_RDC: (
        rf"kernel launch from {_DEVICE} or {_DEVICE} functions req",
        r"reference to __global__ function .* in __(?:global|device)__ function",
        rf"calling a \W*_*global.* from a {_DEVICE}.* only allowed on",
    ),
    Topic.DEVICE_SYNCHRONIZE: (
        r"calling a \W*_*host_*\W* function\W*cudaDeviceSynchronize",
        r"cudaDeviceSynchronize\W* is undefined in (?:device code)",
        r"Use of cudaDeviceSynchronize from device code",
        r"reference to __host__ function \WcudaDeviceSynchronize",
    ),
    Topic.EXTERN_MADE_STATIC: (
        r"""extern declaration of the entity "?(?P<symbol>.+?)"? is treated as""",
        r"Unresolved extern variable <symbol>",
    ),
    Topic.INLINE_VARIABLE_NEEDS_RDC: (r"must have internal linkage when the program is compiled",),
    Topic.LTO_OPTIONS_CONFLICT: (r"-dlto\W? conflicts with \W?-gencode",),
    Topic.ONE_INPUT_REQUIRED: (r"A single input file is required for a non-link phase",),
    Topic.KOKKOS_RDC_DIFFERS: (r"Relocatable device code mode incompatible with desul",),
    # The device link
    Topic.UNDEFINED_ON_DEVICE: (
        r"(?:nvlink \w+ *: [Uu]|error *: U)ndefined reference to <symbol>(?: in <file>)?",
        r"Undefined reference to (?=\W?_Z|.*\(target: sm_)<symbol>(?: in <file>)?",
        r"Undefined reference to <symbol> in (?=\S*\.(?:o|obj|cubin)\b)<file>",
    ),
    Topic.JIT_DUPLICATE: (
        rf"^error   : Multiple definition of (?!.*\.o(?:bj)?\b)<symbol>{_BOTH_FILES}",
        r"^(?!\S*\.o(?:bj)?:)(?P<file>\S+): link error: .{0,20}Linking globals named <symbol>",
    ),
    Topic.DUPLICATE_ON_DEVICE: (
        rf"(?:nvlink \w+|error) *: Multiple definitions? of <symbol>{_BOTH_FILES}",
        rf"Multiple definitions? of (?=\W?_Z|.*(?:, first defined in|\(target: sm_))"
        rf"<symbol>{_BOTH_FILES}",
        r"(?:link error|nvlink).{0,200}Linking globals named <symbol>",
    ),
    Topic.ARCHITECTURE_ABSENT: (r"SM Arch \(\W?(?P<allowed>\w+)\W?\) not found(?: in <file>)?",),
    Topic.ARCHITECTURE_REJECTED: (
        r"Input file <file> arch does not match target <allowed>",
        r"Cannot target (?P<allowed>\w+) when input <file> is SASS",
        r"(?:\b(?P<found>\d+) in \w+ )?arch newer than target arch",
    ),
    Topic.JIT_NEEDS_LTO: (
        r"used without LTO enabled",
        r"nvvm input without LTO",
        r"ERROR_LTO_NOT_ENABLED \(",
    ),
    Topic.LTO_NOT_ENABLED: (r"LTO objects found, use \W?-dlto", r"should only see nvvm files when"),
    Topic.LTO_INPUT_ABSENT: (
        r"requested LTO but <file> not built for LTO",
        r"Ignoring -dlto option because no LTO objects found",
    ),
    Topic.LTO_VALUES_DIFFER: (r"option values for <symbol> do not match",),
    Topic.LTO_LIBRARY_ABSENT: (r"elfLink linker library load error",),
    Topic.LTO_UNREADABLE: (
        r"elfLink nvvm error",
        r"elfLink fatbinary error",
        r"nvlink \w+ *: Uncompress failed",
    ),
    Topic.REGISTER_COUNT: (
        r"function <symbol> with max regcount of (?P<allowed>\d+) calls function "
        r"<other_symbol> with regcount of (?P<found>\d+)",
    ),
    Topic.CONSTANT_SPACE: (
        rf"uses too much global constant data{_OVER_LIMIT}",
        rf"uses too much constant data{_OVER_LIMIT}",
    ),
    Topic.GENERATED_CONSTANTS: (
        r"(?:function <symbol> )?uses too much data for compiler-generated constants",
    ),
    Topic.SHARED_SPACE: (rf"(?:function <symbol> )?uses too much shared data{_OVER_LIMIT}",),
    Topic.STACK_SIZE_UNKNOWN: (r"Stack size for entry function <symbol>",),
    Topic.DECLARATIONS_DIFFER: (
        r"(?P<found>Size|Prototype|Type|Memory space|Managed attribute) doesn\W?t match for "
        rf"<symbol>{_BOTH_FILES}",
        r"Common symbol <symbol> in file <file> has larger size than initialization",
        r"Duplicate weak parameter bank for <symbol>",
    ),
    Topic.OTHER_TOOLKIT: (
        r"(?:Input file <file> )?newer than toolkit(?: \((?P<found>\d+) vs (?P<allowed>\d+))?",
        r"Input file <file> (?:ABI version \S+ is incompatible|abi does not match"
        r"|size does not match target|must be recompiled with toolkit)",
        r"Object <file> cannot be linked due to version mismatch",
        r"Object <file> has cuda-api-version",
        r"Cannot link sanitized object <file>",
        r"all objects must be compiled with \d",
        r"^(?!.*application ptx input).*fatal +: Unsupported \.version \d",
    ),
    Topic.EMPTY_ARCHIVE_SKIPPED: (rf"Skipping incompatible {_GLIBC_ARCHIVE}",),
    Topic.EMPTY_ARCHIVE_REJECTED: (rf"Could not open input file {_GLIBC_ARCHIVE}",),
    Topic.ARCHIVE_SKIPPED: (r"Skipping incompatible <file> when searching for",),
    Topic.DEVICE_INPUT_ABSENT: (
        r"nvlink \w+ *: Could not open input file <file>",
        r"Library file <file> not (?:found in paths|recognized)",
    ),
    Topic.CUDADEVRT_NOT_LAST: (r"unexpected object after cudadevrt",),
    Topic.FATBIN_ABSENT: (r"Could not find fatbin(?:ary)? in <file>",),
    Topic.MODULE_ID_REDEFINED: (
        r"redefinition of .{0,60}(?:def_module_id_str_|__cudaRegisterLinkedBinary_)(?P<symbol>\w+)",
        r"redeclaration of .{0,60}def_module_id_str_(?P<symbol>\w+)",
        r"def_module_id_str_(?P<symbol>\w+)\W.{0,60}: redefinition",
        r"def_module_id_str_(?P<symbol>\w+)\W.{0,60}already been",
        r" C2084.{0,60}__cudaRegisterLinkedBinary_(?P<symbol>\w+)",
    ),
    # The host link
    Topic.FATBIN_LABEL_LOST: (r"undefined reference to \W?fatbinData\b",),
    Topic.VARIABLE_REDEFINED: (
        r"^(?P<file>[^:]+\.cu):\d+:\d+: error: redefinition of "
        r"[^(\[]*\b(?P<symbol>\w+)(?: ?\[|\W*$)",
    ),
    Topic.FATBIN_LABEL_REDEFINED: (
        r"fatbinData\W* (?:is )?already defined",
        r"Error: .{0,100}fatbinData",
    ),
    Topic.UNDEFINED_AND_HIDDEN: (
        r"error: undefined hidden symbol: (?P<symbol>.+)",
        r"hidden symbol <symbol> is(?:n\W?t| not) defined",
        r"against undefined hidden symbol <symbol>",
    ),
    Topic.UNDEFINED_ON_HOST: (
        r"(?<!lookup )error: undefined symbol: (?P<symbol>.+)",
        r"undefined reference(?: due to --no-allow-shlib-undefined)?: (?P<symbol>.+)",
        r"undefined reference to (?P<symbol>.+) \[--no-allow-shlib-undefined",
        r"[Uu]ndefined reference to(?: symbol)? ?<symbol>",
        r"référence indéfinie vers <symbol>",
        r"référence au symbole non défini <symbol>",
        r"definierter Verweis auf(?: Symbol)? <symbol>",
        r"referencia a <symbol> sin definir",
        r"referencia sin definir al símbolo <symbol>",
        r"riferimento non definito a <symbol>",
        r"referência (?:não definida para|indefinida a(?: símbolo)?) <symbol>",
        r"odefinierad referens till(?: symbolen)? <symbol>",
        r"udefineret reference til(?: symbol)? <symbol>",
        r"referensi ke <symbol> tidak terdefinisi",
        r": <symbol>ye tanımsız başvuru",
        r"tham chiếu đến <symbol> chưa xác định",
        r"неопределённая ссылка на(?: символ)? <symbol>",
        r"неопределена отпратка към <symbol>",
        r"недефинисана упута ка(?: симболу)? <symbol>",
        r"невизначене посилання(?: на символ)? <symbol>",
        r": <symbol> に対する定義されていない参照",
        r"对<symbol>未定义的引用",
        r"未定義(?:的)?參考到 ?<symbol>",
        r'"_?(?P<symbol>[^"]+)", referenced from:',
        r"LNK20(?:01|19)\W+(?:unresolved external symbol) ?<symbol>",
        rf"LNK20(?:01|19){_LINK_EXE}",
        r"unresolved external symbol <symbol>",
    ),
    Topic.DUPLICATE_ON_HOST: (
        r"error: duplicate symbol: (?P<file>\S+): (?P<other_file>\S+): (?P<symbol>.+)",
        r"error: duplicate symbol: (?P<symbol>.+)",
        r"[Mm]ultiple definition of ?<symbol>",
        r"définitions multiples de <symbol>",
        r"ehrfach(?:e D|d)efinition von <symbol>",
        r"definiciones múltiples de <symbol>",
        r"definizione multipla di <symbol>",
        r"múltiplas definições de <symbol>",
        r"повторное определение <symbol>",
        r"повторне визначення <symbol>",
        r": <symbol> が重複して定義",
        r"(?:: |：)<symbol> ?的多重定[义義]",
        r"ld: duplicate symbol _?(?P<symbol>.+?) ?in (?P<other_file>\S+) and (?P<file>\S+)",
        r"duplicate symbol '?_?(?P<symbol>.+?)'? in:",
        r"LNK2005\W+?<symbol> (?:already defined)",
        rf"LNK2005{_LINK_EXE}",
    ),
    Topic.SMALL_GOT_FULL: (
        r"too many GOT entries for -fpic",
        r"relocation truncated to fit: (?P<found>R_AARCH64_LD64_GOTPAGE_LO15)",
    ),
    Topic.RELOCATION_OVERFLOW: (
        r"relocation truncated to fit",
        r"relocation R_\w+ (?:against .* )?out of range",
        r"relocation overflow",
        r"failed to convert GOTPCREL",
        r"PC-relative offset overflow",
        r"LNK1248",
    ),
    Topic.NOT_POSITION_INDEPENDENT: (
        r"relocation \w+ (?:cannot be used )?against (?:undefined |local |protected )?(?:symbol ?)?"
        r"(?:(?!can)<symbol>)?.{0,200}(?:can ?not be used|-fPI[CE])",
        r"requires (?:unsupported )?dynamic (?:\w+ )?reloc(?: against <symbol>)?.* -fPIC",
        r"\bR_[A-Z0-9_]+ [^`«‘]{0,80}[`«‘] ?(?P<symbol>[\w.]+).{0,500} -fPIC",
    ),
    Topic.DEPENDENCY_NOT_FOUND: (
        r"warning: (?P<symbol>\S+), needed by (?P<file>.+), not found",
        r"(?P<symbol>\blib\S+), [^,]{0,30} (?P<file>\S+), [^(]{0,40}\(.{0,40} -rpath-link",
    ),
    Topic.LIBRARY_NOT_FOUND: (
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
    ),
    Topic.LIBRARY_NOT_CONFIGURED: (
        rf"No rule to make target \W?{_ARCHIVE_OR_SHARED}",
        rf"ninja: error: \W?{_ARCHIVE_OR_SHARED}\W*, needed by",
        rf"(?:cc|\+\+|clang)[-.\d]*: error: {_ARCHIVE_OR_SHARED}: No such file",
        rf"error: no such file or directory: \W?{_ARCHIVE_OR_SHARED}",
        r"^CUDA_(?P<symbol>\w+)_LIBRARY(?: \(ADVANCED\))?$",
        r"failed to link against lib(?P<symbol>\w+)",
        r"^CUDA::(?P<symbol>\w+)$",
        r'links to target "CUDA::(?P<symbol>\w+)',
    ),
    Topic.LIBRARY_NOT_ON_LINE: (r" DSO (?:missing|manquant|faltante|em falta|saknas)",),
    Topic.OTHER_LINKAGE_EXISTS: (
        r"did you mean: extern \W?C\W? (?P<symbol>.+)",
        r"did you mean to declare (?P<symbol>.+) as extern \W?C",
    ),
    Topic.MSVC_RUNTIMES_DIFFER: (
        r"LNK2038.{0,80}RuntimeLibrary.{0,80}?(?P<found>M[TD]d?)_.{0,80}?(?P<allowed>M[TD]d?)_",
        r"LNK2038.{0,80}(?:RuntimeLibrary|_ITERATOR_DEBUG_LEVEL)",
    ),
    # At load
    Topic.UNDEFINED_AT_LOAD: (
        rf"(?:{_BY_FILE}|^)undefined symbol: ?"
        r"(?P<symbol>[\w$.:]*\w)(?: ?,? version (?P<allowed>[\w.]*\w))?",
        rf"{_BY_FILE}symbol (?P<symbol>\w+),? version (?P<allowed>[\w.]+)",
        r" undefined symbol: ?(?P<symbol>[_*]Z[\w*]+)",
        r"Symbol not found: _(?P<symbol>\w+)",
        r"procedure entry point (?P<symbol>\S+) could not be located in the dynamic link library"
        r"(?: (?P<file>.*\w))?",
        rf"(?:ImportError|OSError|dlopen|lookup error).{{0,300}} symbol\W+{_CUDA_SYMBOL}",
    ),
    Topic.VERSION_NOT_FOUND: (
        r"version (?P<symbol>[\w.]+) not defined in file (?P<file>\S+)",
        rf"{_BY_FILE}version <symbol> not found"
        r"(?: \(required by (?P<other_file>[^)]+))?",
    ),
    Topic.LIBRARY_TOO_OLD: (
        r"Loaded runtime (?P<symbol>\w+) library: (?P<found>[\d.]*\d).* compiled with:? "
        r"(?P<allowed>[\d.]*\d)",
        r"(?P<symbol>cuDNN) version incompatibility: PyTorch was compiled +against "
        r"\((?P<allowed>[\d, ]+)\) "
        r"but found runtime version \((?P<found>[\d, ]+)",
        r"Found (?P<symbol>\w+) version (?P<found>\d+), but JAX was built against version "
        r"(?P<allowed>\d+)",
        r"Outdated (?P<symbol>\w+) installation found",
        r"(?P<symbol>CUDNN)_STATUS_(?:SUBLIBRARY_)?VERSION_MISMATCH",
        r"(?:[Ee]ntry [Pp]oint|procedure).{0,200} dynamic link library .{0,300}?"
        rf"{_GPU_FILE}",
        r"(?P<symbol>NVSHMEM) device library version does not match",
        r"WinError 127.{0,100}Error loading <symbol>",
        r"Could not load library (?P<symbol>\S*\w)\. Error code 127",
    ),
    Topic.LOAD_GIVEN_UP: (
        r"Could not load dynamic library <symbol>",
        r"Cannot dlopen some GPU libraries",
        r"CUDA_PATH is set but CUDA wasn\W?t able to be loaded",
        r"Failed to create (?:CUDA|Tensorrt)ExecutionProvider",
        r"ExecutionProvider_(?:Cuda|CUDA): Failed to load",
        r"CUDA Setup failed despite GPU",
        rf"Could not find the bitsandbytes CUDA binary at .{{0,500}}?{_GPU_FILE}",
    ),
    Topic.LOAD_FAILED: (
        rf"(?:{_BY_FILE})?error while loading shared libraries: (?P<symbol>[^\s:]+)"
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
        rf"(?=rror: {_GPU_FILE} ?: )rror: lib",
        *_absent(_GPU_FILE),
        *_absent(_GPU_LIBRARY),
    ),
    Topic.DLL_IMPORT_FAILED: (
        r"DLL load failed(?: while importing (?P<symbol>\w+))?"
        r"(?:.{0,40}?(?P<found>[Pp]ro[cz][eé]d|program|程序|プロシージャ))?",
    ),
    Topic.JIT_LINKER_TOO_OLD: (
        r"may need newer version of nvJitLink library",
        r"NvvmIR version \(\d+\) newer than tool",
    ),
    Topic.FRAMEWORK_DIFFERS: (
        r"PyTorch and (?P<symbol>\w+) were compiled with different CUDA",
        r"(?P<symbol>xFormers) was built for",
        r"operator (?P<symbol>torchvision)::\w+ does not exist",
        r"detected CUDA version \((?P<found>[\d.]+)\) mismatches the version that was used"
        r"(?: to compile PyTorch \((?P<allowed>[\d.]+))?",
        r"Cuda extensions are being compiled with a version of Cuda that does not match"
        r"(?:.{0,200}compiled with Cuda (?P<allowed>[\d.]*\d))?",
        r"load custom C\+\+ ops\. This can happen if your PyTorch",
    ),
    Topic.BUILT_WITHOUT_CUDA: (
        r"[Nn]ot compiled with (?:CUDA|GPU) support",
        r"implementation for device cuda:\d+ not found",
        r"No module named \W?[\w.]{1,100}_cuda\b",
        r"run \W?(?!aten|quantized)\w+::\w+\W? with arguments from the \W?CUDA\W? backend",
    ),
    # On the GPU
    Topic.DRIVER_ABSENT: (r"Found no NVIDIA driver", r"The NVIDIA Driver was not detected"),
    Topic.DRIVER_IS_STUB: (
        r"CUDA driver is a stub library",
        r"cudaErrorStubLibrary",
        r"CUDA_ERROR_STUB_LIBRARY",
    ),
    Topic.DRIVER_INSUFFICIENT: (
        r"[Dd]river(?: version)? is insufficient",
        r"\bcuda(?:SetDevice|GetDeviceCount)\W{0,2} \w+:? 35\b",
        r"cudaErrorInsufficientDriver",
        *_numbered(35),
        r"driver on your system is too old(?: \(found version (?P<found>\d+))?",
        r"unsatisfied condition: cuda>=(?P<allowed>[\d.]*\d)",
        r"cudaErrorCallRequiresNewerDriver",
        r"API call is not supported in the installed CUDA driver",
        r"orward compatibility was attempted on non supported HW",
        r"cudaErrorCompatNotSupportedOnDevice",
        r"CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE",
        *_numbered(804),
        r"Driver does not support the required nvenc API",
        r"container was built for NVIDIA Driver Release \S+ or later, but",
    ),
    Topic.PTX_TOO_NEW: (
        r"application ptx input.{0,40}Unsupported \.version (?P<found>[\d.]+)"
        r"(?:; current version is <allowed>)?",
        r"PTX was compiled with an unsupported toolchain",
        r"cudaErrorUnsupportedPtxVersion",
        r"CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
        *_numbered(222),
    ),
    Topic.NO_KERNEL_IMAGE: (
        r"[Nn]o kernel image (?:is )?available",
        r"cudaErrorNoKernelImageForDevice",
        r"CUDA_ERROR_NO_BINARY_FOR_GPU",
        r"no binary for GPU",
        r"CUDA capability sm_\d+ is not compatible(?: with the current (?P<symbol>PyTorch))?",
        r"was not compiled for SM \d",
        r"has no device code compatible with",
        r"is for sm\d+.{0,20} but was built for sm",
        r"(?P<symbol>PyTorch) no longer supports this GPU",
        r"cuda capability supported by this version of (?P<symbol>PyTorch)",
        r"(?P<symbol>Kokkos)\S* ERROR: (?:likely mismatch of arch|running kernels compiled for)",
        r"does not include support for the CUDA architecture",
        r"Rebuild this file with -(?:gpu=|ta=tesla:)cc\d",
        *_numbered(209),
    ),
    Topic.PTX_ABOVE_GPU: (r"SM version specified by \.target is higher than",),
    Topic.IMAGE_REFUSED: (
        r"device kernel image is invalid",
        r"cudaErrorInvalid(?:KernelImage|Ptx)",
        r"CUDA_ERROR_INVALID_(?:IMAGE|PTX)",
        r"a PTX JIT compilation failed",
    ),
    Topic.DRIVER_PARTS_DIFFER: (
        r"unsupported display driver / cuda driver combination",
        r"cudaErrorSystemDriverMismatch",
        r"CUDA_ERROR_SYSTEM_DRIVER_MISMATCH",
        r"[Dd]river/library version mismatch",
        r"NVML/RM version mismatch",
        r"kernel version [\d.]+ does not match DSO version",
        *_numbered(803),
    ),
    Topic.INVALID_DEVICE_FUNCTION: (
        r"[Ii]nvalid device function",
        r"cudaErrorInvalidDeviceFunction",
    ),
    Topic.INVALID_DEVICE_SYMBOL: (
        r"[Ii]nvalid device symbol",
        r"cudaError(?:InvalidSymbol|SymbolNotFound)",
        r"named symbol not found",
    ),
    Topic.LAUNCH_NOT_CONFIGURED: (
        r"function call is not configured",
        r"cudaErrorMissingConfiguration",
    ),
    Topic.LAUNCH_OUT_OF_RESOURCES: (
        r"too many resources requested for launch",
        r"cudaErrorLaunchOutOfResources",
        r"CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES",
    ),
    Topic.ILLEGAL_ADDRESS: (r"illegal memory access", r"cudaErrorIllegalAddress"),
    Topic.INVALID_HANDLE: (r"invalid resource handle", r"cudaErrorInvalidResourceHandle"),
    # Reworded or cut short, but about a symbol of CUDA's own
    Topic.UNDEFINED_IN_OTHER_WORDS: (
        rf"(?:[Uu]ndefined|[Uu]nresolved|[Mm]issing)(?: \w+)? symbols?\b.{{0,60}}?{_CUDA_SYMBOL}",
        rf"[Uu]ndefined references?\b.{{0,60}}?{_CUDA_SYMBOL}",
        rf"{_CUDA_SYMBOL}\W+referenced (?:from|in function)",
    ),
    # Where a build is
    Topic.FOLDER_ENTERED: (r"Entering directory [`'‘](?P<found>.+)['’]",),
    Topic.FOLDER_LEFT: (r"Leaving directory [`'‘]",),
    Topic.BUILD_FOLDER: (
        r"Build files have been written to: (?P<found>.+)",
        r"cmake\S* --build (?P<found>\S+)",
    ),
    Topic.SHARED_LIBRARY_BUILT: (r"Linking \w+ shared (?:library|module) (?P<file>.+)",),
    Topic.IN_FUNCTION: (
        r"[Ii]n function",
        r"[Dd]ans la fonction",
        r"[Ii]n Funktion",
        r"[Ee]n la función",
        r"[Nn]ella funzione",
        r"[Nn]a função",
        r"[Вв] функции",
        r"[Уу] функції",
        r": 関数",
        r"在函[数式]",
    ),
    # Lines that only pass on a failure which an earlier line should have described
    Topic.STEP_FAILED: (
        r": \*\*\* \[(?:(?P<other_file>[^\]]+?):(?P<found>\d{1,9}) ?: )?(?P<file>.+)\] ",
        r"^FAILED: (?:\[code=\d+\] )?(?P<file>\S+)",
    ),
    Topic.FAILURE_PASSED_ON: (
        r"returned (?:\d+|non-zero) exit status",
        r"link failed\b",
        r"subcommand failed",
        r"lto-wrapper failed",
        r"merge_elf failed",
        r"nvlink fatal *: (?:elfLink internal error|Internal error: duplicate reloc)",
        r"(?:error adding|could not read) symbols: ",
        r"\b[1-9]\d* errors? detected in the compilation",
        r"\b[1-9]\d* errors? generated\b",
        r"(?:ompleted|ailed) with exit (?:code|status):? [1-9]",
        r"xited with code [1-9]",
        r"did not (?:run|complete) successfully",
        r"[Ee]rror (?:compiling objects for|building) extension",
        r"Failed building wheel",
        r"Could not build wheel",
        r"CMake Error at \S*_generated_",
        r"link errors found",
        r"ERROR in nvvmCompileProgram",
        r"Build FAILED",
        r"Build did NOT complete",
        r"Build: \d+ succeeded, [1-9]\d* failed",
        r"Traceback \(most recent call last\)",
        r"LNK1(?:120|169|319)",
        r" MSB(?:3721|3073|8066)",
        r"error: subprocess-exited-with-error",
        r"error: linking with",
        r"error: could not compile",
        r"error: aborting due to",
    ),
    # Any other error
    Topic.OTHER_ERROR: (
        rf"(?:^|[\s:\]])error:{_SAYS_WHAT}",
        r"(?:^|\s)(?:error|fatal|erreur)\*? *? :",
        r" error (?:#\d+(?:-D)?|[A-Z]+\d+) ?:",
        rf"(?:^|[\s:\]])(?:[\w.]*[A-Za-z])?Error:{_SAYS_WHAT}",
        r"(?:^|[\s:\]])[\w.]*Exception: ",
        r"(?:^|[\s\[=])ERROR[:\]\s](?!SUMMARY: 0)",
        r"^Error\t",
        r" Error\(\d+\)",
        r"error occurred",
        r"failed with error",
        r"panicked at",
        r"(?:^|\s)fatal: ",
        r"^error\[E\d+\]",
        r"错误[:：]",
        r"エラー:",
        r" ошибка:",
        r" Fehler:",
        r"CMake Error\b",
        r"LNK[12]\d{3}",
        r"NVFORTRAN-[SF]-",
        r"(?:make(?:\[\d+\])?|:\d+): \*\*\* (?!Waiting|Deleting)",
        r"(?:^|[/\s-])ld: (?!.*(?:[Ww]arning|NOTE|[Ss]kipping|mode |total time))",
        r"(?:^|[/\s-])ld\.bfd: (?!.*(?:[Ww]arning|NOTE|[Ss]kipping))",
        r": (?:command )?not found$",
        r": Permission denied$",
        r": No such file or directory$",
        r"Segmentation fault",
        r"core dumped",
        r"terminate called ",
        r"\bcudaError(?:[A-Z]| [1-9])",
        r"(?:^|[\s(=])(?:CUDA|NV[A-Z]+)_ERROR_[A-Z]",
        r"\bCU[A-Z]+_STATUS_(?:[A-Z_]*(?:ERROR|FAILED)|NOT_INITIALIZED)",
        r"(?:CUDA|[Cc]uda)(?: [Rr]untime| [Dd]river)? error\b(?!s| check| handl|: no error)",
        r"(?:CUDA|[Cc]uda) failure",
        r"unspecified launch failure",
        r"Assertion failed",
        r"ASSERT(?:ION)? FAIL",
        r"Assertion \W.{0,500} failed\.$",
        r"^Error during ",
        r"^Error while ",
        r"(?:^|[:\]] )Failed to ",
        r"^Could not ",
        r"^Cannot ",
        r"^Unable to ",
        r"^Abort(?:ed|\()",
        r"^aborting ",
        r"^exception: ",
        r"^E: ",
        r"(?:^|\s)Killed(?:$| {2}| signal)",
        r": out of memory",
        r"\[E[:\]]",
        r"Check failed: ",
        r"GPUassert: ",
    ),
}
