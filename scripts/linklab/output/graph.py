"""Draws a build's links as a Mermaid flowchart: which file feeds which, and where the fault is."""

import re
import textwrap
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from linklab.binaries.index import BinaryIndex
from linklab.engine.evidence import Evidence
from linklab.findings import Clue, Finding
from linklab.link import assembly
from linklab.link.chain import LinkChain
from linklab.model.binary import Binary, Kind
from linklab.model.command import Action, Command
from linklab.model.log import Stage
from linklab.symbols import is_device_runtime
from linklab.text import printable

_DEVICE_RUNTIME = Path("libcudadevrt.a")
_ROLES = {
    Kind.HOST_OBJECT: "host code",
    Kind.WHOLE_PROGRAM: "whole-program",
    Kind.RELOCATABLE: "relocatable",
    Kind.DEVICE_LINK: "device link",
    Kind.OFFLOAD: "clang offload",
    Kind.SHARED_LIBRARY: "shared library",
    Kind.EXECUTABLE: "host link",
}
_BOTH_LINKS = "device and host link"
_BOX = '["{}"]'
_SHAPES = {"archive": '[["{}"]]', "device link": '{{{{"{}"}}}}'}
_SHAPES |= dict.fromkeys(("shared library", "host link", _BOTH_LINKS), '(["{}"])')
_STYLES = {
    "fault": "fill:#fde2e2,stroke:#c62828,stroke-width:2px,color:#000",
    "failed": "fill:#fff,stroke:#c62828,stroke-width:2px,stroke-dasharray:5 4,color:#000",
    "note": "fill:#fff8dc,stroke:#c62828,color:#000",
}
_LABEL_WIDTH = 26


@dataclass
class _Node:
    role: str
    inputs: list[Path] = field(default_factory=list)
    ordered: bool = False
    failed: bool = False
    remarks: list[str] = field(default_factory=list)


def draw(evidence: Evidence, findings: Sequence[Finding]) -> str:
    """Return the flowchart, with the files of the first finding marked."""
    nodes = _nodes(evidence)
    finding = findings[0] if findings else None
    for clue in finding.clues if finding else ():
        _mark(evidence.files.named, nodes, clue)
    return "\n".join(_lines(evidence, nodes, finding)) + "\n"


def _mark(pool: BinaryIndex, nodes: dict[Path, _Node], clue: Clue) -> None:
    """Write a clue on its file. An archived device link is drawn by itself if it is on disk."""
    place = clue.path, clue.member
    for link in pool.of_kind(Kind.DEVICE_LINK):
        if any((str(c.path), c.member) == place for c in pool.archived_copies(link)):
            nodes[link.path].remarks.append(clue.remark)
            return
    if node := nodes.get(Path(clue.path)):
        is_one_of_several = clue.member and len(pool.in_file(Path(clue.path))) > 1
        node.remarks.append(f"{clue.member} {clue.remark}" if is_one_of_several else clue.remark)


def _nodes(evidence: Evidence) -> dict[Path, _Node]:
    files, pool = evidence.files, evidence.files.named
    nodes = {u.path: _Node("archive" if u.member else _ROLES[u.kind]) for u in pool.units}
    for source, product in dict.fromkeys(_edges_by_contents(pool)):
        nodes[product].inputs.append(source)
    for command in (c for c in files.commands if c.action in (Action.DEVICE_LINK, Action.LINK)):
        output = files.place(command.output)
        chain = assembly.from_command(files, command)
        objects = [name for name in command.inputs if name.endswith(".o")]
        if chain and (output in nodes or all(map(files.locate, objects))):
            node = _link_node(chain, command, nodes)
            if node.inputs:
                nodes[output] = replace(node, failed=output not in nodes or nodes[output].failed)
    # A program that no command makes is left out if it repeats one that a command does.
    programs = pool.of_kind(Kind.EXECUTABLE)
    made = {(p.path.name, p.strong): p for p in programs if files.makers(p.path)}
    copies = {p.path for p in programs if made.get((p.path.name, p.strong), p) is not p}
    unused = {_DEVICE_RUNTIME, *copies}.difference(*(node.inputs for node in nodes.values()))
    nodes[_DEVICE_RUNTIME] = _Node("archive")
    return {path: node for path, node in nodes.items() if path not in unused}


def _link_node(chain: LinkChain, command: Command, drawn: Container[Path]) -> _Node:
    """Draw a link with the inputs that the model gives it, and libcudadevrt if it takes that."""
    on_device = command.action is Action.DEVICE_LINK
    step = chain.device if on_device else chain.linked_host
    outcomes = chain.device_outcomes.values() if on_device else [chain.host_outcome]
    inputs = [each for each in step.inputs if each.binaries] if step else []
    takes_runtime = any(b.path == _DEVICE_RUNTIME for each in outcomes for b in each.taken)
    takes_runtime &= not any(fault.stage is Stage.DEVICE_LINK for fault in chain.faults)
    if on_device and not chain.faults:
        # Some versions of CMake name host code on a device link, to which it adds nothing.
        inputs = [each for each in inputs if each.binaries[0].kind is not Kind.HOST_OBJECT]
    paths = dict.fromkeys(each.binaries[0].path for each in inputs)
    shown = [path for path in paths if path in drawn or (path == _DEVICE_RUNTIME and takes_runtime)]
    if on_device:
        return _Node("device link", shown)
    has_archive = any(i.binaries[0].member for i in inputs if i.binaries[0].path in drawn)
    links_both = command.by_nvcc and any(b.modules for b in chain.binaries if b.path in drawn)
    role = "shared library" if command.shared else _BOTH_LINKS if links_both else "host link"
    return _Node(role, shown, ordered=has_archive and not command.any_order)


def _edges_by_contents(pool: BinaryIndex) -> Iterator[tuple[Path, Path]]:
    """Work out who fed whom from modules and symbols, for files whose command is unknown."""
    parts = [u for u in pool.units if not u.is_linked and not pool.archived_copies(u)]
    for unit in (unit for unit in pool.units if not unit.member):
        archives = [copy.path for copy in pool.archived_copies(unit)]
        yield from ((unit.path, archive) for archive in archives)
        for module in sorted(unit.covers) if unit.kind is Kind.DEVICE_LINK else ():
            holders = [u for u in pool.holders[module] if not (u.is_linked or u.path in archives)]
            yield from ((u.path, unit.path) for u in [u for u in holders if u.member] or holders)
        if unit.is_linked:
            loaded = {name.rpartition("/")[2] for name in unit.needed}
            yield from ((part.path, unit.path) for part in parts if _is_part(part, unit))
            yield from ((u.path, unit.path) for u in pool.products() if u.path.name in loaded)
        if any(map(is_device_runtime, unit.modules if unit.is_linked else unit.covers)):
            yield _DEVICE_RUNTIME, unit.path


def _is_part(unit: Binary, product: Binary) -> bool:
    if unit.covers or unit.modules:
        return unit.covers <= product.covers and unit.modules <= product.modules
    return unit.sources <= product.sources and not unit.strong.isdisjoint(product.strong)


def _escape(text: str) -> str:
    return re.sub(r"[^\w .,:/+()-]", lambda found: f"#{ord(found[0])};", printable(text))


def _italics(text: str) -> list[str]:
    rows = textwrap.wrap(text, _LABEL_WIDTH, break_long_words=False, break_on_hyphens=False)
    return [f"<i>{_escape(row)}</i>" for row in rows]


def _lines(evidence: Evidence, nodes: dict[Path, _Node], finding: Finding | None) -> Iterator[str]:
    # A file is named with its folder only where two would read the same.
    counts = Counter(path.name for path in nodes)
    names = {p: evidence.name(p) if counts[p.name] > 1 else p.name for p in nodes}
    paths = sorted(nodes, key=names.__getitem__)
    ids = {path: f"n{number}" for number, path in enumerate(paths, 1)}
    yield "flowchart TD"
    for path in paths:
        node = nodes[path]
        rows = [
            f"<b>{_escape(names[path].replace('CMakeFiles/', ''))}</b>",
            node.role + (" fails" if node.failed else ""),
        ]
        rows += [row for remark in node.remarks for row in _italics(remark)]
        style = ":::failed" if node.failed else ":::fault" if node.remarks else ""
        yield f"  {ids[path]}{_SHAPES.get(node.role, _BOX).format('<br>'.join(rows))}{style}"
    for path in paths:
        node = nodes[path]
        for place, source in enumerate(node.inputs, 1):
            yield f"  {ids[source]} -->{f'|{place}|' if node.ordered else ''} {ids[path]}"
    if finding:
        headline = re.sub(r"(?<=\w)\([^()]*(?:,|\*)[^()]*\)", "(...)", finding.headline)
        label = "<br>".join([f"<b>{finding.cause}</b>", *_italics(headline)])
        yield f"  why{_BOX.format(label)}:::note"
        anchors = [p for p in paths if nodes[p].failed] or [p for p in paths if nodes[p].remarks]
        yield from (f"  {ids[path]} -.- why" for path in anchors[:1])
    if finding or any(node.failed for node in nodes.values()):
        yield from (f"  classDef {name} {style}" for name, style in _STYLES.items())
