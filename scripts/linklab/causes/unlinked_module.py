"""A program gives the driver relocatable code that no device link has finished."""

import os
import re
from collections.abc import Iterator

from linklab.binaries import device, elf, find
from linklab.causes.driver_too_old import IMAGE_REFUSED
from linklab.engine import Cause, Evidence, Finding
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.engine.registry import on_files_behind
from linklab.model.log import Topic
from linklab.symbols import demangle

UNLINKED_MODULE = Cause(
    "unlinked-module",
    fix="link the module with the code that it calls (nvcc -dlink -cubin), and load the result",
    test="cuobjdump -symbols CUBIN | grep 'GLOBAL.* U _Z'; grep '^.extern .func' PTX",
    fires=["cuModuleGetFunction: CUDA_ERROR_NOT_FOUND", "cuModuleLoad: CUDA_ERROR_INVALID_PTX"],
    silent=["cuModuleLoad: CUDA_ERROR_FILE_NOT_FOUND"],
)

_NOT_FOUND = Topic(
    r"CUDA_ERROR_NOT_FOUND",
    r"cuModuleGetFunction.{0,80}not found",
    headline="the driver does not find a name in a module; often the cause is not the link but "
    'the name, which is mangled unless the kernel is extern "C"',
)
_LOADS = "cuModuleLoad"
_LINKS = re.compile(r"cuLink[AC]|nvJitLink")


@on_files_behind(_NOT_FOUND, IMAGE_REFUSED)
def loaded_as_it_is(evidence: Evidence) -> Iterator[Finding]:
    """A program loads modules and links none, and one that it holds or names lacks a function."""
    products = evidence.files.named.products()
    for unit in (unit for unit in products if find.mentions(unit.path, _LOADS)):
        held = elf.Elf(unit.extent).constants()
        text, imports = elf.text(*held), " ".join(unit.wanted)
        # A program that does not import the driver's functions asks for them by their names.
        calls = imports if _LOADS in imports else text
        others = (name for each in products for name in each.wanted | each.defined)
        links = "libnvoptix" in text or any(map(_LINKS.search, (calls, *others)))
        if _LOADS in calls and not links:
            names = re.findall(r"\0([\w./-]+\.(?:ptx|cubin))(?=\0)", text)
            # A module that it holds may record the commands that made it, and so name its inputs.
            names = [name for name in names if f" -o {name} " not in text]
            held += map(elf.whole, filter(os.path.isfile, map(unit.path.parent.joinpath, names)))
            headline = f"{evidence.name(unit)} loads a module that has not been linked"
            for extent in held:
                for name in sorted(device.lacked_by_modules(extent)):
                    clue = evidence.clue(extent.path, f"has a module that lacks {demangle(name)}")
                    yield Finding(UNLINKED_MODULE.name, "likely", headline, (clue,))


@on_guess(_NOT_FOUND, IMAGE_REFUSED)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(UNLINKED_MODULE, 1, "a module compiled with -rdc=true may not have been linked")
