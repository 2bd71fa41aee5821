"""What a kernel's code is, from the images that its program registered."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from labkit.environment import capture
from labkit.exercises.machine_code import MachineCode
from labkit.exercises.ptx_code import PtxProgram, Reach
from labkit.failures import Unavailable
from labkit.toolchain.toolkit import version_key
from linklab.model.binary import serves

Code = TypeVar("Code")
_ENTRY = re.compile(r"^Fatbin (\w+) code:$", re.MULTILINE)
_ARCHITECTURE = re.compile(r"^arch = sm_(\w+)|\bsm=(\w+)", re.MULTILINE)
_DEVICE_RUNTIME = re.compile(r"^\.(?:visible|weak) \.func.*__cudaCDP2LaunchDevice", re.MULTILINE)


@dataclass(frozen=True)
class PtxTraits:
    """What only PTX shows. Objects for LTO have none that can be read."""

    reachable: str
    """All that the kernel can reach, with numbers in place of names."""
    modules: str
    """The whole PTX of its image, as it was compiled."""
    from_other_files: tuple[str, ...]
    """`function` and `variable`, if it uses one that another file defines."""
    names: tuple[str, ...] = ()
    """Those of the definitions in `reachable`, which has one on each line."""


@dataclass(frozen=True)
class KernelCode:
    targets: tuple[str, ...]
    """Such as `sm_90` and `compute_90`."""
    modules: int
    """How many source files went into its image."""
    parameters: tuple[int, ...]
    has_calls: bool
    machine_fingerprint: str
    ptx: PtxTraits | None

    def runs_on(self, arch: str) -> bool:
        return any(serves(target, arch) for target in self.targets)


class RegisteredImage:
    """A fatbin and, if a device link made it, the modules that went into that link."""

    def __init__(self, files: Sequence[Path], cuobjdump: str, arch: str) -> None:
        self._arch = arch
        own = _entries(cuobjdump, files[0], "-elf", "-ptx")
        self._machine = {t: MachineCode(dump) for t, dump in own.items() if t.startswith("sm")}
        modules = [_entries(cuobjdump, file, "-ptx") for file in files[1:]] or [own]
        self._modules = [
            {target: dump.partition("\n.version")[2] for target, dump in module.items()}
            for module in modules
            if not any(map(_DEVICE_RUNTIME.search, module.values()))
        ]
        ptx = [_best(module, "compute", arch) or "" for module in self._modules]
        self._text = "".join(ptx)
        self._ptx = PtxProgram([f".version{text}" for text in ptx if all(ptx)])

    def code_of(self, kernel: str, read: Sequence[str], written: Mapping[str, str]) -> KernelCode:
        """The host has `read` some variables, and may have got a pointer to more code so."""
        with_kernel = {target: code for target, code in self._machine.items() if code.has(kernel)}
        machine = _best(with_kernel, "sm", self._arch)
        reach = self._ptx.reach([kernel], written)
        # Reading back what the kernel uses anyway, as for printing it, adds nothing.
        used = {each.name for each in reach.definitions} if reach else set()
        if read := [name for name in read if name not in used]:
            reach = self._ptx.reach([kernel, *read], written)
        # The driver can compile PTX for an architecture if every module has some for it.
        portable = {
            target
            for module in self._modules
            for target in module
            if target.startswith("compute")
            and all(_best(other, "compute", target) is not None for other in self._modules)
        }
        parameters = reach.definitions[0].parameters if reach else ()
        return KernelCode(
            targets=(*with_kernel, *sorted(portable)),
            modules=len(self._modules),
            parameters=machine.parameters(kernel) if machine else parameters,
            has_calls=machine.has_calls if machine else bool(reach and " call" in reach.text),
            machine_fingerprint=machine.fingerprint([kernel, *read], written) if machine else "",
            ptx=_traits(reach, self._text) if reach else None,
        )


def _traits(reach: Reach, modules: str) -> PtxTraits:
    kernel, *used = reach.definitions
    foreign = [each for each in used if each.module != kernel.module and each.linkage != ".weak"]
    kinds = sorted({"function" if each.is_function else "variable" for each in foreign})
    names = tuple(each.name for each in reach.definitions)
    return PtxTraits(reach.text, modules, tuple(kinds), names)


def _entries(cuobjdump: str, file: Path, *options: str) -> dict[str, str]:
    """What cuobjdump prints for each target in a fatbin, or for the only one of a cubin."""
    result = capture([cuobjdump, *options, file])
    if result.returncode:
        raise Unavailable(f"cuobjdump cannot read its device code ({result.stdout.strip()[:80]})")
    cubin, *parts = _ENTRY.split(result.stdout)
    forms = {"elf": "sm", "ptx": "compute"}
    return {
        f"{forms[form]}_{found[1] or found[2]}": dump
        for form, dump in zip(["elf", *parts[::2]], [cubin, *parts[1::2]], strict=True)
        if form in forms and (found := _ARCHITECTURE.search(dump))
    }


def _best(by_target: Mapping[str, Code], form: str, arch: str) -> Code | None:
    """The newest code of one form that suits an architecture, as the driver would choose."""
    suited = [target for target in by_target if target.startswith(form) and serves(target, arch)]
    return by_target[max(suited, key=version_key)] if suited else None
