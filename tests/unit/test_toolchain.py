"""The toolkit that is chosen or advised builds for the GPU and runs on the driver."""

import errno
import os
import re

import pytest
from toolchains import toolchain, toolkit

from labkit.cases import expectation
from labkit.failures import LabError, NoGpu, Unavailable
from labkit.toolchain import choice, fetch, needs
from labkit.toolchain.fit import advice, best_toolkit
from labkit.toolchain.gpu import Gpu
from linklab.catalogue import find_case

# What `nvcc --list-gpu-code` prints for each toolkit.
BEFORE_BLACKWELL = "50 52 53 60 61 62 70 72 75 80 86 87 89 90"
CUDA_13 = "75 80 86 87 88 89 90 100 103 110 120 121"
KNOWN = {
    **dict.fromkeys(["12.0", "12.4", "12.6"], BEFORE_BLACKWELL),
    "12.9": f"{BEFORE_BLACKWELL} 100 101 103 120 121",
    **dict.fromkeys(["13.0", "13.2"], CUDA_13),
}
DRIVERS = [11080, 12000, 12020, 12040, 12060, 12080, 12090, 13000, 13010, 13020, 14000]


def listed(version):
    return toolkit(version, [f"sm_{number}" for number in KNOWN[version].split()])


@pytest.mark.parametrize(
    ("arch", "driver", "best"),
    [
        ("sm_120", 12080, "12.9"),
        ("sm_100", 12080, "12.9"),
        ("sm_120", 13010, "13.0"),
        ("sm_110", 13000, "13.0"),
        ("sm_90", 12040, "12.4"),
        ("sm_90", 12020, "12.0"),
        ("sm_86", 13020, "13.0"),
        ("sm_70", 13000, "12.9"),
        ("sm_61", 12060, "12.6"),
        ("sm_75", 11080, None),
        ("sm_37", 11040, None),
        ("", 0, "13.0"),
    ],
)
def test_the_best_toolkit(arch, driver, best):
    assert best_toolkit(Gpu("a card", arch, driver)) == best


def test_over_all_gpus_and_drivers_one_that_fits_is_chosen_if_there_is_one():
    for number in {"37", "130", *" ".join(KNOWN.values()).split()}:
        for driver in DRIVERS:
            gpu = Gpu("a card", f"sm_{number}", driver)
            fit = [v for v in KNOWN if number in KNOWN[v].split() and int(v[:2]) <= driver // 1000]
            assert best_toolkit(gpu) in (fit or [None]), gpu
            assert re.findall(r"CUDA=([\d.]+)", advice(gpu)) == [best_toolkit(gpu)] * bool(fit)


@pytest.fixture
def choose(monkeypatch):
    def with_own_nvcc(version, gpu):
        monkeypatch.setattr(choice, "detect_gpu", lambda: gpu)
        monkeypatch.setattr(choice, "_choose_toolkit", lambda *_: listed(version))
        return choice.choose_toolchain()

    monkeypatch.delenv("LAB_ARCH", raising=False)
    monkeypatch.delenv("LAB_LINKER", raising=False)
    return with_own_nvcc


def test_a_toolkit_too_new_for_the_driver_builds_and_says_why_nothing_runs(choose):
    chosen = choose("13.0", Gpu("A100", "sm_80", 12040))
    assert chosen.arch == "sm_80"
    with pytest.raises(NoGpu, match="supports CUDA 12.4.*built with 13.0; add CUDA=12.4"):
        needs.require("gpu", chosen)
    assert not choose("12.9", Gpu("A100", "sm_80", 12040)).gpu.absent


def test_a_toolkit_too_old_for_the_gpu_names_one_that_fits(choose):
    with pytest.raises(Unavailable, match="12.6 cannot build.*add CUDA=12.9"):
        choose("12.6", Gpu("RTX 5090", "sm_120", 12080))


def test_no_second_toolkit_is_fetched_that_the_driver_cannot_run():
    blackwell = toolchain(Gpu("RTX 5090", "sm_120", 12080), "sm_120", version="12.9")
    with pytest.raises(Unavailable, match="no second toolkit"):
        needs.require("second-toolkit", blackwell)


def test_a_full_disk_is_not_blamed_on_the_network():
    error = fetch._cannot_fetch("bats", "conda-forge", f"failed: {os.strerror(errno.ENOSPC)}")
    assert "the disk is full" in str(error)
    assert "network" not in str(error)


@pytest.mark.parametrize(
    ("before", "network"),
    [("", False), ("WARNING: Retrying after connection broken by 'NewConnectionError'\n", True)],
)
def test_pip_blames_the_network_only_if_it_could_not_connect(before, network):
    reason = "ERROR: No matching distribution found for py-rattler==0.30.0"
    message = str(fetch._cannot_fetch("rattler", "PyPI", before + reason))
    assert reason in message
    assert ("check the network" in message) == network


@pytest.mark.parametrize("text", ["[broken]\nmesage = x", "[if cuda < 13]\nstpe = x", "[file]"])
def test_expect_ini_refuses_what_it_does_not_know(text, tmp_path, monkeypatch):
    folder = tmp_path / "expected" / "08-missing-rdc"
    folder.mkdir(parents=True)
    (folder / "expect.ini").write_text(text)
    monkeypatch.setattr(expectation, "ROOT", tmp_path)
    with pytest.raises(LabError, match=r"mesage|stpe|\[file\]"):
        expectation.read_expectation(find_case("8"))
