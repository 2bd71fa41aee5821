"""A device link that holds older code than its inputs. No linker reports it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from linklab.binaries import code
from linklab.binaries.code import Cubin
from linklab.binaries.index import BinaryIndex
from linklab.engine import Cause, Evidence, Finding, on_files, on_log
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Flaw, Problem, on_fault
from linklab.model import actions as act
from linklab.model.binary import Binary, Form
from linklab.model.log import BuildSystem, FileName, Stage, Undefined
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
    test="ls -lt *.o *.a  # is the device-link object older than one of its inputs?",
    fires=["ImportError: a.so: undefined symbol: __fatbinwrap_1a2b3c4d_4_a_cu_5e"],
    silent=["undefined reference to `__cudaRegisterLinkedBinary_1a2b3c4d_4_a_cu_5e'"],
)


@on_files
def stale_links(evidence: Evidence) -> Iterator[Finding]:
    """A device link holds other code than the objects that it covers now have."""
    pool = evidence.files.named
    for link in pool.device_links():
        for module in sorted(link.covers):
            objects = pool.objects(module)
            rebuilt = [unit for unit in pool.rebuilt_as(module) if _is_orphan(pool, unit, link)]
            if rebuilt:
                yield _stale(
                    evidence, link, rebuilt[0], f"is a later build of {module_source(module)}"
                )
            elif objects and all(u.modified >= link.modified for u in objects):
                if objects[0].modified > link.modified and not _is_comparable(objects[0]):
                    evidence.files.reader.complain(
                        f"{objects[0].path}: is newer than {link.path.name}, and its PTX or LTO "
                        "code cannot be compared with what was linked"
                    )
                changes = [_changed(code.cubins(u), code.cubins(link), u) for u in objects]
                if all(changes):
                    remark = f"has since changed {demangle(private_name(changes[0]))}"
                    yield _stale(evidence, link, objects[0], remark)


@on_files
def stale_products(evidence: Evidence) -> Iterator[Finding]:
    """A program carries its device link's inputs too, so it shows a stale link by itself."""
    pool = evidence.files.named
    for product in pool.unaccompanied_products():
        has_one_link = len(product.images) == len(product.targets)
        if has_one_link and product.input_images and not _built_in_one_step(pool, product):
            both = code.cubins(product, with_inputs=True)
            inputs = [cubin for cubin in both if cubin.is_relocatable]
            linked = [cubin for cubin in both if not cubin.is_relocatable]
            if symbol := _changed(inputs, linked, product):
                remark = f"has a newer {demangle(private_name(symbol))} than the one that it runs"
                yield _stale(evidence, product, product, remark)


def _built_in_one_step(pool: BinaryIndex, product: Binary) -> bool:
    """Its objects are here and its device link is not, so nvcc made that on the way."""
    return any(pool.objects(module) for module in product.modules)


def _is_orphan(pool: BinaryIndex, unit: Binary, link: Binary) -> bool:
    """An object newer than a link, from the same path as one of its modules, and never linked."""
    hashes = {module.partition("_")[0] for module in link.covers}
    return unit.modified >= link.modified and any(
        not pool.coverers[module] and module.partition("_")[0] in hashes for module in unit.modules
    )


def _is_comparable(unit: Binary) -> bool:
    forms = {image.form for image in unit.images + unit.input_images}
    return Form.MACHINE in forms and Form.LTO not in forms


def _changed(inputs: Sequence[Cubin], linked: Sequence[Cubin], unit: Binary) -> str:
    """Name a symbol whose linked body is not that of its input, if there is one."""
    images = unit.images + unit.input_images
    if not _is_comparable(unit):
        return ""
    strong = frozenset().union(*(image.strong for image in images))
    for output in linked:
        for source in inputs:
            for name in source.bodies:
                is_unique = name in strong or private_name(name) != name
                is_own = is_unique and not is_device_runtime(name)
                if is_own and source.agrees_with(output, name) is False:
                    return name
    return ""


def _stale(evidence: Evidence, link: Binary, newer: Binary, remark: str) -> Finding:
    headline = f"{evidence.name(link)} holds out-of-date device code"
    clues = (evidence.clue(link, "was device-linked earlier"), evidence.clue(newer, remark))
    if link is newer:
        return Finding(STALE_DLINK.name, "certain", headline, clues[1:])
    rebuilt = act.Rebuild(evidence.files.step_of(link))
    return Finding(STALE_DLINK.name, "certain", headline, clues, actions=(rebuilt,))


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
