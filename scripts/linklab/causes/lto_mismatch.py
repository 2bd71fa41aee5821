"""The compiles and the device link disagree about LTO."""

from collections.abc import Iterator

from linklab.causes.disagreements import LTO_UNREADABLE
from linklab.engine import Cause, Evidence, Finding, Severity, on_notice
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.engine.link_fault import failed_chain
from linklab.model import actions as act
from linklab.model.binary import Form
from linklab.model.command import Action
from linklab.model.log import BuildSystem, Notice, Stage

LTO_MISMATCH = Cause(
    "lto-mismatch",
    fix="use -dlto on the compiles and on the device link alike",
    fix_in={
        BuildSystem.CMAKE: (
            "turn INTERPROCEDURAL_OPTIMIZATION on for the library and the executable alike, and "
            "list CUDA_ARCHITECTURES by number: with all, all-major or native it has no effect"
        ),
    },
    test="make -B VERBOSE=1 | grep lto  # do the compiles and the device link agree?",
    fires=["nvlink fatal : LTO objects found, use -dlto"],
    silent=["lto-wrapper: warning: using serial compilation of 2 LTRANS jobs"],
)
MISSING_LIBNVVM = Cause(
    "missing-libnvvm",
    fix=(
        "use a complete toolkit, one with nvvm/lib64/libnvvm.so; or do without LTO: drop -dlto "
        "from every step, write code=sm_NN for any code=lto_NN, and rebuild"
    ),
    fix_in={
        BuildSystem.CMAKE: (
            "point CMAKE_CUDA_COMPILER at a complete toolkit, or turn "
            "INTERPROCEDURAL_OPTIMIZATION off"
        ),
    },
    note=(
        "For device LTO, nvlink loads the optimiser from nvvm/lib64/libnvvm.so in its toolkit. A "
        "partial toolkit, or one that a distribution has spread over /usr, has no such file."
    ),
    fires=["nvlink fatal : elfLink linker library load error"],
    silent=["nvlink fatal : elfLink internal error"],
)


@on_notice(r"LTO objects found, use \W?-dlto", r"should only see nvvm files when")
def link_without_lto(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """An input has LTO code and nothing else."""
    link = failed_chain(evidence, notice, Action.DEVICE_LINK, Action.LINK).device
    inputs = link.binaries if link else evidence.files.named.units
    only_lto = (b for b in inputs if {image.form for image in b.images} == {Form.LTO})
    yield Finding(
        LTO_MISMATCH.name,
        "certain",
        "the inputs were compiled for LTO, and the device link lacks -dlto",
        tuple(evidence.clue(binary, "holds LTO code and no machine code") for binary in only_lto),
        "" if evidence.build_system is BuildSystem.CMAKE else "add -dlto to the device link",
        actions=(act.AddFlag(link.step, "-dlto"),) if link else (),
        explains=tuple(evidence.log.undefined(Stage.DEVICE_LINK)),
    )


@on_notice(
    r"requested LTO but <file> not built for LTO",
    r"Ignoring -dlto option because no LTO objects found",
)
def inputs_without_lto(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """PyTorch gives -dlto to every device link, so there this warning is no fault."""
    if evidence.build_system is BuildSystem.TORCH_EXTENSION and not notice.file:
        return
    link = failed_chain(evidence, notice, Action.DEVICE_LINK, Action.LINK).device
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
    )


@on_notice(r"-dlto\W? conflicts with \W?-gencode")
def options_conflict(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    fix = "compile with -gencode arch=compute_NN,code=lto_NN, and keep -dlto for the link"
    if evidence.build_system is BuildSystem.CMAKE:
        fix = "in place of -dlto, turn the target's property INTERPROCEDURAL_OPTIMIZATION on"
    with_lto = (c for c in evidence.files.commands if c.as_cuda and "-dlto" in c.flags)
    both = (c for c in with_lto if any(f.startswith(("-gencode=", "-code=")) for f in c.flags))
    drops = tuple(act.DropFlag(evidence.files.step(command), "-dlto") for command in both)
    headline = "a compile has both -dlto and -gencode"
    yield Finding(LTO_MISMATCH.name, "certain", headline, fix=fix, actions=drops)


@on_notice(r"used without LTO enabled", r"nvvm input without LTO", r"ERROR_LTO_NOT_ENABLED \(")
def switched_off_at_run_time(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """nvJitLink spells the option `-lto`, where nvcc and NVRTC have `-dlto`."""
    headline = "nvJitLink was given LTO-IR, and was not told to optimise at link time"
    fix = "add -lto to the options of nvJitLinkCreate"
    yield Finding(LTO_MISMATCH.name, "certain", headline, fix=fix)


@on_notice(r"elfLink linker library load error")
def libnvvm_absent(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    yield Finding(MISSING_LIBNVVM.name, "likely", "nvlink cannot load libnvvm, which does the LTO")


@on_guess(LTO_UNREADABLE)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(LTO_MISMATCH, 2, "the inputs may have been compiled with other LTO options")
