"""Binaries that the model makes up: the toolkit's runtimes, and outputs that do not exist yet."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from linklab.model.binary import Binary, Form, Image, Kind
from linklab.model.command import Command
from linklab.model.link import LinkInput
from linklab.symbols import REGISTRATION, WRAPPER, Role, is_device_runtime, module_id, role

_RUNTIME = re.compile(r"(?:^-l|(?:^|[/:])lib)(cudart_static|cudart|cudadevrt)(?:\.a|\.so[.\d]*)?$")
_REGISTER = frozenset({"__cudaRegisterFatBinary"})
_NONE: frozenset[str] = frozenset()
_HOST_OBJECT = Binary(Path(), "", Kind.HOST_OBJECT, -1, _NONE, _NONE, _NONE, _NONE, (), False)
_CUDA_OBJECT = replace(_HOST_OBJECT, kind=Kind.WHOLE_PROGRAM, has_device_code=True)


def runtime_name(spelling: str) -> str:
    """Return `cudart`, `cudart_static` or `cudadevrt` for an input that is one of those."""
    found = _RUNTIME.search(spelling)
    return found[1] if found else ""


def with_runtimes(inputs: Sequence[LinkInput], users: Sequence[Binary]) -> tuple[LinkInput, ...]:
    """Give each of the runtimes among some inputs the symbols that `users` expect of it."""
    wanted = {symbol for user in users for symbol in user.wanted if "cuda" in symbol}
    provided = _REGISTER | {symbol for symbol in wanted if role(symbol) is Role.RUNTIME}
    cudart = replace(_HOST_OBJECT, strong=provided)
    ids = (module_id(symbol) for symbol in wanted if symbol.startswith(WRAPPER))
    module = min(filter(is_device_runtime, ids), default="cuda_device_runtime")
    called = (symbol for user in users for symbol in user.device_wanted if "cuda" in symbol)
    on_device = frozenset(s for s in called if role(s) in (Role.DEVICE_RUNTIME, Role.RUNTIME))
    devrt = replace(_HOST_OBJECT, path=Path("libcudadevrt.a"), member="cuda_device_runtime.o")
    code = Image(Form.PTX, "", weak=on_device)
    runtimes = {
        "cudart": replace(cudart, path=Path("libcudart.so"), kind=Kind.SHARED_LIBRARY),
        "cudart_static": replace(cudart, path=Path("libcudart_static.a"), member="cudart.o"),
        "cudadevrt": replace(relocatable(devrt, module=module), images=(code,)),
    }
    return tuple(
        replace(each, binaries=(runtimes[name],)) if (name := runtime_name(each.spelling)) else each
        for each in inputs
    )


def device_link_object(path: Path, covers: Collection[str]) -> Binary:
    """The output of a device link over some modules."""
    strong = frozenset(REGISTRATION + module for module in covers)
    wanted = _REGISTER | {WRAPPER + module for module in covers} if covers else _NONE
    return replace(_CUDA_OBJECT, path=path, kind=Kind.DEVICE_LINK, strong=strong, wanted=wanted)


def object_of(source: Path, symbols: frozenset[str] = _NONE) -> Binary:
    """The whole-program object of a source that is known only to define some symbols."""
    own = frozenset(symbol for symbol in symbols if role(symbol) is not Role.WRAPPER)
    return replace(_CUDA_OBJECT, path=source, weak=own)


def compiled_by(link: Command, source: Path) -> Binary:
    """The object that a link makes of a source among its inputs. Its symbols are unknown."""
    if source.suffix != ".cu":
        return replace(_HOST_OBJECT, path=source)
    return relocatable(object_of(source)) if link.relocatable else object_of(source)


def relocatable(binary: Binary, architectures: Sequence[str] = (), module: str = "") -> Binary:
    """What an object would be if it were compiled with -dc."""
    module = module or f"{binary.path}({binary.member})"
    variables = _NONE.union(*(image.private_variables for image in binary.images))
    offered = binary.device_defined | variables
    images = [Image(Form.PTX, name, weak=offered) for name in architectures or binary.architectures]
    return replace(
        binary,
        kind=Kind.RELOCATABLE,
        strong=binary.strong | {WRAPPER + module},
        wanted=binary.wanted | {REGISTRATION + module},
        has_device_code=True,
        images=tuple(images),
    )
