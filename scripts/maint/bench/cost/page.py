"""Writes a run into docs/: its data, its chart and the tables of cost.md."""

import textwrap
from pathlib import Path

from labkit.failures import LabError
from labkit.folders import ROOT, write_atomically
from labkit.markdown import generated, with_generated
from maint.bench.cost.chart import draw
from maint.bench.cost.results import Results
from maint.bench.cost.tables import tables

DOCS = ROOT / "docs"


def read_page(docs: Path = DOCS) -> str:
    """The text of cost.md, which must have a place for the tables."""
    page = docs / "cost.md"
    text = page.read_text(encoding="utf-8")
    if generated(text, "cost") is None:
        raise LabError(f"{page} must keep `<!-- generated: cost -->` and `<!-- end -->`")
    return text


def publish(results: Results, docs: Path = DOCS) -> None:
    machine = textwrap.fill(f"Measured with {results.machine}.", 90)
    parts = [machine, *(table.as_markdown() for table in tables(results))]
    text = with_generated(read_page(docs), "cost", "\n\n".join(parts) + "\n\n")
    write_atomically(docs / "cost.json", results.to_json())
    write_atomically(docs / "cost.svg", draw(results))
    write_atomically(docs / "cost.md", text)
