"""Two files of one process export a kernel of one name, and the loader binds both to the first."""

from collections import Counter
from collections.abc import Iterator

from linklab.binaries import code
from linklab.binaries.dynamic import Import, Loadable
from linklab.engine import Cause, Evidence, Finding, loading, on_files
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.engine.loading import Startup
from linklab.observe.logs import wordings
from linklab.symbols import demangle

INTERPOSED_KERNEL = Cause(
    "interposed-kernel",
    fix=(
        "keep each kernel to its own library: make it static, put it in a namespace of that "
        "library, or link the libraries with -Xlinker -Bsymbolic"
    ),
    test="nm -DC --defined-only *.so | grep Kernel | cut -c18- | sort | uniq -d  # any name twice?",
    fires=["radix_sort: failed on 1st step: cudaErrorInvalidDevice: invalid device ordinal"],
    silent=["radix_sort: failed on 1st step: cudaErrorMemoryAllocation: out of memory"],
)


@on_files
def shared_names(evidence: Evidence) -> Iterator[Finding]:
    """Look in each process that the named files make up."""
    units = evidence.files.named.products()
    counts = Counter(kernel for unit in units for kernel in unit.kernels & unit.defined)
    if any(count > 1 for count in counts.values()):
        for startup in loading.whole_startups(evidence):
            yield from _in_process(startup)


def _in_process(startup: Startup) -> Iterator[Finding]:
    evidence = startup.evidence
    files = [loaded.file for loaded in startup.process.files]
    units = {file: unit for file in files for unit in evidence.files.named.in_file(file.path)}
    for file, unit in units.items():
        for kernel, first in _taken_from(file, unit.kernels, files):
            if not (winner := units.get(first)) or kernel not in winner.kernels:
                continue
            one_runtime = all("__cudaRegisterFunction" in u.wanted for u in (unit, winner))
            if not (one_runtime and code.same_code(unit, winner, kernel)):
                outcome = "both launch the same one" if one_runtime else "its launch may do nothing"
                # Whatever starts the program may load the files apart, or other copies of them.
                yield Finding(
                    INTERPOSED_KERNEL.name,
                    "likely",
                    f"two files export a kernel {demangle(kernel)}, and the loader keeps one",
                    (
                        evidence.clue(winner, "is loaded first, so the loader gives both its stub"),
                        evidence.clue(unit, f"has a kernel of its own, but {outcome}"),
                    ),
                )


def _taken_from(
    file: Loadable, kernels: frozenset[str], files: list[Loadable]
) -> Iterator[tuple[str, Loadable]]:
    """The kernels that a file leaves to the loader, which an earlier file has in that version."""
    for kernel in sorted(kernels & file.relocated & file.exports.keys()):
        wanted = Import(kernel, file.exports[kernel][0])
        if (first := next(each for each in files if each.satisfies(wanted))) is not file:
            yield kernel, first


@on_guess(wordings.THRUST_FAILED)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(INTERPOSED_KERNEL, 4, "two shared libraries may each hold Thrust's kernels")


@on_guess(wordings.INVALID_DEVICE_FUNCTION)
def guess_any_kernel(seen: Sighting) -> Iterator[Guess]:
    yield Guess(INTERPOSED_KERNEL, 0.7, "two shared libraries may export a kernel of one name")
