"""`make docs`: the parts of the pages that follow from the cases and the capstone."""

import os

from labkit.cases.build import VARIANTS, build_variant
from labkit.cases.diagnosing import graphs_of
from labkit.cases.expectation import STEPS, expectation_here, read_expectation
from labkit.environment import capture
from labkit.failures import Mismatch
from labkit.folders import BUILD, ROOT, locked
from labkit.markdown import generated, update_page
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain, shell_variables
from labkit.toolchain.needs import require
from linklab.catalogue import cases
from linklab.diagnosis import link_graph

# All the capstone's objects would fill a page, so one stands for each library.
_OBJECTS = ["box.o", "sampler.o", "material.o", "walk.o", "passes.o"]
# Ranks that are close together hide edges behind the boxes.
_SPACING = '%%{init: {"flowchart": {"rankSpacing": 100}}}%%'


def error_index() -> str:
    expectations = {case: read_expectation(case) for case in cases()}
    rows = []
    for step, title in STEPS.items():
        rows += ["", f"## {title}", "", "| what you see | case |", "|---|---|"]
        rows += [
            f"| {expected.symptom} | [{case.number} {case.name}](../cases/{case.directory.name}) |"
            for case, expected in expectations.items()
            if expected.step == step
        ]
    return "".join(f"{row}\n" for row in [*rows, ""])


def capstone_graph(layout: str, toolchain: Toolchain) -> str:
    """Of the build that `make capstone` makes, without the plugin, as Markdown."""
    folder = BUILD / "capstone" / toolchain.id / f"make-{layout}"
    make = ["make", f"-j{len(os.sched_getaffinity(0))}", "NVCC=nvcc", f"LAYOUT={layout}"]
    products = f"B=../{folder.relative_to(ROOT)}"
    built = capture([*make, products], ROOT / "capstone", shell_variables(toolchain))
    if built.returncode:
        raise Mismatch(f"the capstone's {layout} layout does not build:\n{built.stdout}")
    shown = ["app", "*.a", "*.so", "*.dlink.o", *(f"*/{name}" for name in _OBJECTS)]
    files = [path for name in shown for path in folder.glob(name) if "filter" not in path.name]
    lines = link_graph(files, "", folder).splitlines()
    # Without a log, the order of the edges would depend on the checkout's path.
    lines.sort(key=lambda line: line if "-->" in line else "")
    return "\n".join(["", "```mermaid", _SPACING, *lines, "```", "", ""])


def update_pages() -> None:
    toolchain = current_toolchain()
    require("cuobjdump", toolchain)
    update_page(ROOT / "docs" / "errors.md", "index", error_index())
    for layout in ("static", "shared"):
        update_page(ROOT / "capstone" / "README.md", layout, capstone_graph(layout, toolchain))
    for case in cases():
        if generated(case.lesson, "graphs") is None:
            continue
        expected = expectation_here(case, toolchain)
        with locked(BUILD / case.directory.name, waiting=f"building case {case.number}"):
            broken, fixed = (build_variant(case, v, toolchain, expected, BUILD) for v in VARIANTS)
            update_page(case.directory / "README.md", "graphs", graphs_of(broken, fixed))
