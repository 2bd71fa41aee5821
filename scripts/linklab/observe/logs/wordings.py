"""The wordings that many causes share, and those of a build's progress. `Topic` has the syntax."""

from linklab.model.log import Topic

BOTH_FILES = r"(?: in <file>(?:, first \w+ in <other_file>)?)?"
_CUDA_SYMBOL = r"\b(?P<symbol>_{0,3}(?:cu(?:da)?[A-Z]|fatbinwrap_)\w+)(?![\w/\\]|\.\w)"
# The loader starts a message with a file. Only one that starts like a path may have spaces.
BY_FILE = r"""(?:^|[\s:'"(])(?P<file>(?<!\S)\.{0,2}/[^:'"]{1,500}?|[^\s:'"(]+) ?: ?"""
# In any language, link.exe's symbol is the first thing in quotes, or the first word that is none.
_LINK_EXE = r"""\b[^"“«„]*?(?:(?=["“«„]|\b[A-Za-z]*(?:_|\d|[a-z][A-Z]))|符号 )<symbol>"""
# A program that has checked its result prints `Max error: 1e-7`.
_SAYS_WHAT = r"(?: (?! *(?:[-+\d.e]+%?$|no error))|$)"

# Lines that use an error's words and report none
QUOTATION = Topic(
    r"^\d* *\| ",
    r"\bcase cudaError\w+ ?:",
    r"\bcase CUDA_ERROR\w+ ?:",
    r"[=!]= ?cudaError",
    r"[=!]= ?CUDA_ERROR",
    r"enumeration value",
    r"Error \d+ \(ignored\)",
    r"NCCL INFO .{0,40}(?:[Pp]lugin|TUNER|PROFILER)",
    is_remark=True,
)
# Errors in our words that are not ours: another platform's, or a want of memory at load
LOOK_ALIKE = Topic(
    r"\bHIP error",
    r"\bHIP failure",
    r"\bhipError[A-Z]",
    r"WinError 1455",
    r"failed to map segment",
    r"cannot allocate memory in static TLS",
)

# Undefined and duplicate symbols, and what else the model of a link can reproduce
UNDEFINED_IN_FILE = Topic(
    r"Unresolved extern function <symbol>", r"Cannot take address of function <symbol>"
)
UNDEFINED_ON_DEVICE = Topic(
    r"(?:nvlink \w+ *: [Uu]|error *: U)ndefined reference to <symbol>(?: in <file>)?",
    r"Undefined reference to (?=\W?_Z|.*\(target: sm_)<symbol>(?: in <file>)?",
    r"Undefined reference to <symbol> in (?=\S*\.(?:o|obj|cubin)\b)<file>",
)
DUPLICATE_ON_DEVICE = Topic(
    rf"(?:nvlink \w+|error) *: Multiple definitions? of <symbol>{BOTH_FILES}",
    rf"Multiple definitions? of (?=\W?_Z|.*(?:, first defined in|\(target: sm_))"
    rf"<symbol>{BOTH_FILES}",
    r"(?:link error|nvlink).{0,200}Linking globals named <symbol>",
)
ARCHITECTURE_ABSENT = Topic(r"SM Arch \(\W?(?P<allowed>\w+)\W?\) not found(?: in <file>)?")
ARCHITECTURE_REJECTED = Topic(
    r"Input file <file> arch does not match target <allowed>",
    r"Cannot target (?P<allowed>\w+) when input <file> is SASS",
    r"(?:\b(?P<found>\d+) in \w+ )?arch newer than target arch",
)
MODULE_ID_REDEFINED = Topic(
    r"redefinition of .{0,60}(?:def_module_id_str_|__cudaRegisterLinkedBinary_)(?P<symbol>\w+)",
    r"redeclaration of .{0,60}def_module_id_str_(?P<symbol>\w+)",
    r"def_module_id_str_(?P<symbol>\w+)\W.{0,60}: redefinition",
    r"def_module_id_str_(?P<symbol>\w+)\W.{0,60}already been",
    r" C2084.{0,60}__cudaRegisterLinkedBinary_(?P<symbol>\w+)",
)
UNDEFINED_AND_HIDDEN = Topic(
    r"error: undefined hidden symbol: (?P<symbol>.+)",
    r"hidden symbol <symbol> is(?:n\W?t| not) defined",
    r"against undefined hidden symbol <symbol>",
)
UNDEFINED_ON_HOST = Topic(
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
)
DUPLICATE_ON_HOST = Topic(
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
    r"LNK2005\W+?<symbol> (?:already defined)",
    rf"LNK2005{_LINK_EXE}",
)
UNDEFINED_AT_LOAD = Topic(
    rf"(?:{BY_FILE}|^)undefined symbol: ?"
    r"(?P<symbol>[\w$.:]*\w)(?: ?,? version (?P<allowed>[\w.]*\w))?",
    rf"{BY_FILE}symbol (?P<symbol>\w+),? version (?P<allowed>[\w.]+)",
    r" undefined symbol: ?(?P<symbol>[_*]Z[\w*]+)",
    r"procedure entry point (?P<symbol>\S+) could not be located in the dynamic link library"
    r"(?: (?P<file>.*\w))?",
    rf"(?:ImportError|OSError|dlopen|lookup error).{{0,300}} symbol\W+{_CUDA_SYMBOL}",
)
LIBRARY_NOT_ON_LINE = Topic(r" DSO (?:missing|manquant|faltante|em falta|saknas)", files="object")
# Reworded or cut short, but about a symbol of CUDA's own
UNDEFINED_IN_OTHER_WORDS = Topic(
    rf"(?:[Uu]ndefined|[Uu]nresolved|[Mm]issing)(?: \w+)? symbols?\b.{{0,60}}?{_CUDA_SYMBOL}",
    rf"[Uu]ndefined references?\b.{{0,60}}?{_CUDA_SYMBOL}",
    rf"{_CUDA_SYMBOL}\W+referenced (?:from|in function)",
)

# Errors of the runtime that fit many causes
THRUST_FAILED = Topic(
    r"failed(?: on \w+ step| to \w+)?: cudaErrorInvalidDeviceFunction",
    r"failed on \w+ step: (?:cudaError\w+: )?invalid (?:argument|device ordinal)",
    r"failed(?: on \w+ step| to \w+)?: cudaErrorMissingConfiguration",
    headline="a kernel of Thrust or CUB was not launched; a bad argument can do that too",
)
NOT_CONFIGURED = Topic(
    r"function call is not configured",
    r"cudaErrorMissingConfiguration",
    headline="a kernel was launched without its configuration",
)
INVALID_DEVICE_FUNCTION = Topic(
    r"[Ii]nvalid device function",
    r"cudaErrorInvalidDeviceFunction",
    headline="the runtime does not know a kernel; often the cause is not the build but the "
    "program, which passes a bad function pointer or has corrupted its memory",
)
INVALID_DEVICE_SYMBOL = Topic(
    r"[Ii]nvalid device symbol",
    r"cudaError(?:InvalidSymbol|SymbolNotFound)",
    r"named symbol not found",
    headline="the runtime does not know a device symbol; often the cause is not the build but the "
    "program, which passes an address or a string where the variable itself belongs",
)
INVALID_HANDLE = Topic(
    r"invalid resource handle",
    r"cudaErrorInvalidResourceHandle",
    headline="the runtime does not know a kernel, a stream or an event; the usual cause is not the "
    "link but a stream or an event that was destroyed, or belongs to another GPU",
)

# Where a build is
FOLDER_ENTERED = Topic(r"Entering directory [`'‘](?P<found>.+)['’]", is_remark=True)
FOLDER_LEFT = Topic(r"Leaving directory [`'‘]", is_remark=True)
BUILD_FOLDER = Topic(
    r"Build files have been written to: (?P<found>.+)",
    r"cmake\S* --build (?P<found>\S+)",
    is_remark=True,
)
IN_FUNCTION = Topic(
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
    is_remark=True,
)

# Lines that only pass on a failure which an earlier line should have described
STEP_FAILED = Topic(
    r": \*\*\* \[(?:(?P<other_file>[^\]]+?):(?P<found>\d{1,9}) ?: )?(?P<file>.+)\] ",
    r"^FAILED: (?:\[code=\d+\] )?(?P<file>\S+)",
)
FAILURE_PASSED_ON = Topic(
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
    r"Linking (?:of rule )?\S+ failed",
    r"terminate called ",
    r"(?:^|\d )Aborted\b",
)
OTHER_ERROR = Topic(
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
    r"signal SIG(?:SEGV|ABRT|BUS|ILL|FPE)",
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
    r"^Abort\(",
    r"^aborting ",
    r"^exception: ",
    r"^E: ",
    r"(?:^|\s)Killed(?:$| {2}| signal)",
    r": out of memory",
    r"\[E[:\]]",
    r"Check failed: ",
    r"GPUassert: ",
)

BEFORE_CAUSES = (
    *(QUOTATION, LOOK_ALIKE, UNDEFINED_IN_FILE, UNDEFINED_ON_DEVICE, DUPLICATE_ON_DEVICE),
    *(ARCHITECTURE_ABSENT, ARCHITECTURE_REJECTED, MODULE_ID_REDEFINED, UNDEFINED_AND_HIDDEN),
    *(UNDEFINED_ON_HOST, DUPLICATE_ON_HOST, UNDEFINED_AT_LOAD, LIBRARY_NOT_ON_LINE),
)
AFTER_CAUSES = (
    *(
        THRUST_FAILED,
        NOT_CONFIGURED,
        INVALID_DEVICE_FUNCTION,
        INVALID_DEVICE_SYMBOL,
        INVALID_HANDLE,
    ),
    *(UNDEFINED_IN_OTHER_WORDS, FOLDER_ENTERED, FOLDER_LEFT, BUILD_FOLDER, IN_FUNCTION),
    *(STEP_FAILED, FAILURE_PASSED_ON, OTHER_ERROR),
)


def numbered(code: int) -> tuple[str, ...]:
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
