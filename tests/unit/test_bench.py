"""`make bench` and docs/cost.md, where no compiler is needed."""

import json

import pytest
from toolchains import toolchain

from labkit.failures import Mismatch
from labkit.folders import ROOT
from labkit.markdown import generated
from maint.bench.cost import plan
from maint.bench.cost.runs import time_kernels
from maint.bench.cost.tables import as_markdown


def test_a_toolkit_without_lto_costs_only_its_own_figures():
    assert plan.left_out(toolchain()) == {}
    left_out = plan.left_out(toolchain(has_lto=False))
    assert list(left_out) == [plan.LTO]
    assert "CUDA=13.0" in left_out[plan.LTO]


def test_another_arch_than_the_gpus_costs_only_the_runs():
    left_out = plan.left_out(toolchain(arch="sm_80"))
    assert list(left_out) == [plan.RUNS]
    assert "leave ARCH unset" in left_out[plan.RUNS]


def test_samples_are_pooled_and_a_wrong_result_ends_the_run(tmp_path):
    right, wrong = tmp_path / "right", tmp_path / "wrong"
    right.write_text("#!/bin/sh\necho time k 4000000000 1 2 9\n")
    wrong.write_text("#!/bin/sh\necho time k 1 1\necho WRONG: k\nexit 1\n")
    for program in (right, wrong):
        program.chmod(0o755)
    timing = time_kernels([right, right], "small")["right"]["k"]
    assert (timing["ms"]["samples"], timing["ms"]["median"], timing["work"]) == (6, 2.0, 4e9)
    with pytest.raises(Mismatch, match=r"(?s)wrong small. exits with 1.*WRONG: k"):
        time_kernels([right, wrong], "small")


def test_the_pages_tables_are_those_of_its_data():
    results = json.loads((ROOT / "docs" / "cost.json").read_text())
    assert not results["left_out"]
    assert generated((ROOT / "docs" / "cost.md").read_text(), "cost") == as_markdown(results)
    assert max(map(len, as_markdown(results).splitlines())) <= 80
