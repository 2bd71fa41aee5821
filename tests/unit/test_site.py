"""The built site: its files, and then its behaviour in headless Chromium."""

import io
import itertools
import json
import re
import threading
from contextlib import redirect_stderr
from functools import partial
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import pytest
import samples
from browser import Browser

from labkit.environment import which
from labkit.exercises.chapters import chapters
from labkit.failures import CannotFetch
from labkit.folders import ROOT
from labkit.markdown import blocks, first_paragraph
from linklab.catalogue import cases
from maint.site.book import build_site

MISSING_DLINK = samples.undefined(samples.REGISTER)
PHONE = {"width": 360, "height": 740}
# Pastes as a browser does, and gives the names of the listed causes once the box is done.
PASTE = """async (text) => {
  const field = document.getElementById("paste-log");
  const list = document.getElementById("paste-results");
  const clipboardData = new DataTransfer();
  clipboardData.setData("text", text);
  if (field.dispatchEvent(new ClipboardEvent("paste", {clipboardData, cancelable: true}))) {
    field.value = text;
    field.dispatchEvent(new Event("input"));
  }
  window.turnsWhileBusy = 0;
  for (; list.ariaBusy === "true"; window.turnsWhileBusy++) await new Promise(setTimeout);
  const name = (link) => link.href.match(/\\d+-([^/]+).index.html$/)?.[1] ?? link.textContent;
  return [...list.querySelectorAll("a")].map(name);
}"""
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
    yield partial(browser.run, PASTE)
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
    assert browser.run(PASTE, MISSING_DLINK)[0] == "missing-dlink"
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


def test_the_right_lesson_is_among_the_first_three(paste):
    taught = {case.name for case in cases()}
    logs = [(cause, log) for cause, log in samples.ALL if cause in taught]
    missed = [(cause, log) for cause, log in logs if cause not in paste(log)[:3]]
    assert len(missed) <= 0.1 * len(logs), missed


@pytest.mark.parametrize(
    "saved",
    [
        MISSING_DLINK.replace("undefined", "\x1b[1;31mundefined\x1b[0m").replace("\n", "\r\n"),
        MISSING_DLINK.replace("`", "&lsquo;").replace("'", "&#x27;"),
        MISSING_DLINK.replace("_", "\\_"),
        MISSING_DLINK.replace("reference to", "refer\nence to"),
        json.dumps({"log": MISSING_DLINK}),
        "-Ifolder " * 5000 + MISSING_DLINK.replace("\n", " "),
    ],
    ids=["terminal", "html", "markdown", "wrapped", "json", "one long line"],
)
def test_a_log_is_read_however_it_was_saved(paste, saved):
    assert paste(saved)[0] == "missing-dlink"


def test_pasted_text_stays_text_and_is_sent_nowhere(browser, paste):
    markup = "<img src=x onerror=alert(1)><b>"
    assert paste(f"{markup} &lt;i&gt; {MISSING_DLINK.splitlines()[1]}")
    assert markup in browser.run("() => document.getElementById('paste-results').textContent")
    assert not browser.run("() => document.querySelectorAll('#paste-box :is(img, b, i)').length")
    assert all(url.startswith("file:") and "?" not in url for url in requested(browser))


def test_an_unknown_error_is_not_called_sound(browser, paste):
    assert paste("main.cpp:3:1: error: expected ';'") == []
    assert "does not mean that the build is sound" in browser.run("() => document.body.innerText")


def test_a_large_paste_is_read_whole_while_the_page_responds(browser, paste):
    noise = "[ 12%] Building CUDA object CMakeFiles/app.dir/solver.cu.o\n" * 50_000
    assert paste(noise + MISSING_DLINK + "x" * 10_000_000)[0] == "missing-dlink"
    assert browser.run("() => turnsWhileBusy") > 1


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
