"""A global object's constructor launches a kernel that the runtime has not been told of yet."""

from collections.abc import Iterator

from linklab.binaries import elf
from linklab.engine import Cause, Evidence, Finding
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.engine.registry import on_files_behind
from linklab.model.binary import Binary
from linklab.model.reach import reached
from linklab.observe.logs import wordings
from linklab.symbols import demangle

EARLY_LAUNCH = Cause(
    "launch-before-registration",
    fix=(
        "launch no kernel before main: make the object a local of main, or a static local of a "
        "function that returns it"
    ),
    test="gdb -ex 'b main' -ex run PROGRAM  # does the error come before main is reached?",
    fires=["launch: cudaErrorInvalidResourceHandle"],
)

UNKNOWN_KERNEL = (wordings.INVALID_HANDLE, wordings.INVALID_DEVICE_FUNCTION)
"""What the launch of an unregistered kernel gives; which of them depends on the runtime."""

_LAUNCH = "__cudaPushCallConfiguration"
_REGISTERS = "__sti____cudaRegisterAll"
_CONSTRUCTORS = ("_GLOBAL__sub_I_", "_Z41__static_initialization_and_destruction", "__cxx_global_")


@on_files_behind(*UNKNOWN_KERNEL)
def launches_before_main(evidence: Evidence) -> Iterator[Finding]:
    """A constructor in one object calls a function that launches, in an object linked after it."""
    pool = evidence.files.named
    objects = [unit for unit in pool.units if not unit.is_linked and unit.extent.size]
    launchers = {
        s: u for u in objects if u.has_device_code and _LAUNCH in u.wanted for s in u.strong
    }
    for user in (unit for unit in objects if not unit.wanted.isdisjoint(launchers)):
        for function in sorted(_reached(user, _CONSTRUCTORS) & launchers.keys()):
            owner = launchers[function]
            products = (product for product in pool.products() if _is_ahead(user, owner, product))
            if _LAUNCH in _reached(owner, (function,)) and (product := next(products, None)):
                yield Finding(
                    EARLY_LAUNCH.name,
                    "likely",
                    f"{evidence.name(product)} launches a kernel before it is registered",
                    (
                        evidence.clue(user, f"has a global that calls {demangle(function)}"),
                        evidence.clue(owner, "launches there, and is registered after that"),
                    ),
                )


def _reached(unit: Binary, starts: tuple[str, ...]) -> set[str]:
    """What the functions whose names start so go on to call, within one object and out of it."""
    file = elf.Elf(unit.extent)
    own = {symbol.name: symbol for symbol in file.symbols() if symbol.type == elf.FUNCTION}
    first = (name for name in own if name.startswith(starts))
    return set(reached(first, lambda name: file.calls(own[name]) if name in own else ()))


def _is_ahead(first: Binary, second: Binary, product: Binary) -> bool:
    """Tell whether a product starts one of its objects before another."""
    if not all(unit.sources and unit.sources <= product.sources for unit in (first, second)):
        return False
    file, source, starts = elf.Elf(product.extent), "", {}
    for symbol in file.symbols():
        if symbol.type == elf.FILE:
            source = symbol.name
        elif symbol.name.startswith(_CONSTRUCTORS) or _REGISTERS in symbol.name:
            starts[symbol.address] = source
    # lld leaves the addresses to relocations.
    rows = (
        *file.rows(file.section(".init_array"), "<Q"),
        *file.rows(file.section(".rela.dyn"), "<16xQ"),
    )
    order = (starts.get(address) for (address,) in rows)
    return next((s for s in order if s in first.sources | second.sources), "") in first.sources


@on_guess(*UNKNOWN_KERNEL)
def guess(seen: Sighting) -> Iterator[Guess]:
    weight = 2 if seen.symptom is wordings.INVALID_HANDLE else 0.5
    reason = "a global object's constructor may launch the kernel before main"
    yield Guess(EARLY_LAUNCH, weight, reason)
