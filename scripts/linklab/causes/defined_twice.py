"""Two files define one kernel, device function or device variable."""

import re
from collections.abc import Iterator
from pathlib import Path

from linklab.binaries import code, sources
from linklab.binaries.host import is_placeholder
from linklab.causes.listed_twice import is_one_module
from linklab.engine import Cause, Finding
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Flaw, Problem, on_fault
from linklab.findings import Confidence
from linklab.model import actions as act
from linklab.model.binary import Binary
from linklab.model.log import BuildSystem, Duplicate
from linklab.observe.logs import wordings
from linklab.symbols import (
    Role,
    base_name,
    demangle,
    is_stub_of,
    kernel_of_stub,
    role,
)

INCLUDED_CU = Cause(
    "included-cu",
    fix=(
        "declare the kernel in a header and define it in one compiled .cu file; a .cu file that "
        "is #included must not also be compiled"
    ),
    fix_in={
        BuildSystem.CMAKE: (
            "in place of the .cu file, #include a header that declares what it defines; or take "
            "that file out of its target's sources"
        ),
    },
    test="grep -rnE '#include.*[.]cu\\b' SOURCE_DIR  # is a compiled file also included?",
    fires=["multiple definition of `__device_stub__Z4blurPf(float*)'"],
    silent=["a.cu.o: multiple definition of `main'"],
)
DEVICE_FUNCTION_IN_HEADER = Cause(
    "device-function-in-header",
    fix=(
        "mark the header's function inline; for a variable, declare it extern there and define it "
        "in one .cu file"
    ),
    test="grep -rnw --include='*.h*' --include='*.cuh' NAME SOURCE_DIR  # with a body?",
    fires=["nvlink error : Multiple definition of 'x' in 'b.o', first defined in 'a.o'"],
    silent=["b.o: multiple definition of `checksum'"],
)
DUPLICATE_DEVICE_SYMBOL = Cause(
    "duplicate-device-symbol",
    fix="rename one definition, make it static, or stop building the same source twice",
    note=(
        "With separate compilation, device functions and variables share one name space across "
        "the files of a device link, as kernels always do across a host link. Two unrelated files "
        "that use one name collide, and so does one source that is built into two libraries."
    ),
    test="grep -rnw NAME SOURCE_DIR  # two definitions, or one source that is built twice?",
    fires=["nvlink error : Multiple definition of 'x' in 'b/x.o', first defined in 'a/x.o'"],
    silent=["b.cu.o: multiple definition of `Timer::stop()'"],
)


_INCLUDED = "one file may #include the file that defines the kernel"
_IN_HEADER = "a header that both files include may define it"
_UNRELATED = "two unrelated definitions may share the name"
_INCLUDES = "has the same code, so one source #includes the other"


@on_fault(Flaw.DUPLICATED)
def defined_twice(problem: Problem) -> Iterator[Finding]:
    """Tell one text that was compiled twice from two texts that share a name."""
    first, second = problem.fault.binaries
    if is_one_module(problem):
        return
    symbol = next((s for s in first.strong if is_stub_of(problem.symbol, s)), problem.symbol)
    is_kernel = symbol in first.kernels or any(is_stub_of(s, symbol) for s in first.strong)
    if role(symbol) is not Role.USER or not (is_kernel or _is_device_code(first, second, symbol)):
        return
    same = code.same_code(first, second, symbol)
    if all(b.is_source and sources.definition_in(b.path, symbol) for b in (first, second)):
        same = False
    twins = first.modules & second.modules or (first.member and first.strong == second.strong)
    actions: list[act.FixAction] = [act.DefineOnce(problem.step(second), symbol)]
    if same is False or (twins and not is_kernel):
        cause, remark = DUPLICATE_DEVICE_SYMBOL, "has another definition of that name"
    elif dropped := _contained(problem, first, second, is_kernel):
        cause, remark, actions = INCLUDED_CU, _INCLUDES, dropped
        if _share_source(problem, first, second):
            cause, remark = DUPLICATE_DEVICE_SYMBOL, "is made from the same source"
    elif is_kernel or _includes(problem, first, second) or _includes(problem, second, first):
        cause, remark = INCLUDED_CU, _INCLUDES
    else:
        cause, remark = DEVICE_FUNCTION_IN_HEADER, "has the same definition, as from a header"
        actions = [act.MarkInline(problem.step(second), symbol)]
    clues = (problem.clue(first, "defines it"), problem.clue(second, remark))
    headline = f"the {'kernel' if is_kernel else 'device symbol'} {demangle(symbol)}"
    confidence: Confidence = "likely" if same is None else "certain"
    yield problem.finding(cause, clues, actions, confidence, f"{headline} is defined twice")


def _is_device_code(first: Binary, second: Binary, symbol: str) -> bool:
    """A whole-program object shows an unused `__device__` function only by its placeholder."""
    if symbol in first.device_defined & second.device_defined:
        return True
    found = (sources.definition_in(b.path, symbol) for b in (first, second) if b.is_source)
    if any(each and each.is_device for each in found):
        return True
    return is_placeholder(first, symbol) and is_placeholder(second, symbol)


def _share_source(problem: Problem, first: Binary, second: Binary) -> bool:
    one, other = problem.step(first), problem.step(second)
    return bool(one.command and other.command) and one.source == other.source != ""


def _includes(problem: Problem, outer: Binary, inner: Binary) -> bool:
    return sources.includes(Path(problem.step(outer).source), Path(problem.step(inner).source))


def _contained(
    problem: Problem, first: Binary, second: Binary, is_kernel: bool
) -> list[act.FixAction]:
    """If one object has all that the other has, its source includes the other's: drop that one.

    A member leaves its archive only if the other is there too, as other programs may need it.
    """
    for inner, outer in ((second, first), (first, second)):
        own = {symbol for symbol in inner.strong if role(symbol) is Role.USER}
        if not own <= outer.strong:
            continue
        is_included = _includes(problem, outer, inner)
        # Of a source, only the symbols that the log names are known, and both have those.
        is_evident = (is_kernel and not inner.is_source) or _share_source(problem, first, second)
        if not inner.member and (is_evident or is_included):
            return problem.dropping(inner)
        if is_included and inner.path == outer.path and (command := problem.step(inner).command):
            loose = problem.evidence.files.place(command.output)
            return [act.DropInput(act.Step(str(inner.path)), str(loose))]
    return []


@on_guess(Symptom.TWICE_ON_DEVICE)
def guess_on_device(seen: Sighting) -> Iterator[Guess]:
    yield Guess(DEVICE_FUNCTION_IN_HEADER, 6, _IN_HEADER)
    yield Guess(DUPLICATE_DEVICE_SYMBOL, 4, _UNRELATED)
    yield Guess(INCLUDED_CU, 7 if _is_function(seen) and seen.is_named_kernel else 3, _INCLUDED)
    if re.fullmatch(r"_[a-z]\w*[a-z]_\d\d", seen.symbol):
        reason = "it is named like the data of a Fortran module, which may be on the link twice"
        yield Guess(DUPLICATE_DEVICE_SYMBOL, 4.5, reason)
    elif _have_one_name(seen):
        yield Guess(DUPLICATE_DEVICE_SYMBOL, 4.5, "one source may be compiled twice")


@on_guess(Symptom.TWICE_ON_HOST)
def guess_on_host(seen: Sighting) -> Iterator[Guess]:
    """Most such symbols are the host's alone, as a method of a plain class often is."""
    name = base_name(seen.name)
    if name == "main" or seen.library:
        return
    stubs = (kernel_of_stub(each.symbol) for each in seen.log.notices(wordings.IN_FUNCTION))
    has_stub = any(base_name(kernel) == name for kernel in stubs if name in kernel)
    in_both = len(seen.files) == 2 and all(map(seen.evidence.is_cuda, seen.files))
    if has_stub or role(seen.symbol) is Role.KERNEL_STUB:
        yield Guess(INCLUDED_CU, 7, _INCLUDED)
        yield Guess(DUPLICATE_DEVICE_SYMBOL, 3, _UNRELATED)
    elif seen.from_cuda_file and _is_function(seen) and seen.is_named_kernel:
        yield Guess(INCLUDED_CU, 4, _INCLUDED)
        yield Guess(DUPLICATE_DEVICE_SYMBOL, 2, _UNRELATED)
    elif in_both and not re.search(r"\b[A-Z]\w*::[~\w]+$", seen.name.partition("(")[0]):
        yield Guess(DEVICE_FUNCTION_IN_HEADER, 2, _IN_HEADER)
        yield Guess(DUPLICATE_DEVICE_SYMBOL, 1, _UNRELATED)


def _is_function(seen: Sighting) -> bool:
    return "(" in seen.name or (isinstance(seen.first, Duplicate) and seen.first.is_code)


def _have_one_name(seen: Sighting) -> bool:
    return len(seen.files) == 2 and seen.files[0].leaf == seen.files[1].leaf
