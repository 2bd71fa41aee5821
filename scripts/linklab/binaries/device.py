"""Reads the device side of a file: its images and their symbols, as cuobjdump lists them."""

import re
from collections import Counter, namedtuple
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from linklab.binaries import elf, subprocesses
from linklab.binaries.elf import Elf
from linklab.errors import InputError
from linklab.model.binary import Binary, Extent, Form, Image, Kind

LOADABLE, INPUTS = ".nv_fatbin", "__nv_relfatbin"
_FORMS = {"elf": Form.MACHINE, "ptx": Form.PTX, "nvvm": Form.LTO}
_IMAGE = re.compile(r"Fatbin (elf|ptx|nvvm) code:\n=*\narch = (sm_\w+)(.*?)(?=\nFatbin |\Z)", re.S)
_SYMBOL = re.compile(r"^STT_(\S+) +STB_(\w+) +(\S+) +(U )?(\S+)$", re.MULTILINE)
_DECLARATION = re.compile(
    r"^(?:\.(visible|weak|common|extern) )?\.(entry|func|global|const)\s+"
    r"(?:(?:\.attribute)?\([^()]*\)\s+|\.\w+\s+|\d+\s+)*([A-Za-z_][\w$]*)",
    re.MULTILINE,
)
_Row = namedtuple("_Row", ["kind", "binding", "place", "undefined", "name"])
_SHARED = "STO_SHARED"
_BINDINGS = {"visible": "GLOBAL", "extern": "GLOBAL", "": "LOCAL"}
_OWN = re.compile(r"(?![$.]|_(?!Z|_nv_static_)|.*(?:6thrust|4cuda3std|3cub|__unnamed))")
_UNLINKED_CUBIN = re.compile(r"\x7fELF.{12}\x01\0\xbe\0", re.DOTALL)
# The driver supplies these when it loads the code.
_BUILT_IN = re.compile(r"vprintf$|malloc$|free$|__assertfail$|__cuda_syscall|cnp[A-Z]|__profile|\.")


def with_symbols(units: Sequence[Binary]) -> Iterator[Binary]:
    """Yield the units of one file with their images, and the symbols of their machine code."""
    dump = subprocesses.output(subprocesses.cuobjdump() or "", "-all", "-symbols", units[0].path)
    parts = re.split(r"^member .*$", dump, flags=re.MULTILINE)[1:] if units[0].member else [dump]
    # cuobjdump stops without a word at a member that is no object.
    parts += [subprocesses.dump(unit, "-all", "-symbols") for unit in units[len(parts) :]]
    for unit in map(_with_images, units, parts):
        lacks_machine_code = unit.kind is Kind.RELOCATABLE and not unit.lists_device_symbols
        yield with_ptx(unit) if lacks_machine_code else unit


def with_ptx(unit: Binary) -> Binary:
    """Return a unit with the symbols of its PTX too, for which all of that has to be printed."""
    if not unit.is_dumped:
        return unit
    return _with_images(unit, subprocesses.dump(unit, "-all", "-symbols", "-ptx"), "-ptx")


def lacked_by_modules(extent: Extent) -> Iterator[str]:
    """Yield the functions that the bare PTX and cubins among some bytes call and lack."""
    text = elf.text(extent)
    for ptx in (ptx for ptx in re.findall(r"\.version \d[^\0]+", text) if ".entry" in ptx):
        lacked = (row.name for row in _declared(ptx) if row.kind == "FUNC" and row.undefined)
        yield from (name for name in lacked if not _BUILT_IN.match(name))
    for start in (found.start() for found in _UNLINKED_CUBIN.finditer(text)):
        with suppress(InputError):
            symbols = Elf(Extent(extent.path, extent.start + start, extent.size - start)).symbols()
            lacked = (s.name for s in symbols if s.type == elf.FUNCTION and not s.section)
            yield from (name for name in lacked if not _BUILT_IN.match(name))


def _with_images(unit: Binary, dump: str, *options: str) -> Binary:
    """Only with `-all` does cuobjdump show the inputs that a program carries."""
    images = loadable = _images(dump)
    if unit.is_linked and INPUTS in Elf(unit.extent).names:
        loadable = _images(subprocesses.dump(unit, "-symbols", *options))
    inputs = tuple((Counter(images) - Counter(loadable)).elements())
    return replace(unit, images=loadable, input_images=inputs, is_dumped=True)


def _images(dump: str) -> tuple[Image, ...]:
    return tuple(_image(*found) for found in _IMAGE.findall(dump))


def _declared(ptx: str) -> Iterator[_Row]:
    """Give the declarations of PTX the columns in which cuobjdump lists a cubin's symbols."""
    for linkage, space, name in _DECLARATION.findall(ptx):
        kind, place = "FUNC" if space in ("entry", "func") else "OBJECT", f"STO_{space.upper()}"
        yield _Row(kind, _BINDINGS.get(linkage, "WEAK"), place, linkage == "extern", name)


def _image(label: str, architecture: str, text: str) -> Image:
    form = _FORMS[label]
    rows = [*map(_Row._make, _SYMBOL.findall(text)), *_declared(text)]
    defined = [row for row in rows if not row.undefined and "RESERVED" not in row.place]
    wanted = (r.name for r in rows if r.undefined and r.binding == "GLOBAL" and r.place != _SHARED)
    variables = (r for r in defined if r.kind.endswith("OBJECT") and r.place != _SHARED)
    return Image(
        form,
        architecture,
        frozenset(row.name for row in defined if row.binding == "GLOBAL"),
        frozenset(row.name for row in defined if row.binding == "WEAK"),
        frozenset(row.name for row in defined if row.place == "STO_ENTRY"),
        frozenset(row.name for row in defined if row.kind == "FUNC" and row.place != "STO_ENTRY"),
        frozenset(r.name for r in variables if r.binding == "LOCAL" and _OWN.match(r.name)),
        frozenset(name for name in wanted if not _BUILT_IN.match(name)),
        is_listed=form is Form.MACHINE or "\n.version " in text,
    )
