"""The built site: its files, and then its behaviour in headless Chromium."""

import io
import itertools
import re
import threading
from contextlib import redirect_stderr
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from textwrap import indent
from urllib.parse import unquote, urlsplit

import pytest
import samples
from browser import Browser
from support import findings

from labkit.environment import which
from labkit.exercises.chapters import chapters
from labkit.failures import CannotFetch
from labkit.folders import ROOT
from labkit.markdown import blocks, first_paragraph
from linklab.catalogue import cases
from linklab.engine import registry
from maint.site.book import build_site

MISSING_DLINK = samples.undefined(samples.REGISTER)
PHONE = {"width": 360, "height": 740}
BOX_TEXT = "() => document.getElementById('paste-box').innerText"
# Pastes each text as a browser does, and gives what the box then shows.
PASTE = """(...texts) => texts.map((text) => {
  const field = document.getElementById("paste-log");
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  if (field.dispatchEvent(new ClipboardEvent("paste", {clipboardData, cancelable: true}))) {
    field.value = text;
    field.dispatchEvent(new Event("input"));
  }
  const each = (selector, read) => [...document.querySelectorAll(selector)].map(read);
  return {
    causes: each("#paste-results li", (item) => item.dataset.cause),
    words: each("#paste-results li", (item) => item.querySelector("p")?.textContent ?? ""),
    headline: document.getElementById("paste-headline").textContent,
    searched: each("#paste-found li", (item) => item.dataset.cause),
    state: each("#paste-box [role=status] > :not([hidden])", (shown) => shown.id).join(),
  };
})"""
# Logs that are none of the diagnoser's own samples. The last of the first list shows a command.
WITH_CUDA = [
    "[ 80%] Linking CXX executable fluid\n"
    "/usr/bin/ld: CMakeFiles/fluid.dir/advect.cu.o: in function `__sti____cudaRegisterAll()':\n"
    "tmpxft_00002f1c_00000000-6_advect.cudafe1.cpp:(.text.startup+0x1d): undefined reference to "
    "`__cudaRegisterLinkedBinary_7c01d2e9_9_advect_cu_44b1a0f3'\n"
    "collect2: error: ld returned 1 exit status\n"
    "make[2]: *** [CMakeFiles/fluid.dir/build.make:113: fluid] Error 1",
    "/usr/bin/ld: cannot find -lcuda: No such file or directory\n"
    "collect2: error: ld returned 1 exit status",
    "nvlink error   : Undefined reference to '_ZN4mesh6normalERK6float3' in 'shade.o'\n"
    "make: *** [Makefile:12: render] Error 255",
    'Traceback (most recent call last):\n  File "train.py", line 3, in <module>\n'
    "ImportError: libcudnn.so.8: cannot open shared object file: No such file or directory",
    "RuntimeError: CUDA error: no kernel image is available for execution on the device",
    "#14 41.07 nvcc fatal   : Unsupported gpu architecture 'compute_35'",
    "g++ -o sim -L/opt/cuda/lib64 -lcufft fft.o\n/usr/bin/ld: fft.o: in function `plan()':\n"
    "fft.cpp:(.text+0x2c): undefined reference to `cufftPlan2d'",
]
WITHOUT_CUDA = [
    "/usr/bin/ld: main.o: in function `main':\nmain.c:(.text+0x1f): undefined reference to `sqrt'",
    "/usr/bin/ld: b.o:(.bss+0x0): multiple definition of `counter'; a.o:(.bss+0x0): first "
    "defined here",
    "/usr/bin/ld: cannot find -lcurses",
    "ImportError: /venv/_ssl.so: undefined symbol: SSL_get1_peer_certificate",
    "./edit: error while loading shared libraries: libcups.so.2: cannot open shared object file",
    "tree.obj : error LNK2019: unresolved external symbol _insert referenced in function _main",
    "ld: libfoo.a(foo.o): relocation R_X86_64_PC32 against symbol `stderr' can not be used when "
    "making a shared object; recompile with -fPIC",
    "list.cpp:(.text+0x9): undefined reference to `List<int>::push(int)'",
    "npm ERR! code ELIFECYCLE\nError: Cannot find module 'express'",
]
# Gives the number of diagrams, once no Mermaid block is left to draw.
DRAWN = """async () => {
  for (let tries = 0; tries < 600 && document.querySelector(".language-mermaid"); tries++) {
    await new Promise((resume) => setTimeout(resume, 100));
  }
  return document.querySelectorAll(".diagram svg").length;
}"""
SEARCH = """async (words) => {
  document.getElementById("mdbook-search-toggle").click();
  const bar = document.getElementById("mdbook-searchbar");
  const header = document.getElementById("mdbook-searchresults-header");
  for (let tries = 0; tries < 600 && !header.textContent.includes(words); tries++) {
    bar.value = words;
    bar.dispatchEvent(new KeyboardEvent("keyup"));
    await new Promise((resume) => setTimeout(resume, 100));
  }
  return [...document.querySelectorAll("#mdbook-searchresults a")].map((link) => link.href);
}"""


class ParsedPage(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.links, self.loads, self.title = set(), [], [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.ids.add(attributes.get("id"))
        if address := attributes.get("href") or attributes.get("src"):
            (self.links if tag == "a" else self.loads).append(address)

    def handle_data(self, data):
        if self.lasttag == "title" and not self.title:
            self.title = data


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served") / "a subpath"
    try:
        with redirect_stderr(io.StringIO()) as said:
            build_site(folder)
    except CannotFetch as error:
        pytest.skip(str(error))
    assert "WARN" not in said.getvalue()
    return folder


@pytest.fixture(scope="module")
def pages(site):
    return {path: ParsedPage(path) for path in site.rglob("*.html")}


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = which("chromium") or which("google-chrome")
    if not program:
        pytest.skip("the site's tests need chromium")
    browser = Browser(program, tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture(params=["folder", "subpath"])
def address(request, site):
    if request.param == "folder":
        yield site.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=site.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/a%20subpath"
        server.shutdown()


@pytest.fixture
def paste(site, browser):
    browser.open(f"{site.as_uri()}/index.html")
    yield lambda text: browser.run(PASTE, text)[0]
    assert not browser.seen("Runtime.exceptionThrown")


def requested(browser):
    urls = {event["request"]["url"] for event in browser.seen("Network.requestWillBeSent")}
    return {url for url in urls if not url.startswith("data:")}


def test_every_lesson_has_its_title_and_exercise(site, pages):
    for case in cases():
        folder = site / "cases" / case.directory.name
        lesson = pages[folder / "index.html"]
        assert lesson.title == f"{first_paragraph(case.title)} - CUDA Link Lab"
        assert folder / "exercise.html" in pages


def test_the_next_arrows_lead_through_the_course(site):
    route = ["index", "docs/primer"]
    for chapter in chapters():
        route.append(f"docs/course/{chapter.page.stem}")
        route += [f"cases/{name}/index" for name in chapter.exercises if name[0].isdigit()]
    route += ["capstone/index", "capstone/exercises", "recipes/index"]
    for here, following in itertools.pairwise(site / f"{page}.html" for page in route):
        [arrow] = set(re.findall(r'<a rel="next[^"]*" href="([^"]+)"', here.read_text("utf-8")))
        assert (here.parent / arrow).resolve() == following


def test_every_recipe_and_document_has_a_page(site, pages):
    for readme in ROOT.glob("recipes/*/README.md"):
        assert site / "recipes" / readme.parent.name / "index.html" in pages
        assert site / "files/recipes" / f"{readme.parent.name}.html" in pages
    for document in ROOT.glob("docs/*.md"):
        assert site / "docs" / f"{document.stem}.html" in pages


def test_the_capstone_has_its_pages_and_its_picture(site, pages):
    assert "picture.jpg" in pages[site / "capstone/index.html"].loads
    for page in [*ROOT.glob("capstone/exercises.md"), *ROOT.glob("capstone/faults/*.md")]:
        assert site / page.relative_to(ROOT).with_suffix(".html") in pages


def test_no_link_is_dead_and_nothing_loads_from_elsewhere(site, pages):
    dead = []
    for path, page in pages.items():
        for link in [*page.loads, *(link for link in page.links if "://" not in link)]:
            url = urlsplit(link)
            target = (path.parent / unquote(url.path)).resolve() if url.path else path
            exists = not url.netloc and target.is_relative_to(site) and target.is_file()
            if not exists or url.fragment and unquote(url.fragment) not in pages[target].ids:
                dead.append(f"{path.relative_to(site)}: {link}")
    assert not dead


def test_the_way_from_a_paste_to_a_lesson_and_a_search(browser, address):
    browser.open(f"{address}/index.html")
    assert browser.run(PASTE, MISSING_DLINK)[0]["causes"] == ["missing-dlink"]
    link = browser.run("() => document.querySelector('#paste-results a').href")
    assert all(url.startswith(address) for url in requested(browser))

    browser.open(link)
    assert browser.run(DRAWN) > 0
    assert any("24-host-lto-fatbin" in link for link in browser.run(SEARCH, "fatbinData"))
    assert all(url.startswith(address) for url in requested(browser))
    assert not browser.seen("Runtime.exceptionThrown") + browser.seen("Log.entryAdded")


def test_every_diagram_is_drawn(site, browser):
    sources = {f"cases/{case.directory.name}/index": case.lesson for case in cases()}
    for page in ("docs/primer", "docs/many-libraries", "capstone/README"):
        sources[page.replace("README", "index")] = (ROOT / f"{page}.md").read_text(encoding="utf-8")
    for page, text in sources.items():
        if diagrams := blocks(text, "mermaid"):
            browser.open(f"{site.as_uri()}/{page}.html")
            assert browser.run(DRAWN) == len(diagrams), page


def test_search_finds_a_symbol_with_or_without_its_underscores(site, browser):
    browser.open(f"{site.as_uri()}/index.html")
    for words in ("__cudaRegisterLinkedBinary", "cudaRegisterLinkedBinary"):
        assert any("03-missing-dlink" in link for link in browser.run(SEARCH, words))


def test_every_result_leads_to_a_page(site, pages, browser, paste):
    for url in browser.run("() => Object.values(PASTE_TABLE.pages).map((page) => page.url)"):
        assert site / url in pages


def known_logs():
    logs = [log for _, log in samples.ALL] + WITH_CUDA + WITHOUT_CUDA
    logs += [log for cause in registry.causes().values() for log in (*cause.fires, *cause.silent)]
    return logs + [block.text for case in cases() for block in blocks(case.lesson, "text")]


@pytest.mark.parametrize(
    "rework",
    [
        lambda logs: logs,
        lambda logs: [line for log in logs for line in log.splitlines() if line.strip()],
        lambda logs: [f"{one}\n\n{other}" for one, other in pairwise(logs)],
        lambda logs: [indent(log, "2026-01-02T03:04:05.678Z ") for log in logs],
    ],
    ids=["whole", "line by line", "two at once", "with timestamps"],
)
def test_the_box_starts_as_the_diagnoser_does_or_says_that_it_has_no_answer(browser, paste, rework):
    logs = list(dict.fromkeys(rework(known_logs())))
    for log, shown in zip(logs, browser.run(PASTE, *logs), strict=True):
        if not shown["causes"]:
            assert shown["state"] == ("paste-search" if shown["searched"] else "paste-none"), log
            assert not shown["searched"] or len(log.split()) == 1, log
            continue
        found = findings(log)[: len(shown["causes"])]
        assert shown["causes"] == [finding.cause for finding in found], log
        assert shown["state"] == "paste-answer", log
        assert not shown["headline"] or found[0].headline in shown["headline"], log
        for cause, words in zip(shown["causes"], shown["words"], strict=True):
            assert words in ("", registry.causes()[cause].note), log


def test_the_box_still_answers_most_samples_that_have_a_lesson(browser, paste):
    taught = {case.name for case in cases()}
    asked = [(cause, log) for cause, log in samples.ALL if cause in taught]
    shown = browser.run(PASTE, *(log for _, log in asked))
    right = sum(
        each["causes"][:1] == [cause] for (cause, _), each in zip(asked, shown, strict=True)
    )
    print(f"right on {right} of {len(asked)}")
    assert right >= 0.55 * len(asked)


def test_the_box_answers_common_messages_of_cuda_and_no_others(paste):
    assert [log for log in WITH_CUDA if not paste(log)["causes"]] == WITH_CUDA[-1:]
    assert {paste(log)["state"] for log in WITHOUT_CUDA} == {"paste-none"}


def test_a_library_that_the_linker_cannot_find_is_not_one_to_add(browser, paste):
    assert paste("/usr/bin/ld: cannot find -lcuda")["causes"] == ["missing-driver-library"]
    assert "add -lcuda" not in browser.run(BOX_TEXT)


@pytest.mark.parametrize("word", ["__cudaRegisterLinkedBinary", f"`{samples.REGISTER}'"])
def test_a_bare_symbol_is_searched_for_and_not_diagnosed(browser, paste, word):
    shown = paste(word)
    assert "missing-dlink" in shown["searched"]
    assert shown["causes"] == []
    assert "not a diagnosis" in browser.run(BOX_TEXT)


def test_a_message_among_commands_can_be_looked_up_by_itself(browser, paste):
    assert paste(f"g++ solver.o -lcudart -o run\n{MISSING_DLINK}")["state"] == "paste-none"
    assert "the build's commands" in browser.run(BOX_TEXT)
    browser.run("() => document.getElementById('paste-keep').click()")
    kept = browser.run("() => document.getElementById('paste-log').value")
    assert kept == MISSING_DLINK.splitlines()[1]
    assert "Case 3" in browser.run(BOX_TEXT)


@pytest.mark.parametrize(
    "saved",
    [
        MISSING_DLINK.replace("undefined", "\x1b[1;31mundefined\x1b[0m").replace("\n", "\r\n"),
        MISSING_DLINK.replace("`", "&lsquo;").replace("'", "&#x27;"),
        MISSING_DLINK.replace("_", "\\_"),
        "\ufeff" + MISSING_DLINK,
    ],
    ids=["terminal", "html", "markdown", "byte order mark"],
)
def test_a_log_is_read_however_it_was_saved(paste, saved):
    assert paste(saved)["causes"] == ["missing-dlink"]


def test_pasted_text_stays_text_and_is_sent_nowhere(browser, paste):
    markup = "<img src=x onerror=alert(1)><b>"
    paste(f"g++ a.o -o run\n{markup} &lt;i&gt; {MISSING_DLINK.splitlines()[1]}")
    assert markup in browser.run(BOX_TEXT)
    assert not browser.run("() => document.querySelectorAll('#paste-box :is(img, b, i)').length")
    assert all(url.startswith("file:") and "?" not in url for url in requested(browser))


def test_an_unknown_error_is_not_called_sound(browser, paste):
    assert paste("main.cpp:3:1: error: expected ';'")["causes"] == []
    assert "does not mean that the build is sound" in browser.run(BOX_TEXT)


def test_a_long_log_is_read_and_a_huge_one_is_left_to_the_diagnoser(browser, paste):
    noise = "".join(f"[ 12%] Building CUDA object app.dir/{n}.cu.o\n" for n in range(2000))
    assert paste(noise + MISSING_DLINK)["causes"] == ["missing-dlink"]
    for size in (10_000, 10_000_000):
        assert paste(MISSING_DLINK + "x" * size)["state"] == "paste-none"
        assert "too long" in browser.run(BOX_TEXT)


def test_typing_in_the_box_sets_off_no_shortcut(browser, paste):
    browser.run("() => document.getElementById('paste-log').focus()")
    for key in "s/?":
        browser.call("Input.dispatchKeyEvent", type="keyDown", key=key, text=key)
    browser.call("Input.dispatchKeyEvent", type="keyDown", key="ArrowRight")
    assert browser.run("() => document.getElementById('paste-log').value") == "s/?"


@pytest.mark.parametrize(
    "page",
    [
        "index",
        "docs/primer",
        "docs/errors",
        "docs/course/index",
        "docs/matrix",
        "cases/01-double-dlink/index",
        "files/common.mk",
    ],
)
def test_a_page_fits_a_phone(site, browser, page):
    browser.open(f"{site.as_uri()}/{page}.html", **PHONE)
    browser.run(DRAWN)
    overflow = """() => [document.documentElement, document.querySelector("main")]
        .map((box) => box.scrollWidth - box.clientWidth)"""
    assert browser.run(overflow) == [0, 0]
    assert browser.run("() => innerWidth") == PHONE["width"]
