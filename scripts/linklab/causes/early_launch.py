"""A global object's constructor launches a kernel that the runtime has not been told of yet."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from linklab.binaries.calls import CallGraph, HostSymbol
from linklab.engine import Cause, Clue, Evidence, Finding, on_files, on_log
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.model.binary import Binary
from linklab.model.log import Stage
from linklab.observe.logs import wordings
from linklab.symbols import REGISTRATION, demangle, source_stem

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

_REGISTERS = "__sti____cudaRegisterAll"
_REGISTERS_KERNELS = "__nv_cudaEntityRegisterCallback"


@on_log(Stage.LOAD)
def failed_launch(evidence: Evidence) -> Iterator[Finding]:
    """The error has several causes, and the program shows whether this is the one."""
    if evidence.log.notices(*UNKNOWN_KERNEL):
        yield from launches_before_main(evidence)


@on_files
def launches_before_main(evidence: Evidence) -> Iterator[Finding]:
    """Follow the calls of each constructor that runs ahead of a file's registration."""
    for product in evidence.files.named.products():
        if product.has_device_code and product.sources:
            yield from _in_product(evidence, product, CallGraph(product.path))


def _in_product(evidence: Evidence, product: Binary, graph: CallGraph) -> Iterator[Finding]:
    initialisers = graph.initialisers()
    ready = _registered_at(graph, initialisers)
    failed = tuple(evidence.log.notices(*UNKNOWN_KERNEL))
    # What an earlier constructor reaches has been judged at a worse moment already.
    seen: set[HostSymbol] = set()
    for place, initialiser in enumerate(initialisers[: max(ready.values(), default=0)]):
        for kernel, registration in _launches(graph, initialiser, seen):
            if ready.get(registration.object_number, 0) > place:
                name = demangle(kernel.name).removeprefix("void ")
                yield Finding(
                    EARLY_LAUNCH.name,
                    "certain" if failed else "likely",
                    f"{evidence.name(product)} launches {name} before it is registered",
                    (
                        Clue(_source(initialiser), "has a global whose constructor launches it"),
                        Clue(_source(registration), "defines it, and is registered after that"),
                    ),
                    explains=failed,
                )


def _registered_at(graph: CallGraph, initialisers: list[HostSymbol]) -> dict[int, int]:
    """For each CUDA object, the place among the initialisers at which its kernels become known."""
    places = {f.object_number: at for at, f in enumerate(initialisers) if _REGISTERS in f.name}
    modules = [
        number
        for number, place in places.items()
        if any(f.name.startswith(REGISTRATION) for f in graph.callees(initialisers[place]))
    ]
    # A device link registers its kernels when the last of its modules has reported.
    if sum("__cudaPrelinkedFatbins" in v.name for v in graph.variables.values()) == 1:
        places |= dict.fromkeys(modules, max((places[number] for number in modules), default=0))
    return places


def _launches(
    graph: CallGraph, start: HostSymbol, seen: set[HostSymbol]
) -> Iterator[tuple[HostSymbol, HostSymbol]]:
    """The kernels that a function goes on to launch, each with the function that registers it."""
    waiting = [start]
    while waiting:
        function = waiting.pop()
        if function not in seen:
            seen.add(function)
            callees = graph.callees(function)
            waiting += callees
            # A launch stub, inlined or not, makes this call and then passes its kernel's address.
            if any(callee.name == "__cudaPopCallConfiguration" for callee in callees):
                registrations = _registrations(graph)
                kernels = set(graph.mentioned(function)).difference(callees) & registrations.keys()
                yield from ((k, registrations[k]) for k in sorted(kernels, key=lambda k: k.name))


@lru_cache(maxsize=1)
def _registrations(graph: CallGraph) -> dict[HostSymbol, HostSymbol]:
    """For each kernel that only one object registers, the function that does it."""
    found = defaultdict(list)
    for function in graph.functions.values():
        if _REGISTERS in function.name or _REGISTERS_KERNELS in function.name:
            for kernel in set(graph.mentioned(function)).difference(graph.callees(function)):
                found[kernel].append(function)
    return {kernel: functions[0] for kernel, functions in found.items() if len(functions) == 1}


def _source(symbol: HostSymbol) -> str:
    is_cuda = symbol.source.endswith(".cudafe1.cpp")
    return f"{source_stem(symbol.source)}.cu" if is_cuda else symbol.source or "an object"


@on_guess(*UNKNOWN_KERNEL)
def guess(seen: Sighting) -> Iterator[Guess]:
    weight = 2 if seen.symptom is wordings.INVALID_HANDLE else 0.5
    reason = "a global object's constructor may launch the kernel before main"
    yield Guess(EARLY_LAUNCH, weight, reason)
