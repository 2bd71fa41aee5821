"""A kernel launches another without relocatable device code, or waits for it."""

import re
from collections.abc import Iterator

from linklab.causes.missing_rdc import SEPARATE_COMPILATION, relocatable_actions
from linklab.engine import Cause, Evidence, Finding, on_notice
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.model.log import Notice, Stage

LAUNCH_WITHOUT_RDC = Cause(
    "launch-without-rdc",
    fix="compile with -dc (-rdc=true -c), and link with nvcc or add -dlink",
    fix_in=SEPARATE_COMPILATION,
    test="grep -n '<<<' SOURCE.cu  # is one of these launches inside device code?",
    fires=["error: kernel launch from __device__ or __global__ functions requires separate"],
    silent=["ptxas fatal : Unresolved extern function '_Z4dragf'"],
)
DEVICE_SYNCHRONIZE_REMOVED = Cause(
    "device-synchronize-removed",
    fix="move the work that follows the wait into a kernel launched into cudaStreamTailLaunch",
    test="grep -rn DeviceSynchronize SOURCE_DIR  # is one of these inside device code?",
    fires=['error: calling a __host__ function("cudaDeviceSynchronize") from a __global__'],
    silent=["undefined reference to `cudaDeviceSynchronize'"],
)

_DEVICE = r"\W*_*(?:global|device)_*\W*"
_WAIT = re.compile(r"\w*DeviceSynchronize")


@on_notice(
    rf"kernel launch from {_DEVICE} or {_DEVICE} functions req",
    r"reference to __global__ function .* in __(?:global|device)__ function",
    rf"calling a \W*_*global.* from a {_DEVICE}.* only allowed on",
)
def launch_from_device_code(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    clue = evidence.clue(notice.file or "the file", "is compiled as a whole program")
    headline = "a launch from device code needs relocatable device code"
    actions = relocatable_actions(evidence, notice)
    yield Finding(LAUNCH_WITHOUT_RDC.name, "certain", headline, (clue,), actions=actions)


@on_notice(
    r"calling a \W*_*host_*\W* function\W*cudaDeviceSynchronize",
    r"cudaDeviceSynchronize\W* is undefined in (?:device code)",
    r"Use of cudaDeviceSynchronize from device code",
    r"reference to __host__ function \WcudaDeviceSynchronize",
)
def wait_in_device_code(evidence: Evidence, notice: Notice) -> Iterator[Finding]:
    clue = evidence.clue(notice.file or "the file", "waits inside a kernel")
    headline = "device code calls cudaDeviceSynchronize, which CUDA 12 removed there"
    yield Finding(DEVICE_SYNCHRONIZE_REMOVED.name, "certain", headline, (clue,))


@on_guess(Symptom.IN_ONE_FILE, Symptom.DEVICE_RUNTIME)
def guess_wait(seen: Sighting) -> Iterator[Guess]:
    is_alone = all(message.symbol == seen.symbol for message in seen.log.undefined(*Stage))
    if _WAIT.match(seen.name) and is_alone:
        weight = 4.5 if seen.symptom is Symptom.IN_ONE_FILE else 9
        yield Guess(DEVICE_SYNCHRONIZE_REMOVED, weight, "from CUDA 12, device code cannot call it")
