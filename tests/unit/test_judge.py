"""The judge's rules, on the facts that a build of case 8 gives."""

from dataclasses import replace

import pytest

from labkit.cases.build import TracedCommand
from labkit.cases.expectation import read_expectation
from labkit.cases.verdict import Run
from labkit.exercises.device_code import KernelCode, PtxTraits
from labkit.exercises.dry_run import Comparison, DryRun, Launch
from labkit.exercises.judge import Judge, KnownFix
from labkit.exercises.observation import Observation
from labkit.exercises.own_checks import Demand
from labkit.exercises.task import parse_task, read_task
from labkit.failures import LabError
from labkit.folders import ROOT
from labkit.toolchain.gpu import Gpu
from linklab.catalogue import cases, find_case
from linklab.findings import Finding

EXPECTED = read_expectation(find_case("8"))
PTX = PtxTraits("ptx", "modules", ("function",))
CODE = KernelCode(("sm_90",), 2, (8, 8), True, "machine", PTX)
LAUNCH = Launch("_Z7to_grey", "", 1, (1, 1, 1), (256, 1, 1), 0, 2048, ("a+0", "b+0"), CODE)
CHECK = Comparison("5", "7", "within 0: grey levels")
DRY = DryRun((LAUNCH,), (CHECK,), "GPU: stand-in\n")
STEPS = (
    TracedCommand("nvcc -dc colour.cu -o colour.o", ""),
    TracedCommand("nvcc colour.o main.o -o app", ""),
)
SEEN = Observation(STEPS, Run(77, "no GPU: the kernel was not run\n"), DRY)
RIGHT = Run(0, f"GPU: card\n{EXPECTED.output}")


def decide(seen, task="", gpu=False, others=(), expected=EXPECTED):
    card = Gpu(name="card", arch="sm_90") if gpu else Gpu(absent="no driver")
    fixes = [KnownFix(STEPS, dry) for dry in (DRY, *others)]
    judge = Judge(
        "missing-rdc", expected, parse_task(task, "task"), card, ("sm_90", "sm_80"), lambda: fixes
    )
    judgement = judge.decide(replace(seen, run=RIGHT) if gpu and seen.run == SEEN.run else seen)
    return f"{judgement.state}: {judgement.reason}"


def dry(**changes):
    return replace(SEEN, dry_run=replace(DRY, **changes))


def launch(**changes):
    return dry(launches=(replace(LAUNCH, **changes),))


def code(**changes):
    return launch(code=replace(CODE, **changes))


def ptx(**changes):
    return code(ptx=replace(PTX, **changes))


def built_with(command, output=""):
    return replace(SEEN, steps=(STEPS[0], TracedCommand(command, output)))


OTHER_CODE = code(machine_fingerprint="other", ptx=replace(PTX, reachable="other"))


@pytest.mark.parametrize(
    "seen",
    [
        SEEN,
        launch(kernel="_Z7renamed", image=2),
        launch(stack_bytes=4096),
        code(machine_fingerprint="fewer registers"),
        code(ptx=None),
        code(targets=("compute_80",), machine_fingerprint=""),
        built_with("nvcc", 'main.cu(3): warning #177-D: variable "ld" was never referenced\n'),
    ],
)
def test_what_does_the_same_as_the_lesson_is_solved(seen):
    assert decide(seen).startswith("solved")


@pytest.mark.parametrize("gpu", [False, True])
@pytest.mark.parametrize(
    "seen, reason",
    [
        (built_with("nvcc", "nvlink warning : SM Arch ('sm_75') not found\n"), "a linker warns"),
        (built_with("g++", "/usr/bin/ld.gold: warning: size changed\n"), "a linker warns"),
        (built_with("g++ -Wl,--allow-multiple-definition"), "only hides"),
        (built_with("g++ -Wl,--unresolved-symbols=ignore-all"), "only hides"),
        (replace(SEEN, findings=(Finding("missing-rdc", "likely", "x"),)), "is still there"),
        (replace(SEEN, findings=(Finding("stale-dlink", "certain", "x"),)), "explain stale-dlink"),
        (replace(built_with("g++ -Wl,--noinhibit-exec"), run=Run(127, "")), "only hides"),
        (replace(SEEN, run=Run(0, "")), "does not name a GPU"),
        (replace(SEEN, run=Run(139, "")), "exits with 139"),
        (code(targets=("sm_100", "compute_100")), "no device code that runs on sm_90"),
        (dry(launches=()), "launches no kernel"),
        (dry(comparisons=()), "does not check its result"),
        (dry(comparisons=(replace(CHECK, result="7"),)), "not given a kernel's result"),
    ],
)
def test_a_mistake_is_named(seen, reason, gpu):
    verdict = decide(seen, gpu=gpu)
    assert verdict.startswith("started") and reason in verdict


@pytest.mark.parametrize(
    "seen, reason",
    [
        (OTHER_CODE, "its device code"),
        (launch(block=(128, 1, 1)), "the size of a launch"),
        (launch(stack_bytes=1024), "the stack"),
        (launch(stack_bytes=1 << 30), "the stack"),
        (launch(arguments=("b+0", "a+0")), "the data that a kernel gets"),
        (dry(launches=(LAUNCH, LAUNCH)), "how many kernels"),
        (dry(comparisons=(replace(CHECK, result="6"),)), "what it gives to lab::compare"),
        (replace(SEEN, dry_run=DryRun(obstacle="it calls cudaHostAlloc")), "cudaHostAlloc"),
        (replace(launch(code=None), left_out="cannot fetch cuobjdump"), "left out: cannot fetch"),
    ],
)
def test_only_a_gpu_decides_on_a_difference(seen, reason):
    verdict = decide(seen)
    assert (
        verdict.startswith("unverified") and reason in verdict and "only a GPU can tell" in verdict
    )
    assert decide(seen, gpu=True).startswith("solved")


def test_a_gpu_does_not_vouch_for_a_changed_reference_or_tolerance():
    for change in ({"reference": "8"}, {"tolerance_and_name": "within 9: grey levels"}):
        seen = dry(comparisons=(replace(CHECK, **change),))
        assert decide(seen, gpu=True).startswith("unverified")


def test_a_fault_of_the_dry_run_gives_way_to_a_real_result():
    seen = replace(SEEN, dry_run=DryRun(fault="it reaches outside its device memory"))
    assert decide(seen).startswith("started: It builds, but it would fail on a GPU")
    assert decide(seen, gpu=True).startswith("solved")


def test_an_error_of_a_link_at_run_time_is_a_mistake():
    seen = replace(SEEN, run=Run(77, "error   : Multiple definition of 'f'\nno GPU\n"))
    assert decide(seen).startswith("started: It builds, but when it runs")


def test_a_guess_of_the_diagnoser_accuses_nobody():
    seen = replace(SEEN, findings=(Finding("stale-dlink", "possible", "x"),))
    assert decide(seen).startswith("unverified")


def test_another_known_fix_solves_it():
    assert decide(OTHER_CODE, others=[OTHER_CODE.dry_run]).startswith("solved")


def test_after_a_rebuild_new_ptx_does_not_excuse_old_machine_code():
    rebuilt = replace(EXPECTED, edit=read_expectation(find_case("30")).edit)
    assert decide(code(machine_fingerprint="old"), expected=rebuilt).startswith("unverified")


ARCHIVED = replace(SEEN, archives=(frozenset({LAUNCH.kernel}),))
OVERWRITES = TracedCommand("cp -f other/app app", "")
OPAQUE = replace(code(ptx=None), objects=(frozenset({LAUNCH.kernel}), frozenset({"_Z4luma"})))


@pytest.mark.parametrize("gpu", [False, True])
@pytest.mark.parametrize(
    "constraint, kept, broken",
    [
        ("static_libraries = 1", ARCHIVED, replace(SEEN, archives=(frozenset({"other"}),))),
        ("shared_libraries = 1", launch(library="libgrey.so"), SEEN),
        ("unchanged_files = colour.cu", SEEN, replace(SEEN, changed_files=("colour.cu",))),
        ("device_files = 2", SEEN, code(modules=1)),
        ("in_another_file = function", SEEN, ptx(from_other_files=())),
        ("in_another_file = function", OPAQUE, replace(OPAQUE, objects=OPAQUE.objects[:1])),
        ("in_another_file = variable", ptx(from_other_files=("variable",)), SEEN),
        ("in_another_file = variable", dry(reads_a_variable=True), SEEN),
        ("inlined = yes", code(has_calls=False), SEEN),
        ("machine_code = yes", SEEN, code(targets=("compute_80",), machine_fingerprint="")),
        ("runs_on_other_arch = yes", code(targets=("sm_80", "sm_90")), SEEN),
        ("same_command_for = app", SEEN, replace(SEEN, steps=(*STEPS, OVERWRITES))),
        ("same_command_for = app", SEEN, built_with("old/nvcc colour.o main.o -o app")),
    ],
)
def test_each_constraint_is_held(constraint, kept, broken, gpu):
    task = f"[constraints]\n{constraint}"
    assert decide(kept, task, gpu).startswith("solved")
    assert decide(broken, task, gpu).startswith("started: It builds, but the task asks")


def test_a_constraint_that_cannot_be_seen_is_not_taken_as_met_or_broken():
    seen = code(ptx=None, machine_fingerprint="other")
    task = "[constraints]\nin_another_file = variable"
    assert decide(seen, task, gpu=True).startswith("unverified")


@pytest.mark.parametrize(
    "met, verdict",
    [
        (True, "solved"),
        (False, "started: It builds, but the task asks that x"),
        (None, "unverified"),
    ],
)
def test_an_exercises_own_check_counts_as_a_constraint_does(met, verdict):
    assert decide(replace(OTHER_CODE, own_checks=(Demand("x", met),)), gpu=True).startswith(verdict)


@pytest.mark.parametrize(
    "text",
    [
        "[constraint]",
        "[constraints]\nthreads = 4",
        "[constraints]\ndevice_files = many",
        "[constraints]\ninlined = perhaps",
        "[constraints]\nin_another_file = kernel",
        "inlined = yes",
    ],
)
def test_a_task_with_an_unknown_key_or_a_bad_value_is_refused(text):
    with pytest.raises(LabError, match="task.ini"):
        parse_task(text, "task.ini")


@pytest.mark.parametrize("case", cases(), ids=lambda case: case.directory.name)
def test_every_case_has_a_task(case):
    assert (ROOT / "expected" / case.directory.name / "task.ini").is_file()
    read_task(case)
