"""Keeps a CMake project's relocatable code device-linked exactly once, whatever an edit opens."""

import re
from collections.abc import Sequence
from pathlib import Path

from linklab.fixes.cmake_editor import CMakeEditor, is_on
from linklab.fixes.draft import Draft
from linklab.fixes.flow import Unplaceable, machine_code
from linklab.fixes.project import Project
from linklab.model.command import Action

SEPARABLE = "CUDA_SEPARABLE_COMPILATION"
RESOLVE = "CUDA_RESOLVE_DEVICE_SYMBOLS"


class DeviceLinkEditor(CMakeEditor):
    """Knows when CMake gives a target a device link."""

    def __init__(self, project: Project, draft: Draft) -> None:
        super().__init__(project, draft)
        self.stale: list[Path] = []
        self.opened: list[str] = []
        """The targets whose device code the edits leave for a later device link."""

    def _target(self, output: Path | None) -> str:
        if output not in self.owners:
            raise Unplaceable
        return self.owners[output]

    def _objects(self, target: str) -> list[Path]:
        return [o for o in self.outputs(target, Action.COMPILE) if self.flow.makers[o].as_cuda]

    def _build_for(self, target: str, architectures: Sequence[str], if_new: bool = False) -> None:
        """With `if_new`, a target that has CUDA sources keeps its architectures."""
        numbers = sorted(name[3:] for name in machine_code(architectures))
        present = re.findall(r"\d+[af]?", self.property_of(target, "CUDA_ARCHITECTURES"))
        if not numbers and not if_new:
            raise Unplaceable
        if numbers and not (if_new and (self._objects(target) or sorted(present) == numbers)):
            self.set_property(target, "CUDA_ARCHITECTURES", ";".join(numbers))

    def _unseal(self, target: str) -> None:
        self.set_property(target, RESOLVE, "OFF")
        self.opened += [each for each in (target, *self.links(target)) if each not in self.opened]

    def finish(self) -> None:
        """See to it that the opened code is device-linked once, by what finally links it.

        CMake device-links a separable program or shared library, and also any target at all
        that is not separable and links a separable static library.
        """
        for target in self.opened:
            for link in self._final_links(target):
                is_by_itself = self._device_links_by_itself(self._target(link), target)
                for sealer in self._sealers(target, link) if is_by_itself else ():
                    self._unseal(sealer)
                    self.stale += self.outputs(sealer, Action.DEVICE_LINK)
        opened = [target for target in self.opened if target in self.owners.values()]
        archives = {target for target in opened if self.outputs(target, Action.ARCHIVE)}
        separable = {each for each in archives if is_on(self.property_of(each, SEPARABLE))}
        for archive in self.flow.makers:
            if self.flow.is_made_by(archive, Action.ARCHIVE) and archive in self.owners:
                wrapper = self.owners[archive]
                if (
                    separable.intersection(self.links(wrapper))
                    and not self.property_of(wrapper, RESOLVE)
                    and not is_on(self.property_of(wrapper, SEPARABLE))
                ):
                    self.set_property(wrapper, RESOLVE, "OFF")
        for target in opened:
            for link in self._final_links(target):
                final = self._target(link)
                if self._sealers(target, link) or self._device_links_by_itself(final, target):
                    continue
                self.set_property(final, RESOLVE, "ON")
                if not (self._objects(final) or self.has_cuda(final)):
                    self.enable_cuda(final)
                    architectures = self.flow.makers[self._objects(target)[0]].architectures
                    self._build_for(final, architectures, if_new=True)

    def _is_sealed(self, target: str) -> bool:
        """Whether it is a static library with a device link of its own."""
        is_archive = self.outputs(target, Action.ARCHIVE)
        return bool(is_archive) and is_on(self.property_of(target, RESOLVE))

    def _final_links(self, target: str) -> list[Path]:
        """The host links that take a target's device code before it is device-linked."""
        objects = [] if self._is_sealed(target) else self._objects(target)
        holders = [*objects, *(a for o in objects for a in self.flow.users(o, Action.ARCHIVE))]
        return [link for each in holders for link in self.flow.users(each, Action.LINK)]

    def _sealers(self, target: str, link: Path) -> list[str]:
        """The static libraries on a link whose own device links take a target's code."""
        given = dict.fromkeys(filter(None, map(self.owners.get, self.flow.inputs(link))))
        return [each for each in given if self._is_sealed(each) and target in self.links(each)]

    def _device_links_by_itself(self, final: str, target: str) -> bool:
        if not (self._objects(final) or self.has_cuda(final)):
            return False
        if setting := self.property_of(final, RESOLVE):
            return is_on(setting)
        reasons = [final] + [target] * bool(self.outputs(target, Action.ARCHIVE))
        return any(is_on(self.property_of(each, SEPARABLE)) for each in reasons)
