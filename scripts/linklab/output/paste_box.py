"""The table of wordings, and the causes that they point to, as data for the site's paste box.

No cause is named here. Each topic is put to the diagnoser, with each kind of symbol that can
change the answer, and the causes that come back are recorded.
"""

from pathlib import Path

from linklab.binaries.build_files import BuildFiles
from linklab.engine import judge, registry
from linklab.engine.evidence import Evidence
from linklab.model.log import Log, Topic
from linklab.observe.logs import messages
from linklab.observe.logs.matching import Hit, table
from linklab.symbols import LIBRARIES, PATTERNS, REGISTRATION, STUB, WRAPPER, Role

_MODULE = "1a2b3c4d_7_part_cu_5e6f7a8b"
_DEVICE_RUNTIME = "1a2b3c4d_22_cuda_device_runtime_cu_5e6f7a8b"
# A pattern for each kind of symbol, mangled or not, and an example. The first that fits counts.
_KINDS = {
    r"fatbinwrap_\w*cuda_device_runtime": WRAPPER + _DEVICE_RUNTIME,
    WRAPPER.strip("_"): WRAPPER + _MODULE,
    REGISTRATION.strip("_"): REGISTRATION + _MODULE,
    STUB: f"{STUB}Z4stepv()",
    "DeviceSynchronize": "cudaDeviceSynchronize",
    f"^(?:{PATTERNS[Role.DEVICE_RUNTIME]})": "cudaLaunchDeviceV2",
    r"^__cuda\w*(?:CallConfiguration|FatBinaryEnd)|^cuda\w+_v\d": "__cudaRegisterFatBinaryEnd",
    rf"^(?:{PATTERNS[Role.RUNTIME]})|[ _]cuda[A-Z]\w+(?:@\d+)?$": "cudaMalloc",
    f"^(?:{PATTERNS[Role.DRIVER]})": "cuInit",
    r"@lib(?:nvJitLink|cublasLt)": "__nvJitLinkComplete_12_4@libnvJitLink.so.12",
    f"^{LIBRARIES['nvJitLink']}": "__nvJitLinkComplete_12_4",
    "^(?:" + "|".join(p for p in LIBRARIES.values() if "[A-Z]" in p) + ")": "cublasCreate_v2",
    r"^(?:libcuda\b|cuda$)": "libcuda.so.1",
    r"^cudadevrt$": "cudadevrt",
    r"^cudart(?:_static|[.\d]+)?$": "cudart",
    r"(?:cu|nv|nccl)[\w-]*\.(?:so|dll)": "libcudart.so.12",
    r"^(?:[Cc]u[A-Z]+|CUDA|NV[A-Z]+|NCCL|cudnn|nvrtc|nvvm|zlibwapi\.dll)$": "libcudnn.so.9",
    r"^_ZNK?\d+(?:c10|at|torch|tensorflow)\d.*(?:cxx11|Ss)": "c10::check(std::__cxx11::string)",
    r"^_ZNK?\d+(?:c10|at|torch|tensorflow)\d": "c10::check()",
    r"^void [^(]*<|^_Z\w*I\w+E[vT]": "void kernel<float>(float*)",
    r"^std::|^_Z(?:NK?)?St|^_Z\d(?:sqrt|pow|exp|log)": "std::abs(int)",
    r"[Kk]ernel": "kernel(float*)",
    r"[Cc]uda|CUDA|[Gg]pu|GPU|CUstream_st|dim3": "step_gpu(float*)",
    "^$": "",
    "": "step",
}
_FILES = {"file": "a.cu.o", "other_file": "b.cu.o"}
_WEIGHTS = {"certain": 1, "likely": 0.8, "possible": 0.4}


def paste_box_table() -> dict[str, list[dict[str, object]]]:
    """Return plain JSON, to be used on each line of a log in two steps.

    The first of `wordings` whose `key` the line holds and whose `pattern` matches gives a topic,
    and a symbol: the first group that matched and whose name starts with `symbol`. The first of
    `guesses` with that topic whose `symbol` pattern matches gives causes with weights up to 1.
    """
    rows = table(registry.topics())
    numbers = {row.topic: number for number, row in enumerate(rows)}
    wordings = [
        {"topic": numbers[row.topic], "key": row.key, "pattern": row.pattern.replace("(?P<", "(?<")}
        for row in rows
    ]
    guesses = [guess for topic, number in numbers.items() for guess in _guesses(topic, number)]
    return {"wordings": wordings, "guesses": guesses}


def _guesses(topic: Topic, number: int) -> list[dict[str, object]]:
    kinds = _KINDS if "<symbol>" in "".join(topic.wordings) else {"": ""}
    answers = {pattern: _causes(topic, example) for pattern, example in kinds.items()}
    return [
        {"topic": number, "symbol": pattern, "causes": causes}
        for pattern, causes in answers.items()
        if causes != (answers[""] if pattern else {})
    ]


def _causes(topic: Topic, symbol: str) -> dict[str, float]:
    hit = Hit(topic, {"symbol": symbol, **_FILES}, "a.cu.o:(.text): ", "")
    log = Log(tuple(messages.read([""], {0: hit})), mentions_cuda=True)
    ranked = enumerate(judge.diagnose(Evidence(BuildFiles(log, Path(), search=False))))
    return {f.cause: round(_WEIGHTS[f.confidence] - rank / 30, 2) for rank, f in ranked}
