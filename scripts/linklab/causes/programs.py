"""Faults that show only when a program and its libraries are seen together."""

from collections import defaultdict
from collections.abc import Iterator

from linklab.binaries import code
from linklab.binaries.index import BinaryIndex
from linklab.engine import Cause, Evidence, Finding, on_files
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.model.binary import Binary, Form, Kind
from linklab.model.log import BuildSystem
from linklab.observe.logs import wordings
from linklab.symbols import demangle

POINTER_ACROSS_DEVICE_LINKS = Cause(
    "pointer-across-device-links",
    fix=(
        "put the function and the kernel that calls it through a pointer in one device link, "
        "which may cover the objects of several shared libraries"
    ),
)
DUPLICATE_CUDART = Cause(
    "duplicate-cudart",
    fix=(
        "link every part with -cudart shared, or launch kernels only from the library that "
        "defines them"
    ),
    fix_in={
        BuildSystem.CMAKE: "set CMAKE_CUDA_RUNTIME_LIBRARY to Shared, and link CUDA::cudart only"
    },
    test="nm -A PROGRAM *.so | grep -i ' t cudaLaunchKernel$'  # do two have a copy?",
    fires=["__global__ function call is not configured"],
)


def _with_libraries(pool: BinaryIndex) -> Iterator[tuple[Binary, list[Binary]]]:
    """Each executable or library, and the libraries among the files that it loads."""
    libraries = defaultdict(list)
    for library in pool.of_kind(Kind.SHARED_LIBRARY):
        libraries[library.path.name.partition(".so")[0]].append(library)
    for product in pool.products():
        stems = (name.rpartition("/")[2].partition(".so")[0] for name in product.needed)
        yield product, [library for stem in stems for library in libraries[stem]]


def _has_own_runtime(unit: Binary) -> bool:
    return unit.has_device_code and "__cudaRegisterFatBinary" not in unit.wanted


@on_files
def two_runtimes(evidence: Evidence) -> Iterator[Finding]:
    """A kernel is registered with one copy of the runtime and launched through another."""
    for user, libraries in _with_libraries(evidence.files.named):
        for library in libraries:
            kernels = sorted(library.kernels & user.wanted)
            if kernels and (_has_own_runtime(user) or _has_own_runtime(library)):
                headline = f"the launch of {demangle(kernels[0])} crosses two CUDA runtimes"
                clues = (
                    evidence.clue(library, "registers the kernel with one copy of the runtime"),
                    evidence.clue(user, "launches it through another"),
                )
                yield Finding(DUPLICATE_CUDART.name, "likely", headline, clues)


@on_files
def foreign_pointers(evidence: Evidence) -> Iterator[Finding]:
    """One image calls through a pointer, and only another image has a function to point to."""
    for user, libraries in _with_libraries(evidence.files.named):
        parts = [part for part in (user, *libraries) if part.images]
        images = [image for part in parts for image in part.images if image.form is Form.MACHINE]
        if len(images) <= len({i.architecture for i in images}):
            continue
        if not any(not name.startswith(("$", "__")) for i in images for name in i.functions):
            continue
        cubins = [(p, c) for p in parts for c in code.cubins(p) if not c.is_relocatable]
        callers = [(p, c) for p, c in cubins if c.indirect_callers and not c.address_taken]
        owners = [(p, c) for p, c in cubins if c.address_taken and not c.indirect_callers]
        if callers and owners:
            (caller, calling), (owner, owning) = callers[0], owners[0]
            kernel = demangle(min(calling.indirect_callers))
            target = demangle(min(owning.address_taken))
            headline = f"{kernel} calls through a pointer that its own device link cannot make"
            clues = (
                evidence.clue(caller, "links that caller with no function to point to"),
                evidence.clue(owner, f"takes the address of {target} in another device link"),
            )
            yield Finding(POINTER_ACROSS_DEVICE_LINKS.name, "likely", headline, clues)


@on_guess(wordings.NOT_CONFIGURED, wordings.INVALID_DEVICE_FUNCTION, wordings.THRUST_FAILED)
def guess_at_launch(seen: Sighting) -> Iterator[Guess]:
    yield Guess(DUPLICATE_CUDART, 1, "another copy of the runtime may have the kernel")


@on_guess(Symptom.TWICE_ON_HOST)
def guess_at_link(seen: Sighting) -> Iterator[Guess]:
    if seen.library == "cudart":
        fix = "name one CUDA runtime on the link, -lcudart or -lcudart_static, of one toolkit"
        yield Guess(DUPLICATE_CUDART, 7, "the link has two copies of the CUDA runtime", fix)
