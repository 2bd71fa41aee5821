"""A device link that holds older code than its inputs. No linker reports it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from linklab.binaries import code
from linklab.engine import Cause, Evidence, Finding, loading, on_files, on_log
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Flaw, Problem, on_fault
from linklab.findings import Confidence
from linklab.model import actions as act
from linklab.model.binary import Binary, Form, Kind
from linklab.model.log import BuildSystem, FileName, Stage, Undefined
from linklab.observe.logs import wordings
from linklab.symbols import (
    HANDSHAKE,
    Role,
    demangle,
    is_device_runtime,
    module_id,
    module_source,
    private_name,
    role,
)

STALE_DLINK = Cause(
    "stale-dlink",
    fix="make the -dlink rule depend on every object and archive that it links",
    fix_in={
        BuildSystem.CMAKE: (
            "rebuild with cmake --build <folder> --clean-first; if it returns, the device-link "
            "target lacks a dependency on the libraries that it links"
        ),
    },
    test="ls -lt *.o *.a *.so  # is the device-link object older than one of its inputs?",
    fires=["ImportError: a.so: undefined symbol: __fatbinwrap_1a2b3c4d_4_a_cu_5e"],
    silent=["undefined reference to `__cudaRegisterLinkedBinary_1a2b3c4d_4_a_cu_5e'"],
)


@on_files
def stale_links(evidence: Evidence) -> Iterator[Finding]:
    """A device link holds other code than the objects that it covers now have."""
    pool = evidence.files.named
    modules = ((m, unit) for unit in pool.of_kind(Kind.RELOCATABLE) for m in unit.modules)
    rebuilt = {_origin(module): unit for module, unit in modules if not pool.coverers[module]}
    for link in pool.device_links():
        for module in sorted(link.covers):
            objects, later = pool.objects(module), rebuilt.get(_origin(module))
            if later and not objects and later.modified >= link.modified:
                # The two may also belong to different configurations of the build.
                finding = _renamed(evidence, module_source(module), link, later)
                actions = (act.Rebuild(evidence.files.step_of(link)),)
                yield replace(finding, confidence="likely", actions=actions)
            elif objects and all(unit.modified >= link.modified for unit in objects):
                yield from _compared(evidence, link, objects)


def _origin(module: str) -> tuple[str, str]:
    """An edit may change the end of a module's id. Its start stands for the source's path."""
    return module.partition("_")[0], module_source(module)


def _compared(evidence: Evidence, link: Binary, objects: Sequence[Binary]) -> Iterator[Finding]:
    if objects[0].modified > link.modified and not _is_comparable(objects[0]):
        evidence.files.reader.complain(
            f"{objects[0].path}: is newer than {link.path.name}, and its PTX or LTO code cannot be "
            "compared with what was linked"
        )
    changes = [_changed(unit, link) for unit in objects]
    if all(changes):
        clues = (
            evidence.clue(link, "was device-linked earlier"),
            evidence.clue(objects[0], f"has since changed {changes[0]}"),
        )
        step = evidence.files.step_of(link)
        # An object from elsewhere may belong to another configuration of the build.
        is_its_own = step.command or objects[0].path.parent == link.path.parent
        sure: Confidence = "certain" if is_its_own else "likely"
        headline = _stale(evidence, link)
        yield Finding(STALE_DLINK.name, sure, headline, clues, actions=(act.Rebuild(step),))


@on_files
def stale_products(evidence: Evidence) -> Iterator[Finding]:
    """A program carries its device link's inputs too, so it shows a stale link by itself."""
    pool = evidence.files.named
    for product in pool.unaccompanied_products():
        has_one_link = len(product.images) == len(product.targets)
        # If its objects are here and its device link is not, nvcc made that on the way.
        is_one_step = any(map(pool.objects, product.modules))
        if has_one_link and not is_one_step and (name := _changed(product, product)):
            clue = evidence.clue(product, f"has a newer {name} than the one that it runs")
            # The inputs that it carries may also be those of another device link.
            yield Finding(STALE_DLINK.name, "likely", _stale(evidence, product), (clue,))


@on_files
def replaced_libraries(evidence: Evidence) -> Iterator[Finding]:
    """A library has other code than the device link that another file holds for it."""
    modules = (module for process in loading.module_maps(evidence) for module in process.modules)
    for library, link in dict.fromkeys(pair for m in modules for pair in m.holders.items()):
        units = evidence.files.read(library.path, link.path) if link and not library.covers else []
        if link and len(units) == 2 and (name := _changed(*units)):
            remark = f"has another {name}, which is not the one that runs"
            yield _relink(evidence, library.path, link.path, remark)


def renamed_in(evidence: Evidence, library: Binary, module: str) -> Finding | None:
    """A new build of a library has changed the id of a module, so the process cannot start."""
    for each in (m for process in loading.module_maps(evidence) for m in process.modules):
        if not each.holders and each.id != module and _origin(each.id) == _origin(module):
            remark = f"has {module_source(module)} under an id that the link does not know"
            return _relink(evidence, library.path, each.links[0].path, remark)
    return None


def _relink(evidence: Evidence, library: Path, link: Path, remark: str) -> Finding:
    """Another copy of the library may be the one that is loaded, so this is not certain."""
    clues = evidence.clue(link, "has the device link"), evidence.clue(library, remark)
    fix = (
        f"device-link again with the objects of this {evidence.name(library)}, and link "
        f"{evidence.name(link)} again; let the -dlink rule depend on those objects or their archive"
    )
    return Finding(STALE_DLINK.name, "likely", _stale(evidence, link), clues, fix)


def _is_comparable(unit: Binary) -> bool:
    forms = {image.form for image in unit.images + unit.input_images}
    return Form.MACHINE in forms and Form.LTO not in forms


def _changed(unit: Binary, link: Binary) -> str:
    """Name a symbol whose linked body is not that of a unit's relocatable code, if there is one."""
    inputs = [c for c in code.cubins(unit) if c.is_relocatable] if _is_comparable(unit) else []
    strong = {name for image in unit.images + unit.input_images for name in image.strong}
    for source in inputs:
        own = [n for n in source.bodies if n in strong or n.startswith("__nv_static_")]
        for output in (cubin for cubin in code.cubins(link) if not cubin.is_relocatable):
            for name in own:
                if not is_device_runtime(name) and source.agrees_with(output, name) is False:
                    return demangle(private_name(name))
    return ""


def _stale(evidence: Evidence, link: Binary | Path) -> str:
    return f"{evidence.name(link)} holds out-of-date device code"


@on_fault(Flaw.UNDEFINED)
def older_than_its_inputs(problem: Problem) -> Iterator[Finding]:
    """The device-link object on disk is not what its inputs would make now."""
    chain, link = problem.chain, problem.chain.device_output
    is_handshake = role(problem.symbol) in HANDSHAKE
    if not is_handshake or chain.relinks or not chain.device or not link:
        return
    source = module_source(module_id(problem.symbol))
    for binary in chain.device.binaries:
        if any(module_source(module) == source for module in binary.modules - link.covers):
            finding = _renamed(problem.evidence, source, link, binary)
            yield replace(finding, actions=(act.Rebuild(chain.device.step),))


@on_log(Stage.HOST_LINK, first=True)
def two_ids_of_one_source(evidence: Evidence) -> Iterator[Finding]:
    """The device link wants a module under its old id, and the object under its new one."""
    by_role: dict[Role, dict[str, Undefined]] = {Role.REGISTRATION: {}, Role.WRAPPER: {}}
    for message in evidence.log.undefined(Stage.HOST_LINK, Stage.LOAD):
        by_role.get(role(message.symbol), {})[module_source(module_id(message.symbol))] = message
    objects, links = by_role.values()
    for source in sorted(objects.keys() & links.keys()):
        finding = _renamed(evidence, source, links[source].wanted_by, None)
        yield replace(finding, explains=(objects[source], links[source]))


def _renamed(
    evidence: Evidence, source: str, link: Binary | FileName | None, new: Binary | None
) -> Finding:
    clues = (
        evidence.clue(link or "the device link", "was made from an earlier build of it"),
        evidence.clue(new or source, "has a module id that the device link does not know"),
    )
    return Finding(STALE_DLINK.name, "certain", f"the device link is older than {source}", clues)


@on_guess(Symptom.OF_A_MODULE)
def guess(seen: Sighting) -> Iterator[Guess]:
    others_unlinked = any(role(m.symbol) is Role.REGISTRATION for m in seen.log.undefined(*Stage))
    reason = "the device link may be older than the last compile of that source"
    yield Guess(STALE_DLINK, 7 if others_unlinked or seen.at_load else 2, reason)


@on_guess(wordings.INVALID_DEVICE_FUNCTION, wordings.INVALID_DEVICE_SYMBOL)
def guess_at_run_time(seen: Sighting) -> Iterator[Guess]:
    yield Guess(STALE_DLINK, 0.4, "it may be newer than the device link, as in a replaced library")
