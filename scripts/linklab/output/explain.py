"""The lesson for a case, or a short note for a cause that has no case."""

import re
import textwrap

from linklab import catalogue
from linklab.engine import registry
from linklab.errors import InputError

_DIAGRAMS = re.compile(
    r"<!-- generated: graphs -->.*?<!-- end -->\n*|```mermaid\n.*?```\n*|<!--.*?-->\n?", re.DOTALL
)


def explain(key: str, width: int = 80) -> str:
    """Return the lesson for a case's number or a cause's name, as Markdown with no diagrams."""
    try:
        return _DIAGRAMS.sub("", catalogue.find_case(key).lesson).rstrip()
    except catalogue.UnknownCase as error:
        notes = {name: cause for name, cause in registry.causes().items() if cause.note}
        if key not in notes:
            raise InputError(f"{error}, and the other causes are {', '.join(notes)}") from error
    cause = notes[key]
    paragraphs = (
        textwrap.fill(text, width, break_long_words=False, break_on_hyphens=False)
        for text in (cause.note, f"Fix: {cause.fix}.")
    )
    return "\n\n".join([f"# {key}", f"    {cause.fires[0]}", *paragraphs])
