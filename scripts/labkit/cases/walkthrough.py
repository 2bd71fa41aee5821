"""`make case-N`: one case from its failure to its checked result."""

import re
import textwrap
from concurrent.futures import ThreadPoolExecutor

from labkit.cases import verdict
from labkit.cases.build import VARIANTS, Build, build_variant
from labkit.cases.diagnosing import diagnose_build
from labkit.cases.expectation import Expectation, expectation_here
from labkit.cases.presentation import run_and_show, show_command, show_fix, show_output, show_step
from labkit.environment import switched_on
from labkit.failures import NoGpu
from labkit.folders import BUILD, ROOT, locked
from labkit.markdown import blocks, first_paragraph, sections
from labkit.terminal import WIDTH, describe, heading, say
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain
from labkit.toolchain.needs import lacking
from labkit.toolchain.tools import cuobjdump_at_hand
from linklab.catalogue import Case
from linklab.output.report import render_finding


def walk_through(case: Case) -> None:
    toolchain = current_toolchain()
    say(f"Case {case.number}: {case.title}", colour="bold")
    say(describe(toolchain), colour="dim")
    print()
    say(first_paragraph(sections(case.lesson)["The cause"]))
    expected = expectation_here(case, toolchain)

    folder = BUILD / case.directory.name
    with locked(folder, waiting=f"building case {case.number}"), ThreadPoolExecutor() as pool:
        broken, fixed = (
            pool.submit(build_variant, case, variant, toolchain, expected, BUILD)
            for variant in VARIANTS
        )
        heading("1. The broken build")
        output = _show_failure(case, broken.result(), expected, toolchain)
        heading("2. What the built files show")
        _show_cause(broken.result(), output, expected, toolchain)
        heading("3. The fix")
        show_fix(case)
        heading("4. The fixed build")
        _show_cure(fixed.result(), expected, toolchain)
    print()
    say(f"The lesson: {(case.directory / 'README.md').relative_to(ROOT)}")
    say(f"The files:  {folder.relative_to(ROOT)}/")


def _show_failure(case: Case, build: Build, expected: Expectation, toolchain: Toolchain) -> str:
    """Returns what the broken program printed, if there is one."""
    key = expected.messages[0] if expected.messages else ""
    for step in build.steps:
        show_step(step, expected.warning if expected.builds else key)
    verdict.check_broken_build(build, expected)
    output = ""
    if expected.builds:
        run = run_and_show(build, key)
        output = run.output
        try:
            verdict.check_broken_run(run, expected, toolchain.gpu)
        except NoGpu as error:
            _excuse(error, "It builds. What it does when it runs cannot be shown here")
            _show_record(case, key)
    if expected.note:
        print()
        say(expected.note, "  ", colour="yellow")
    return output


def _show_record(case: Case, key: str) -> None:
    for block in blocks(sections(case.lesson)["The error"], "text"):
        if block.tag == "gpu":
            say("A record, not run here: on a GPU, the lesson's run printed", "  ", colour="yellow")
            show_output(block.text, key)


def _show_cause(build: Build, output: str, expected: Expectation, toolchain: Toolchain) -> None:
    missing = lacking("cuobjdump", toolchain)
    findings = diagnose_build(build, toolchain, output)
    if findings:
        print(textwrap.indent(render_finding(findings[0], WIDTH - 2).rstrip(), "  "))
    if findings and expected.files:
        print()
    if missing:
        say(f"Left out: what only cuobjdump can show of them ({missing}).", "  ", colour="yellow")
    elif not findings and not expected.files:
        say("The diagnoser finds no fault in them.", "  ")
    _show_files(build, expected, toolchain, "broken")


def _show_cure(build: Build, expected: Expectation, toolchain: Toolchain) -> None:
    for step in build.steps:
        show_step(step)
    verdict.check_fixed_build(build)
    _show_files(build, expected, toolchain, "fixed")
    heading("5. The fixed program")
    try:
        verdict.check_right_answer(run_and_show(build), expected, toolchain.gpu)
    except NoGpu as error:
        _excuse(error, "The fix builds and links, but its result was not checked")


def _show_files(build: Build, expected: Expectation, toolchain: Toolchain, variant: str) -> None:
    check = expected.files
    if check and ("cuobjdump" not in check.command or cuobjdump_at_hand(toolchain.toolkit)):
        evidence = verdict.file_evidence(build, check, toolchain)
        show_command(check.command)
        show_output(re.sub(r"[ \t]+", " ", evidence))
        verdict.check_files(evidence, check, variant)


def _excuse(error: NoGpu, consequence: str) -> None:
    if switched_on("REQUIRE_GPU"):
        raise error
    say(f"{consequence} ({error}).", "  ", colour="yellow")
