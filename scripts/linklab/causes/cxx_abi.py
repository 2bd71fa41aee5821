"""An extension and the library under it disagree: on the C++ ABI, or on the library's version."""

import re
from collections.abc import Iterable, Iterator

from linklab.binaries.dynamic import Import
from linklab.causes.missing_input import BUILT_WITHOUT_CUDA
from linklab.engine import Cause, Clue, Evidence, Finding, loading, on_log, on_notice
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.engine.loading import MOST_EXAMINED, Startup
from linklab.findings import Confidence
from linklab.link.loader import Loaded
from linklab.model.log import Notice, Stage, Undefined
from linklab.symbols import base_name, demangle, demangle_all, has_c_linkage

CXX_ABI_MISMATCH = Cause(
    "cxx-abi-mismatch",
    fix="compile both sides with one value of -D_GLIBCXX_USE_CXX11_ABI, under nvcc and g++ alike",
    test="nm -DC LIBRARY | grep -c __cxx11  # is it 0 for just one of the two sides?",
    fires=["ImportError: ops.so: undefined symbol: _ZN3c104warnERKSs"],
    silent=["ImportError: flow.so: undefined symbol: _ZN5boost4joinERKSs"],
)
FRAMEWORK_MISMATCH = Cause(
    "framework-mismatch",
    fix=(
        "import the framework first; then install the extension's wheel for exactly this version "
        "and CUDA build of it, or delete its build/ and build it again here (pip install "
        "--no-build-isolation --no-cache-dir)"
    ),
    note=(
        "PyTorch and TensorFlow change their C++ interfaces from one release to the next, so an "
        "extension works only with the release, and the CUDA build of it, that it was compiled "
        "against. The mismatch comes from upgrading the framework, from a wheel made for another "
        "release, or from pip building the extension in an isolated environment with a newer one."
    ),
    test="pip list  # is the extension's wheel made for this release of the framework?",
    fires=["ImportError: ops.so: undefined symbol: _ZN3c104cuda9SetDeviceEi"],
    silent=["ImportError: ops.so: undefined symbol: png_read_info"],
)

_NAMESPACES = {
    "PyTorch": "at|c10|c10d|caffe2|torch",
    "TensorFlow": "tensorflow|tsl|stream_executor",
    "Paddle": "paddle|phi",
}
_FRAMEWORKS = {
    name: re.compile(
        rf"(?:_Z(?:T[A-Z]|GV)?Z?NK?\d+|(?:[\w ]+ )?)(?:{spaces})(?:\d|::)"
        rf"|\?[^@]*@(?:\w+@)*?(?:{spaces})@@"  # as Visual Studio mangles it
    )
    for name, spaces in _NAMESPACES.items()
}
_TORCH_C_SYMBOL = re.compile(
    r"_Z\d+THP|THP[A-Z]|TH(?:C|[A-Z][a-z]+[A-Z])\w+|aoti_torch_|_ZN8pybind11\w+N2at6Tensor"
)
_NEW_ABI = re.compile(r"__cxx11|abi:cxx11|B5cxx11")
_OLD_ABI = re.compile(r"std::(?:basic_)?string\b|^_Z\w+Ss")
_STRING = "basic_string<char, std::char_traits<char>, std::allocator<char> >"
_STANDARD = re.compile(r"_Z(?:T[A-Z])?N?K?S[a-z]|(?:[\w ]+ )?std::")


@loading.on_unbound
def in_process(startup: Startup, user: Loaded, wanted: Import) -> Finding | None:
    """A symbol is there only for the other ABI."""
    if has_c_linkage(wanted.symbol) or not startup.uses_cuda:
        return None
    evidence, loaded = startup.evidence, [each.file for each in startup.process.files]
    # A linker drops a library that gave it nothing, so the build's other files are searched too.
    paths = [*startup.project_libraries, *(unit.path for unit in evidence.files.named.products())]
    files = [*loaded, *filter(None, map(startup.process.read, paths))]
    if any(file.satisfies(wanted) for file in files):
        return None
    for file in files:
        if twin := _twin(wanted.symbol, file.exports):
            abi, name = int(bool(_NEW_ABI.search(twin))), evidence.name(user.file.path)
            clues = (
                Clue(name, f"was built with _GLIBCXX_USE_CXX11_ABI={1 - abi}"),
                evidence.clue(file.path, f"has that function, built with the value {abi}"),
            )
            headline = f"{name} needs {demangle(wanted.symbol)}"
            sure: Confidence = "certain" if file in loaded else "likely"
            return Finding(CXX_ABI_MISMATCH.name, sure, headline, clues, _rebuild(abi))
    return None


@on_log(Stage.LOAD, first=True)
def at_load(evidence: Evidence) -> Iterator[Finding]:
    """A C++ symbol is undefined when an extension is imported."""
    for message in evidence.log.undefined(Stage.LOAD)[:MOST_EXAMINED]:
        yield from _from_name(evidence, message)


@on_notice(
    r"PyTorch and (?P<symbol>\w+) were compiled with different CUDA",
    r"(?P<symbol>xFormers) was built for",
    r"operator (?P<symbol>torchvision)::\w+ does not exist",
    r"detected CUDA version \((?P<found>[\d.]+)\) mismatches the version that was used"
    r"(?: to compile PyTorch \((?P<allowed>[\d.]+))?",
    r"Cuda extensions are being compiled with a version of Cuda that does not match"
    r"(?:.{0,200}compiled with Cuda (?P<allowed>[\d.]*\d))?",
    r"load custom C\+\+ ops\. This can happen if your PyTorch",
)
def refused_by_framework(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    headline = "an extension was built for another PyTorch, or another CUDA, than is installed"
    fix = f"build with CUDA_HOME set to CUDA {notice.allowed}, or install PyTorch for your CUDA"
    yield Finding(FRAMEWORK_MISMATCH.name, "likely", headline, fix=fix if notice.allowed else "")


@on_log(Stage.HOST_LINK, first=True)
def at_link(evidence: Evidence) -> Iterator[Finding]:
    """A framework that is missing from a link leaves more undefined than what takes a string."""
    messages = evidence.log.undefined(Stage.HOST_LINK)
    if all(_abi(message.symbol) is not None for message in messages):
        for message in (m for m in messages[:MOST_EXAMINED] if _framework(m.symbol)):
            yield from _from_name(evidence, message)


def _from_name(evidence: Evidence, message: Undefined) -> Iterator[Finding]:
    user = evidence.clue(message.wanted_by or "the extension", "").subject
    framework, abi = _framework(message.symbol), _abi(message.symbol)
    if evidence.log.other_platform or _STANDARD.match(message.symbol):
        return
    headline = f"{user} needs {demangle(message.symbol)}"
    is_ours = framework or loading.is_named_for_cuda(user) or evidence.log.mentions_cuda
    if abi is not None and is_ours:
        sure: Confidence = "likely" if framework else "possible"
        clue = Clue(user, f"was built with _GLIBCXX_USE_CXX11_ABI={abi}, as the name shows")
        fix = _rebuild(1 - abi)
        yield Finding(CXX_ABI_MISMATCH.name, sure, headline, (clue,), fix, explains=(message,))
    if framework:
        sure = "likely" if abi is None else "possible"
        clue = Clue(f"the installed {framework}", "lacks it, so it was built against another")
        yield Finding(FRAMEWORK_MISMATCH.name, sure, headline, (clue,), explains=(message,))


def _rebuild(abi: int) -> str:
    return (
        "install a build of it for the other ABI, or delete its objects and compile all its "
        f"sources, the .cu files too, with -D_GLIBCXX_USE_CXX11_ABI={abi}"
    )


def _framework(symbol: str) -> str:
    names = (name for name, pattern in _FRAMEWORKS.items() if pattern.match(symbol))
    return next(names, "PyTorch" if _TORCH_C_SYMBOL.match(symbol) else "")


def _abi(symbol: str) -> int | None:
    """The value of _GLIBCXX_USE_CXX11_ABI that a name shows, if it shows one."""
    if _NEW_ABI.search(symbol):
        return 1
    return 0 if _OLD_ABI.search(demangle(symbol)) else None


def _twin(symbol: str, defined: Iterable[str]) -> str:
    """The same function as the other ABI spells it."""
    name, is_new = base_name(symbol), _abi(symbol) == 1
    others = [each for each in defined if name in each and bool(_NEW_ABI.search(each)) != is_new]
    demangle_all(others)
    alike = (other for other in others if _without_abi(other) == _without_abi(symbol))
    return "" if _STANDARD.match(symbol) else next(alike, "")


def _without_abi(symbol: str) -> str:
    plain = re.sub(r"__cxx11::|\[abi:cxx11\]", "", demangle(symbol))
    return plain.replace(_STRING, "string").replace(" >", ">")


@on_guess(BUILT_WITHOUT_CUDA)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(FRAMEWORK_MISMATCH, 2, "the wheel may be the one for the CPU")
