"""What must hold for any log, however it was saved or mangled on the way."""

import bz2
import gzip
import html
import json
import lzma
import os
import random
import re
from functools import cache

import pytest
import samples
from support import causes, diagnosis, each_sample, findings

from linklab.engine import registry
from linklab.errors import InputError
from linklab.observe.logs import source
from linklab.output.report import render_finding

PREFIXES = (
    "2031-02-03T04:05:06.7890123Z ",
    "[2031-02-03T04:05:06.789Z] ",
    "build\tCompile\t2031-02-03T04:05:06.7890123Z ",
    "04:05:06 ",
    "#12 34.56 ",
    "34.56 ",
    "builder-1  | ",
    'Step #2 - "compile": ',
    "[build] ",
    "| ",
    "      ",
)
FILLER = "[ 50%] Building object some/where/far/down/a/tree/of/folders/file.o\n"

plain = cache(diagnosis)


def with_prefix(log, chance):
    prefix = chance.choice(PREFIXES)
    return "".join(prefix + line for line in log.splitlines(keepends=True))


def with_colour(log, chance):
    codes = ("\x1b[1;31m", "\x1b[0m", "\x1b[K", "\x1b]8;;file:///x\x07")
    return "".join(char + chance.choice(codes) * (chance.random() < 0.1) for char in log)


def from_windows(log, chance):
    text = "\ufeff" + log.replace("\n", chance.choice(("\r\n", "\r\r\n", "\r")))
    return text.encode(chance.choice(("utf-8", "utf-16-le", "utf-16-be")))


def with_stray_bytes(log, chance):
    strays = (b"\xff", b"\x00", b"\x07", b"\xc0")
    return b"".join(c.encode() + chance.choice(strays) * (chance.random() < 0.05) for c in log)


def as_html(log, chance):
    apostrophe = chance.choice(("&#x27;", "&#039;", "&#39;", "&apos;", "&amp;#39;"))
    return html.escape(html.unescape(log)).replace("&#x27;", apostrophe)


def as_markdown(log, _):
    return "```\n" + re.sub(r"[_*`<>\[\]]", r"\\\g<0>", log) + "\n```"


def with_other_quotes(log, chance):
    opening, closing = chance.choice(("‘’", "’’", "“”", "«»", "``", "´´"))
    return re.sub(r"(?<!\w)[`']([^`'\n]+)'", rf"{opening}\1{closing}", log)


def as_json(log, chance):
    forms = (log, {"ok": False, "log": log}, log.split("\n"), [{"stderr": log}])
    text = json.dumps(chance.choice(forms), indent=chance.choice((None, 2)))
    return text.replace("'", chance.choice(("'", "\\u0027")))


def in_cp1252(log, _):
    quoted = re.sub(r"[`']([^`'\n]+)'", r"‘\1’", log)
    return quoted.encode("cp1252") if log.isascii() else log


def wrapped(log, width):
    rows = (line[at : at + width] for line in log.split("\n") for at in range(0, len(line), width))
    return "\n".join(rows)


@pytest.fixture
def half_of_a_long_log(monkeypatch):
    monkeypatch.setattr(source, "CHUNK", 512)
    monkeypatch.setattr(source, "READ_WHOLE", 2048)
    return FILLER * 50


@each_sample
def test_a_saved_form_gives_the_same_findings(cause, log):
    chance, expected = random.Random(log), plain(log).findings
    for form in (with_prefix, with_colour, from_windows, with_stray_bytes, as_html, as_json):
        assert findings(form(log, chance)) == expected, form.__name__
    for form in (as_markdown, with_other_quotes, in_cp1252):
        assert causes(form(log, chance)) == [f.cause for f in expected], form.__name__


@each_sample
def test_a_console_may_wrap_the_lines(cause, log):
    forms = {wrapped(log, width) for width in (79, 80, 100, 120) if log.isascii()}
    for form in forms - {log.rstrip("\n")}:
        assert causes(form) == [finding.cause for finding in plain(log).findings], form


@each_sample
def test_the_middle_of_a_long_log_gives_the_same_answer(cause, log, half_of_a_long_log):
    alone = plain(log)
    long = diagnosis(f"{half_of_a_long_log}{log}\n{half_of_a_long_log}")
    assert [f.evidence for f in long.findings] == [f.evidence for f in alone.findings]
    assert long.unexplained == alone.unexplained


def test_a_long_log_may_be_a_json_string(half_of_a_long_log):
    log = half_of_a_long_log + samples.undefined(samples.REGISTER) + half_of_a_long_log
    assert causes(json.dumps(log).replace("'", "\\u0027")) == ["missing-dlink"]


def test_a_long_log_keeps_the_folder_that_make_entered(half_of_a_long_log):
    log = (
        f"{half_of_a_long_log}make[1]: Entering directory '/src/air'\n{half_of_a_long_log}"
        f"g++ a.o -o run\n{samples.undefined('cudaFree', 'a.o')}{half_of_a_long_log}"
    )
    assert [command.output for command in diagnosis(log).scene.log.commands] == ["/src/air/run"]


def test_a_flood_of_other_errors_does_not_hide_a_failure(half_of_a_long_log):
    flood = "".join(samples.undefined(f"png_{n}", "a.o") for n in range(3000))
    result = diagnosis(flood + samples.undefined(samples.REGISTER) + half_of_a_long_log)
    assert [finding.cause for finding in result.findings] == ["missing-dlink"]
    assert result.incomplete


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (gzip.compress(b"error: x"), "gzip"),
        (bz2.compress(b"error: x"), "bzip2"),
        (lzma.compress(b"error: x"), "xz"),
        (b"\x28\xb5\x2f\xfd\x04\x58", "zstd"),
        (b"\x89PNG\r\n\x1a\n", "picture"),
        (b"\xff\xd8\xff\xe0", "picture"),
        (b"%PDF-1.7", "PDF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_log_is_refused(data, kind):
    with pytest.raises(InputError, match=kind):
        findings(data)


def test_mutated_logs_give_printable_findings():
    chance = random.Random(5)
    logs = [log for _, log in samples.ALL]
    logs += [log for cause in registry.causes().values() for log in cause.fires]
    oddities = ("\x1b[2J", "\x9b", "\u202e", "'", '"', "(", "\\", "%s", "{}", "\n", "../", "/", "")
    rendered = 0
    for _ in range(int(os.environ.get("LOG_MUTATIONS", 300))):
        text = "\n".join(chance.sample(logs, 3))
        for _ in range(4):
            at = chance.randrange(len(text))
            new = chance.choice((*oddities, text[at : at + 9] * 20, chance.choice(text.split(" "))))
            text = f"{text[:at]}{new}{text[at + chance.randrange(30) :]}."
        for finding in findings(text):
            assert not re.search("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]", render_finding(finding))
            rendered += 1
    assert rendered > 200


def test_random_bytes_give_no_finding():
    chance = random.Random(6)
    for _ in range(100):
        assert causes(b"log\n" + chance.randbytes(2000)) == []
