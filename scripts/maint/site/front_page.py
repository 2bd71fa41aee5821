"""The front page's paste box: the diagnoser's table, and the page that each cause leads to."""

import json
from pathlib import Path

from labkit.markdown import first_paragraph, sections
from linklab.catalogue import Case
from linklab.engine.registry import causes
from linklab.model.cause import Cause
from linklab.output.paste_box import paste_box_table

OTHER_CAUSES = Path("cases/other-causes.md")


def script(taught: list[Case]) -> str:
    """The box's code, after the data that it reads."""
    page = OTHER_CAUSES.with_suffix(".html")
    pages = {
        cause.name: {"url": f"{page}#{cause.name}", "title": cause.name, "summary": cause.fix}
        for cause in _without_a_case(taught)
    }
    for case in taught:
        pages[case.name] = {
            "url": f"cases/{case.directory.name}/index.html",
            "title": first_paragraph(f"Case {case.number}: {case.title}"),
            "summary": first_paragraph(sections(case.lesson)[""]),
        }
    table = json.dumps({**paste_box_table(), "pages": pages})
    code = (Path(__file__).with_name("assets") / "paste-box.js").read_text(encoding="utf-8")
    return f"const PASTE_TABLE = {table};\n{code}"


def other_causes(taught: list[Case]) -> str:
    """A Markdown page of the diagnoser's notes."""
    parts = ["# Other causes", "The diagnoser knows these causes too. None of them has a case."]
    for cause in _without_a_case(taught):
        parts += [f"## {cause.name}", f"```text\n{cause.fires[0]}\n```"]
        parts += [_as_text(cause.note), f"**The fix:** {_as_text(cause.fix)}"]
    return "\n\n".join(parts) + "\n"


def _without_a_case(taught: list[Case]) -> list[Cause]:
    names = causes().keys() - {case.name for case in taught}
    return [causes()[name] for name in sorted(names)]


def _as_text(sentence: str) -> str:
    """Keeps Markdown from reading `__device__` as bold, or `<float>` as a tag."""
    return "".join(f"&#{ord(char)};" if char in "\\_*<[]&`" else char for char in sentence)
