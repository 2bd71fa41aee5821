"""The diagnoser's answers to single messages, as data for the site's paste box.

No cause is named here. The messages that the causes and the lessons quote are put to the
diagnoser, with other symbols and files in them, and only what all its answers share is kept.
"""

import re
import tempfile
from collections.abc import Iterator
from itertools import product, takewhile
from pathlib import Path

from linklab.catalogue import cases
from linklab.diagnosis import diagnose_text
from linklab.engine import registry
from linklab.model.log import Topic
from linklab.observe.logs.matching import table
from linklab.observe.logs.wordings import FAILURE_PASSED_ON, STEP_FAILED
from linklab.symbols import LIBRARIES, PATTERNS, REGISTRATION, STUB, WRAPPER, Role

_MODULE = "1a2b3c4d_7_part_cu_5e6f7a8b"
_OF_NVIDIA = "|".join(pattern for pattern in LIBRARIES.values() if "[A-Z]" in pattern)
_NAMED = "cublas|cufft|curand|cusolver|cusparse|cudnn|nccl|nvrtc|nvJitLink"
# A pattern for each kind of symbol, and examples of it. The first that fits counts. A kind with
# no example gets an answer only from a message whose answer is the same for every symbol.
_KINDS = {
    f"^{WRAPPER}.*cuda_device_runtime": f"{WRAPPER}1a2b3c4d_22_cuda_device_runtime_cu_5e6f",
    f"^{WRAPPER}": f"{WRAPPER}{_MODULE} {WRAPPER}12_part",
    rf"^_*{REGISTRATION.strip('_')}": REGISTRATION + _MODULE,
    STUB: f"{STUB}Z4stepv()",
    r"DeviceSynchronize|@|[Kk]okkos|[Tt]hrust|THRUST|nvshmem|fatbin|cudart::|^dl[a-z]+$": "",
    f"^(?:{PATTERNS[Role.DEVICE_RUNTIME]})": "cudaLaunchDeviceV2 __cudaCDP2LaunchDeviceV2",
    r"^cuda(?:Malloc|Free|Memcpy|Memset|GetLastError|GetErrorString|[GS]etDevice)$": "cudaMalloc",
    f"^(?:{PATTERNS[Role.RUNTIME]})": "cudaMalloc __cudaRegisterFatBinaryEnd __cudaInitModule",
    f"^(?:{PATTERNS[Role.DRIVER]})": "cuInit cuTensorMapEncodeTiled",
    rf"^(?:{_OF_NVIDIA})\w*$": "cublasCreate_v2 cudnnFindPlan __nvJitLinkCreate_12_4",
    r"^cuda$": "cuda",
    r"^cudadevrt$": "cudadevrt",
    r"^cudart(?:_static)?$": "cudart",
    f"^(?:{_NAMED})$": "cublas cudnn",
    r"^libcuda\.so(?:\.1)?$": "libcuda.so.1",
    r"^(?:cudart|cublas|cufft|cudnn)64_\d+\.dll$": "cudart64_12.dll cudnn64_9.dll",
    rf"^lib(?:cudart|{_NAMED})\w*\.so[.\d]*$": "libcudart.so.12 libcudnn.so.9",
    r"^(?:sm|compute)_\d+$": "compute_30 sm_120",
    r"^Wl,|^fPIC$": "Wl,-z,defs fPIC",
    # Templates, kernels, and names from Fortran or the standard library.
    r"<|^_Z\w*I\w+E|[Kk]ernel|^_[a-z_]|_$": "",
    r"::|^_Z(?:N?K?S|L?\d(?:sqrt|pow|exp|log|sin|cos|f?abs|floor|ceil))": "",
    r"^_Z\w+$": "_Z4stepf _Z8step_gpuf _ZN3air4windE",
    r"^[a-z]\w*$": "step step_gpu",
}
_ODD_SYMBOLS = "kokkos_impl_buffer _Z4sqrti _air_mod_16 _Z4fillIfEvPT_ libz.so.1 png"
_MOST_SYMBOLS = 3
_ARCHIVE = r"[\w+-]{1,80}\.(?:a|lib)\b"
# A pattern for each kind of file that a log may name, and pairs of them for a message to be about.
_FILES = {
    "": [("a.o", "b.o"), ("a.cu.o", "b.cu.o")],
    r"(\b[\w.]{1,80}\.o(?:bj)?)\b.{0,500}\b\1\b": [("a.o", "a.o"), ("x.a(a.o)", "y.a(a.o)")],
    r"\.(?:a|lib)\b": [("libx.a(a.o)", "b.o"), ("a.o", "libx.a(b.o)")],
    rf"\b({_ARCHIVE})[\s\S]{{0,1000}}\b(?!\1){_ARCHIVE}": [("libx.a(a.o)", "liby.a(b.o)")],
    r"\.(?:so|dll|pyd)\b": [("libx.so", "b.o")],
    r"lib(?:cu|nv|npp|nccl|torch)[\w-]*\.(?:so|a)\b": [
        (name, "b.o") for name in ("libcuda.so.1", "libcublas.so.12", "libcudart_static.a(a.o)")
    ],
}


def paste_box_table() -> dict[str, object]:
    """Return plain JSON, to be used on each line of a log in three steps.

    The first of `wordings` whose `key` the line holds and whose `pattern` matches gives a topic,
    and a symbol. The first of `kinds` that matches the symbol gives its kind. `answers` then has,
    for that topic and kind, a list of causes for each of `files`. A topic of null is no message.
    """
    rows = table(registry.topics())
    quoted = {
        case.name: "".join(re.findall(r"(?ms)^```text\b[^\n]*\n(.*?)^```", case.lesson))
        for case in cases()
    }
    causes = registry.causes().values()
    logs = [*(log for cause in causes for log in (*cause.fires, *cause.silent)), *quoted.values()]
    # A wording that is plain text but for its fields is its own example.
    logs += [re.sub(r"<\w+>", "'x'", text) for row in rows for text in row.topic.wordings]
    lines = dict.fromkeys(line.strip() for log in logs for line in log.splitlines())
    examples = list(filter(None, map(_match, lines)))
    topics = {
        row.topic: number
        for number, row in enumerate(rows)
        if not row.topic.is_remark and row.topic not in (STEP_FAILED, FAILURE_PASSED_ON)
    }
    answers = {}
    with tempfile.TemporaryDirectory() as empty:
        for topic, number in topics.items():
            own = (found for its_topic, found in examples if its_topic is topic)
            fullest = max(own, key=lambda found: len(_fields(found)), default=None)
            answers[number] = _answers(fullest, topic, Path(empty)) if fullest else {}
    patterns = (row.pattern.replace("(?P<", "(?<") for row in rows)
    return {
        "wordings": [
            {"topic": topics.get(row.topic), "key": row.key, "pattern": pattern}
            for row, pattern in zip(rows, patterns, strict=True)
        ],
        "kinds": list(_KINDS),
        "files": list(_FILES),
        "answers": answers,
        "headlines": {number: topic.headline for topic, number in topics.items()},
        "notes": {cause.name: cause.note for cause in causes if cause.name not in quoted},
        "quoted": quoted,
    }


def _match(line: str) -> tuple[Topic, re.Match[str]] | None:
    rows = (row for row in table(registry.topics()) if row.key in line)
    return next(((row.topic, found) for row in rows if (found := row.regex.search(line))), None)


def _fields(found: re.Match[str]) -> list[str]:
    return sorted((name for name, text in found.groupdict().items() if text), key=found.start)


def _answers(example: re.Match[str], topic: Topic, empty: Path) -> dict[int, list[list[str]]]:
    """By the number of the symbol's kind. Under -1 is an answer that holds for every symbol."""

    plain, *special = _FILES.values()

    def for_kind(symbols: list[str]) -> list[list[str]]:
        if not (first := _shared(_reworded(example, symbols, plain), topic, empty)):
            return []
        few = symbols[:_MOST_SYMBOLS]
        return [first, *(_shared(_reworded(example, few, each), topic, empty) for each in special)]

    if for_all := for_kind(" ".join([_ODD_SYMBOLS, *_KINDS.values()]).split()):
        return {-1: for_all}
    kinds = enumerate(map(str.split, _KINDS.values()))
    return {number: lists for number, symbols in kinds if (lists := for_kind(symbols))}


def _reworded(
    example: re.Match[str], symbols: list[str], pairs: list[tuple[str, str]]
) -> Iterator[str]:
    """The example about each symbol and each pair of files, alone and amid GNU ld's words."""
    for symbol, (file, other) in product(symbols, pairs):
        values, line = {"symbol": symbol, "file": file, "other_file": other}, example.string
        for name in reversed(_fields(example)):
            value = values.get(name.rstrip("_123"), example[name])
            line = line[: example.start(name)] + value + line[example.end(name) :]
        yield line
        plain = line.replace(".cu", "")
        yield f"ld: {file}: in function `f':\n{plain}; {other}:(.text): first defined here"


def _shared(messages: Iterator[str], topic: Topic, empty: Path) -> list[str]:
    """The causes with which the diagnoser starts its answer to every one of the messages."""
    shared: list[str] | None = None
    for message in dict.fromkeys(messages):
        if shared == []:
            break
        # A symbol that does not suit a wording makes it another message, or none.
        found = _match(message.rpartition("\n")[2])
        if found and found[0] is topic:
            causes = [finding.cause for finding in diagnose_text(message, empty)]
            pairs = zip(causes if shared is None else shared, causes, strict=False)
            shared = [cause for cause, _ in takewhile(lambda pair: pair[0] == pair[1], pairs)]
    return shared or []
