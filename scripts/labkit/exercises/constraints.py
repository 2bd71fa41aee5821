"""The constraints that rest on the dry run's facts, or that several tasks have.

No rule depends on a name in the source.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence

from labkit.cases.build import TracedCommand
from labkit.exercises.observation import Observation
from labkit.exercises.own_checks import Demand
from labkit.exercises.task import Constraints

_BESIDE_THE_POINT = r"\bout/| -I\S+| -(g\d?|G|lineinfo)(?= )| # .*"


def demands(
    wanted: Constraints, seen: Observation, archs: tuple[str, str], lesson: Sequence[TracedCommand]
) -> Iterator[Demand]:
    """`archs` are ARCH and OTHER_ARCH, and `lesson` is the build of the lesson's fix."""
    for product in wanted.same_command_for:
        same = _how_made(product, seen.steps) == _how_made(product, lesson)
        yield Demand(f"the rule for {product} stays as it is", same)
    for name in wanted.unchanged_files:
        yield Demand(f"{name} stays as it is", name not in seen.changed_files)

    launches = seen.dry_run.launches
    kernels = {launch.kernel for launch in launches}
    archives = {frozenset(kernels & symbols) for symbols in seen.archives} - {frozenset()}
    libraries = {launch.library for launch in launches} - {""}
    for kind, count, used in [
        ("static", wanted.static_libraries, len(archives)),
        ("shared", wanted.shared_libraries, len(libraries)),
    ]:
        if count:
            where = f"a {kind} library" if count == 1 else f"{count} {kind} libraries"
            yield Demand(f"the library code stays in {where}", used >= count if launches else None)

    if wanted.function_in_library:
        apart = _is_apart("function", seen) if launches else None
        met = False if apart is False else seen.links_a_library and apart
        yield Demand("the function still comes from the library", met)

    has_code = launches and all(launch.code for launch in launches)
    for demand in _of_the_device_code(wanted, seen, *archs):
        yield demand if has_code else Demand(demand.words, None)
    yield from seen.own_checks


def _of_the_device_code(
    wanted: Constraints, seen: Observation, arch: str, other_arch: str
) -> Iterator[Demand]:
    codes = {launch.image: launch.code for launch in seen.dry_run.launches if launch.code}
    kernels = [launch.code for launch in seen.dry_run.launches if launch.code]
    if count := wanted.device_files:
        met = sum(code.modules for code in codes.values()) >= count
        yield Demand("the CUDA files are compiled apart", met)
    if count := wanted.child_launches:
        ptx = [code.ptx.reachable for code in kernels if code.ptx]
        parents = sum("LaunchDevice" in text for text in ptx)
        words = "each kernel that launched another still does"
        yield Demand(words, parents >= count if len(ptx) == len(kernels) else None)
    if wanted.inlined:
        yield Demand("the kernel makes no call", not any(code.has_calls for code in kernels))
    if wanted.machine_code:
        met = all(code.machine_fingerprint for code in kernels)
        yield Demand(f"the program has machine code for {arch}", met)
    if wanted.runs_on_other_arch:
        met = all(code.runs_on(other_arch) for code in kernels)
        yield Demand(f"the program runs on {other_arch} too", met)
    if kind := wanted.in_another_file:
        words = f"the {kind} stays in its own file, compiled apart from the kernel"
        yield Demand(words, _is_apart(kind, seen))


def _is_apart(kind: str, seen: Observation) -> bool | None:
    launches = seen.dry_run.launches
    ptx = [launch.code.ptx for launch in launches if launch.code and launch.code.ptx]
    if any(kind in each.from_other_files for each in ptx):
        return True
    # The host may fetch a variable's value, and pass it to the kernel.
    if kind == "variable" and seen.dry_run.reads_a_variable:
        return True
    if len(ptx) == len(launches):
        return False
    if kind == "variable" or not seen.objects:
        return None
    # With no PTX to read, look for a device function's host stub in an object with no kernel.
    kernels = {launch.kernel for launch in launches}
    others = [symbols for symbols in seen.objects if not symbols & kernels]
    return any(name.startswith("_Z") for symbols in others for name in symbols)


def _how_made(product: str, steps: Sequence[TracedCommand]) -> tuple[list[list[str]], bool]:
    """The words of each command that writes it, and whether another file is put in its place."""
    commands = [re.sub(_BESIDE_THE_POINT, "", step.command).split() for step in steps]
    own = [words for words in commands if f" -o {product} " in f" {' '.join(words)} "]
    places = "|".join(map(re.escape, filter(None, [product, posixpath.dirname(product)])))
    copy = re.compile(rf"\b(?:cp|mv|ln|install) [^;&]* (?:\./)?(?:{places})/?\s*(?:$|[;&#])")
    return own, any(copy.search(step.command) for step in steps)
