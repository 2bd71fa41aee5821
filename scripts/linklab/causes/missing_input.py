"""The file with a definition does not reach the linker that needs it."""

from collections.abc import Iterator
from dataclasses import replace
from os.path import commonprefix
from pathlib import Path

from linklab.binaries import sources
from linklab.causes.thrust_namespace import NAMESPACE
from linklab.engine import Cause, Evidence, Finding, Severity, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Definer, Flaw, Problem, Skip, on_fault, on_skip
from linklab.link import assembly
from linklab.model import actions as act
from linklab.model.binary import Binary, in_order
from linklab.model.command import Action
from linklab.model.log import BuildSystem, FileName, Notice, Stage, Topic
from linklab.symbols import Role, base_name, demangle, is_template, role, source_stem

MISSING_DEVICE_LIBRARY = Cause(
    "missing-device-library",
    fix="name the object or archive that defines it on the device link too, by path or plain -l",
    fix_in={
        BuildSystem.CMAKE: (
            "add the library to target_link_libraries as a target or a full path, not as a link "
            "flag"
        ),
        BuildSystem.TORCH_EXTENSION: (
            "add the library to dlink_libraries, and check that it was built with this symbol"
        ),
    },
    test="nm -AC *.o *.a | grep -w NAME  # is the file that has it on the device link?",
    fires=["nvlink error : Undefined reference to '_Z4dragf' in 'a.o'"],
    silent=["undefined reference to `drag(float)'"],
)
DEVICE_CODE_IN_SHARED_LIBRARY = Cause(
    "device-code-in-shared-library",
    fix=(
        "put the device functions in a static archive and give nvlink its path; or keep the "
        "library shared, with no device link of its own, and give nvlink its objects too"
    ),
    fix_in={
        BuildSystem.CMAKE: (
            "make the library with the device functions STATIC; to keep it shared, see CUDA Link "
            "Lab's recipes/many-libraries"
        )
    },
    test="nm -AC *.so | grep -w NAME  # does a shared library have it?",
    fires=["nvcc a.o libair.so -o run\nnvlink error : Undefined reference to 'f' in 'a.o'"],
)
CU_NOT_COMPILED = Cause(
    "cu-not-compiled",
    fix="compile the .cu file that defines it and add its object to the link",
    fix_in={
        BuildSystem.CMAKE: (
            "add the .cu file to the target's sources, and CUDA to project(LANGUAGES)"
        ),
        BuildSystem.MSBUILD: "add the .cu file to the project, with Item Type set to CUDA C/C++",
        BuildSystem.SETUPTOOLS: (
            "setuptools does not compile .cu files: run nvcc -c -Xcompiler -fPIC, and add the "
            "object to the extension's extra_objects"
        ),
        BuildSystem.TORCH_EXTENSION: (
            "add the .cu file to the extension's sources, under a stem of its own"
        ),
        BuildSystem.MESON: "add the .cu file to the target's sources, and 'cuda' to project()",
    },
    note=(
        "The .cu file with the definition is not in the build. Build systems pass over files of a "
        "language that they were not told about, often without a word."
    ),
    test="grep -rlw --include='*.cu' NAME SOURCE_DIR  # is that file ever compiled?",
    fires=["undefined reference to `launch_gpu()'"],
    silent=["undefined reference to `cv::cuda::GpuMat::release()'"],
)

BUILT_WITHOUT_CUDA = Topic(
    r"[Nn]ot compiled with (?:CUDA|GPU) support",
    r"implementation for device cuda:\d+ not found",
    r"No module named \W?[\w.]{1,100}_cuda\b",
    r"run \W?(?!aten|quantized)\w+::\w+\W? with arguments from the \W?CUDA\W? backend",
    headline="an extension has no code for CUDA",
)
INPUT_UNREADABLE = Topic(
    r"nvlink \w+ *: Could not open input file <file>",
    r"Library file <file> not (?:found in paths|recognized)",
)
_SHARED_LIBRARY_BUILT = Topic(r"Linking \w+ shared (?:library|module) (?P<file>.+)", is_remark=True)


@on_skip(Skip.NOT_GIVEN)
def not_on_the_link(problem: Problem, definer: Definer) -> Finding | None:
    """The file would serve as it is, unless it is left from a source that the build has dropped."""
    binary, chain = definer.binary, problem.chain
    if problem.on_device:
        cause, remark = MISSING_DEVICE_LIBRARY, "defines it, but the device link never saw it"
    elif binary.has_device_code and role(problem.symbol) in (Role.USER, Role.KERNEL_STUB):
        cause, remark = CU_NOT_COMPILED, "defines it, but is not on the link"
    else:
        return None
    step, symbols = problem.step(binary), binary.defined | binary.device_defined
    is_in_use = step.command or binary.member or binary in chain.binaries
    if problem.evidence.files.record.commands and step.source and not is_in_use:
        return _left_out(problem, Path(step.source), symbols)
    clues, actions = [problem.clue(binary, remark)], _adding(problem, binary.path, symbols)
    by_name = f"-l{binary.path.stem.removeprefix('lib')}"
    for given in chain.device.inputs if chain.device and problem.on_device else ():
        if given.spelling == by_name and given.binaries and given.binaries[0].is_linked:
            remark = f"is what {by_name} gives nvlink, which skips shared libraries"
            clues.append(problem.clue(given.binaries[0], remark))
            cause, actions[:0] = DEVICE_CODE_IN_SHARED_LIBRARY, problem.dropping(given.binaries[0])
    return problem.finding(cause, clues, actions, "certain" if chain.has_read_all else "likely")


def _adding(problem: Problem, path: Path, symbols: frozenset[str]) -> list[act.FixAction]:
    """Add a file; or the archive that is to hold it, unless that is to hold this link too."""
    files = problem.evidence.files
    later = files.takers(Path(problem.link.output), Action.ARCHIVE)
    archives = [files.place(c.output) for c in files.takers(path, Action.ARCHIVE) if c not in later]
    path = next((archive for archive in archives if not archive.exists()), path)
    promised = frozenset() if path.exists() else symbols
    added = replace(problem.adding(problem.wanter), input=str(path), symbols=promised)
    link = problem.chain.host.step if problem.chain.host else problem.link
    is_absent = link.command and link.command.position(path.name) is None
    if promised and is_absent and link != problem.link:
        return [added, replace(added, step=link, device=False)]
    return [added]


@on_skip(Skip.HOST_LINKER_ONLY)
def hidden_from_nvlink(problem: Problem, definer: Definer) -> Finding | None:
    """What comes through `-Xlinker`, `-Wl,` or `-l:libx.a` goes to the host linker alone."""
    remark = "defines it, but is named in a form that only the host linker sees"
    actions = [problem.dropping(definer.binary)[0], problem.adding(definer.binary)]
    return problem.finding(MISSING_DEVICE_LIBRARY, [problem.clue(definer.binary, remark)], actions)


@on_skip(Skip.MERGED)
def merged_by_ld(problem: Problem, definer: Definer) -> Finding | None:
    remark = "defines it, but was merged by ld -r, and nvlink reads only its first object"
    actions = [act.MakeStatic(problem.step(definer.binary), problem.link)]
    found = problem.finding(MISSING_DEVICE_LIBRARY, [problem.clue(definer.binary, remark)], actions)
    return replace(found, fix="link the objects themselves, or an archive of them made with ar")


@on_skip(Skip.SHARED_LIBRARY)
def in_shared_library(problem: Problem, definer: Definer) -> Finding | None:
    """A library with no device link of its own is meant to give nvlink its objects."""
    is_given = problem.chain.device and problem.chain.device.input_of(definer.binary)
    for unit in () if is_given else problem.evidence.files.mentioning(problem.symbol):
        is_part = not unit.is_linked and unit.modules & definer.binary.unlinked
        if is_part and problem.symbol in unit.device_defined and problem.step(unit).command:
            return not_on_the_link(problem, Definer(unit, Skip.NOT_GIVEN))
    clue = problem.clue(definer.binary, "defines it, but nvlink skips shared libraries")
    action = act.MakeStatic(problem.step(definer.binary), problem.link)
    found = problem.finding(DEVICE_CODE_IN_SHARED_LIBRARY, [clue], [action])
    is_device_code = problem.symbol in definer.binary.device_defined
    return found if is_device_code else replace(found, confidence="likely")


@on_fault(Flaw.UNDEFINED)
def hidden_in_shared_library(problem: Problem) -> Iterator[Finding]:
    """A shared library keeps to itself the host symbols of its device variables and kernels."""
    for library in () if problem.on_device else problem.binaries(problem.symbol):
        if library.is_linked and problem.symbol in library.device_defined - library.defined:
            clue = problem.clue(library, "has it as device code, which it does not export")
            action = act.MakeStatic(problem.step(library), problem.link)
            yield problem.finding(DEVICE_CODE_IN_SHARED_LIBRARY, [clue], [action], problem.if_known)


@on_fault(Flaw.UNDEFINED)
def source_left_out(problem: Problem) -> Iterator[Finding]:
    """A CUDA source has the definition, and nothing made from it is on the link."""
    chain, files = problem.chain, problem.evidence.files
    # Such a symbol is undefined even with the source's object, which an assumed link may lack.
    if not chain.known and NAMESPACE.search(demangle(problem.symbol)):
        return
    found = files.sources.defining(problem.symbol) if role(problem.symbol) is Role.USER else []
    near = problem.wanter.path.parts
    for path, _ in sorted(found, key=lambda each: -len(commonprefix([each.path.parts, near]))):
        is_other_program = problem.symbol != "main" and sources.definition_in(path, "main")
        if not (is_other_program or any(_is_made_from(problem, b, path) for b in chain.binaries)):
            undefined = (fault.symbol for fault in chain.faults if fault.flaw is Flaw.UNDEFINED)
            symbols = frozenset(name for name in undefined if sources.definition_in(path, name))
            yield _left_out(problem, path, symbols)


def _is_made_from(problem: Problem, binary: Binary, source: Path) -> bool:
    """A binary records the name of its source, and only a command gives the folder."""
    if source.stem not in map(source_stem, binary.sources):
        return binary.path == source
    return problem.step(binary).source in ("", str(source))


def _left_out(problem: Problem, source: Path, symbols: frozenset[str]) -> Finding:
    """If the build is yet to compile the source, only its object is missing from the link."""
    chain, files = problem.chain, problem.evidence.files
    clue = problem.evidence.clue(source, "defines it, and nothing made from it is on the link")
    for command in files.takers(source, Action.COMPILE):
        if not files.locate(command.output):
            actions = _adding(problem, files.place(command.output), symbols)
            if problem.on_device and not command.relocatable:
                actions.insert(0, act.CompileRelocatable(files.step(command)))
            cause = MISSING_DEVICE_LIBRARY if problem.on_device else CU_NOT_COMPILED
            return problem.finding(cause, [clue], actions, "likely")
    link = chain.host.step if chain.host else problem.link
    built = in_order(name for binary in chain.binaries for name in binary.architectures)
    targets = assembly.common_architectures(chain.binaries) or built
    relocatable = problem.on_device or any(b.modules and not b.is_made_up for b in chain.binaries)
    action = act.AddSource(link, str(source), targets, relocatable, symbols)
    return problem.finding(CU_NOT_COMPILED, [clue], [action], "likely")


@on_notice(INPUT_UNREADABLE)
def input_unreadable(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    remark, fix = "is missing or unreadable", "build it before the link, and check its path"
    if not notice.file:
        remark, fix = "may be a thin archive", "make the archive with ar rcs, without T"
    clue = evidence.clue(notice.file or "that input", remark)
    headline = "nvlink cannot open one of its inputs"
    yield Finding(MISSING_DEVICE_LIBRARY.name, "likely", headline, (clue,), fix)


@on_notice(r"Skipping incompatible <file> when searching for")
def archive_skipped(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    failed = tuple(evidence.log.undefined(Stage.DEVICE_LINK))
    remark = "is empty, or its first member is not an object for this CPU"
    yield Finding(
        MISSING_DEVICE_LIBRARY.name,
        "likely" if failed else "possible",
        "nvlink skips an archive, and any device code in it",
        (evidence.clue(notice.file, remark),),
        "make the archive again from objects alone, all for this CPU, or drop its -L",
        severity=Severity.ERROR if failed else Severity.WARNING,
    )


@on_guess(Symptom.ON_DEVICE)
def guess_left_off(seen: Sighting) -> Iterator[Guess]:
    yield Guess(MISSING_DEVICE_LIBRARY, 3, "the file that defines it may not reach nvlink")
    if seen.name.startswith("nvshmem"):
        yield Guess(MISSING_DEVICE_LIBRARY, 4, "it is in libnvshmem_device.a")
    if is_template(seen.symbol):
        if any(spelling.startswith("-l") for spelling in seen.own_inputs):
            yield Guess(MISSING_DEVICE_LIBRARY, 2.5)
    elif (link := seen.link) and link.complete:
        archives = (c.output for c in seen.evidence.files.commands if c.action is Action.ARCHIVE)
        absent = [each.spelling for each in link.operands if not each.to_device_linker]
        absent += [name for name in archives if link.position(name) is None]
        if absent:
            clue = seen.evidence.clue(FileName(absent[0]), "does not reach the device link")
            yield Guess(MISSING_DEVICE_LIBRARY, 4, clue)


@on_guess(Symptom.ON_DEVICE)
def guess_shared_library(seen: Sighting) -> Iterator[Guess]:
    is_given = any(FileName(spelling).is_shared_library for spelling in seen.own_inputs)
    weight = 5.5 if is_given or seen.log.notices(_SHARED_LIBRARY_BUILT) else 2.5
    yield Guess(DEVICE_CODE_IN_SHARED_LIBRARY, weight, "nvlink skips it if a shared library has it")
    if built := [name for name, c in seen.feeding.items() if c.shared and c.action is Action.LINK]:
        clue = seen.evidence.clue(built[0], "is a shared library, which nvlink skips")
        yield Guess(DEVICE_CODE_IN_SHARED_LIBRARY, 6, clue)


@on_guess(Symptom.OF_THE_PROJECT)
def guess_source(seen: Sighting) -> Iterator[Guess]:
    if seen.is_device_work or NAMESPACE.search(seen.name):
        fix = (
            f"build the .cu file that defines {base_name(seen.name)} into the library, for "
            "this list of architectures too, or guard the call where that file is left out"
        )
        reason = "the .cu file that defines it may not be in the build"
        yield Guess(CU_NOT_COMPILED, 3, reason, fix if seen.at_load else "")


@on_guess(BUILT_WITHOUT_CUDA)
def guess_extension(seen: Sighting) -> Iterator[Guess]:
    fix = (
        "install the extension's wheel for your PyTorch and CUDA, or delete build/ and build it "
        "again with CUDA_HOME set and FORCE_CUDA=1"
    )
    yield Guess(CU_NOT_COMPILED, 3, "a setup.py that finds no GPU leaves its .cu files out", fix)
