"""Writes a project's files, and fixes it as the diagnoser would. Nothing is built."""

import subprocess

from linklab.engine import registry
from linklab.findings import Finding
from linklab.fixes.fix_advice import advise
from linklab.fixes.project import discover
from linklab.observe.logs.parse import read_log


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode(errors="surrogateescape"))


def advised(folder, *actions, log="", cause="missing-rdc", confidence="certain", here=None):
    """The finding with these actions, once it has been given its fix."""
    finding = Finding(cause, confidence, "it fails", actions=actions)
    project = discover(folder, read_log(log))
    return advise([finding], registry.causes(), project, here or folder)[0][0]


def apply(folder, patch):
    assert patch, "there is no patch"
    text = patch.encode(errors="surrogateescape")
    subprocess.run(["patch", "-p1", "--batch", "-F0"], cwd=folder, input=text, check=True)


def commands(folder):
    """Each command that the build files give, as a line."""
    return [" ".join(each.words) for each in discover(folder, read_log("")).record.commands]
