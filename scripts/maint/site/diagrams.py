"""Draws the pages' Mermaid flowcharts with Graphviz, so that they show without a network."""

import html
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from labkit.failures import LabError

# Every shape is drawn as a kind of box, since hexagons would be too wide for a phone.
_BOXES = {"[": "", "([": ",rounded", "[[": ",bold", "{{": ",diagonals"}
_NODE = re.compile(
    r"""(?P<id>\w+)
    (?: (?P<open>\(\[|\[\[|\{\{|\[) (?P<label>"[^"]*"|[^]}]*) (?:\]\)|\]\]|\}\}|\]) )?
    (?: :::(?P<style>\w+) )? \s*""",
    re.VERBOSE,
)
_ARROW = re.compile(
    r"""(?: (?:--|-\.) \ (?P<inside>"[^"]*"|.+?) \ )?
    (?P<line>-->|---|-?\.->|-?\.-)
    (?: \|(?P<after>[^|]*)\| )? \s*""",
    re.VERBOSE,
)
_DIRECTIONS = {"flowchart TD": "TB", "flowchart LR": "LR"}
_STYLE_KEYS = {"fill": "fillcolor", "stroke": "color", "stroke-width": "penwidth"}
FONT_SIZE = 11
_DEFAULTS = f"""
graph [bgcolor=transparent nodesep=0.18 ranksep=0.3 pad=0.05]
node [shape=box style=filled fillcolor="#eef2f8" color="#57606a" margin="0.1,0.06"]
node [fontname=Helvetica fontsize={FONT_SIZE}]
edge [color="#57606a" arrowsize=0.7 fontname=Helvetica fontsize={FONT_SIZE}]
"""


@dataclass
class Flowchart:
    """The part of Mermaid that `linklab inspect --graph` and the primer write."""

    direction: str
    labels: dict[str, str] = field(default_factory=dict)
    statements: list[str] = field(default_factory=list)
    edges: list[tuple[str, str]] = field(default_factory=list)

    def to_dot(self) -> str:
        return "\n".join([f"digraph {{ rankdir={self.direction}", _DEFAULTS, *self.statements, "}"])

    def in_words(self) -> str:
        """For a reader who cannot see the picture."""
        names = {node: _rows(label)[0] for node, label in self.labels.items()}
        steps = (f"{names.get(tail, tail)} to {names.get(head, head)}" for tail, head in self.edges)
        return html.unescape(re.sub(r"</?[bi]>", "", f"Diagram: {'; '.join(steps)}"))


def read_flowchart(mermaid: str) -> Flowchart:
    header, *lines = (line.strip() for line in mermaid.strip().splitlines())
    if header not in _DIRECTIONS:
        raise LabError(f"cannot draw a diagram that starts with {header!r}")
    styles = dict(line.split(maxsplit=2)[1:] for line in lines if line.startswith("classDef "))
    chart = Flowchart(_DIRECTIONS[header])
    for line in lines:
        if line and not line.startswith("classDef "):
            _read_line(chart, line, styles)
    return chart


def draw(chart: Flowchart, dot: Path) -> str:
    """The chart as SVG."""
    drawn = subprocess.run(
        [dot, "-Tsvg"], input=chart.to_dot(), capture_output=True, encoding="utf-8"
    )
    if drawn.returncode:
        raise LabError(f"{dot} failed: {' '.join(drawn.stderr.split())}")
    return drawn.stdout


def _read_line(chart: Flowchart, line: str, styles: dict[str, str]) -> None:
    """A line is a node, or nodes with arrows between them."""
    node = _NODE.match(line)
    while node:
        _add_node(chart, node, styles)
        if node.end() == len(line):
            return
        arrow = _ARROW.match(line, node.end())
        tail, node = node["id"], _NODE.match(line, arrow.end()) if arrow else None
        if arrow and node:
            _add_edge(chart, tail, arrow, node["id"])
    raise LabError(f"cannot draw this line of a diagram: {line}")


def _add_node(chart: Flowchart, node: re.Match[str], styles: dict[str, str]) -> None:
    # Older releases of Graphviz know no colours of three digits.
    css = re.sub(r"#(\w)(\w)(\w)\b", r"#\1\1\2\2\3\3", styles.get(node["style"], ""))
    style = dict(re.findall(r"([\w-]+):([^,]+)", css.replace("px", "")))
    attributes = [f'{name}="{style[key]}"' for key, name in _STYLE_KEYS.items() if key in style]
    if node["label"]:
        chart.labels[node["id"]] = node["label"]
        border = "dashed" if "stroke-dasharray" in style else "solid"
        attributes += [f'style="filled,{border}{_BOXES[node["open"]]}"', _label(node["label"])]
    chart.statements.append(f'"{node["id"]}" [{" ".join(attributes)}]')


def _add_edge(chart: Flowchart, tail: str, arrow: re.Match[str], head: str) -> None:
    attributes = ["style=dashed"] if "." in arrow["line"] else []
    if arrow["line"].endswith(">"):
        chart.edges.append((tail, head))
    else:
        attributes.append("dir=none")
    if label := arrow["inside"] or arrow["after"]:
        attributes.append(_label(label))
    chart.statements.append(f'"{tail}" -> "{head}" [{" ".join(attributes)}]')


def _label(text: str) -> str:
    """A table, because Graphviz spaces the lines of a plain label badly once one is bold."""
    # A long path is broken before its last part.
    rows = _rows(re.sub(r"<b>([^<]{12,}/)", r"<b>\1</b><br><b>", text))
    cells = "".join(f"<tr><td>{row or ' '}</td></tr>" for row in rows)
    return f'label=<<table border="0" cellspacing="0" cellpadding="1">{cells}</table>>'


def _rows(label: str) -> list[str]:
    """As HTML with no markup but bold and italics. Mermaid writes `&#60;` as `#60;`."""
    escaped = html.escape(label.strip('"'), quote=False).replace("\\", "\\\\")
    marked = re.sub(r"&lt;(/?[bi]|br)&gt;", r"<\1>", escaped)
    return re.sub(r"#(\d+);", r"&#\1;", marked).split("<br>")
