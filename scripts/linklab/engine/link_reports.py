"""Fills in from the log what the model cannot read: the symbols of a source, or of LTO code.

A link such as `nvcc a.cu b.cu -o app` deletes its objects, and leaves only the sources' text.
"""

from collections.abc import Sequence
from dataclasses import replace

from linklab.binaries import sources
from linklab.binaries.build_files import BuildFiles
from linklab.link.chain import LinkChain
from linklab.model.binary import Binary, Form, Image, Kind
from linklab.model.log import Duplicate, FileName, Message, Stage, Undefined, files_of
from linklab.symbols import Role, base_name, demangle, demangle_all, role, source_stem

_MOST_MESSAGES = 200
_MOST_SOUGHT = 10


def informed(files: BuildFiles, chain: LinkChain, messages: Sequence[Message]) -> LinkChain:
    """Return the links with what the messages say that their inputs want and define."""
    chain = chain.with_binaries(lambda b: [_as_reported(files, b, messages[:_MOST_MESSAGES])])
    names = set(map(demangle, _symbols(messages, Undefined, Stage.HOST_LINK)))
    wanted = {symbol for binary in chain.binaries for symbol in binary.wanted if names}
    demangle_all(wanted)
    return replace(chain, reported=frozenset(s for s in wanted if demangle(s) in names)).completed()


def _as_reported(files: BuildFiles, binary: Binary, messages: Sequence[Message]) -> Binary:
    is_unread = binary.kind is Kind.RELOCATABLE and not binary.lists_device_symbols
    if not (binary.is_source or is_unread):
        return binary
    own = [m for m in messages if any(_names(name, binary) for name in files_of(m))]
    on_device = _symbols(own, Undefined, Stage.DEVICE_LINK)
    if not binary.is_source:
        images = (replace(i, wanted=on_device) for i in binary.images or [Image(Form.PTX, "")])
        return replace(binary, images=tuple(images)) if on_device else binary
    missed = sorted(_symbols(own, Undefined, Stage.HOST_LINK))
    wanted = {_mangled(files, name) for name in missed[:_MOST_SOUGHT]}.union(missed[_MOST_SOUGHT:])
    # An archive's member is in a message only if something made the linker take it.
    members = (files.unit(name) for m in messages for name in files_of(m) if name.member)
    wanted |= {min(member.strong) for member in members if member and member.strong}
    strong = binary.strong | _symbols(own, Duplicate, Stage.HOST_LINK)
    if is_unread:
        needed = _symbols(messages, Undefined, Stage.DEVICE_LINK)
        found = {symbol: sources.definition_in(binary.path, symbol) for symbol in needed}
        repeated = _symbols(own, Duplicate, Stage.DEVICE_LINK)
        listed = repeated | {s for s, each in found.items() if each and each.is_device is False}
        image = Image(Form.PTX, "", repeated, wanted=on_device, is_listed=bool(listed))
        binary, strong = replace(binary, images=(image,)), strong | listed
    return replace(binary, strong=strong, wanted=binary.wanted | wanted)


def _names(name: FileName, binary: Binary) -> bool:
    """nvcc names a source's temporary object after the source, and g++ at random."""
    if not binary.is_source:
        return name.leaf.endswith(binary.member or binary.path.name)
    if name.looks_like_cuda:
        return name.is_temporary and source_stem(name.leaf) == binary.path.stem
    return name.is_temporary and binary.kind is Kind.HOST_OBJECT


def _mangled(files: BuildFiles, name: str) -> str:
    """ld prints a name demangled, and the project's binary that defines it has the symbol."""
    word = base_name(name)
    binaries = files.mentioning(word) if role(name) is Role.USER else ()
    symbols = sorted(s for binary in binaries for s in binary.defined if word in s)
    demangle_all(symbols)
    return next((symbol for symbol in symbols if demangle(symbol) == name), name)


def _symbols(
    messages: Sequence[Message], kind: type[Undefined | Duplicate], stage: Stage
) -> frozenset[str]:
    return frozenset(m.symbol for m in messages if isinstance(m, kind) and m.stage is stage)
