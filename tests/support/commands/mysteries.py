"""Tries one kind of fault, in the first mystery that has it alone."""

import os
import re
import tempfile
from pathlib import Path

from labkit.capstone.faults import BUILDS, faults
from labkit.capstone.mystery import Mystery
from labkit.cases.build import TracedCommand
from labkit.exercises.projects import MysteryExercise
from labkit.failures import Mismatch
from labkit.folders import ROOT, locked
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain
from labkit.toolchain.gpu import detect_gpu
from labkit.toolchain.needs import require

# The tool whose command fails at each stage of a build.
_FAILING_COMMAND = {
    "compile": r"nvcc .* -c ",
    "device-link": r"nvcc .* -dlink |dlink\.txt",
    "host-link": r"g\+\+ (?!.* -c )|/link\.txt",
}


def try_kind(name: str, claim: str) -> None:
    """The claim is `symptom`, which may take a GPU, or `unsolved`, which is judged with none."""
    fault = next(each for each in faults() if each.name == name)
    toolchain = current_toolchain()
    if claim == "unsolved":
        toolchain = _with_gpu_hidden(toolchain)
    if claim == "symptom" and fault.needs_gpu:
        require("gpu", toolchain)
    mysteries = (Mystery(str(seed), 1, build) for build in BUILDS for seed in range(300))
    exercise = MysteryExercise.of(next(each for each in mysteries if fault in each.slips()))
    steps: list[TracedCommand] = []
    with tempfile.TemporaryDirectory() as work, locked(exercise.workshop):
        exercise.fill(Path(work), ROOT)
        judgement = exercise.check(Path(work), toolchain, steps.append)
    log = "".join(f"{step.command}\n{step.output}" for step in steps)
    if judgement.state != "started":
        raise Mismatch(f"{exercise.key} starts as {judgement}\n{log}")
    if claim == "symptom":
        step = _FAILING_COMMAND.get(fault.stage, r"^\./app")
        showing = [each for each in steps if re.search(fault.symptom, each.output)]
        if not any(re.search(step, each.command) for each in showing):
            raise Mismatch(f"{exercise.key} does not show its symptom at its stage\n{log}")
    if fault.stage not in _FAILING_COMMAND and not judgement.reason.startswith("It builds"):
        raise Mismatch(f"{exercise.key} should build\n{log}")


def _with_gpu_hidden(own: Toolchain) -> Toolchain:
    """The compilers are the same, so it keeps the id under which their objects are remembered."""

    class SameCompilers(Toolchain):
        id = own.id

    os.environ |= {"CUDA_VISIBLE_DEVICES": "-1", "REQUIRE_GPU": "0"}
    gpu = detect_gpu()
    if not gpu.absent:
        raise Mismatch(f"CUDA_VISIBLE_DEVICES does not hide {gpu.name}")
    return SameCompilers(own.toolkit, gpu, own.arch, own.linker, own.linker_flags)
