"""An extension and the library under it disagree: on the C++ ABI, or on the library's version."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from linklab.binaries import installations
from linklab.binaries.dynamic import Import
from linklab.causes.missing_input import BUILT_WITHOUT_CUDA
from linklab.engine import Cause, Clue, Evidence, Finding, loading, on_log, on_notice
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.engine.loading import MOST_EXAMINED, Startup
from linklab.link.loader import Loaded
from linklab.model.actions import AddFlag, Step
from linklab.model.binary import Binary
from linklab.model.command import Action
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
        "install the extension's wheel for exactly this version and CUDA build of the framework, "
        "or delete its build/ and build it again here (pip install --no-build-isolation "
        "--no-cache-dir)"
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
_PACKAGES = {"PyTorch": "torch", "TensorFlow": "tensorflow"}
_REBUILD_OP = (
    "build the op again against the installed TensorFlow, with tf.sysconfig.get_compile_flags(), "
    "and with tf.sysconfig.get_link_flags() after its objects"
)
_ASK_TORCH = "python -c 'import torch; print(torch.__version__, torch.compiled_with_cxx11_abi())'"


@loading.on_unbound
def in_process(startup: Startup, user: Loaded, wanted: Import) -> Finding | None:
    """A symbol is there only for the other ABI, or the framework lacks it."""
    evidence, symbol, framework = startup.evidence, wanted.symbol, _framework(wanted.symbol)
    if not framework and (has_c_linkage(symbol) or not startup.uses_cuda):
        return None
    for file in (loaded.file for loaded in startup.process.files):
        if twin := _twin(symbol, file.exports):
            return _two_abis(evidence, user.file.path, symbol, file.path, twin)
    if not framework and _abi(symbol) is not None and not installations.site_of(user.file.path):
        # The program that opens a plugin may be the one to define it.
        units = evidence.files.read(user.file.path)
        return _from_build(evidence, units[0], symbol) if units else None
    records = installations.in_site(user.file.path, f"{_PACKAGES.get(framework)}-*.dist-info")
    if not records or startup.process.not_found:
        return None
    return _other_version(evidence.name(user.file.path), symbol, records[0].stem)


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
    only_strings = all(_abi(message.symbol) is not None for message in messages)
    for message in messages[:MOST_EXAMINED]:
        user = None if has_c_linkage(message.symbol) else evidence.files.unit(message.wanted_by)
        if user and (finding := _from_build(evidence, user, message.symbol)):
            yield replace(finding, explains=(message,))
        elif only_strings and _framework(message.symbol):
            yield from _from_name(evidence, message)


def _from_build(evidence: Evidence, user: Binary, symbol: str) -> Finding | None:
    """Look among the files of the build for the twin of a symbol that none of them defines."""
    name = base_name(symbol)
    units = sorted(evidence.files.mentioning(name), key=lambda unit: not unit.is_linked)
    similar = [other for unit in units for other in unit.defined if name in other]
    demangle_all(similar)
    if demangle(symbol) in map(demangle, similar):
        return None
    for unit in (unit for unit in units if user.has_device_code or unit.has_device_code):
        if twin := _twin(symbol, sorted(unit.defined)):
            return _two_abis(evidence, user.path, symbol, unit.path, twin)
    return None


def _from_name(evidence: Evidence, message: Undefined) -> Iterator[Finding]:
    user = evidence.clue(message.wanted_by or "the extension", "").subject
    framework, abi = _framework(message.symbol), _abi(message.symbol)
    if evidence.log.other_platform or _STANDARD.match(message.symbol):
        return
    is_ours = framework or loading.is_named_for_cuda(user) or evidence.log.mentions_cuda
    if abi is not None and is_ours:
        yield Finding(
            CXX_ABI_MISMATCH.name,
            "likely" if framework else "possible",
            _needs(user, message.symbol),
            (Clue(user, f"was built with _GLIBCXX_USE_CXX11_ABI={abi}, as the name shows"),),
            _rebuild(1 - abi, framework),
            _ASK_TORCH if framework == "PyTorch" else "",
            explains=(message,),
        )
    if framework:
        finding = replace(_other_version(user, message.symbol, framework), explains=(message,))
        yield finding if abi is None else replace(finding, confidence="possible")


def _other_version(user: str, symbol: str, framework: str) -> Finding:
    clue = Clue(f"the installed {framework}", "lacks it, so it was built against another")
    fix = _REBUILD_OP if framework == "TensorFlow" else ""
    # An extension may leave the symbols of PyTorch's Python binding to whoever has loaded it.
    if framework == "PyTorch" and re.match(r"(?:_Z\d+)?THP", symbol):
        clue = Clue("PyTorch", "has it in libtorch_python, which only its own import loads")
        fix = f"import torch before the extension; if you do already, {FRAMEWORK_MISMATCH.fix}"
    return Finding(FRAMEWORK_MISMATCH.name, "likely", _needs(user, symbol), (clue,), fix)


def _two_abis(evidence: Evidence, user: Path, symbol: str, library: Path, twin: str) -> Finding:
    abi, framework = int(bool(_NEW_ABI.search(twin))), _framework(symbol)
    actions = () if framework else _recompile(evidence, user, abi)
    return Finding(
        CXX_ABI_MISMATCH.name,
        "certain",
        _needs(evidence.name(user), symbol),
        (
            evidence.clue(user, f"was built with _GLIBCXX_USE_CXX11_ABI={1 - abi}"),
            evidence.clue(library, f"has that function, built with _GLIBCXX_USE_CXX11_ABI={abi}"),
        ),
        "" if actions else _rebuild(abi, framework),
        actions=actions,
    )


def _recompile(evidence: Evidence, product: Path, abi: int) -> tuple[AddFlag, ...]:
    """Every object of a linked file must change, so this needs the commands that made them all."""
    files = evidence.files
    inputs = [name for link in files.makers(product)[:1] for name in link.inputs]
    paths = [files.place(name) for name in inputs if not re.search(r"^-l|\.so\b", name)]
    steps = [Step(str(path), command=next(iter(files.makers(path)), None)) for path in paths]
    if not all(step.command and step.command.action is not Action.ARCHIVE for step in steps):
        return ()
    compiles = (step for step in steps if step.command and step.command.action is Action.COMPILE)
    return tuple(AddFlag(step, f"-D_GLIBCXX_USE_CXX11_ABI={abi}") for step in compiles)


def _needs(user: str, symbol: str) -> str:
    return f"{user} needs {demangle(symbol).replace(_STRING, 'string')}"


def _rebuild(abi: int, framework: str) -> str:
    flag = f"-D_GLIBCXX_USE_CXX11_ABI={abi}"
    if not framework:
        return f"delete its objects and compile all its sources, the .cu files too, with {flag}"
    return (
        f"install the wheel made for this version and C++ ABI of {framework}, or delete build/ "
        f"and build it again against the installed one; by hand, give g++ and nvcc {flag}"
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
