"""Fills in from the log what the model cannot read: the symbols of a source on a link.

A link such as `nvcc a.cu b.cu -o app` deletes its objects, and leaves only the sources' text.
"""

from collections.abc import Sequence
from dataclasses import replace

from linklab.binaries import sources
from linklab.link.chain import LinkChain
from linklab.model.binary import Binary, Form, Image, Kind
from linklab.model.log import Duplicate, Message, Stage, Undefined, files_of
from linklab.symbols import demangle, demangle_all, source_stem

_MOST_MESSAGES = 200


def informed(chain: LinkChain, messages: Sequence[Message]) -> LinkChain:
    """Return the links with what the messages say that their inputs want and define."""
    chain = chain.with_binaries(lambda b: [_as_reported(b, messages[:_MOST_MESSAGES])])
    names = set(map(demangle, _symbols(messages, Undefined, Stage.HOST_LINK)))
    wanted = {symbol for binary in chain.binaries for symbol in binary.wanted if names}
    demangle_all(wanted)
    return replace(chain, reported=frozenset(s for s in wanted if demangle(s) in names)).completed()


def _as_reported(binary: Binary, messages: Sequence[Message]) -> Binary:
    if not binary.is_source:
        return binary
    # nvcc names a source's temporary object after the source.
    named = ((m, name) for m in messages for name in files_of(m) if name.is_temporary)
    own = [m for m, name in named if source_stem(name.leaf) == binary.path.stem]
    on_device = _symbols(own, Undefined, Stage.DEVICE_LINK)
    wanted = _symbols(own, Undefined, Stage.HOST_LINK)
    strong = binary.strong | _symbols(own, Duplicate, Stage.HOST_LINK)
    if binary.kind is Kind.RELOCATABLE:
        needed = _symbols(messages, Undefined, Stage.DEVICE_LINK)
        found = {symbol: sources.definition_in(binary.path, symbol) for symbol in needed}
        repeated = _symbols(own, Duplicate, Stage.DEVICE_LINK)
        listed = repeated | {s for s, each in found.items() if each and each.is_device is False}
        image = Image(Form.PTX, "", repeated, wanted=on_device, is_listed=bool(listed))
        binary, strong = replace(binary, images=(image,)), strong | listed
    return replace(binary, strong=strong, wanted=binary.wanted | wanted)


def _symbols(
    messages: Sequence[Message], kind: type[Undefined | Duplicate], stage: Stage
) -> frozenset[str]:
    return frozenset(m.symbol for m in messages if isinstance(m, kind) and m.stage is stage)
