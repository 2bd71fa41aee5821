"""`make bench` and docs/cost.md, where no compiler is needed."""

import shutil
from xml.etree import ElementTree

import pytest
from toolchains import toolchain

from labkit.failures import Mismatch
from maint.bench.cost.page import DOCS, publish
from maint.bench.cost.plan import make_plan
from maint.bench.cost.results import Results
from maint.bench.cost.runs import time_kernels


def test_a_toolkit_without_lto_costs_only_its_own_figures():
    assert make_plan(toolchain()).left_out == []
    plan = make_plan(toolchain(has_lto=False))
    assert [way.key for way in plan.ways] == ["whole", "rdc"]
    assert plan.kernels and plan.startup
    assert "CUDA=13.0" in plan.left_out[0]


def test_another_arch_than_the_gpus_costs_only_the_runs():
    plan = make_plan(toolchain(arch="sm_80"))
    assert len(plan.ways) == 3 and not plan.kernels and not plan.startup
    assert "leave ARCH unset" in plan.left_out[0]


def test_samples_are_pooled_and_a_wrong_result_ends_the_run(tmp_path):
    right, wrong = tmp_path / "right", tmp_path / "wrong"
    right.write_text("#!/bin/sh\necho time k 4000000000 1 2 9\n")
    wrong.write_text("#!/bin/sh\necho time k 1 1\necho WRONG: k\nexit 1\n")
    for program in (right, wrong):
        program.chmod(0o755)
    timing = time_kernels([right, right], "small")["right"]["k"]
    assert (timing.ms.samples, timing.ms.median, timing.rate) == (6, 2.0, 2.0)
    with pytest.raises(Mismatch, match=r"(?s)wrong small. exits with 1.*WRONG: k"):
        time_kernels([right, wrong], "small")


def test_the_pages_tables_and_chart_are_those_of_its_data(tmp_path):
    shutil.copy(DOCS / "cost.md", tmp_path)
    results = Results.from_json((DOCS / "cost.json").read_text())
    assert not results.left_out
    publish(results, tmp_path)
    ElementTree.parse(tmp_path / "cost.svg")
    for name in ("cost.md", "cost.svg", "cost.json"):
        assert (tmp_path / name).read_text() == (DOCS / name).read_text()
