"""Lists a file's images from the headers of its fatbins, for when cuobjdump cannot be used.

A fatbin is a 16-byte header and a run of entries, each a header and a payload.
"""

import struct
from collections.abc import Iterator

from linklab.binaries.elf import Elf
from linklab.model.binary import Form, Image

_MAGIC = 0xBA55ED50
_FATBIN = struct.Struct("<I2xHQ")
_ENTRY = struct.Struct("<H2xIQ8xHHI8xQ")
_FORMS = {1: Form.PTX, 2: Form.MACHINE, 8: Form.LTO}
_SUFFIXES = {1 << 20: "a", 1 << 21: "f"}


def images(file: Elf, section_name: str) -> Iterator[Image]:
    """Yield the images in a section. They list no symbols."""
    section = file.section(section_name)
    place, end = section.offset, min(section.offset + section.size, file.extent.size)
    while place + _FATBIN.size <= end:
        magic, header, size = file.extent.unpack(_FATBIN, place)
        if magic != _MAGIC or not header:
            place += 8  # Padding between two fatbins.
            continue
        entry, place = place + header, place + header + size
        while entry + _ENTRY.size <= min(place, end):
            kind, header, size, minor, major, number, flags = file.extent.unpack(_ENTRY, entry)
            entry += max(header + size, _ENTRY.size)
            if form := _FORMS.get(kind):
                suffix = "".join(letter for bit, letter in _SUFFIXES.items() if flags & bit)
                version = f"{major}.{minor}" if form is Form.PTX else ""
                yield Image(form, f"sm_{number}{suffix}", ptx_version=version)
