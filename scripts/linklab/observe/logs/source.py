"""Opens a log and cuts a long one down to the parts worth reading, in constant memory."""

import codecs
import io
import json
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from linklab.errors import InputError
from linklab.model.log import Topic
from linklab.observe.logs.sieve import Sieve

MAX_BYTES = 8 << 30
READ_WHOLE = 4 << 20
CHUNK = 64 << 10
_LAST_CHUNKS = 2
_NOT_LOGS = {
    rb"\x7fELF": "an object, library or executable; try `linklab inspect`",
    rb"!<(?:arch|thin)>\n": "an archive; try `linklab inspect`",
    rb"\x64\x86|MZ\x90\x00": "a Windows object or program",
    rb"\x1f\x8b": "gzip data; unpack it first",
    rb"BZh\d1AY": "bzip2 data; unpack it first",
    rb"\xfd7zXZ": "xz data; unpack it first",
    rb"\x28\xb5\x2f\xfd": "zstd data; unpack it first",
    rb"PK\x03\x04|7z\xbc\xaf|Rar!\x1a|\x04\x22\x4d\x18": "a packed file; unpack it first",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": "a picture; give the text itself",
    rb"%PDF-": "a PDF document; give the text itself",
}
_JSON_START = re.compile(
    rb'(?:\xef\xbb\xbf)?[\s\[{]*"(?:[^"\\\n]|\\["\\/bfnrtu])*'
    rb'(?:"\s*(?:[,:]\s*["\[{\d]|: ?(?:true|false|null)|\]|\Z)|\\?\Z)'
)
_JSON_MARK = re.compile(rb'\\u[0-9a-fA-F]{4}|\\["\\/bfnrt]|(?:\\n)?"(?:\s*,\s*")?')


@dataclass(frozen=True)
class Excerpt:
    """The text to read, and whether some messages were left out because there were too many."""

    text: str
    overflowed: bool = False


def excerpt(stream: io.BufferedIOBase, name: str, topics: tuple[Topic, ...]) -> Excerpt:
    """Keep the start and the end of a log whole, and the promising lines of the rest."""
    chunks = _whole_lines(_blocks(stream, name))
    opening = list(islice(chunks, READ_WHOLE // CHUNK + 1))
    if len(opening) <= READ_WHOLE // CHUNK:
        return Excerpt(b"".join(opening).decode(errors="ignore"))
    middle = Sieve(topics)
    last: deque[bytes] = deque()
    total = 0
    for chunk in chain(opening[1:], chunks):
        total += len(chunk)
        refuse_if_too_large(total, name)
        last.append(chunk)
        if len(last) > _LAST_CHUNKS:
            middle.feed(last.popleft(), last[0])
    end = b"".join(last)[middle.overhang :]
    text = b"".join([opening[0], *middle.passages, end]).decode(errors="ignore")
    return Excerpt(text, middle.overflowed)


def refuse_if_too_large(size: int, name: str) -> None:
    """Raise `InputError` for a log of more than `MAX_BYTES`."""
    if size > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES >> 30} GiB for a log")


def _blocks(stream: io.BufferedIOBase, name: str) -> Iterator[bytes]:
    """Yield the log in UTF-8. PowerShell's UTF-16 is known by its byte-order mark."""
    first = stream.read(CHUNK)
    for magic, kind in _NOT_LOGS.items():
        if re.match(magic, first, re.DOTALL):
            raise InputError(f"{name} is not a log but {kind}")
    blocks: Iterator[bytes] = chain([first], iter(lambda: stream.read(CHUNK), b""))
    if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return map(str.encode, codecs.iterdecode(blocks, "utf-16", "ignore"))
    return _from_json(blocks) if _JSON_START.match(first) else blocks


def _from_json(blocks: Iterator[bytes]) -> Iterator[bytes]:
    """Put each string of a JSON document on lines of its own, without holding the document."""
    for text in _whole_lines(blocks, b" "):
        yield _JSON_MARK.sub(_from_json_mark, text)


def _from_json_mark(found: re.Match[bytes]) -> bytes:
    if found[0].startswith((b'"', b"\\n")):
        return b"\n"
    return str(json.loads(b'"%b"' % found[0])).encode(errors="ignore")


def _whole_lines(blocks: Iterator[bytes], end_mark: bytes = b"\n") -> Iterator[bytes]:
    """Move the breaks between blocks to the ends of lines, where there is one near."""
    unfinished = b""
    for block in blocks:
        data = unfinished + block
        end = data.rfind(end_mark) + 1 or (len(data) if len(data) > 4 * CHUNK else 0)
        yield data[:end]
        unfinished = data[end:]
    yield unfinished
