"""Runs a build's compiles, archives and links again in its copy, to see what an edit has done.

Only the commands that make, CMake or ninja gave are run, and no other part of a recipe.
"""

import os
import re
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from linklab.errors import InputError
from linklab.model.command import Command
from linklab.observe.flow import Flow
from linklab.observe.scratch import Scratch

# nvcc only warns when device code uses the host's functions or variables.
_HOST_ONLY = re.compile(r"warning #20(?:01[134]|09\d)-D")


class Replay:
    """Remembers what each file of the copy was made by, so that nothing is made twice."""

    def __init__(self, scratch: Scratch, first: Flow, environment: Mapping[str, str]) -> None:
        self._scratch, self._environment = scratch, environment
        self._made_by = {output: first.words(output) for output in first.makers}

    def outdate(self, outputs: Iterable[Path]) -> None:
        """Take some files to be out of date, though their commands are the same."""
        for output in outputs:
            self._made_by.pop(output, None)

    def build(self, flow: Flow, wanted: Iterable[Path]) -> tuple[bool, str]:
        """Bring some files up to date. Return whether that worked, and a log of it."""
        needed = [file for file in flow.upstream(wanted) if file in flow.makers]
        order = TopologicalSorter({f: [i for i in flow.inputs(f) if i != f] for f in needed})
        try:
            order.prepare()
        except CycleError as error:
            raise InputError("the build's steps depend on one another in a circle") from error
        log = []
        remade: set[Path] = set()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            while ready := order.get_ready():
                due = [f for f in ready if f in flow.makers and self._is_due(f, flow, remade)]
                for output in due:
                    self._made_by.pop(output, None)
                    self._scratch.clear(output)
                # One command may make several objects, and several may fill one archive.
                jobs = {(flow.makers[f].folder, *flow.words(f)): flow.steps[f] for f in due}
                results = list(pool.map(self._run, jobs.values()))
                log += [text for _, text in results]
                for output in (file for file in due if self._scratch.of(file).exists()):
                    self._made_by[output] = flow.words(output)
                    remade.add(output)
                if not all(worked for worked, _ in results):
                    self.outdate(flow.downstream(due)[len(due) :])
                    return False, "".join(log)
                order.done(*ready)
        return True, "".join(log)

    def _is_due(self, output: Path, flow: Flow, remade: set[Path]) -> bool:
        copy, inputs = self._scratch.of(output), flow.inputs(output)
        if self._made_by.get(output) != flow.words(output) or not copy.exists():
            return True
        times = (file.stat().st_mtime for file in map(self._scratch.of, inputs) if file.exists())
        return not remade.isdisjoint(inputs) or max(times, default=0) > copy.stat().st_mtime

    def _run(self, commands: list[Command]) -> tuple[bool, str]:
        log = f"make: Entering directory '{self._scratch.of(commands[0].folder)}'\n"
        for command in commands:
            words = list(map(self._scratch.inward, command.words))
            if self._scratch.inward(command.output) == command.output and command.output in words:
                raise InputError(f"{command.output} lies outside the project")
            status, text = self._scratch.call(words, command.folder, self._environment)
            log += text
            if status or _HOST_ONLY.search(text):
                return False, f"{log}FAILED: {self._scratch.of(command.output)}\n"
        return True, log
