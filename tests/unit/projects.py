"""Writes a project's files, and puts them to the real make. Its compilers only touch files."""

import os
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from linklab.engine import registry
from linklab.findings import Finding
from linklab.fixes.advice import advise, anchored
from linklab.fixes.trial import Cure, Placing, Trial
from linklab.model.log import Log
from linklab.observe.logs.parse import read_log
from linklab.observe.make import MakeRun
from linklab.observe.project import as_make_tells, discover
from linklab.observe.scratch import Scratch

COMPILER = '#!/bin/sh\nwhile [ $# -gt 1 ]; do [ "$1" != -o ] || touch "$2"; shift; done\n'


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="surrogateescape"))


@contextmanager
def asked(folder, *arguments):
    """The project as make tells it, and its copy."""
    with tempfile.TemporaryDirectory() as tools, tempfile.TemporaryDirectory() as prefix:
        for name in ("nvcc", "g++"):
            Path(tools, name).write_text(COMPILER)
            Path(tools, name).chmod(0o755)
        run = MakeRun(("make", *arguments), folder, {"PATH": f"{tools}:{os.environ['PATH']}"})
        scratch = Scratch(Path(prefix).resolve(), [folder], 600)
        yield as_make_tells(discover(folder, Log()), [run], scratch), scratch


def commands(folder, *arguments):
    """Each command that make gives, as a line."""
    with asked(folder, *arguments) as (project, _):
        return [" ".join(each.words) for each in project.record.commands]


def tried(folder, *actions):
    """The finding with these actions, once they have been tried in a copy."""
    with asked(folder) as (project, scratch):
        findings = [anchored(Finding("missing-rdc", "certain", "x", actions=actions), project)]
        cure = Trial(project, scratch, lambda *_: []).cure(findings)
        return advise(findings, registry.causes(), project, folder, cure, Log())[0][0]


def advised(folder, *actions, log="", cause="missing-rdc", command=()):
    """The finding with these actions, when nothing is tried."""
    project = discover(folder, read_log(log), command=command)
    findings = [Finding(cause, "certain", "it fails", actions=actions)]
    return advise(findings, registry.causes(), project, folder, Cure([Placing()]), Log())[0][0]


def apply(folder, patch):
    assert patch, "there is no patch"
    text = patch.encode(errors="surrogateescape")
    words = ["patch", "-p1", "--batch", "-F0", "--binary"]
    subprocess.run(words, cwd=folder, input=text, check=True)
