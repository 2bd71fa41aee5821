"""`make bench-mysteries`: how often `linklab run` names a true fault of a mystery first."""

import json
import shutil
import subprocess
from collections import Counter
from typing import Any

from labkit.capstone.building import build_project
from labkit.capstone.faults import BUILDS, Files, write_files
from labkit.capstone.mystery import Mystery
from labkit.environment import clean_environment
from labkit.folders import BUILD, locked
from labkit.toolchain.config import current_toolchain, require_cuobjdump, shell_variables

_FOLDER = BUILD / "bench" / "mysteries" / "copy"
_COMMANDS = {"make": ["make", "run"], "cmake": ["cmake", "--build", "build", "--target", "run"]}
_AFRESH = {"make": "--always-make", "cmake": "--clean-first"}


def bench_mysteries(*seeds: str) -> int:
    """Seeds take their count of faults, and their build, in turn."""
    require_cuobjdump(current_toolchain())
    tally: Counter[str] = Counter()
    for seed in map(int, seeds) if seeds else range(1, 61):
        mystery = Mystery(str(seed), seed % 3 + 1, BUILDS[seed % 2])
        slips = mystery.slips()
        is_silent = all(fault.needs_gpu for fault in slips)
        findings = _diagnose(mystery.files(*slips.values()), mystery.build, is_silent)
        causes = [fault.case.cause for fault in slips]
        right = bool(findings) and findings[0]["cause"] in causes
        tally["true fault first" if right else "missed"] += 1
        wrong = [each for each in findings if each["cause"] not in causes]
        tally["wrong and certain"] += any(each["confidence"] == "certain" for each in wrong)
        named = [f"{each['cause']} ({each['confidence']})" for each in findings]
        print(seed, "ok" if right else "MISSED", mystery.build, causes, named, flush=True)
    print(dict(tally))
    return int(bool(tally["wrong and certain"]) or tally["missed"] > tally["true fault first"] / 19)


def _diagnose(files: Files, build: str, is_silent: bool) -> list[dict[str, Any]]:
    """What can be built is built first, from remembered objects, as after a user's first make.

    After a success, `run` judges only what it saw built, so a silent fault is built again.
    """
    toolchain = current_toolchain()
    env = clean_environment() | shell_variables(toolchain) | {"ARGS": "--check-only"}
    with locked(_FOLDER):
        shutil.rmtree(_FOLDER, ignore_errors=True)
        write_files(files, _FOLDER)
        build_project(_FOLDER, toolchain)
        command = ["linklab", "run", "--json", "--", *_COMMANDS[build]]
        command += [_AFRESH[build]] if is_silent else []
        report = subprocess.run(command, cwd=_FOLDER, env=env, capture_output=True).stdout
    return list(json.loads(report)["findings"])
