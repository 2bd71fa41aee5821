"""A link succeeded and left a symbol undefined, as it may for a shared library or for PTX."""

from collections.abc import Iterator

from linklab.binaries import device, sources
from linklab.binaries.dynamic import Import
from linklab.engine import Evidence, Finding, loading, on_files
from linklab.engine.loading import Startup
from linklab.link.loader import Loaded
from linklab.model.actions import AddInput, AddSource
from linklab.model.binary import Binary, Form, Kind
from linklab.model.command import Action
from linklab.symbols import Role, base_name, demangle, role, source_stem


@loading.on_unbound
def left_out(startup: Startup, user: Loaded, wanted: Import) -> Finding | None:
    """The link of a library left out the runtime, or a source."""
    evidence, process, symbol = startup.evidence, startup.process, wanted.symbol
    if process.not_found or wanted.version or symbol.startswith(("Py", "_Py")):
        return None
    for library in evidence.files.read(user.file.path):
        if role(symbol) is Role.USER:
            return _source_left_out(evidence, library, symbol)
        # A library's host may bring the runtime with it, but Python by itself does not.
        is_alone = startup.has_failed or any(s.startswith("PyInit_") for s in library.strong)
        if role(symbol) is Role.RUNTIME and is_alone and "cudart" not in "".join(process.by_name):
            clue = evidence.clue(library, f"needs {symbol}, and was linked without libcudart")
            action = AddInput(evidence.files.step_of(library), "-lcudart")
            headline = f"{clue.subject} has no CUDA runtime"
            return Finding("missing-cudart", "certain", headline, (clue,), actions=(action,))
    return None


def _source_left_out(evidence: Evidence, library: Binary, symbol: str) -> Finding | None:
    """A source that some other part of the build compiles may reach the library from its host."""
    files, name = evidence.files, base_name(symbol)
    for path in (definition.path for definition in files.sources.defining(symbol)):
        is_built = (
            any(files.takers(path, action) for action in (Action.COMPILE, Action.LINK))
            or path.stem in map(source_stem, library.sources)
            or any(name in each for unit in files.mentioning(name) for each in unit.defined)
        )
        if not is_built and not sources.definition_in(path, "main"):
            step = files.step_of(library)
            is_relocatable = bool(library.input_images)
            action = AddSource(step, str(path), library.architectures, is_relocatable)
            headline = f"{evidence.name(library)} needs {demangle(symbol)}"
            clue = evidence.clue(path, "defines it, and nothing made from it is in the library")
            return Finding("cu-not-compiled", "likely", headline, (clue,), actions=(action,))
    return None


@on_files
def unlinked_ptx(evidence: Evidence) -> Iterator[Finding]:
    """A link for PTX alone checks nothing. The driver links that code when the program starts."""
    for product in evidence.files.named.products():
        was_linked = any(image.kernels & product.kernels for image in product.input_images)
        if product.unlinked or was_linked or not product.input_images:
            continue
        listed = device.with_ptx(product)
        pending = [image for image in listed.input_images if image.form is Form.PTX]
        if any(image.kernels and image.kernels <= product.kernels for image in pending):
            continue
        wanted = {symbol for image in pending for symbol in image.wanted}
        for symbol in sorted(wanted - listed.device_defined):
            clue = evidence.clue(product, "has only PTX, which the driver will fail to link")
            headline = f"{clue.subject} needs device code for {demangle(symbol)}"
            fix = "link the object that defines it; a link for a real architecture checks this"
            yield Finding("missing-device-library", "likely", headline, (clue,), fix)


@on_files
def unread_lto(evidence: Evidence) -> Iterator[Finding]:
    """Only nvlink can read LTO code, so nothing is known of an object that it has not linked."""
    pool = evidence.files.named
    for unit in pool.of_kind(Kind.RELOCATABLE):
        is_lto = unit.is_dumped and not unit.lists_device_symbols
        if is_lto and not all(pool.coverers[module] for module in unit.modules):
            evidence.files.reader.complain(
                f"{unit.path}: has only LTO code, so what it needs from other files was not read"
            )
    yield from ()
