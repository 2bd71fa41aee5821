"""Reads the device side of a file: its images, and with cuobjdump their symbols."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from linklab.binaries import fatbin, subprocesses
from linklab.binaries.elf import Elf
from linklab.model.binary import Binary, Form, Image, Kind

LOADABLE, INPUTS = ".nv_fatbin", "__nv_relfatbin"
_FORMS = {"elf": Form.MACHINE, "ptx": Form.PTX, "nvvm": Form.LTO}
_IMAGE = re.compile(r"^Fatbin (elf|ptx|nvvm) code:$", re.MULTILINE)
_ARCHITECTURE = re.compile(r"arch = (sm_\w+)")
_VERSION = re.compile(r"code version = \[(\d+),(\d+)\]")
_SYMBOL = re.compile(r"^STT_(\S+) +STB_(\w+) +(\S+) +(U )?(\S+)$", re.MULTILINE)
_DECLARATION = re.compile(
    r"^(?:\.(visible|weak|common|extern) )?\.(entry|func|global|const)\s+"
    r"(?:(?:\.attribute)?\([^()]*\)\s+|\.\w+\s+|\d+\s+)*([A-Za-z_][\w$]*)",
    re.MULTILINE,
)
_BINDINGS = {"visible": "GLOBAL", "extern": "GLOBAL", "": "LOCAL"}
_GENERATED = re.compile(r"[$.]|_(?!Z|_nv_static_)|.*(?:6thrust|4cuda3std|3cub|__unnamed)")
# The driver supplies these when it loads the code.
_BUILT_IN = re.compile(r"vprintf$|malloc$|free$|__assertfail$|__cuda_syscall|cnp[A-Z]|__profile|\.")


def size(file: Elf) -> int:
    """Return how many bytes of device code a file holds."""
    return file.section(LOADABLE).size + file.section(INPUTS).size


def with_headers(unit: Binary) -> Binary:
    """Return a unit with its images, which list no symbols."""
    loadable, inputs = (tuple(fatbin.images(Elf(unit.extent), name)) for name in (LOADABLE, INPUTS))
    if unit.is_linked:
        return replace(unit, images=loadable, input_images=inputs)
    return replace(unit, images=loadable + inputs)


def with_symbols(units: Sequence[Binary]) -> list[Binary]:
    """Return the units of one file with their images, and the symbols of their machine code."""
    dump = subprocesses.output(subprocesses.cuobjdump() or "", "-all", "-symbols", units[0].path)
    parts = re.split(r"^member .*$", dump, flags=re.MULTILINE)[1:] if units[0].member else [dump]
    # cuobjdump stops without a word at a member that is no object.
    parts += [_dump(unit, "-all") for unit in units[len(parts) :]]
    read = [_with_images(unit, part) for unit, part in zip(units, parts, strict=False)]
    return [with_ptx(unit) if _lacks_machine_code(unit) else unit for unit in read]


def with_ptx(unit: Binary) -> Binary:
    """Return a unit with the symbols of its PTX too, for which all of that has to be printed."""
    return _with_images(unit, _dump(unit, "-all", "-ptx"), "-ptx") if unit.is_dumped else unit


def _lacks_machine_code(unit: Binary) -> bool:
    return unit.kind is Kind.RELOCATABLE and not unit.lists_device_symbols


def _dump(unit: Binary, *options: str) -> str:
    with subprocesses.dumped(unit, *options, "-symbols") as (text, _):
        return text


def _with_images(unit: Binary, dump: str, *options: str) -> Binary:
    """Only with `-all` does cuobjdump show the inputs that a program carries."""
    images = tuple(_images(dump))
    if not unit.is_linked or INPUTS not in Elf(unit.extent).names:
        return replace(unit, images=images, is_dumped=True)
    loadable = tuple(_images(_dump(unit, *options)))
    inputs = tuple((Counter(images) - Counter(loadable)).elements())
    return replace(unit, images=loadable, input_images=inputs, is_dumped=True)


def _images(dump: str) -> Iterator[Image]:
    pieces = _IMAGE.split(dump)[1:]
    for form, text in zip(pieces[::2], pieces[1::2], strict=True):
        if found := _ARCHITECTURE.search(text):
            yield _image(_FORMS[form], found[1], text)


def _declared(ptx: str) -> Iterator[tuple[str, str, str, bool, str]]:
    """Give the declarations of PTX the columns in which cuobjdump lists a cubin's symbols."""
    for linkage, space, name in _DECLARATION.findall(ptx):
        kind = "FUNC" if space in ("entry", "func") else "OBJECT"
        yield (
            kind,
            _BINDINGS.get(linkage, "WEAK"),
            f"STO_{space.upper()}",
            linkage == "extern",
            name,
        )


def _image(form: Form, architecture: str, text: str) -> Image:
    strong, weak, kernels, functions, private, wanted = (set[str]() for _ in range(6))
    for kind, binding, place, undefined, name in (*_SYMBOL.findall(text), *_declared(text)):
        if undefined:
            if binding == "GLOBAL" and place != "STO_SHARED" and not _BUILT_IN.match(name):
                wanted.add(name)
            continue
        if kind == "FUNC":
            (kernels if place == "STO_ENTRY" else functions).add(name)
        if binding == "GLOBAL":
            strong.add(name)
        elif binding == "WEAK" and "RESERVED" not in place:
            weak.add(name)
        elif kind.endswith("OBJECT") and place != "STO_SHARED" and not _GENERATED.match(name):
            private.add(name)
    version = _VERSION.search(text) if form is Form.PTX else None
    return Image(
        form,
        architecture,
        frozenset(strong),
        frozenset(weak),
        frozenset(kernels),
        frozenset(functions),
        frozenset(private),
        frozenset(wanted),
        ptx_version=".".join(version.groups()) if version else "",
        is_listed=form is Form.MACHINE or "\n.version " in text,
    )
