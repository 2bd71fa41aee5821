"""`make docs`: the parts of the pages that follow from the cases."""

from labkit.cases.build import VARIANTS, build_variant
from labkit.cases.diagnosing import graphs_of
from labkit.cases.expectation import STEPS, expectation_here, read_expectation
from labkit.folders import BUILD, ROOT, locked
from labkit.markdown import generated, update_page
from labkit.toolchain.config import current_toolchain
from labkit.toolchain.needs import require
from linklab.catalogue import cases


def error_index() -> str:
    expectations = {case: read_expectation(case) for case in cases()}
    rows = ["| what you see | case |", "|---|---|"]
    for step, title in STEPS.items():
        rows.append(f"| **{title}** | |")
        rows += [
            f"| {expected.symptom} | [{case.number} {case.name}](cases/{case.directory.name}) |"
            for case, expected in expectations.items()
            if expected.step == step
        ]
    return "".join(f"{row}\n" for row in rows)


def update_pages() -> None:
    toolchain = current_toolchain()
    require("cuobjdump", toolchain)
    update_page(ROOT / "README.md", "index", error_index())
    for case in cases():
        if generated(case.lesson, "graphs") is None:
            continue
        expected = expectation_here(case, toolchain)
        with locked(BUILD / case.directory.name, waiting=f"building case {case.number}"):
            broken, fixed = (build_variant(case, v, toolchain, expected, BUILD) for v in VARIANTS)
            update_page(case.directory / "README.md", "graphs", graphs_of(broken, fixed))
