"""A link succeeded and left a symbol undefined, as it may for a shared library or for PTX."""

from collections.abc import Iterator
from dataclasses import replace

from linklab.binaries import device, sources
from linklab.engine import Evidence, Finding, loading, on_files, on_log
from linklab.engine.loading import MOST_EXAMINED, Startup
from linklab.model.actions import AddInput, AddSource
from linklab.model.binary import Binary, Form, Kind
from linklab.model.command import Action
from linklab.model.log import Stage
from linklab.symbols import Role, base_name, demangle, demangle_all, role, source_stem


@on_log(Stage.LOAD, first=True)
def at_load(evidence: Evidence) -> Iterator[Finding]:
    """The library that the loader refused is here, and shows what its link left out."""
    for message in evidence.log.undefined(Stage.LOAD)[:MOST_EXAMINED]:
        failures = loading.failed_references(evidence, message.wanted_by, message.symbol)
        findings = (
            _lacking(startup, library, wanted.symbol)
            for startup, user, wanted in failures
            for library in evidence.files.read(user.file.path)
            if not wanted.version
        )
        if finding := next(filter(None, findings), None):
            yield replace(finding, explains=(message,))


@on_files
def before_load(evidence: Evidence) -> Iterator[Finding]:
    """A library's host may bring the CUDA runtime with it, but Python by itself does not."""
    for startup in (s for s in loading.inspected_startups(evidence) if s.uses_cuda):
        is_extension = any(name.startswith("PyInit_") for name in startup.target.exports)
        own = (i.symbol for u, i in startup.unbound if u.file is startup.target and not i.version)
        symbols = [s for s in own if is_extension or role(s) is Role.USER]
        demangle_all(symbols)
        for library in evidence.files.named.in_file(startup.target.path):
            findings = (_lacking(startup, library, symbol) for symbol in symbols)
            yield from (replace(finding, confidence="likely") for finding in findings if finding)


def _lacking(startup: Startup, library: Binary, symbol: str) -> Finding | None:
    evidence, process = startup.evidence, startup.process
    if process.not_found or symbol.startswith(("Py", "_Py")):
        return None
    if role(symbol) is Role.RUNTIME and not any("cudart" in name for name in process.by_name):
        clue = evidence.clue(library, f"needs {symbol}, and was linked without libcudart")
        action = AddInput(evidence.files.step_of(library), "-lcudart")
        headline = f"{clue.subject} has no CUDA runtime"
        return Finding("missing-cudart", "certain", headline, (clue,), actions=(action,))
    return _source_left_out(evidence, library, symbol) if role(symbol) is Role.USER else None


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
        for symbol in sorted(
            set[str]().union(*(i.wanted for i in pending)) - listed.device_defined
        ):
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
