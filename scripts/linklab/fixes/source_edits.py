"""Finds a symbol's definition in C++ text, and proposes a few small edits to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from linklab.binaries.sources import files_read
from linklab.fixes.draft import Draft, Span, Unplaceable
from linklab.model import actions as do
from linklab.model.command import Action, Command
from linklab.observe.flow import Flow, real
from linklab.symbols import base_name, demangle

_BUILT = (".o", ".a", ".so")
_NOT_CODE = re.compile(
    r"""//[^\n]*|/\*.*?\*/|"(?!C")(?:\\.|[^"\\\n])*"|^[ \t]*#(?:\\\r?\n|[^\n])*""",
    re.DOTALL | re.MULTILINE,
)
_VARIABLE_HEAD = re.compile(r"\s*((?![^;]*\bextern\b)[\w\s]*__(?:device|constant)__[\w\s:<>*]+)")
_PARAMETERS = (
    r"\s*(?:<[^;{}()]*>\s*)?\(((?:[^(){};]|\([^(){};]*\))*)\)\s*(?:const\b|noexcept\b|\s)*"
)
_TEMPLATE_HEAD = re.compile(r"\s*(?:template\s*<(?:[^<>]|<[^<>]*>)*>\s*)*")


@dataclass(frozen=True)
class Declaration:
    """`start` is after any `template <...>`, and `head` runs from there to the name."""

    start: Span
    template: str
    head: str
    parameters: str
    body: str | None


def objects_reading(draft: Draft, flow: Flow, files: set[Path]) -> Iterator[Path]:
    """The outputs of the steps that compile any of the files."""
    for output, command in flow.makers.items() if files else ():
        sources = (f for f in flow.inputs(output) if f.suffix not in _BUILT)
        if any(files.intersection(files_read(source, command, draft.text)) for source in sources):
            yield output


def _code(draft: Draft, file: Path) -> str:
    """A file's text with blanks for all that is not code, so that offsets stay true."""
    return _NOT_CODE.sub(lambda found: " " * len(found[0]), draft.text(file))


def _declarations(draft: Draft, file: Path, name: str) -> Iterator[Declaration]:
    code = _code(draft, file)
    for found in re.finditer(rf"\b{re.escape(name)}{_PARAMETERS}([{{;])", code):
        start = max(code.rfind(mark, 0, found.start()) for mark in ";{}") + 1
        template = _TEMPLATE_HEAD.match(code, start)
        start = template.end() if template else start
        head = code[start : found.start()]
        is_call = re.search(r"[=.+]|->|\b(?:return|else)\b", head) or head.count("(") != head.count(
            ")"
        )
        if template and head.strip() and not is_call:
            body = _block(code, found.end() - 1) if found[2] == "{" else None
            yield Declaration(Span(file, start, start), template[0].strip(), head, found[1], body)


def _variables(draft: Draft, file: Path, name: str) -> Iterator[Declaration]:
    """The definitions of a device variable that stands alone in its statement."""
    code = _code(draft, file)
    for found in re.finditer(rf"\b{re.escape(name)}\s*(?:\[[^;]*?\]\s*)*[=;{{]", code):
        start = max(code.rfind(mark, 0, found.start()) for mark in ";{}") + 1
        if head := _VARIABLE_HEAD.fullmatch(code, start, found.start()):
            yield Declaration(Span(file, head.start(1), head.start(1)), "", head[1], "", "")


def _block(code: str, start: int) -> str:
    depth = 0
    for brace in re.finditer("[{}]", code[start:]):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return code[start : start + brace.end()]
    return code[start:]


def _count(parameters: str) -> int:
    flat = re.sub(r"<[^<>]*>|\([^()]*\)", "", re.sub(r"<[^<>]*>", "", parameters)).strip()
    return 0 if flat in ("", "void") else flat.count(",") + 1


def _sources(flow: Flow, step: do.Step) -> Iterator[tuple[Path, Command | None]]:
    """A compile's source, or all the sources of a library or program, each with its command."""
    output = flow.output_of(step)
    if not output or real(step.source) in flow.inputs(output):
        yield real(step.source), flow.makers[output] if output else step.command
        return
    for file in flow.contents(output):
        maker = file if flow.is_made_by(file, Action.COMPILE) else output
        source = flow.inputs(file)[0] if maker is file else file
        if source.suffix not in _BUILT:
            yield source, flow.makers[maker]


def locate(draft: Draft, flow: Flow, action: do.SourceEdit) -> Declaration:
    """The one definition that the action means; for C linkage, the first declaration."""
    signature = re.search(r"\((.*)\)[^()]*$", demangle(action.symbol))
    sources = list(_sources(flow, action.step))
    if isinstance(action, do.ExportModule) and len(sources) == 1 and draft.text(sources[0][0]):
        end = len(draft.text(sources[0][0]).rstrip())
        return Declaration(Span(sources[0][0], end, end), "", "", "", None)
    candidates = set()
    for source, command in sources:
        found = [
            each
            for file in files_read(source, command, draft.text)[::-1]
            for reader in (_declarations, _variables)
            for each in reader(draft, file, base_name(action.symbol))
            if not signature or _count(each.parameters) == _count(signature[1])
        ]
        definitions = [each for each in found if each.body is not None]
        if not isinstance(action, do.AddCLinkage):
            candidates.update(definitions)
        elif definitions or len(sources) == 1:
            candidates.update(found[:1])
    if len(candidates) != 1:
        raise Unplaceable
    return candidates.pop()


def edited(draft: Draft, flow: Flow, action: do.SourceEdit) -> Draft:
    """Whether the result compiles is for the compiler to say."""
    found = locate(draft, flow, action)
    match action:
        case do.MarkInline() if "__global__" not in found.head and found.start.file.suffix != ".cu":
            return _prefixed(draft, found, "inline", "inline")
        case do.MarkDevice():
            words = "__device__" if "__host__" in found.head else "__host__ __device__"
            return _prefixed(draft, found, "__device__", words)
        case do.AddCLinkage():
            return _prefixed(draft, found, '"C"', 'extern "C"')
        case do.ExportModule():
            return _appended(draft, found.start.file, do.EXPORT_THE_REST)
        case do.Instantiate() if found.template:
            return _instantiated(draft, found, demangle(action.symbol))
    raise Unplaceable


def _prefixed(draft: Draft, found: Declaration, unless: str, words: str) -> Draft:
    linkage = re.match(r'(?:extern\s*"C"\s*)?', found.head)
    start = linkage.end() if linkage else 0
    is_there = unless in found.head.split()
    return draft if is_there else draft.replacing((found.start.part(start, start), f"{words} "))


def _instantiated(draft: Draft, found: Declaration, signature: str) -> Draft:
    """Add the instantiation at the end of the file that has the template's body."""
    if of_class := re.match(r"([\w:]+<.*>)::[~\w]+\(", signature):
        line = f"template class {of_class[1]};"
    elif re.search(r"\S [\w:]+<.*>\(", signature):
        spaces = re.findall(r"__(?:global|host|device)__", found.head)
        line = " ".join(["template", *spaces, f"{signature};"])
    else:
        raise Unplaceable
    file = found.start.file
    return draft if line in draft.text(file) else _appended(draft, file, line)


def _appended(draft: Draft, file: Path, line: str) -> Draft:
    text = draft.text(file)
    gap = "" if text.endswith("\n") else "\n"
    return draft.replacing((Span(file, len(text), len(text)), f"{gap}{line}\n"))
