"""Carries out a fix's actions in a CMake project, as properties and calls on its own targets."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path

from linklab.fixes.cmake_device_links import RESOLVE, SEPARABLE, DeviceLinkEditor
from linklab.fixes.cmake_editor import FIND_CUDA, is_on, quoted
from linklab.fixes.draft import Draft
from linklab.fixes.flow import Unplaceable, real
from linklab.fixes.project import Project
from linklab.model import actions as do
from linklab.model.command import Action

_LTO = "INTERPROCEDURAL_OPTIMIZATION"
_TOOLKIT_LIBRARY = re.compile(
    r"(?:cu(?:dart|blas(?:Lt)?|fftw?|rand|solver|sparse|pti|File)|nvrtc|nvjpeg|nvJitLink|npp\w+?)"
    r"(?:_static)?|culibos|nvToolsExt"
)


def edited(
    project: Project, draft: Draft, actions: Sequence[do.FixAction]
) -> tuple[Draft, list[Path]]:
    """Return the edited files, and the built files that would outlive the edit."""
    fixer = _Fixer(project, draft)
    for action in actions:
        fixer.apply(action)
    fixer.finish()
    return fixer.draft, fixer.stale


class _Fixer(DeviceLinkEditor):
    def __init__(self, project: Project, draft: Draft) -> None:
        super().__init__(project, draft)
        self.by_ninja = (project.folder / "build.ninja").exists()
        self.added: set[tuple[str, str]] = set()

    def apply(self, action: do.FixAction) -> None:
        output = self.flow.output_of(action.step)
        target = self._target(output)
        assert output
        match action:
            case _ if self.about(target, *FIND_CUDA):
                self._for_find_cuda(target, action)
            case do.CompileRelocatable():
                self._make_separable(target)
            case do.CompileAsCuda():
                self.enable_cuda(target)
                self._set_on_source(target, output, "LANGUAGE CUDA")
                self._make_separable(target)
                self._build_for(target, action.architectures, if_new=True)
            case do.AddSource():
                self._add_source(output, action)
            case do.AddDeviceLink():
                self._add_device_link(target, output, action)
            case do.DropDeviceLink() if self.outputs(target, Action.ARCHIVE):
                self._unseal(target)
                self.stale.append(output)
            case do.AddInput():
                self._add(target, output, action.input, action.wanted_by)
            case do.DropInput():
                self._drop(target, output, action.input)
            case do.MoveInput():
                needy = self.flow.file_of(self.flow.makers[output], action.after)
                self.link(
                    self.owners.get(needy or output, target),
                    self._item(target, output, action.input),
                )
            case do.SetArchitectures():
                self._build_for(target, action.architectures)
            case do.AddFlag():
                self._add_flag(target, output, action.flag)
            case do.DropFlag():
                self._drop_flag(target, action.flag)
            case do.MakeStatic():
                self._make_static(target, output)
            case do.Rebuild():
                self.stale.append(output)
            case _:
                raise Unplaceable

    def _for_find_cuda(self, target: str, action: do.FixAction) -> None:
        """Such a target is set up by variables, and device-links only its own sources."""
        call = self.definitions(target)[0]
        if not call.is_direct:
            raise Unplaceable
        if isinstance(action, do.AddSource):
            name = quoted(self.path_for(target, real(action.source)))
            sources = [argument for _, _, argument in self.sources(target)]
            before_options = takewhile(lambda each: each.value != "OPTIONS", sources)
            self.edit([call.arguments[0], *before_options][-1].span.after, f" {name}")
        elif not isinstance(action, do.CompileRelocatable):
            raise Unplaceable
        elif (target, SEPARABLE) not in self.added:
            if any(item == SEPARABLE for _, item in self.added):
                raise Unplaceable
            self.added.add((target, SEPARABLE))
            self.edit(call.span.before, f"set({SEPARABLE} ON)\n")

    def _make_separable(self, target: str) -> None:
        self.set_property(target, SEPARABLE, "ON")
        self.opened.append(target)
        # The Makefile generator does not recompile for this property, as Ninja does.
        if not self.by_ninja:
            self.stale += [o for o in self._objects(target) if not self.flow.makers[o].relocatable]

    def _set_on_source(self, target: str, compiled: Path, setting: str) -> None:
        """The property holds for the whole folder, so no other target may compile the source."""
        source = self.flow.inputs(compiled)[0]
        if self.flow.users(source) != [compiled]:
            raise Unplaceable
        folder = self.definitions(target)[0].folder
        earlier = [c for c in self.trace.named("set_source_files_properties") if c.folder == folder]
        name = quoted(self.path_for(target, source))
        self.add(target, f"set_source_files_properties({name} PROPERTIES {setting})", earlier)
        self.stale.append(compiled)

    def _add_source(self, link: Path, action: do.AddSource) -> None:
        """The source joins the target whose other sources lie beside it."""
        source = real(action.source)
        linked = [link, *self.flow.inputs(link)]
        targets = list(dict.fromkeys(self.owners[each] for each in linked if each in self.owners))
        targets += [name for name in self.links(targets[0]) if self.about(name, "add_library")]
        listed = {target: [file for file, _, _ in self.sources(target)] for target in targets}

        def fit(target: str) -> tuple[bool, bool]:
            # Device code in a shared library would be out of this link's reach.
            is_shut = (
                action.relocatable and target != targets[0] and self.outputs(target, Action.LINK)
            )
            is_beside = any(file.parent == source.parent and file.suffix for file in listed[target])
            return source in listed[target], is_beside and not is_shut

        target = max(targets, key=fit)
        if source not in listed[target]:
            name = quoted(self.path_for(target, source))
            self.add(target, f"target_sources({target} PRIVATE {name})")
        elif any(command.as_cuda for command in self.flow.makers.values()):
            raise Unplaceable
        self.enable_cuda(target)
        if source.suffix != ".cu":
            name = quoted(self.path_for(target, source))
            self.add(target, f"set_source_files_properties({name} PROPERTIES LANGUAGE CUDA)")
        self._build_for(target, action.architectures, if_new=True)
        if action.relocatable and not is_on(self.property_of(target, SEPARABLE)):
            self._make_separable(target)

    def _add_device_link(self, target: str, link: Path, action: do.AddDeviceLink) -> None:
        self.enable_cuda(target)
        has_own = not set(map(real, action.inputs)).isdisjoint(self._objects(target))
        if has_own and not self.property_of(target, RESOLVE):
            self.set_property(target, SEPARABLE, "ON")
        else:
            self.set_property(target, RESOLVE, "ON")
        self._build_for(target, action.architectures, if_new=True)
        if not any("cudart" in name for name in self.flow.makers[link].inputs):
            self._add(target, link, "-lcudart")

    def _item(self, target: str, link: Path, name: str) -> str:
        """What target_link_libraries calls an input."""
        file = self.flow.file_of(self.flow.makers[link], name)
        if file in self.owners:
            return self.owners[file]
        if file:
            path = self.path_for(target, file)
            near = not path.startswith("../../../")
            return quoted(f"${{CMAKE_CURRENT_SOURCE_DIR}}/{path}" if near else file.as_posix())
        if _TOOLKIT_LIBRARY.fullmatch(name[2:]):
            return f"CUDA::{name[2:]}"
        # A target without CUDA sources has no -L for the toolkit.
        special = {
            "-lcuda": "CUDA::cuda_driver",
            "-lcudadevrt": "${CUDAToolkit_LIBRARY_DIR}/libcudadevrt.a",
        }
        return special.get(name, name[2:])

    def _add(self, target: str, link: Path, name: str, wanted_by: str = "") -> None:
        """One call serves both links, and CMake gives nvlink each open library that ld gets."""
        file = self.flow.file_of(self.flow.makers[link], name)
        owner = self.owners.get(file) if file else None
        is_object = file and self.flow.is_made_by(file, Action.COMPILE)
        if is_object and self.outputs(self._target(file), Action.LINK):
            raise Unplaceable
        host_links = self.outputs(target, Action.LINK)
        linked = {self.owners.get(each) for link in host_links for each in self.flow.inputs(link)}
        linked |= set() if host_links else {*self.links(target)}
        item = self._item(target, link, name)
        needy = self._archive_to_extend(wanted_by) if owner and not is_object else None
        wanted = {(target, item), (needy or target, item)}
        if self.added.isdisjoint(wanted) and not (owner and owner in linked):
            self.added |= wanted
            self.link(needy or target, item)

    def _archive_to_extend(self, name: str) -> str | None:
        """A library that links what it needs mends all its users, unless it is exported."""
        target = self.owners.get(real(name)) if name else None
        exported = (call.values for call in self.trace.named("install", "export"))
        if not target or any(target in values for values in exported):
            return None
        is_followed = self.about(target, "add_library") and self.outputs(target, Action.ARCHIVE)
        return target if is_followed else None

    def _drop(self, target: str, link: Path, name: str) -> None:
        file = self.flow.file_of(self.flow.makers[link], name)
        if file and self.flow.is_made_by(file, Action.COMPILE):
            owner, source = self._target(file), self.flow.inputs(file)[0]
            if file in self.stale:
                return None
            if len(self.outputs(owner, Action.COMPILE)) < 2 or owner != target:
                raise Unplaceable
            for listed, call, argument in self.sources(owner):
                if listed == source and self.written_once(call, argument.value):
                    self.stale.append(file)
                    return self.remove(argument)
            return self._set_on_source(owner, file, "HEADER_FILE_ONLY ON")
        if name in self.flow.makers[link].host_only_inputs:
            return None
        item = self._item(target, link, name)
        for call in self.about(target, "target_link_libraries"):
            if found := self.written_once(call, item):
                return self.remove(found)
        raise Unplaceable

    def _add_flag(self, target: str, output: Path, flag: str) -> None:
        command = self.flow.makers[output]
        if flag.endswith("-fPIC"):
            return self.set_property(target, "POSITION_INDEPENDENT_CODE", "ON")
        if re.fullmatch("-cudart[ =]shared", flag):
            return self.set_property(target, "CUDA_RUNTIME_LIBRARY", "Shared")
        if flag.startswith("-L"):
            return self.add(target, f"target_link_directories({target} PRIVATE {quoted(flag[2:])})")
        if flag.startswith("-Xlinker -rpath="):
            folders = filter(
                None, [self.property_of(target, "BUILD_RPATH"), flag.partition("=")[2]]
            )
            return self.set_property(target, "BUILD_RPATH", ";".join(folders))
        if flag == "-dlto":
            # CMake passes over the property, without a word, for all, all-major and native.
            if not command.architectures:
                raise Unplaceable
            return self.set_property(target, _LTO, "ON")
        option = flag.replace(" ", "=")
        language = "CUDA" if command.as_cuda else "CXX"
        name, option = {
            Action.COMPILE: ("compile", f"$<$<COMPILE_LANGUAGE:{language}>:{option}>"),
            Action.DEVICE_LINK: ("link", f"$<DEVICE_LINK:{option}>"),
        }.get(command.action, ("link", f"$<HOST_LINK:{flag.removeprefix('-Xcompiler ')}>"))
        calls = self.about(target, f"target_{name}_options")
        if not any(option in call.values for call in calls):
            self.add(target, f"target_{name}_options({target} PRIVATE {option})", calls)
        return None

    def _drop_flag(self, target: str, flag: str) -> None:
        if flag.endswith("lto") and is_on(self.property_of(target, _LTO)):
            return self.set_property(target, _LTO, "OFF")
        whole = re.compile(rf"(?:\$<\$<[^>]*>:|\$<\w+:)?-?{re.escape(flag)}>?")
        calls = self.about(target, "target_compile_options", "target_link_options")
        for call in calls:
            for value in filter(whole.fullmatch, call.values):
                if found := self.written_once(call, value):
                    return self.remove(found)
        raise Unplaceable

    def _make_static(self, target: str, library: Path) -> None:
        call, *others = self.definitions(target)
        if others or call.name != "add_library":
            raise Unplaceable
        if kind := self.written_once(call, "SHARED"):
            self.edit(kind.span, "STATIC")
        elif call.is_direct and not {"SHARED", "MODULE", "STATIC"} & set(call.values):
            self.edit(call.arguments[0].span.after, " STATIC")
        elif "STATIC" not in call.values:
            raise Unplaceable
        if any(self.flow.makers[user].shared for user in self.flow.users(library, Action.LINK)):
            self.set_property(target, "POSITION_INDEPENDENT_CODE", "ON")
        if is_on(self.property_of(target, RESOLVE)):
            self.set_property(target, RESOLVE, "OFF")
        if not is_on(self.property_of(target, SEPARABLE)):
            self._make_separable(target)
        self.opened.append(target)
        self.stale += self.outputs(target, Action.LINK, Action.DEVICE_LINK)
