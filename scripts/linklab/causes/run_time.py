"""Errors that a program met on the GPU."""

from collections.abc import Iterator

from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_log
from linklab.findings import Finding
from linklab.model.log import Stage, Topic

_OLDER_PTX = "generate PTX for an architecture no newer than the GPU, or machine code for the GPU"
_BY_FRAMEWORK = {
    "PyTorch": (
        "install a build of PyTorch that lists this GPU in torch.cuda.get_arch_list(): one for "
        "CUDA 12.8 or newer from sm_100 up, and one for an older CUDA if the GPU is too old"
    ),
    "Kokkos": "configure Kokkos with the Kokkos_ARCH_ option of this GPU, and rebuild everything",
}


@on_log(Stage.LOAD)
def no_code_for_the_gpu(evidence: Evidence) -> Iterator[Finding]:
    """The other errors of a launch fit several causes, and are among the guesses."""
    if evidence.log.other_platform:
        return
    if notices := tuple(evidence.log.notices(Topic.PTX_ABOVE_GPU)):
        headline = "the PTX is for a newer architecture than the one that it is compiled for"
        yield Finding("no-kernel-image", "likely", headline, fix=_OLDER_PTX, explains=notices)
    if notices := tuple(evidence.log.notices(Topic.NO_KERNEL_IMAGE)):
        clues = tuple(
            evidence.clue(unit, f"has code for {', '.join(unit.targets)} only")
            for unit in evidence.files.named.products()
            if unit.targets
        )
        notices += tuple(
            evidence.log.notices(Topic.INVALID_DEVICE_FUNCTION, Topic.INVALID_DEVICE_SYMBOL)
        )
        headline = "a kernel has no code for this GPU"
        fix = next((_BY_FRAMEWORK[n.symbol] for n in notices if n.symbol in _BY_FRAMEWORK), "")
        yield Finding("no-kernel-image", "certain", headline, clues, fix, explains=notices)
