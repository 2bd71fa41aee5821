"""Objects from `clang -fgpu-rdc` went through a link that left their device code behind."""

from collections.abc import Iterator

from linklab.binaries import elf
from linklab.causes.early_launch import UNKNOWN_KERNEL
from linklab.engine import Cause, Evidence, Finding
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.engine.registry import on_files_behind
from linklab.model.binary import Binary
from linklab.observe.logs import wordings
from linklab.symbols import demangle

MISSING_OFFLOAD_LINK = Cause(
    "clang-missing-offload-link",
    fix=(
        "link with clang++ --offload-link; to link with nvcc instead, compile with "
        "--no-offload-new-driver"
    ),
    test="readelf -SW PROGRAM | grep llvm_offload  # did clang -fgpu-rdc compile it?",
    fires=["launch: invalid resource handle"],
)

_LAUNCH = {"cudaLaunchKernel", "cudaLaunchKernel_ptsz"}
_CODE = ".llvm.offloading"
_ENTRY = ".offloading.entry."


@on_files_behind(*UNKNOWN_KERNEL)
def unlinked_device_code(evidence: Evidence) -> Iterator[Finding]:
    """A program has clang's list of its kernels, and none of their code."""
    for product in evidence.files.named.products():
        if _lacks_code(product):
            listed = (name[len(_ENTRY) :] for name in product.weak if name.startswith(_ENTRY))
            kernel = demangle(min(listed, default="its kernels"))
            yield Finding(
                MISSING_OFFLOAD_LINK.name,
                "certain",
                f"{evidence.name(product)} has no device code for {kernel}",
                (evidence.clue(product, "was linked from clang's objects with no offload link"),),
            )


def _lacks_code(product: Binary) -> bool:
    """OpenMP and HIP keep such a list too, but launch their kernels in other ways."""
    file = elf.Elf(product.extent) if product.extent.size else None
    if not file or "llvm_offload_entries" not in file.names:
        return False
    functions = {s.name for s in file.symbols() if s.type == elf.FUNCTION and s.section}
    launches = not _LAUNCH.isdisjoint(functions | product.wanted)
    # nvcc adds an image to every link. Only clang's link adds a function that registers the list.
    registers = any(name.startswith(".cuda.fatbin_reg") for name in functions)
    stripped = product.has_device_code and not functions
    return launches and not (registers or stripped or _CODE in file.names)


@on_guess(wordings.INVALID_HANDLE)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(MISSING_OFFLOAD_LINK, 1, "clang may have linked no device code")
