"""`make bench`, where no compiler is needed."""

from pathlib import Path

import pytest
from toolchains import toolchain

from labkit.failures import Mismatch
from maint.bench import cost
from maint.bench.cost import Timing, time_kernels


def test_a_toolkit_without_lto_costs_only_its_own_figures():
    assert cost.left_out(toolchain()) == {}
    left_out = cost.left_out(toolchain(has_lto=False))
    assert list(left_out) == [cost.LTO]
    assert "CUDA=13.0" in left_out[cost.LTO]


def test_another_arch_than_the_gpus_costs_only_the_runs():
    left_out = cost.left_out(toolchain(arch="sm_80"))
    assert list(left_out) == [cost.RUNS]
    assert "leave ARCH unset" in left_out[cost.RUNS]


def test_samples_are_pooled_and_a_wrong_result_ends_the_run(tmp_path):
    right, wrong = tmp_path / "right", tmp_path / "wrong"
    right.write_text("#!/bin/sh\necho time k 4000000000 1 2 9\n")
    wrong.write_text("#!/bin/sh\necho time k 1 1\necho WRONG: k\nexit 1\n")
    for program in (right, wrong):
        program.chmod(0o755)
    timings = time_kernels([right, right], "small")
    assert timings == {("right", "k"): Timing(4 * 10**9, [1, 2, 9, 1, 2, 9])}
    with pytest.raises(Mismatch, match=r"(?s)wrong small. exits with 1.*WRONG: k"):
        time_kernels([right, wrong], "small")


def test_the_tables_give_medians_ratios_and_shares_of_the_better_ceiling(monkeypatch):
    monkeypatch.setattr(cost, "registers", lambda program, kernel: "16")
    kernels = ["hot_loop", "nbody", "bandwidth", "function_pointer"]
    timings = {("app", kernel): Timing(4 * 10**9, [1, 2, 9]) for kernel in kernels}
    timings |= {("app-rdc", kernel): Timing(4 * 10**9, [6, 6, 6]) for kernel in kernels}
    for probe, ms in [("fma", 1), ("copy_kernel", 2), ("memcpy", 0.5)]:
        timings["ceilings", probe] = Timing(4 * 10**9, [ms])
    rows = list(cost.kernel_rows([Path("app"), Path("app-rdc")], timings))
    assert rows[1] == ["hot loop", "whole-program", "16", "2.000", "±100.0%", "1.00"]
    assert rows[2] == ["", "rdc", "16", "6.000", "±0.0%", "3.00"]
    assert [row[-1] for row in cost.baseline_rows(timings)] == ["share", "50%", "50%", "25%", "50%"]
