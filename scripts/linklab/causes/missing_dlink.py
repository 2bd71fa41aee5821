"""Relocatable code reaches a host link, or the loader, with no device link over it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from linklab.binaries.dynamic import Loadable
from linklab.binaries.index import BinaryIndex
from linklab.causes.hidden_fatbin import hidden
from linklab.causes.stale_dlink import renamed_in
from linklab.engine import Cause, Evidence, Finding, loading, on_files, on_log
from linklab.engine.link_fault import Definer, Flaw, Problem, Skip, on_fault, on_skip
from linklab.findings import Confidence
from linklab.link import assembly
from linklab.link.definers import standing_for_all
from linklab.link.stand_ins import runtime_name
from linklab.model import actions as act
from linklab.model.binary import Binary, Kind, in_order
from linklab.model.command import Action, Command
from linklab.model.log import BuildSystem, FileName, Stage
from linklab.symbols import WRAPPER, Role, is_device_runtime, module_id, module_source, role

_FOR_PROGRAMS_AND_LIBRARIES = {
    BuildSystem.SETUPTOOLS: (
        "run nvcc -dlink -Xcompiler -fPIC, with their -arch, over the -dc objects, and add "
        "its output to the extension's extra_objects"
    ),
    BuildSystem.TORCH_EXTENSION: (
        "pass dlink=True to CUDAExtension (it needs Ninja), or drop -rdc=true if unused"
    ),
    BuildSystem.MESON: (
        "Meson has no device-link step: give the target link_language: 'cuda', so that nvcc "
        "links it, and its -arch in link_args"
    ),
}

MISSING_DLINK = Cause(
    "missing-dlink",
    fix=(
        "run nvcc -dlink over every -dc object and archive, and add its output and -lcudadevrt to "
        "the host link; or link with nvcc, which does both"
    ),
    fix_in={
        BuildSystem.CMAKE: (
            "set_target_properties(<target> PROPERTIES CUDA_SEPARABLE_COMPILATION ON "
            "CUDA_RESOLVE_DEVICE_SYMBOLS ON), with CUDA among the languages of project()"
        ),
        BuildSystem.MSBUILD: "set CUDA Linker > Perform Device Link to Yes in the final project",
        **_FOR_PROGRAMS_AND_LIBRARIES,
    },
    fires=["undefined reference to `__cudaRegisterLinkedBinary_1a2b3c4d_4_a_cu_5e'"],
    silent=["                 U __cudaRegisterLinkedBinary_1a2b3c4d_4_a_cu_5e"],
)
UNLINKED_PLUGIN = Cause(
    "unlinked-plugin",
    fix=(
        "run nvcc -dlink -Xcompiler -fPIC over the library's objects and link the output into it; "
        "libraries that share device code need one such link between them, in a last library"
    ),
    fix_in={
        BuildSystem.CMAKE: (
            "turn CUDA_SEPARABLE_COMPILATION and CUDA_RESOLVE_DEVICE_SYMBOLS on for the library, "
            "with CUDA among the languages of project()"
        ),
        **_FOR_PROGRAMS_AND_LIBRARIES,
    },
    test="nm -D LIBRARY.so | grep ' U __cudaRegisterLinked'  # does it want a device link?",
    fires=["ImportError: a.so: undefined symbol: __cudaRegisterLinkedBinary_1a2b3c4d_4_a_cu_5e"],
    silent=["a.o: undefined reference to `__cudaRegisterLinkedBinary_1a2b3c4d_4_a_cu_5e'"],
)


_MOST_EXAMINED = 50
_BY_ITS_USER = (
    "it seems to share its device code, so give it no device link of its own: add its objects, or "
    "an archive of them, to the one nvcc -dlink of the program or of a last library, and load that"
)
_ALLOW = "another file has this library's device link, so link it without --no-undefined or -z defs"


@on_skip(Skip.NOT_GIVEN)
def device_link_left_off(problem: Problem, definer: Definer) -> Finding | None:
    """The build makes the right device link, and the host link does not name it."""
    link, chain = definer.binary, problem.chain
    if link.kind is not Kind.DEVICE_LINK or link.member or chain.device or not chain.known:
        return None
    modules = {module for binary in chain.binaries for module in binary.modules}
    is_left_over = problem.evidence.files.record.commands and not problem.step(link).command
    if is_left_over or not all(m in modules or is_device_runtime(m) for m in link.covers):
        return None
    source = module_source(module_id(problem.symbol))
    headline = f"the device link of {source} does not reach the host link"
    clue = problem.clue(link, "covers it, but is not on the host link")
    return problem.finding(MISSING_DLINK, [clue], [problem.adding(link)], headline=headline)


@on_fault(Flaw.UNDEFINED)
def module_not_linked(problem: Problem) -> Iterator[Finding]:
    """Add a device link, or give the one that there is the file that it leaves out."""
    chain, wanter = problem.chain, problem.wanter
    if role(problem.symbol) is not Role.REGISTRATION or not chain.host or wanter.is_linked:
        return
    clues = [problem.clue(wanter, "needs a device link")]
    action: act.FixAction
    if not chain.device:
        if chain.host.shared and _is_linked_elsewhere(problem.evidence, problem.link.command):
            return
        covered = {module for binary in chain.binaries for module in binary.covers}
        objects = [b for b in chain.binaries if b.modules - covered and not b.is_linked]
        action = _linking(problem.link, objects, chain.host.shared)
    elif chain.device.input_of(wanter):
        return
    else:
        action = act.AddInput(chain.device.step, str(wanter.path), device=True)
        clues += [problem.clue(link, "leaves it out") for link in [chain.device_output] if link]
    fails_at_load = chain.host.shared and problem.symbol not in chain.reported
    cause = UNLINKED_PLUGIN if fails_at_load else MISSING_DLINK
    # A library may leave its device link to the program that uses it.
    is_sure = problem.symbol in chain.reported or (chain.known and not fails_at_load)
    confidence: Confidence = "certain" if is_sure else "likely"
    yield problem.finding(cause, clues, [action], confidence, _uncovered(problem.symbol))


def _linking(link: act.Step, objects: Sequence[Binary], shared: bool) -> act.AddDeviceLink:
    own = [binary for binary in objects if not runtime_name(binary.path.name)]
    paths = tuple(dict.fromkeys(str(binary.path) for binary in own))
    return act.AddDeviceLink(link, paths, assembly.common_architectures(own), shared)


def _uncovered(symbol: str) -> str:
    source = module_source(module_id(symbol))
    return f"{source} is relocatable device code that no device link covers"


@on_log(Stage.HOST_LINK)
def registration_undefined(evidence: Evidence) -> Iterator[Finding]:
    """Only a device link defines a module's registration function."""
    messages = evidence.log.undefined(Stage.HOST_LINK, Stage.LOAD)
    for index, message in enumerate(m for m in messages if role(m.symbol) is Role.REGISTRATION):
        name, module = message.wanted_by, module_id(message.symbol)
        binary = evidence.files.unit(name) if index < _MOST_EXAMINED else None
        if message.stage is Stage.LOAD or (binary and binary.is_linked):
            verb = "loaded" if message.stage is Stage.LOAD else "linked against"
            found = replace(_unlinked(evidence, binary or name, module, verb), explains=(message,))
            # A library that shares its device code is right to have no device link of its own.
            is_sound = message.stage is Stage.HOST_LINK and found.fix == _BY_ITS_USER
            yield replace(found, cause=MISSING_DLINK.name) if is_sound else found
            continue
        clues = (evidence.clue(name or module_source(module), "needs a device link"),)
        # With the object at hand the model would have found this cause, so there may be another.
        confidence: Confidence = "likely" if binary else "certain"
        headline, link = _uncovered(message.symbol), evidence.failed_link(message, Action.LINK)
        fix = _ALLOW if link and link.shared and _is_linked_elsewhere(evidence, link) else ""
        yield Finding(MISSING_DLINK.name, confidence, headline, clues, fix, explains=(message,))


@on_files
def unlinked_libraries(evidence: Evidence) -> Iterator[Finding]:
    """A shared library wants a device link that none of the linked files provides."""
    files = evidence.files
    pool = BinaryIndex([*files.named.units, *_followed(evidence)])
    libraries = pool.of_kind(Kind.SHARED_LIBRARY)
    seen = set()
    maps = loading.module_maps(evidence)
    whole = (p for p in maps if p.target.is_program or any(m.links for m in p.modules))
    left_out = {module.id for process in whole for module in process.modules if not module.links}
    # Of a library and its copies, only the one that a command makes can be mended.
    for library in sorted(libraries, key=lambda each: (not files.makers(each.path), each.modified)):
        modules = library.unlinked
        if modules in seen and not files.makers(library.path):
            continue
        seen.add(modules)
        exports = Loadable(library.path).exports if modules else {}
        is_shared = bool(modules) and _shares_device_code(evidence, library)
        for module in sorted(modules):
            is_served = is_shared and module not in left_out
            # Another file can device-link only a module that the library exports.
            if WRAPPER + module not in exports:
                objects = (u for u in pool.coverers[module] if not u.is_linked)
                is_awaited = is_shared or any(u.covers > modules for u in objects)
                yield (hidden if is_awaited else _unlinked)(evidence, library, module)
            elif not is_served and (stale := renamed_in(evidence, library, module)):
                yield stale
            elif not is_served:
                finding = _unlinked(evidence, library, module)
                remark = f"leaves the device link of {module_source(module)} to whatever loads it"
                headline = f"{evidence.name(library)} cannot be loaded by itself"
                clues = (evidence.clue(library, remark),)
                yield replace(finding, confidence="likely", headline=headline, clues=clues)


def _followed(evidence: Evidence) -> list[Binary]:
    """Of all that the named files load, those that hold other modules than they device-link."""
    modules = (module for process in loading.module_maps(evidence) for module in process.modules)
    files = dict.fromkeys(file for module in modules for file in (*module.links, *module.holders))
    # A named file stands for another copy of it, such as an installed one.
    named = {unit.path.name for unit in evidence.files.named.products()}
    paths = (file.path for file in files if file.modules != file.covers)
    return evidence.files.read(*(path for path in paths if path.name not in named))


def _is_linked_elsewhere(evidence: Evidence, link: Command | None) -> bool:
    """The build device-links a library's objects for a file that does not hold them itself."""
    files = evidence.files
    objects = [files.place(name) for name in link.inputs if name.endswith(".o")] if link else []
    twins = [files.place(c.output) for each in objects for c in files.takers(each, Action.ARCHIVE)]
    links = {c.output for each in objects + twins for c in files.takers(each, Action.DEVICE_LINK)}
    users = (user for output in links for user in files.takers(files.place(output), Action.LINK))
    return any({*map(files.place, user.inputs)}.isdisjoint(objects + twins) for user in users)


def _shares_device_code(evidence: Evidence, library: Binary) -> bool:
    """It exchanges device symbols with another library, or another file device-links it."""
    files = evidence.files
    units = (*files.named.units, *files.mentioning(WRAPPER), *_followed(evidence))
    others = [unit for unit in units if unit.is_linked and unit is not library]
    wanted = library.device_wanted - library.device_defined
    # A file that has its own copy of a module has device-linked only that copy.
    return (
        any(wanted & other.device_defined for other in others if other.unlinked)
        or any((b.device_wanted - b.device_defined) & library.device_defined for b in others)
        or any((other.covers - other.modules) & library.unlinked for other in others)
        or _is_linked_elsewhere(evidence, files.step_of(library).command)
    )


def _unlinked(
    evidence: Evidence, library: Binary | FileName | None, module: str, verb: str = "loaded"
) -> Finding:
    remark = f"holds {module_source(module)} as relocatable device code, and no device link"
    clue = evidence.clue(library or "the library", remark)
    actions = _for_library(evidence, library) if isinstance(library, Binary) else ()
    headline = f"{clue.subject} cannot be {verb}"
    fix = _BY_ITS_USER if isinstance(library, Binary) and not actions else ""
    return Finding(UNLINKED_PLUGIN.name, "certain", headline, (clue,), fix, actions=actions)


@lru_cache(maxsize=1)
def _for_library(evidence: Evidence, library: Binary) -> tuple[act.FixAction, ...]:
    """Repair the link that made a library, as far as its command or its objects show it."""
    if (library.device_defined and not library.kernels) or _shares_device_code(evidence, library):
        return ()
    files = evidence.files
    step = files.step_of(library)
    chain = assembly.from_command(files, step.command) if step.command else None
    if chain:
        # A member that only device code needs is not in the library, yet must be device-linked.
        objects = [b for b in chain.binaries if b.modules - library.covers and not b.is_made_up]
    else:
        objects = [b for b in files.mentioning(WRAPPER) if b.modules & library.unlinked]
    objects = standing_for_all(binary for binary in objects if not binary.is_linked)
    if not chain or not chain.device:
        linking = _linking(step, objects, shared=True)
        targets = in_order(image.architecture for image in library.input_images)
        return (replace(linking, architectures=linking.architectures or targets),)
    absent = [binary for binary in objects if not chain.device.input_of(binary)]
    added = tuple(act.AddInput(chain.device.step, str(b.path), device=True) for b in absent)
    return added or (act.Rebuild(step),)
