"""Two files of one process export a kernel of one name, and the loader binds both to the first."""

from collections import Counter
from collections.abc import Iterator

from linklab.binaries import code, dynamic
from linklab.engine import Cause, Evidence, Finding, loading, on_files
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.engine.loading import Startup
from linklab.model.binary import Binary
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
    counts = Counter(kernel for unit in units for kernel in _exported_kernels(unit))
    if any(count > 1 for count in counts.values()):
        folders = list(dict.fromkeys(unit.path.parent for unit in units))
        for startup in loading.inspected_startups(evidence):
            whole = startup.with_folders_first(folders) if startup.process.not_found else startup
            yield from _in_process(whole, units)


def _in_process(startup: Startup, units: list[Binary]) -> Iterator[Finding]:
    evidence, by_path = startup.evidence, {unit.path: unit for unit in units}
    winners: dict[str, Binary] = {}
    for file in (loaded.file for loaded in startup.process.files if loaded.file.path in by_path):
        unit = by_path[file.path]
        kernels = _exported_kernels(unit) & startup.loader.symbols(file).exports.keys()
        taken = kernels & winners.keys()
        for kernel in sorted(taken and taken & dynamic.bound_at_load(file)):
            winner = winners[kernel]
            one_runtime = all("__cudaRegisterFunction" in u.wanted for u in (unit, winner))
            same = code.same_code(unit, winner, kernel)
            if not (one_runtime and same):
                outcome = "both launch the same one" if one_runtime else "its launch may do nothing"
                yield Finding(
                    INTERPOSED_KERNEL.name,
                    "certain" if same is False else "likely",
                    f"two files export a kernel {demangle(kernel)}, and the loader keeps one",
                    (
                        evidence.clue(winner, "is loaded first, so the loader gives both its stub"),
                        evidence.clue(unit, f"has a kernel of its own, but {outcome}"),
                    ),
                )
        winners = dict.fromkeys(kernels, unit) | winners


def _exported_kernels(unit: Binary) -> frozenset[str]:
    return unit.kernels & (unit.strong | unit.weak)


@on_guess(wordings.THRUST_FAILED)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(INTERPOSED_KERNEL, 4, "two shared libraries may each hold Thrust's kernels")
