"""Holds builds and programs to their expectations. Every command judges through here."""

import os
import re
import signal
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from labkit.cases.build import Build
from labkit.cases.expectation import Expectation, FileCheck
from labkit.environment import capture, clean_environment
from labkit.failures import Mismatch, NoGpu
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import require_cuobjdump, shell_variables
from labkit.toolchain.gpu import Gpu
from linklab.text import strip_escapes

NO_GPU_STATUS = 77
_MOST_BYTES = 4 << 20

WARNING = re.compile(r"\bwarning\b", re.IGNORECASE)
_COMPLAINT = re.compile(
    r"\b(error|fatal)\s*(#[\w-]+)?\s*:|undefined reference|multiple definition|cannot find",
    re.IGNORECASE,
)
# What a tool says on its way out, whatever the cause was.
_EPILOGUE = re.compile(r"collect2: error: ld returned|nvlink fatal\s*: merge_elf failed")


@dataclass(frozen=True)
class Run:
    status: int
    output: str

    @property
    def result(self) -> str:
        """The output less the line that names the GPU."""
        return re.sub(r"^GPU: .*\n", "", self.output, flags=re.MULTILINE)


def run_program(
    program: Path, *arguments: str, env: dict[str, str] | None = None, seconds: int = 120
) -> Run:
    """Runs it with limits on its time and its output, since it may be a learner's."""
    process = subprocess.Popen(
        ["timeout", "--signal=KILL", str(seconds), program.absolute(), *arguments],
        cwd=program.parent,
        env=clean_environment() | (env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    started = time.monotonic()
    with process:
        assert process.stdout
        output = process.stdout.read(_MOST_BYTES)
        if len(output) == _MOST_BYTES:
            os.killpg(process.pid, signal.SIGKILL)
            raise Mismatch(f"{program.name} was stopped after printing {_MOST_BYTES >> 20} MiB")
    if time.monotonic() - started >= seconds:
        raise Mismatch(f"{program.name} was still running after {seconds} s")
    return Run(process.returncode, strip_escapes(output.decode(errors="replace")))


def check_broken_build(build: Build, expected: Expectation) -> None:
    """It fails at its own step with its own message, and with no other."""
    if expected.builds:
        _expect(build.succeeded, "the broken variant should build, and did not", build.log)
        if expected.warning:
            _expect_patterns([expected.warning], build.output, build.log)
        else:
            _expect(not WARNING.search(build.output), "the build should not warn", build.log)
        return
    _expect(not build.succeeded, "the broken variant built without an error", build.log)
    _expect(
        build.failed_target == expected.target,
        f"the build should fail at {expected.target} ({expected.step}), "
        f"not at {build.failed_target or 'another point'}",
        build.log,
    )
    output = build.steps[-1].output
    _expect_patterns(expected.messages, output, build.log)
    for line in output.splitlines():
        known = any(re.search(pattern, line) for pattern in expected.messages + expected.also)
        foreign = _COMPLAINT.search(line) and not known and not _EPILOGUE.search(line)
        _expect(not foreign, f"the build also fails for another reason: {line}", build.log)


def check_fixed_build(build: Build) -> None:
    _expect(build.succeeded, "the fixed variant does not build", build.log)
    _expect(not WARNING.search(build.output), "the fixed variant builds with a warning", build.log)


def check_broken_run(run: Run, expected: Expectation, gpu: Gpu) -> None:
    if expected.status == 0:
        check_right_answer(run, expected, gpu)
        return
    if expected.step != "load":
        _require_gpu(run, gpu)
    _expect(
        run.status == expected.status,
        f"the broken program should exit with {expected.status}, not {run.status}",
        run.output,
    )
    _expect_patterns(expected.messages, run.output, run.output)


def check_ran(run: Run, gpu: Gpu) -> None:
    _require_gpu(run, gpu)
    _expect(run.status == 0, f"the program exits with {run.status}", run.output)
    _expect(
        bool(re.search("(?<!no )GPU: ", run.output)), "the program does not name a GPU", run.output
    )


def check_right_answer(run: Run, expected: Expectation, gpu: Gpu) -> None:
    """A case's own program, unlike a learner's, prints exactly the expected lines."""
    check_ran(run, gpu)
    _expect(run.output != run.result, "the program does not name a GPU", run.output)
    _expect(
        run.result == expected.output,
        "the program's output is not the expected one",
        f"{run.result}\nexpected:\n{expected.output}",
    )


def file_evidence(build: Build, check: FileCheck, toolchain: Toolchain) -> str:
    if "cuobjdump" in check.command:
        require_cuobjdump(toolchain)
    env = shell_variables(toolchain)
    return capture(["bash", "-c", check.command], cwd=build.products, env=env).stdout


def check_files(evidence: str, check: FileCheck, variant: str) -> None:
    """The evidence fits this variant's pattern, and does not fit the other's."""
    own, other = (check.broken, check.fixed) if variant == "broken" else (check.fixed, check.broken)
    shown = f"$ {check.command}\n{evidence}"
    _expect_patterns([own], evidence, shown)
    _expect(not re.search(other, evidence), f"the {variant} files also show /{other}/", shown)


def _require_gpu(run: Run, gpu: Gpu) -> None:
    """Excuses a run only if the driver and the program agree that there is no GPU."""
    if gpu.absent and (run.status == NO_GPU_STATUS or "cudaErrorInsufficientDriver" in run.output):
        raise NoGpu(f"no GPU: {gpu.absent}")


def _expect_patterns(patterns: list[str], text: str, context: str) -> None:
    for pattern in patterns:
        _expect(bool(re.search(pattern, text)), f"nothing matches /{pattern}/", context)


def _expect(condition: bool, otherwise: str, context: str) -> None:
    if not condition:
        raise Mismatch(f"{otherwise}\n\n{context.rstrip()}")
