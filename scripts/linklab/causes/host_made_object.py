"""A kernel calls a virtual function of an object that was constructed on the host."""

from collections.abc import Iterator

from linklab.engine import Cause
from linklab.engine.guessing import Guess, Sighting, on_guess
from linklab.model.log import Topic

HOST_MADE_OBJECT = Cause(
    "host-made-object",
    fix="construct an object that has virtual functions in a kernel, and copy only its data",
    test="cuobjdump -symbols PROGRAM | c++filt | grep vtable  # is a class in use not listed?",
    fires=["an illegal memory access was encountered", "cudaErrorIllegalInstruction"],
    silent=["Illegal instruction (core dumped)"],
)

KERNEL_FAULT = Topic(
    r"illegal memory access",
    r"an illegal instruction was",
    r"cudaErrorIllegal(?:Address|Instruction)",
    headline="a kernel faulted; the usual cause is not the build but an index or a pointer that "
    "is out of range, which compute-sanitizer finds",
)


@on_guess(KERNEL_FAULT)
def guess(seen: Sighting) -> Iterator[Guess]:
    """No file shows where an object is made, so this is never more than a guess."""
    reason = "a kernel may call a virtual function of an object that was copied from the host"
    yield Guess(HOST_MADE_OBJECT, 1, reason)
