"""Code for one architecture is wanted for another."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from linklab.binaries import code, ptx
from linklab.engine import Cause, Clue, Evidence, Finding, Severity, on_files, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Definer, Flaw, Problem, Skip, on_fault, on_skip
from linklab.link import assembly
from linklab.model import actions as act
from linklab.model.binary import Binary, Form, Image, Kind, in_order, serves
from linklab.model.link import LinkStep
from linklab.model.log import BuildSystem, Notice, Stage
from linklab.observe.logs import wordings
from linklab.symbols import demangle

ARCH_MISMATCH = Cause(
    "arch-mismatch",
    fix=(
        "give every compile and the device link the same -arch or -gencode list, one that each "
        "library was built for"
    ),
    fix_in={
        BuildSystem.CMAKE: (
            "set one CMAKE_CUDA_ARCHITECTURES for all targets, and no raw -arch flags"
        ),
        BuildSystem.MSBUILD: "give every project the same CUDA C/C++ > Device > Code Generation",
        BuildSystem.MESON: (
            "give every target the same -arch in cuda_args, and in link_args too: the project's "
            "arguments do not reach the link"
        ),
    },
    test="cuobjdump -lelf -lptx INPUT  # has each input the device link's architecture?",
    fires=["nvlink warning : SM Arch ('sm_75') not found in 'a.o'"],
    silent=["ptxas info : Compiling entry function '_Z4stepv' for 'sm_75'"],
)
CUDA_ARCH_IN_HEADER = Cause(
    "cuda-arch-in-header",
    fix=(
        "compile every object of a device link for the same architectures, or keep __CUDA_ARCH__ "
        "out of functions that are shared through a header"
    ),
)

_DEFAULTS = ("sm_52", "sm_75")
_CHOICE = re.compile(r"-(?:arch=(?!all)|code=|gencode=)")
# Toolkits for desktops ship libcudadevrt without the architectures of Tegra.
_TEGRA = ("sm_32", "sm_53", "sm_62", "sm_72", "sm_87")


@on_skip(Skip.NO_IMAGE)
def defined_for_another(problem: Problem, definer: Definer) -> Finding | None:
    built, wanted = ", ".join(definer.binary.targets), problem.fault.architecture
    return _mismatch(problem, definer.binary, f"defines it for {built}; the link is for {wanted}")


@on_fault(Flaw.LEFT_OUT)
def input_left_out(problem: Problem) -> Iterator[Finding]:
    """nvlink goes on without an object that has no code for the architecture of the link."""
    (binary,) = problem.fault.binaries
    found = _mismatch(problem, binary, f"has code for {', '.join(binary.targets)} only")
    yield replace(found, headline=f"the device link is for {problem.fault.architecture}")


def _mismatch(problem: Problem, binary: Binary, remark: str) -> Finding:
    link = problem.chain.device
    assert link
    clues, actions = [problem.clue(binary, remark)], [_remedy(problem.evidence, link, binary)]
    return problem.finding(ARCH_MISMATCH, clues, actions, "likely" if link.is_guess else "certain")


def _remedy(evidence: Evidence, link: LinkStep, binary: Binary) -> act.SetArchitectures:
    """Change the link if it is the odd one out or the object is not ours to rebuild."""
    step = evidence.files.step_of(binary)
    objects = [b for b in link.binaries if b.kind is Kind.RELOCATABLE and b.architectures]
    agreed = assembly.common_architectures(objects) or binary.architectures
    is_alone = not any(set(link.architectures) <= set(b.architectures) for b in objects)
    is_older = all(serves(f"compute_{a[3:]}", agreed[-1]) for a in link.architectures)
    command = link.step.command
    is_unchosen = command and not any(map(_CHOICE.match, command.flags))
    serves_it = all(any(image.serves(name) for image in binary.images) for name in agreed)
    if (is_unchosen and serves_it) or (is_alone and is_older):
        return act.SetArchitectures(link.step, agreed)
    is_ours = step.command or (step.source and not evidence.files.record.commands)
    if binary.member and link.step.command and not is_ours:
        return act.SetArchitectures(link.step, binary.architectures)
    return act.SetArchitectures(step, link.architectures)


@on_notice(wordings.ARCHITECTURE_ABSENT, wordings.ARCHITECTURE_REJECTED)
def no_code_in_an_input(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    """nvlink says that an input has no code for the architecture of the link."""
    failed = evidence.log.undefined(Stage.DEVICE_LINK)
    unit = evidence.files.unit(notice.file)
    built = ", ".join(unit.targets) if unit else notice.found and f"compute_{notice.found}"
    remark = f"has code for {built} only" if built else "has no code for it"
    warning = notice.topic is wordings.ARCHITECTURE_ABSENT and not failed
    yield Finding(
        ARCH_MISMATCH.name,
        "certain",
        f"the device link is for {notice.allowed or 'an older architecture'}",
        (evidence.clue(notice.file or "an input", remark),),
        severity=Severity.WARNING if warning else Severity.ERROR,
        explains=() if unit else tuple(failed),
    )


@on_files
def empty_images(evidence: Evidence) -> Iterator[Finding]:
    """A device link for an architecture that its inputs lack leaves their kernels out."""
    pool = evidence.files.named
    for link in pool.device_links():
        for image in (image for image in link.images if image.is_listed):
            for objects in (pool.objects(module) for module in sorted(link.covers)):
                served = any(i.serves(image.architecture) for u in objects for i in u.images)
                if objects and objects[0].kernels - image.kernels and not served:
                    remark = f"has code for {', '.join(objects[0].targets)} only"
                    clue = evidence.clue(objects[0], remark)
                    yield _empty(evidence, link, image, clue, objects[0])
    for product in pool.unaccompanied_products():
        for image in (image for image in product.images if image.is_listed):
            if lost := _lost_input(product, image.architecture):
                clue = evidence.clue(product, f"was linked from code for {lost.target}")
                yield _empty(evidence, product, image, clue, replace(product, images=(lost,)))


def _lost_input(product: Binary, architecture: str) -> Image | None:
    """An input's image with a kernel that the product's code for an architecture lacks.

    nvlink also drops kernels that no host code launches, so no input with it may have served.
    """
    linked = {k for i in product.images if i.architecture == architecture for k in i.kernels}
    inputs = [image for image in product.input_images if image.kernels & image.strong - linked]
    usable = {k for i in inputs if _input_serves(product, i, architecture) for k in i.kernels}
    return next((image for image in inputs if image.kernels - linked - usable), None)


def _input_serves(product: Binary, image: Image, architecture: str) -> bool:
    """PTX lists no symbols, so an input is taken to have it if all of its architecture do."""
    alike = [other for other in product.input_images if other.architecture == image.architecture]
    portable = sum(i.form is not Form.MACHINE and i.serves(architecture) for i in alike)
    return image.serves(architecture) or portable >= sum(i.form is Form.MACHINE for i in alike)


def _empty(evidence: Evidence, link: Binary, image: Image, clue: Clue, lost: Binary) -> Finding:
    """Mend the command that made the link, or run it again if it has been mended since."""
    step = evidence.files.step_of(link)
    chain = assembly.from_command(evidence.files, step.command) if step.command else None
    actions: list[act.FixAction] = [act.SetArchitectures(step, lost.architectures)]
    if chain and chain.device and chain.device.is_guess:
        chain = chain.for_architectures(link.architectures)
    if chain and chain.device:
        left_out = (fault.binaries[0] for fault in chain.faults if fault.flaw is Flaw.LEFT_OUT)
        actions = [_remedy(evidence, chain.device, binary) for binary in left_out]
    elif image.architecture not in _DEFAULTS and not lost.is_linked:
        actions = [act.SetArchitectures(evidence.files.step_of(lost), (image.architecture,))]
    elif image.architecture not in _DEFAULTS:
        actions = []
    if chain and not actions:
        actions = [act.Rebuild(step)]
    headline = f"kernels are missing from the {image.architecture} image of {evidence.name(link)}"
    return Finding(ARCH_MISMATCH.name, "certain", headline, (clue,), actions=tuple(actions))


@on_files
def one_body_for_two_architectures(evidence: Evidence) -> Iterator[Finding]:
    """Objects for different architectures have different bodies for one shared function."""
    pool = evidence.files.named
    for link in pool.of_kind(Kind.DEVICE_LINK) + pool.unaccompanied_products():
        definers: dict[str, dict[tuple[str, ...], Binary]] = defaultdict(dict)
        for objects in (pool.objects(module) for module in sorted(link.covers)):
            for unit in objects if len({tuple(u.targets) for u in objects}) == 1 else ():
                for image in unit.images:
                    for name in image.weak & image.functions:
                        definers[name].setdefault(tuple(unit.targets), unit)
        for name, by_targets in sorted(definers.items()):
            for first, second in itertools.combinations(by_targets.values(), 2):
                if not name.startswith("__") and bodies_differ(first, second, name):
                    yield Finding(
                        "cuda-arch-in-header",
                        "likely",
                        f"the device link keeps one of two different bodies of {demangle(name)}",
                        tuple(
                            evidence.clue(unit, f"compiled it for {', '.join(unit.targets)}")
                            for unit in (first, second)
                        ),
                    )


def bodies_differ(first: Binary, second: Binary, function: str) -> bool:
    """Machine code for two architectures always differs, so compare the PTX if both have it."""
    one, other = ptx.instructions(first, function), ptx.instructions(second, function)
    return one != other if one and other else code.same_code(first, second, function) is False


@on_guess(Symptom.ON_DEVICE)
def guess_library(seen: Sighting) -> Iterator[Guess]:
    yield Guess(ARCH_MISMATCH, 1, "its library may have no code for the link's architecture")
    told = getattr(seen.first, "architecture", "")
    linked = [a for a in seen.link.architectures if a.startswith("sm_")] if seen.link else []
    for wanted, (name, maker) in itertools.product(
        [told] if told else linked, seen.feeding.items()
    ):
        built = in_order(maker.architectures)
        if maker.relocatable and built and not any(serves(target, wanted) for target in built):
            remark = f"is for {', '.join(built)}; the link is for {wanted}"
            yield Guess(ARCH_MISMATCH, 7, seen.evidence.clue(name, remark))
            break


@on_guess(Symptom.DEVICE_RUNTIME)
def guess_runtime(seen: Sighting) -> Iterator[Guess]:
    is_there = seen.is_library_given or getattr(seen.first, "architecture", "") in _TEGRA
    reason = "libcudadevrt may have no code for the link's architecture"
    yield Guess(ARCH_MISMATCH, 7 if is_there else 2, reason)


@on_guess(wordings.INVALID_DEVICE_FUNCTION, wordings.INVALID_DEVICE_SYMBOL)
def guess_empty_image(seen: Sighting) -> Iterator[Guess]:
    yield Guess(ARCH_MISMATCH, 1.5, "the device link may have been for another architecture")
