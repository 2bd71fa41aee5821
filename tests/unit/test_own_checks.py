"""The exercises' own checks, on the evidence of an attempt that complies and one that does not.

tests/case/exercise.bats puts the real fixes to them.
"""

import pytest

from labkit.cases.build import Build, TracedCommand
from labkit.exercises.device_code import KernelCode, PtxTraits
from labkit.exercises.dry_run import DryRun, Launch
from labkit.exercises.own_checks import run_checks
from labkit.exercises.task import read_task
from labkit.toolchain.config import current_toolchain
from linklab.catalogue import find_case

LAUNCH = "launch 1 _Z1kv 1,1,1 32,32,1 0\n"
LINK = "nvcc -std=c++17 -arch=ARCH main.o crc.o -o app"
BOUNDED = ".entry #0 ( ) .maxntid 1024 , 1 , 1 { ret ; }"
WEAK = ".weak .global .align 4 .b8 tariff[8] = {1, 0};\n"


@pytest.fixture
def met(tmp_path):
    def met(case, words, commands=(), events="", ptx="", modules=""):
        toolchain = current_toolchain()
        traits = PtxTraits(ptx, modules, ()) if ptx or modules else None
        launch = Launch("k", "", 1, (), (), 0, 0, (), KernelCode((), 1, (), False, "", traits))
        dry = DryRun((launch,), events=events) if events or traits else DryRun()
        steps = [TracedCommand(each.replace("ARCH", toolchain.arch), "") for each in commands]
        checks = {
            key: text for key, text in read_task(find_case(case)).checks.items() if words in key
        }
        (demand,) = run_checks(checks, Build(tmp_path, tmp_path, steps, True), dry, toolchain)
        return demand.met

    return met


@pytest.mark.parametrize(
    "case, words, evidence, kept, broken",
    [
        ("10", "stays", "events", "upload 9\ndownload 4\n", "download 4\ndownload 1\n"),
        (
            "10",
            "after",
            "ptx",
            "call __cudaCDP2LaunchDeviceV2 , " * 2,
            "__cudaCDP2LaunchDeviceV2 ,",
        ),
        ("17", "threads", "events", LAUNCH, LAUNCH + LAUNCH.replace("32,32", "256,1")),
        ("17", "bounds", "ptx", BOUNDED, BOUNDED.replace("1024", "256")),
        ("18", "full size", "events", "upload 60000\n" * 2, "upload 119999\ndownload 1\n"),
        ("19", "share", "modules", WEAK, ".extern .global .align 4 .b8 tariff[8];\n"),
        ("19", "share", "modules", ".extern .func f();\n", WEAK + WEAK.replace("[8]", "[12]")),
        ("21", "g++", "commands", ["g++ a.o -o out/app # reused"], ["nvcc a.o -o app"]),
        ("32", "pointer", "ptx", "@0 : .callprototype ( )", "call.uni #1 ;"),
        ("35", "lib/", "events", f"image 1 ./lib/a.so\n{LAUNCH}", f"image 1 a.so\n{LAUNCH}"),
        (
            "35",
            "lib/",
            "events",
            f"image 1 lib/a.so\n{LAUNCH}",
            f"image 1 \nimage 2 lib/a.so\n{LAUNCH}",
        ),
        ("42", "order", "events", f"main\n{LAUNCH}", f"{LAUNCH}main\n"),
    ],
)
def test_a_check_is_met_broken_or_cannot_tell(met, case, words, evidence, kept, broken):
    assert met(case, words, **{evidence: kept}) is True
    assert met(case, words, **{evidence: broken}) is False
    assert met(case, words) is None


def test_a_launch_before_main_is_safe_only_in_the_order_that_failed(met):
    early = f"{LAUNCH}main\n"
    assert met("42", "order", [f"{LINK} # reused"], early) is True
    assert met("42", "order", [LINK.replace("main.o crc.o", "crc.o main.o")], early) is False


def test_every_cuda_file_is_compiled_by_clang(met):
    commands = ["clang++ -c a.cu -o a.o", "g++ a.o -o app"]
    assert met("44", "clang", commands) is True
    assert met("44", "clang", [*commands, "nvcc -c b.cu -o b.o"]) is False


@pytest.mark.parametrize("needs, starts", [("$(dirname $0)/app", True), ("app", False)])
def test_a_program_starts_from_another_folder(met, tmp_path, needs, starts):
    (tmp_path / "app").write_text(f"#!/bin/sh\ntest -e {needs} || exit 127\nexit 77\n")
    (tmp_path / "app").chmod(0o755)
    assert met("35", "any folder") is starts
