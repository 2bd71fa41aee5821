"""A link lacks libcudadevrt, which holds the runtime of device code."""

from collections.abc import Iterator
from dataclasses import replace

from linklab.engine import Cause, Evidence, Finding, on_log
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.engine.link_fault import Flaw, Problem, on_fault
from linklab.model import actions as act
from linklab.model.command import Action
from linklab.model.log import BuildSystem, Stage
from linklab.symbols import Role, is_device_runtime, role

MISSING_CUDADEVRT = Cause(
    "missing-cudadevrt",
    fix="add -lcudadevrt to the device link, and to the end of the host link",
    fix_in={
        BuildSystem.CMAKE: (
            "find_package(CUDAToolkit) and target_link_libraries(<target> "
            "${CUDAToolkit_LIBRARY_DIR}/libcudadevrt.a)"
        ),
        BuildSystem.MSBUILD: "add cudadevrt.lib to Linker > Input > Additional Dependencies",
        BuildSystem.SETUPTOOLS: "add 'cudadevrt' to the extension's libraries",
    },
    test="make VERBOSE=1 | grep cudadevrt  # is it on the device link at all?",
    fires=["nvlink error : Undefined reference to '__cudaCDP2LaunchDeviceV2' in 'a.o'"],
    silent=["undefined reference to `__fatbinwrap_1a2b3c4d_4_a_cu_5e'"],
)


_HEADLINE = "the device link took in libcudadevrt, and the host link lacks it"


@on_fault(Flaw.UNDEFINED)
def not_on_the_host_link(problem: Problem) -> Iterator[Finding]:
    """nvcc gives it to every device link, and to no host link but its own."""
    if role(problem.symbol) is Role.WRAPPER and is_device_runtime(problem.symbol):
        clue = problem.clue(problem.wanter, "refers to its device code")
        action = act.AddInput(problem.link, "-lcudadevrt")
        yield problem.finding(MISSING_CUDADEVRT, [clue], [action], headline=_HEADLINE)


@on_log(Stage.HOST_LINK)
def its_module_undefined(evidence: Evidence) -> Iterator[Finding]:
    """The message alone cannot tell a library that is absent from one that comes too early."""
    for message in evidence.log.undefined(Stage.HOST_LINK, Stage.LOAD):
        if role(message.symbol) is not Role.WRAPPER or not is_device_runtime(message.symbol):
            continue
        clue = evidence.clue(message.wanted_by, "refers to its device code")
        fix = "name -lcudadevrt on the host link, after the device-link object"
        link = evidence.failed_link(message, Action.LINK)
        found = Finding(MISSING_CUDADEVRT.name, "certain", _HEADLINE, (clue,), fix)
        if link and link.position("libcudadevrt.a") is not None:
            headline = "libcudadevrt comes before the device link that needs it"
            found = Finding("library-order", "likely", headline, (clue,), fix)
        yield replace(found, explains=(message,))


@on_guess(Symptom.DEVICE_RUNTIME)
def guess(seen: Sighting) -> Iterator[Guess]:
    yield Guess(MISSING_CUDADEVRT, 6, "libcudadevrt has it, and may be missing from the link")
