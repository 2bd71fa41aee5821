"""Says in words how one dry run departs from that of a fix which is known to be right."""

from collections.abc import Iterator
from itertools import zip_longest
from math import isclose, prod

from labkit.exercises.dry_run import Comparison, DryRun, Launch
from linklab.symbols import qualified_name


def omissions(mine: DryRun, lesson: DryRun, launches: int) -> Iterator[str]:
    """What every task asks to keep, and the attempt has dropped. `launches` may lower that need."""
    if len(mine.launches) < (needed := launches or len(lesson.launches)):
        yield f"it makes {len(mine.launches)} of the program's {needed} launches"
    # Data that is no longer uploaded may travel in the kernel's parameters.
    missing = lesson.uploaded - mine.uploaded
    if missing > 0 and _parameter_bytes(mine) <= _parameter_bytes(lesson) and not launches:
        yield f"it no longer sends the GPU {missing} of the {lesson.uploaded} bytes of its data"
    for known in lesson.comparisons:
        kept = [each for each in mine.comparisons if _close(each.reference, known.reference)]
        if not kept:
            yield f"the host's reference for {known.name} is no longer the same"
        elif all(each.tolerance > known.tolerance for each in kept):
            yield f"its check of {known.name} has a wider tolerance"
        elif known.result and not any(each.result for each in kept):
            yield f"its check of {known.name} gets zeros, and nothing that came from the GPU"


def shortfalls(mine: DryRun, lesson: DryRun) -> Iterator[str]:
    """What a kernel is no longer given, although its code is the lesson's."""
    for one, other in zip(mine.launches, lesson.launches, strict=False):
        if len(mine.launches) != len(lesson.launches) or not same_code(one, other):
            return
        kernel = f"the kernel {qualified_name(one.kernel)}"
        if prod(one.grid + one.block) < prod(other.grid + other.block):
            yield f"{kernel} gets fewer threads: {_shape(one)} in place of {_shape(other)}"
        if other.stack_bytes and not one.stack_bytes:
            yield f"{kernel} starts with the default stack, which is too small for it"
        pairs = enumerate(zip(one.arguments, other.arguments, strict=False), 1)
        changed = [(place, right) for place, (given, right) in pairs if given != right]
        for place, right in changed:
            if right and not right.startswith("blank:"):
                yield f"{kernel} no longer gets the program's data in argument {place}"
        if changed:
            return  # What a launch leaves for the next depends on all that it was given.


def difference(mine: DryRun, known: DryRun, trust_ptx: bool = True) -> str:
    """The first difference that could change the answer, if there is one."""
    if len(mine.launches) != len(known.launches):
        return f"it makes {len(mine.launches)} launches, not {len(known.launches)}"
    for one, other in zip(mine.launches, known.launches, strict=True):
        kernel = f"the kernel {qualified_name(one.kernel)}"
        if len(one.arguments) != len(other.arguments):
            return f"{kernel} has {len(one.arguments)} parameters, not {len(other.arguments)}"
        if not same_code(one, other, trust_ptx):
            return _other_code(one, other) or f"{kernel} has other machine code"
        if (one.grid, one.block) != (other.grid, other.block):
            return f"{kernel} is launched as {_shape(one)}, not as {_shape(other)}"
        if one.shared_bytes != other.shared_bytes:
            sizes = f"{one.shared_bytes} bytes of shared memory, not {other.shared_bytes}"
            return f"{kernel} gets {sizes}"
        # A larger stack is as good, but a GPU refuses a huge one.
        if not other.stack_bytes <= one.stack_bytes <= 4 * other.stack_bytes:
            return f"the stack is set to {one.stack_bytes} bytes, not {other.stack_bytes}"
        for place, (given, right) in enumerate(zip(one.arguments, other.arguments, strict=True), 1):
            if given != right:
                return f"{kernel} gets other data in argument {place}"
    for check in known.comparisons:
        if not any(_same_check(each, check) for each in mine.comparisons):
            return f"its check of {check.name} gets other values than the kernel left"
    return ""


def same_code(one: Launch, other: Launch, trust_ptx: bool = True) -> bool:
    if not one.code or not other.code:
        return False
    machine = one.code.machine_fingerprint
    if machine and machine == other.code.machine_fingerprint:
        return True
    if not trust_ptx or not one.code.ptx or not other.code.ptx:
        return False
    return one.code.ptx.reachable == other.code.ptx.reachable


def _other_code(one: Launch, other: Launch) -> str:
    """Names the first definition that differs, if the PTX shows one."""
    if not (one.code and one.code.ptx and other.code and other.code.ptx):
        return ""
    lines = zip_longest(one.code.ptx.reachable.split("\n"), other.code.ptx.reachable.split("\n"))
    for name, (mine, known) in zip(one.code.ptx.names, lines, strict=False):
        if mine != known and mine.startswith((".entry", ".func")):
            return f"{qualified_name(name)} compiles to other device code"
        if mine != known:
            return f"the device variable {qualified_name(name)} has another type or other values"
    return ""


def _shape(launch: Launch) -> str:
    sizes = (launch.grid, launch.block)
    plain = [str(size[0]) if size[0] == prod(size) else f"dim3{size}" for size in sizes]
    return f"<<<{', '.join(plain)}>>>"


def _parameter_bytes(run: DryRun) -> int:
    return sum(sum(launch.code.parameters) for launch in run.launches if launch.code)


def _same_check(mine: Comparison, known: Comparison) -> bool:
    return _close(mine.result, known.result) and _close(mine.reference, known.reference)


def _close(one: float, other: float) -> bool:
    """The host compiler's options may change the last digits of a checksum."""
    return isclose(one, other, rel_tol=1e-9)
