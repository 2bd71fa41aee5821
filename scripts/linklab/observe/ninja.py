"""Asks ninja for the commands of a build, whoever wrote its build.ninja."""

import json
import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from linklab.errors import InputError
from linklab.model.command import Origin
from linklab.observe import recipes
from linklab.observe.recipes import Invocation

_SECONDS = 60


def invocations(program: str, folder: Path) -> Iterator[Invocation]:
    """Yield every command, with its response file written out. This writes nothing."""
    try:
        words = [program, "-t", "compdb", "-x"]
        done = subprocess.run(words, cwd=folder, capture_output=True, timeout=_SECONDS, check=True)
        entries = json.loads(done.stdout.decode(errors="surrogateescape"))
    except (OSError, subprocess.SubprocessError, ValueError) as error:
        raise InputError(f"ninja did not list the commands of {folder}: {error}") from error
    for entry in entries:
        # CMake and Meson keep a target's objects in a folder that is named after it.
        files = f"{entry.get('output')} {entry.get('file')}"
        target = re.search(r"CMakeFiles/([^/]+)\.dir/|([^/ ]+)\.p/", files)
        origin = Origin(target[1] or target[2] if target else "")
        yield from recipes.invocations(entry["command"], str(folder), origin)
