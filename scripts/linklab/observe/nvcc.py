"""Completes a build's commands with what its environment and its nvcc add to them."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cache, partial

from linklab.model.command import Command, Driver
from linklab.observe.commands import read_again

_IMAGE = re.compile(r"--image3=kind=(elf|ptx|nvvm),sm=(\d+[af]?)")
_FORMS = {"elf": "sm", "ptx": "compute", "nvvm": "lto"}
_CHOOSING = ("-arch=", "-code=", "-gencode=", "-dlto")
_ADDING = ("NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS")
_SECONDS = 20


def settled(commands: Iterable[Command], environment: Mapping[str, str]) -> list[Command]:
    """Return the commands as they run in an environment. Their `words` stay as they were."""
    before, after = (environment.get(name, "").split() for name in _ADDING)
    searched = tuple(filter(None, environment.get("LIBRARY_PATH", "").split(os.pathsep)))
    which = cache(partial(shutil.which, path=environment.get("PATH")))
    ask = cache(partial(_images, {k: v for k, v in environment.items() if k not in _ADDING}))
    found = []
    for command in commands:
        if command.by_nvcc and (before or after):
            tool, *rest = command.words
            command = read_again(command, [tool, *before, *rest, *after])
        if command.by_nvcc and command.complete and not command.architectures:
            # Only the nvcc on PATH is ever run, and it cannot answer for another toolkit's.
            nvcc, named = which("nvcc"), which(command.words[0])
            if nvcc and named and os.path.samefile(named, nvcc):
                flags = sorted(flag for flag in command.flags if flag.startswith(_CHOOSING))
                command = replace(command, architectures=ask(nvcc, *flags))
        if searched and command.driver is not Driver.LINKER:
            host, device = command.library_folders + searched, command.device_folders + searched
            command = replace(command, library_folders=host, device_folders=device)
        found.append(command)
    return found


def _images(environment: Mapping[str, str], nvcc: str, *flags: str) -> tuple[str, ...]:
    """What nvcc would make with some flags. A dry run reads no input and writes nothing."""
    call = [nvcc, "--dryrun", *flags, "-dc", "probe.cu"]
    try:
        answer = subprocess.run(call, capture_output=True, env=environment, timeout=_SECONDS)
    except (OSError, subprocess.TimeoutExpired):
        return ()
    images = _IMAGE.findall(os.fsdecode(answer.stderr))
    return tuple(f"{_FORMS[kind]}_{number}" for kind, number in images)
