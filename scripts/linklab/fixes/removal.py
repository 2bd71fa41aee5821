"""Decides whether advice may remove built files."""

import os
from pathlib import Path

from linklab.binaries import subprocesses
from linklab.model.command import Action
from linklab.observe.flow import Flow


def is_removable(files: list[Path], flow: Flow) -> bool:
    """Whether the build is known to make each of them again, whole, from files that are there."""
    for file in flow.upstream(files):
        if not (flow.makers[file].complete if file in flow.makers else os.path.exists(file)):
            return False
    for file in files:
        inputs = flow.inputs(file)
        if file in inputs or file not in flow.makers:
            return False
        # A rule may only add to an archive that came with the project.
        if flow.is_made_by(file, Action.ARCHIVE):
            members = subprocesses.output("ar", "t", file).splitlines()
            if not {Path(name).name for name in members} <= {each.name for each in inputs}:
                return False
    return True
