"""Builds a copy of the renderer from nothing, with the Makefile or CMakeLists.txt that it has."""

import os
import re
from dataclasses import replace
from pathlib import Path

from labkit.cases.build import Build, TracedCommand, ignore, run_traced
from labkit.folders import ROOT
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import shell_variables

_NOT_MADE_YET = "No such file|No rule to make|cannot find|Could not open"


def build_project(folder: Path, toolchain: Toolchain) -> Build:
    """Copies that are built in the same folder, one after another, share their objects."""
    # A Makefile must find the toolkit's folders by itself, as it must outside `make shell`.
    make = ["env", "LAB_NO_DEFAULTS=1", f"LAB_PROJECT={folder}"]
    # The shell is found by PATH, since make would split its own path at a space.
    make += [f"PATH={shell_variables(toolchain)['PATH']}:{ROOT}/mk", "make", "-f", "Makefile"]
    steps: list[TracedCommand] = []
    if (folder / "CMakeLists.txt").exists():
        configured = run_traced(["cmake", "-S", ".", "-B", "build"], folder, toolchain, ignore)
        steps = [TracedCommand("cmake -S . -B build", configured.output)]
        if not configured.succeeded:
            return replace(configured, steps=steps)
        make += ["-C", "build"]
    make += ["-s", "SHELL=reusing-sh"]
    jobs = [f"-j{len(os.sched_getaffinity(0))}", "--output-sync=line"]
    build = run_traced([*make, *jobs], folder, toolchain, ignore)
    if not build.succeeded and re.search(_NOT_MADE_YET, build.output):
        # A Makefile that lacks a prerequisite may still work, one command at a time.
        steps += [step for step in build.steps if "***" not in step.output]
        build = run_traced(make, folder, toolchain, ignore)
    products = folder / "build" if (folder / "build" / "app").exists() else folder
    return replace(build, products=products, steps=steps + build.steps)
