"""`make case-N`: one case on one screen, from its faulty lines to its checked result."""

import re
import shlex
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby

from labkit.cases import verdict
from labkit.cases.abridging import left_out
from labkit.cases.build import VARIANTS, Build, TracedCommand, build_variant
from labkit.cases.diagnosing import diagnose_build
from labkit.cases.expectation import Expectation, expectation_here
from labkit.cases.presentation import (
    in_full,
    show_faulty_lines,
    show_fix,
    show_output,
    show_step,
)
from labkit.environment import setting, switched_on
from labkit.failures import NoGpu
from labkit.folders import BUILD, ROOT, locked
from labkit.markdown import blocks, first_paragraph, sections
from labkit.terminal import describe, heading, say
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain
from labkit.toolchain.needs import lacking
from labkit.toolchain.tools import cuobjdump_at_hand
from linklab.catalogue import Case

_MOST_CLUES = 2


def walk_through(case: Case) -> None:
    toolchain = current_toolchain()
    expected = expectation_here(case, toolchain)
    folder = BUILD / case.directory.name
    with locked(folder, waiting=f"building case {case.number}"), ThreadPoolExecutor() as pool:
        builds = {
            variant: pool.submit(build_variant, case, variant, toolchain, expected, BUILD)
            for variant in VARIANTS
        }
        show_case(case, expected, toolchain, lambda variant: builds[variant].result())


def show_case(
    case: Case, expected: Expectation, toolchain: Toolchain, built: Callable[[str], Build]
) -> None:
    """`built` waits for a variant's build, so there is something to read in the meantime."""
    folder = (BUILD / case.directory.name).relative_to(ROOT)
    say(first_paragraph(f"Case {case.number}: {case.title}"), colour="bold")
    say(describe(toolchain), colour="dim")
    heading("1. The faulty lines")
    show_faulty_lines(case)
    heading(f"2. The broken build, in {folder}/broken/")
    output = _show_failure(case, built("broken"), expected, toolchain)
    heading("3. The cause")
    say(first_paragraph(sections(case.lesson)["The cause"]), "  ")
    _show_evidence(built("broken"), output, toolchain)
    _show_files(built("broken"), expected, toolchain, "broken")
    heading("4. The fix: take out the lines with -, and put in those with +")
    show_fix(case)
    heading(f"5. The fixed program, in {folder}/fixed/")
    _show_cure(built("fixed"), expected, toolchain)
    print(f"\nThe lesson is in {(case.directory / 'README.md').relative_to(ROOT)}")
    if not in_full():
        print(f"A … marks what is left out. To see everything, run: {_full_command(case)}")


def _full_command(case: Case) -> str:
    """It chooses the same tools as this run did."""
    names = ("CUDA" if setting("CUDA") else "NVCC", "ARCH", "CXX", "CMAKE", "LINKER")
    chosen = [f"{name}={setting(name)}" for name in names if setting(name)]
    return shlex.join(["make", f"case-{case.number}", "V=1", *chosen])


def _show_build(build: Build, key: str = "") -> None:
    """The commands that failed or warned, and the edit between two builds."""

    def matters(step: TracedCommand) -> bool:
        failed = step is build.steps[-1] and not build.succeeded
        warned = verdict.WARNING.search(step.output)
        return bool(in_full() or failed or warned or step.command.startswith("#"))

    for shown, steps in groupby(build.steps, matters):
        if shown:
            for step in steps:
                show_step(step, key, brief=True)
        elif count := sum(1 for step in steps if step.command):
            say(left_out(count, "command", "that succeeded"), "  ", colour="dim")


def _run_and_show(build: Build, key: str = "") -> verdict.Run:
    run = verdict.run_program(build.products / "app")
    show_step(TracedCommand("./app", run.output), key, brief=True)
    return run


def _show_failure(case: Case, build: Build, expected: Expectation, toolchain: Toolchain) -> str:
    """Returns what the broken program printed, if there is one."""
    key = expected.messages[0] if expected.messages else ""
    _show_build(build, expected.warning if expected.builds else key)
    verdict.check_broken_build(build, expected)
    output = ""
    if expected.builds:
        run = _run_and_show(build, key)
        output = run.output
        try:
            verdict.check_broken_run(run, expected, toolchain.gpu)
        except NoGpu as error:
            _excuse(error, "It builds, but what it does cannot be shown here")
            _show_record(case, key)
    if expected.note:
        say(expected.note, "  ", colour="yellow")
    return output


def _show_record(case: Case, key: str) -> None:
    for block in blocks(sections(case.lesson)["The error"], "text"):
        if block.tag == "gpu":
            say("A record, not run here: on a GPU, the lesson's run printed", "  ", colour="yellow")
            show_output(block.text, key)


def _show_evidence(build: Build, output: str, toolchain: Toolchain) -> None:
    """What the diagnoser sees. Its fix is not shown, since it may be another than the lesson's."""
    for finding in diagnose_build(build, toolchain, output)[:1]:
        headline, *clues = finding.evidence
        say(f"The diagnoser says ({finding.confidence}): {headline}", "  ", "      ")
        shown = clues if in_full() or len(clues) <= _MOST_CLUES else clues[: _MOST_CLUES - 1]
        show_output("\n".join(shown), brief=True)
        if clues != shown:
            say(left_out(len(clues) - len(shown), "other clue"), "    ", colour="dim")
    if missing := lacking("cuobjdump", toolchain):
        say(f"Left out: what only cuobjdump can show ({missing}).", "  ", colour="yellow")


def _show_cure(build: Build, expected: Expectation, toolchain: Toolchain) -> None:
    _show_build(build)
    verdict.check_fixed_build(build)
    _show_files(build, expected, toolchain, "fixed")
    try:
        verdict.check_right_answer(_run_and_show(build), expected, toolchain.gpu)
    except NoGpu as error:
        _excuse(error, "The fix builds, but its result was not checked")


def _show_files(build: Build, expected: Expectation, toolchain: Toolchain, variant: str) -> None:
    check = expected.files
    if check and ("cuobjdump" not in check.command or cuobjdump_at_hand(toolchain.toolkit)):
        evidence = verdict.file_evidence(build, check, toolchain)
        show_step(TracedCommand(check.command, re.sub(r"[ \t]+", " ", evidence)), brief=True)
        verdict.check_files(evidence, check, variant)


def _excuse(error: NoGpu, consequence: str) -> None:
    if switched_on("REQUIRE_GPU"):
        raise error
    say(f"{consequence} ({error}).", "  ", colour="yellow")
