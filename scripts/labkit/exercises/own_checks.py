"""Runs the checks that one exercise has to itself: the shell scripts in its task.ini."""

import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from labkit.cases.build import Build
from labkit.environment import capture
from labkit.exercises.dry_run import DryRun
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import shell_variables

_CANNOT_TELL = 3


@dataclass(frozen=True)
class Demand:
    words: str
    """Ends the sentence "The task asks that ..."."""
    met: bool | None
    """None if the built files do not show it."""


def run_checks(
    checks: Mapping[str, str], build: Build, dry: DryRun, toolchain: Toolchain
) -> Iterator[Demand]:
    """CONTRIBUTING.md describes what a script is given."""
    ptx = [launch.code.ptx for launch in dry.launches if launch.code and launch.code.ptx]
    if len(ptx) < len(dry.launches):
        ptx = []
    evidence = {
        "COMMANDS": "".join(f"{step.command}\n" for step in build.steps),
        "EVENTS": dry.events if dry.launches else "",
        "PTX": "\n".join(each.reachable for each in ptx),
        "MODULES": "".join(dict.fromkeys(each.modules for each in ptx)),
    }
    for words, script in checks.items():
        with tempfile.TemporaryDirectory() as scratch:
            env = shell_variables(toolchain) | {"SCRATCH": scratch}
            env["O"] = str(build.products.relative_to(build.directory))
            for name, text in evidence.items():
                env[name] = f"{scratch}/{name}"
                Path(env[name]).write_text(text, encoding="utf-8")
            status = capture(["bash", "-c", script], build.directory, env).returncode
        yield Demand(words, None if status == _CANNOT_TELL else status == 0)
