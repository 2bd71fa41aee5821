"""Turns the hits of the table into messages, and lists the lines that report an error."""

import re
from collections.abc import Iterator, Mapping, Sequence

from linklab.model.log import Duplicate, ErrorLine, FileName, Message, Notice, Stage, Undefined
from linklab.observe.logs import places
from linklab.observe.logs import wordings as said
from linklab.observe.logs.matching import Hit
from linklab.observe.logs.names import file_name, symbol_name

_SUMMARIES = (said.STEP_FAILED, said.FAILURE_PASSED_ON)
_MOVES = (said.FOLDER_ENTERED, said.FOLDER_LEFT, said.BUILD_FOLDER)
_NO_MESSAGE = {*_SUMMARIES, *_MOVES, said.QUOTATION, said.LOOK_ALIKE, said.OTHER_ERROR}
_LINES_BELOW = 6
_LONGEST_PREFIX = 500
_STUB = re.compile(r"__device_stub__Z\w+")
_TARGET = re.compile(r"\(target: (\w+)\)")
_SOURCE = re.compile(r"(?<![\w./\\-])((?:[A-Z]:)?[\w./\\-]+\.(?:cuh?|cpp|cc|cxx|h|hpp))\W{1,3}\d")
_SOURCE_AT_START = re.compile(r"((?:\w:)?[^:]{1,500}?)(?:\(\d+\)|:\d+)[:\d ]*: (?:error|warning)")
_PYTHON_FRAME = re.compile(r'File "([^"<]+)", line \d')
_WARNING = re.compile(r"(?<![\w-])(?:[Ww]arning|WARNING|note|remark|info)\b[^:]{0,12}:|\wWarning:")
_ERROR_WORD = re.compile(r"(?<![\w-])(?:error|fatal)\b[^:]{0,12}:")
_UNDERLINE = re.compile(r"[~\s]*\^[~^\s]*")


def read(lines: Sequence[str], hits: Mapping[int, Hit]) -> Iterator[Message]:
    """Yield the message of each line that has one."""
    current: FileName | None = None
    for number, hit in hits.items():
        if hit.topic is said.IN_FUNCTION:
            current = places.in_prefix(hit.before, context=lines[number])
            if stub := _STUB.search(hit.after):
                yield Notice(hit.topic, stub[0], line=number)
        elif hit.topic not in _NO_MESSAGE:
            yield _message(lines, number, hit, current)


def errors(
    lines: Sequence[str], hits: Mapping[int, Hit], messages: Sequence[Message]
) -> Iterator[ErrorLine]:
    """Yield the lines that report an error, but not source code or commands that look so."""
    by_line = {message.line: message for message in messages}
    is_accounted_for = False
    for number, hit in hits.items():
        line = lines[number]
        warning = _WARNING.search(line, 0, _LONGEST_PREFIX)
        if hit.topic.is_remark or (warning and not _ERROR_WORD.search(line, 0, warning.start())):
            continue
        is_underlined = any(map(_UNDERLINE.fullmatch, lines[number + 1 : number + 2]))
        is_in_string = hit.before.count('"') % 2 or re.search(r"\b(?:echo|printf)\b", hit.before)
        if number not in by_line and (is_underlined or is_in_string):
            continue
        is_summary = hit.topic in _SUMMARIES or hit.topic is said.LIBRARY_NOT_ON_LINE
        # CMake says where an error is, and on the lines below what it is.
        if line.startswith("CMake Error") and number not in by_line:
            is_summary |= any(number + step in by_line for step in range(1, _LINES_BELOW))
        # When a recipe fails without a word, make's line is all that there is to show.
        is_recipe = hit.topic is said.STEP_FAILED and "***" in line and not line.endswith(" 2")
        is_mute = is_recipe and not is_accounted_for and number - 1 not in hits
        yield ErrorLine(line, by_line.get(number), is_summary and not is_mute, number)
        is_accounted_for = not is_recipe


def _message(lines: Sequence[str], number: int, hit: Hit, current: FileName | None) -> Message:
    line, below = lines[number], lines[number + 1 : number + 1 + _LINES_BELOW]
    symbol = symbol_name(hit.fields.get("symbol", ""))
    on_device = hit.topic in (said.UNDEFINED_ON_DEVICE, said.DUPLICATE_ON_DEVICE)
    file, other = (
        file_name(hit.fields[name], on_device) if name in hit.fields else None
        for name in ("file", "other_file")
    )
    found, allowed = hit.fields.get("found", ""), hit.fields.get("allowed", "")
    match hit.topic:
        case said.UNDEFINED_IN_FILE:
            return Undefined(Stage.COMPILE, symbol, line=number)
        case said.UNDEFINED_ON_DEVICE:
            target = "".join(_TARGET.findall(hit.after)[:1])
            return Undefined(Stage.DEVICE_LINK, symbol, file, target, line=number)
        case said.UNDEFINED_ON_HOST | said.UNDEFINED_IN_OTHER_WORDS:
            symbol, _, version = (symbol, "", "") if symbol[:1] == "?" else symbol.partition("@")
            user = places.user(line, hit, below, current)
            return Undefined(Stage.HOST_LINK, symbol, user, version=version, line=number)
        case said.UNDEFINED_AND_HIDDEN:
            user = next(iter(places.listed(below)), None)
            return Undefined(Stage.HOST_LINK, symbol, user, hidden=True, line=number)
        case said.UNDEFINED_AT_LOAD:
            return Undefined(Stage.LOAD, symbol, file, version=allowed, line=number)
        case said.DUPLICATE_ON_DEVICE:
            return Duplicate(Stage.DEVICE_LINK, symbol, other, file, line=number)
        case said.DUPLICATE_ON_HOST:
            first, second = (other, file) if file else places.definers(line, hit, below, current)
            is_code = "(.text" in hit.before or ("LNK2" in line and "(" in symbol)
            return Duplicate(Stage.HOST_LINK, symbol, first, second, is_code, number)
    match hit.topic.files:
        case "object":
            listed = places.listed(below)
            file = listed[-1] if listed else places.in_prefix(hit.before, current)
        case "two objects":
            other, file = places.definers(line, hit, below, None)
        case "importer" if not file:
            above = " ".join(lines[max(0, number - _LINES_BELOW) : number])
            file = next(map(file_name, reversed(_PYTHON_FRAME.findall(above))), None)
        case _ if not file and (named := _SOURCE_AT_START.match(line) or _SOURCE.search(line)):
            file = file_name(named[1])
    other_symbol = hit.fields.get("other_symbol", "")
    return Notice(hit.topic, symbol, other_symbol, file, other, found, allowed, number)
