"""Builds a case's variants for its tests, so that what they have in common is compiled once."""

import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

from labkit.cases.build import Build, build_variant
from labkit.cases.expectation import Expectation
from labkit.folders import ROOT, TEST_BUILD
from labkit.toolchain.choice import Toolchain
from linklab.catalogue import Case

_REUSED = " # reused"


def build_for_tests(case: Case, variant: str, toolchain: Toolchain, expected: Expectation) -> None:
    """The broken variant runs every command, since its failure is the verdict.

    The fixed one runs every link. It takes an object from the broken one only if the same
    command made it from the same files in this run of Bats, as mk/reusing-sh decides.
    """
    if expected.edit:  # Both variants compile one source twice.
        build_variant(case, variant, toolchain, expected, TEST_BUILD)
        return
    folder = TEST_BUILD / case.directory.name / variant
    folder.parent.mkdir(parents=True, exist_ok=True)
    memory = Path(os.environ["BATS_RUN_TMPDIR"], f"{case.name}-objects")
    if variant == "broken":
        shutil.rmtree(memory, ignore_errors=True)
    memory.mkdir(exist_ok=True)
    made = folder.with_name("made")
    made.unlink(missing_ok=True)
    made.symlink_to(memory)

    reusing = ["-f", os.path.relpath(ROOT / "mk" / "reusing.mk", folder), "LAB_PROJECT=."]
    build = build_variant(case, variant, toolchain, expected, TEST_BUILD, *reusing)
    made.unlink()
    if _reuse_may_matter(build):
        build_variant(case, variant, toolchain, expected, TEST_BUILD)
    else:
        steps = [replace(step, command=step.command.removesuffix(_REUSED)) for step in build.steps]
        replace(build, steps=steps).save()


def _reuse_may_matter(build: Build) -> bool:
    """Whether a reused object's source is compiled by another command too.

    A module id holds a hash of the source's path. So two objects of one source, whose ids
    could collide, would be kept apart if one of them came from the other variant's folder.
    """
    commands = [step.command for step in build.steps]
    return any(
        sum(source in other.split() for other in commands) > 1
        for command in commands
        if command.endswith(_REUSED)
        for source in re.findall(r"\S+\.(?:cu|cpp|c|ptx)\b", command)
    )
