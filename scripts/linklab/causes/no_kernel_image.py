"""A program has no code that this GPU can run."""

from collections.abc import Iterable, Iterator

from linklab.binaries import device, find
from linklab.causes.driver_too_old import IMAGE_REFUSED
from linklab.engine import Cause, Clue, Evidence, Finding, loading, on_files, on_log, on_notice
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.model.actions import SetArchitectures
from linklab.model.binary import Binary, Form, Image, Kind, in_order
from linklab.model.log import BuildSystem, FileName, Notice, Stage, Topic
from linklab.observe.logs import wordings
from linklab.symbols import demangle, is_device_runtime

NO_KERNEL_IMAGE = Cause(
    "no-kernel-image",
    fix=(
        "add -gencode for the GPU's architecture, or for PTX that is no newer; for a prebuilt "
        "package, install a build that has it"
    ),
    fix_in={
        BuildSystem.CMAKE: "add the GPU's architecture to CMAKE_CUDA_ARCHITECTURES and rebuild",
        BuildSystem.MSBUILD: (
            "add the GPU's architecture to CUDA C/C++ > Device > Code Generation"
        ),
        BuildSystem.TORCH_EXTENSION: (
            "rebuild with the GPU's architecture in TORCH_CUDA_ARCH_LIST or -gencode"
        ),
    },
    test="cuobjdump -lelf -lptx PROGRAM; nvidia-smi --query-gpu=compute_cap --format=csv",
    fires=[
        "no kernel image is available for execution on the device",
        "nvcc -arch=sm_80 -dc a.cu\nnvcc -gencode arch=compute_80,code=sm_80 -dc b.cu\n"
        "CUDA error: device kernel image is invalid",
    ],
    silent=["HIP error: invalid device function"],
)

_NO_IMAGE = Topic(
    r"[Nn]o kernel image (?:is )?available",
    r"cudaErrorNoKernelImageForDevice",
    r"CUDA_ERROR_NO_BINARY_FOR_GPU",
    r"no binary for GPU",
    r"CUDA capability sm_\d+ is not compatible",
    r"was not compiled for SM \d",
    r"has no device code compatible with",
    r"is for sm\d+.{0,20} but was built for sm",
    r"PyTorch no longer supports this GPU",
    r"cuda capability supported by this version of PyTorch",
    r"Kokkos\S* ERROR: (?:likely mismatch of arch|running kernels compiled for)",
    r"does not include support for the CUDA architecture",
    r"Rebuild this file with -(?:gpu=|ta=tesla:)cc\d",
    *wordings.numbered(209),
)
_VAGUE = (wordings.INVALID_DEVICE_FUNCTION, wordings.INVALID_DEVICE_SYMBOL)
_ADD_PTX = (
    "give every relocatable object PTX, with -arch=sm_NN or a -gencode with code=compute_NN; in "
    "CMake, leave -real off the last architecture"
)


@on_log(Stage.LOAD)
def no_code_for_the_gpu(evidence: Evidence) -> Iterator[Finding]:
    """The runtime or a framework says so, which also accounts for the vaguer errors of a launch."""
    notices = evidence.log.notices(_NO_IMAGE)
    if notices and not evidence.log.other_platform:
        notices += evidence.log.notices(*_VAGUE)
        headline = "a kernel has no code for this GPU"
        yield Finding(NO_KERNEL_IMAGE.name, "certain", headline, explains=(*notices,))


@on_notice(r"SM version specified by \.target is higher than")
def ptx_above_the_gpu(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    headline = "the PTX is for a newer architecture than the one that it is compiled for"
    fix = "generate PTX for an architecture no newer than the GPU, or machine code for the GPU"
    yield Finding(NO_KERNEL_IMAGE.name, "likely", headline, fix=fix)


@on_files
def unsupported_gpu(evidence: Evidence) -> Iterator[Finding]:
    """With `--gpu`: a file has a kernel with no code that this GPU can run."""
    gpu, pool = evidence.gpu, evidence.files.named
    for unit in (unit for unit in pool.units if gpu and unit.has_device_code):
        # A device link may still compile LTO code for it, and a product answers for its objects.
        is_held = any(each.is_linked for module in unit.modules for each in pool.holders[module])
        has_lto = any(image.form is Form.LTO for image in unit.images)
        if not unit.is_linked and (unit.covers or is_held or has_lto):
            continue
        listed = device.with_ptx(unit)
        images = [i for i in listed.images + listed.input_images if not _is_runtime(i)]
        usable = [image for image in listed.images if image.runs_on(gpu)] + _carried(listed, gpu)
        kernels = {kernel for image in images for kernel in image.kernels}
        lacking = kernels.difference(*(image.kernels for image in usable))
        if not unit.is_dumped or (usable and not any(image.is_listed for image in images)):
            evidence.files.reader.complain(f"{unit.path}: {gpu} was not checked for each kernel")
        elif lacking and any(lacking & i.kernels for i in listed.input_images if i.runs_on(gpu)):
            remark = "has an input with no PTX, and the driver needs all to link the program again"
            objects = (each for module in sorted(unit.covers) for each in pool.objects(module))
            clues = _without_ptx(evidence, objects, gpu) or (evidence.clue(unit, remark),)
            headline = f"the driver cannot link {evidence.name(unit)} for {gpu}"
            yield Finding(NO_KERNEL_IMAGE.name, "certain", headline, clues, _ADD_PTX)
        elif lacking:
            built = [i.target for i in images if min(lacking) in i.kernels]
            remark = f"has {demangle(min(lacking))} for {', '.join(in_order(built))} only"
            wanted = SetArchitectures(evidence.files.step_of(unit), (*unit.architectures, gpu))
            # A program may choose among its kernels by the GPU that it finds.
            is_partial = lacking != kernels
            yield Finding(
                NO_KERNEL_IMAGE.name,
                "likely" if is_partial else "certain",
                f"{gpu} cannot run every kernel" if is_partial else f"{gpu} has nothing to run",
                (evidence.clue(unit, remark),),
                actions=() if unit.is_linked else (wanted,),
            )


@on_files
def plugin_for_another_gpu(evidence: Evidence) -> Iterator[Finding]:
    """A program names a library that can run on none of the GPUs that its other code can."""
    units = [unit for unit in evidence.files.named.products() if unit.kernels]
    code = {u: [*u.images, *(i for i in u.input_images if i.form is Form.PTX)] for u in units}
    for startup in (s for s in loading.inspected_startups(evidence) if s.target.is_program):
        own = [u for u in units if u.path in {each.file.path for each in startup.process.files}]
        for plugin in (u for u in units if own and u.kind is Kind.SHARED_LIBRARY and u not in own):
            pairs = ((a, b) for a in code[plugin] for unit in own for b in code[unit])
            fits = any(a.runs_on(b.architecture) or b.runs_on(a.architecture) for a, b in pairs)
            if not fits and find.mentions(startup.target.path, plugin.path.name):
                clues = (evidence.clue(u, f"is for {', '.join(u.targets)}") for u in (plugin, *own))
                headline = f"no GPU can run both {evidence.name(plugin)} and its program"
                yield Finding(NO_KERNEL_IMAGE.name, "likely", headline, tuple(clues))


def _without_ptx(evidence: Evidence, objects: Iterable[Binary], gpu: str) -> tuple[Clue, ...]:
    bare = (unit for unit in objects if not any(image.runs_on(gpu) for image in unit.images))
    return tuple(evidence.clue(u, f"has no PTX for it, only {', '.join(u.targets)}") for u in bare)


def _is_runtime(image: Image) -> bool:
    """A program may carry libcudadevrt, which has kernels for every GPU."""
    return any(map(is_device_runtime, image.private_variables))


def _carried(binary: Binary, gpu: str) -> list[Image]:
    """Failing its linked code, the driver links the inputs that a program carries, if all suit."""
    inputs = [image for image in binary.input_images if image.runs_on(gpu)]
    wanted = binary.device_defined & {symbol for image in inputs for symbol in image.wanted}
    return [] if wanted.difference(*(image.strong | image.weak for image in inputs)) else inputs


@on_guess(*_VAGUE)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(NO_KERNEL_IMAGE, 5, "the program may have no code for this GPU")


@on_guess(IMAGE_REFUSED)
def guess_object(seen: Sighting) -> Iterator[Guess]:
    """On a later GPU the driver links the objects' PTX, and fails so if only some have any."""
    yield Guess(NO_KERNEL_IMAGE, 3, "the program, or one object, may have no code for this GPU")
    compiles = [c for c in seen.evidence.files.commands if c.as_cuda and c.relocatable]
    forms = {c.output: {name.partition("_")[0] for name in c.architectures} for c in compiles}
    bare = [output for output in forms if forms[output] == {"sm"}]
    if bare and any("compute" in each for each in forms.values()):
        clue = seen.evidence.clue(FileName(bare[0]), "has no PTX, unlike other objects")
        yield Guess(NO_KERNEL_IMAGE, 4, clue, _ADD_PTX)


@on_guess(wordings.THRUST_FAILED)
def guess_in_thrust(seen: Sighting) -> Iterator[Guess]:
    yield Guess(NO_KERNEL_IMAGE, 0.5, "one of the libraries may have no code for this GPU")
