"""The compiles and the device link disagree about LTO."""

from collections.abc import Iterator

from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_log
from linklab.findings import Finding, Severity
from linklab.link import assembly
from linklab.model import actions as act
from linklab.model.binary import Form
from linklab.model.cause import Cause
from linklab.model.command import Action
from linklab.model.link import LinkStep
from linklab.model.log import (
    BuildSystem,
    Notice,
    Stage,
    Topic,
)

LTO_MISMATCH = Cause(
    "lto-mismatch",
    fix="use -dlto on the compiles and on the device link alike",
    wordings={
        BuildSystem.CMAKE: (
            "turn INTERPROCEDURAL_OPTIMIZATION on for the library and the executable alike, and "
            "list CUDA_ARCHITECTURES by number: with all, all-major or native it has no effect"
        ),
    },
)
MISSING_LIBNVVM = Cause(
    "missing-libnvvm",
    fix=(
        "use a complete toolkit, one with nvvm/lib64/libnvvm.so; or do without LTO: drop -dlto "
        "from every step, write code=sm_NN for any code=lto_NN, and rebuild"
    ),
    wordings={
        BuildSystem.CMAKE: (
            "point CMAKE_CUDA_COMPILER at a complete toolkit, or turn "
            "INTERPROCEDURAL_OPTIMIZATION off"
        ),
    },
    message="nvlink fatal : elfLink linker library load error",
    note=(
        "For device LTO, nvlink loads the optimiser from nvvm/lib64/libnvvm.so in its toolkit. A "
        "partial toolkit, or one that a distribution has spread over /usr, has no such file."
    ),
)


@on_log(Stage.DEVICE_LINK, first=True)
def link_without_lto(evidence: Evidence) -> Iterator[Finding]:
    """An input has LTO code and nothing else."""
    for notice in evidence.log.notices(Topic.LTO_NOT_ENABLED):
        link = _device_link(evidence, notice)
        yield Finding(
            LTO_MISMATCH.name,
            "certain",
            "the inputs were compiled for LTO, and the device link lacks -dlto",
            tuple(
                evidence.clue(binary, "holds LTO code and no machine code")
                for binary in (link.binaries if link else evidence.files.named.units)
                if {image.form for image in binary.images} == {Form.LTO}
            ),
            "" if evidence.build_system is BuildSystem.CMAKE else "add -dlto to the device link",
            actions=(act.AddFlag(link.step, "-dlto"),) if link else (),
            explains=(notice, *evidence.log.undefined(Stage.DEVICE_LINK)),
        )


@on_log(Stage.DEVICE_LINK, first=True)
def inputs_without_lto(evidence: Evidence) -> Iterator[Finding]:
    """PyTorch gives -dlto to every device link, so there this warning is no fault."""
    for notice in evidence.log.notices(Topic.LTO_INPUT_ABSENT):
        if evidence.build_system is BuildSystem.TORCH_EXTENSION and not notice.file:
            continue
        link = _device_link(evidence, notice)
        objects = [b for b in link.binaries if b.modules and not b.is_made_up] if link else []
        plain = [b for b in objects if all(image.form is not Form.LTO for image in b.images)]
        steps = [step for step in map(evidence.files.step_of, plain) if step.command]
        yield Finding(
            LTO_MISMATCH.name,
            "certain",
            "the device link asks for LTO and has no LTO code to optimise",
            (evidence.clue(notice.file or "the inputs", "had no -dlto when compiled"),),
            severity=Severity.WARNING,
            actions=tuple(act.AddFlag(step, "-dlto") for step in steps),
            explains=(notice,),
        )


def _device_link(evidence: Evidence, notice: Notice) -> LinkStep | None:
    command = evidence.failed_link(notice, Action.DEVICE_LINK, Action.LINK)
    chain = assembly.from_command(evidence.files, command) if command else None
    return chain.device if chain else None


@on_log(Stage.DEVICE_LINK, first=True)
def lto_refused(evidence: Evidence) -> Iterator[Finding]:
    """nvcc refuses the options, or the toolkit cannot do LTO."""
    for notice in evidence.log.notices(Topic.LTO_OPTIONS_CONFLICT):
        fix = "compile with -gencode arch=compute_NN,code=lto_NN, and keep -dlto for the link"
        headline = "a compile has both -dlto and -gencode"
        yield Finding(LTO_MISMATCH.name, "certain", headline, fix=fix, explains=(notice,))
    for notice in evidence.log.notices(Topic.LTO_LIBRARY_ABSENT):
        headline = "nvlink cannot load libnvvm, which does the LTO"
        yield Finding(MISSING_LIBNVVM.name, "likely", headline, explains=(notice,))
