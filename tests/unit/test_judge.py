"""The judge's rules, on the facts that a build of case 8 gives."""

from dataclasses import replace

import pytest

from labkit.cases.build import TracedCommand
from labkit.cases.expectation import read_expectation
from labkit.cases.verdict import Run
from labkit.exercises.device_code import KernelCode, PtxTraits
from labkit.exercises.dry_run import Comparison, DryRun, Launch
from labkit.exercises.judge import Judge, KnownFix
from labkit.exercises.likeness import omissions
from labkit.exercises.observation import Observation
from labkit.exercises.own_checks import Demand
from labkit.exercises.task import parse_task, read_task
from labkit.failures import LabError
from labkit.folders import ROOT
from labkit.toolchain.gpu import Gpu
from linklab.catalogue import cases, find_case
from linklab.findings import Finding

EXPECTED = read_expectation(find_case("8"))
PTX = PtxTraits(".entry #0 #1\n.func #1", "modules", ("function",), ("_Z7to_greyv", "_Z4lumai"))
CODE = KernelCode(("sm_90",), 2, (8, 8), True, "machine", PTX)
LAUNCH = Launch("_Z7to_grey", "", 1, (1, 1, 1), (256, 1, 1), 0, 2048, ("a+0", "blank:b+0"), CODE)
CHECK = Comparison(5, 7, 0, "grey levels")
DRY = DryRun((LAUNCH,), (CHECK,), "GPU: stand-in\n", uploaded=768)
STEPS = (
    TracedCommand("nvcc -dc colour.cu -o colour.o", ""),
    TracedCommand("nvcc colour.o main.o -o app", ""),
)
SEEN = Observation(STEPS, Run(77, "no GPU: the kernel was not run\n"), DRY)
RIGHT = Run(0, f"GPU: card\n{EXPECTED.output}")


def decide(seen, task="", gpu=False, others=(), expected=EXPECTED, plain=DryRun):
    card = Gpu(name="card", arch="sm_90") if gpu else Gpu(absent="no driver")
    fixes = [KnownFix(STEPS, dry) for dry in (DRY, *others)]
    archs, task = ("sm_90", "sm_80"), parse_task(task, "task")
    judge = Judge("missing-rdc", expected, task, card, archs, lambda: fixes, plain)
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


OTHER_CODE = code(machine_fingerprint="other", ptx=replace(PTX, reachable=".entry #0 #1\n.func"))


@pytest.mark.parametrize(
    "seen",
    [
        SEEN,
        launch(kernel="_Z7renamed", image=2),
        launch(stack_bytes=4096),
        dry(printed="starting\nGPU: stand-in\n"),
        dry(comparisons=(Comparison(1, 2, 9, "a look"), replace(CHECK, reference=7 + 1e-12))),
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
        (replace(SEEN, findings=(Finding("stale-dlink", "certain", "x"),)), "It builds, but x"),
        (replace(built_with("g++ -Wl,--noinhibit-exec"), run=Run(127, "")), "only hides"),
        (replace(SEEN, run=Run(0, "")), "does not name a GPU"),
        (replace(SEEN, run=Run(139, "")), "exits with 139"),
        (code(targets=("sm_100", "compute_100")), "no device code that runs on sm_90"),
        (dry(launches=()), "launches no kernel"),
        (dry(comparisons=()), "does not check its result"),
        (dry(comparisons=(replace(CHECK, result=7),)), "not given a kernel's result"),
        (dry(comparisons=(replace(CHECK, result=0),)), "nothing that came from the GPU"),
        (dry(comparisons=(replace(CHECK, reference=8),)), "reference for grey levels"),
        (dry(comparisons=(replace(CHECK, tolerance=9),)), "a wider tolerance"),
        (dry(uploaded=756), "no longer sends the GPU 12 of the 768 bytes"),
        (replace(SEEN, run=Run(0, "GPU: card\nWRONG: grey[0] is 1\n")), "its answer is wrong"),
    ],
)
def test_a_mistake_is_named(seen, reason, gpu):
    verdict = decide(seen, gpu=gpu)
    assert verdict.startswith("started") and reason in verdict


@pytest.mark.parametrize(
    "seen, reason",
    [
        (OTHER_CODE, "luma compiles to other device code"),
        (code(machine_fingerprint="other", ptx=None), "to_grey has other machine code"),
        (launch(grid=(2, 2, 1)), "as <<<dim3(2, 2, 1), 256>>>, not as <<<1, 256>>>"),
        (launch(stack_bytes=1024), "the stack is set to 1024 bytes, not 2048"),
        (launch(stack_bytes=1 << 30), "the stack"),
        (launch(shared_bytes=4), "4 bytes of shared memory, not 0"),
        (launch(arguments=("a+0", "blank:c+0")), "other data in argument 2"),
        (launch(arguments=("a+0", "blank:b+0", "c")), "3 parameters, not 2"),
        (dry(launches=(LAUNCH, LAUNCH)), "2 launches, not 1"),
        (dry(comparisons=(replace(CHECK, result=6),)), "other values than the kernel left"),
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


@pytest.mark.parametrize(
    "seen, reason",
    [
        (launch(block=(128, 1, 1)), "fewer threads: <<<1, 128>>> in place of <<<1, 256>>>"),
        (launch(arguments=("blank:b+0", "a+0")), "the program's data in argument 1"),
        (launch(stack_bytes=0), "the default stack"),
    ],
)
def test_the_lessons_kernel_is_not_right_with_less_unless_a_gpu_shows_it(seen, reason):
    assert decide(seen).startswith("started") and reason in decide(seen)
    assert decide(seen, gpu=True).startswith("solved")


def test_a_deleted_launch_is_not_solved_unless_the_task_allows_fewer():
    two = replace(DRY, launches=(LAUNCH, LAUNCH))
    assert list(omissions(DRY, two, 0)) == ["it makes 1 of the program's 2 launches"]
    assert not list(omissions(DRY, two, 1))


def test_data_may_move_from_an_upload_into_a_kernels_parameters():
    seen = code(parameters=(8, 8, 12))
    assert not list(omissions(replace(seen.dry_run, uploaded=756), DRY, 0))


def test_more_printing_on_a_gpu_is_still_solved():
    run = Run(0, f"starting...GPU: card\npixel 0{EXPECTED.output}done\n")
    assert decide(replace(SEEN, run=run), gpu=True).startswith("solved")


DEBUG_PTX = replace(PTX, reachable="other", modules=".target sm_90, debug")
DEBUG_CODE = replace(CODE, machine_fingerprint="other", ptx=DEBUG_PTX)


def debugged(plain, lesson=None, **changes):
    """The verdict on a build with -G, whose twin without it has the dry run `plain`."""
    seen = launch(**{"stack_bytes": 0, "code": DEBUG_CODE} | changes)
    return decide(seen, plain=lambda: plain, others=[lesson] if lesson else [])


def test_a_debug_build_is_judged_by_its_twin_without_the_debugging():
    right = launch(stack_bytes=0).dry_run
    assert debugged(right, lesson=right).startswith("solved")
    assert debugged(OTHER_CODE.dry_run, lesson=right).startswith("unverified")
    assert debugged(DryRun(), lesson=right).startswith("unverified")


def test_a_twin_does_not_vouch_for_a_stack_or_for_a_linkers_choice():
    assert "can change the answer" in debugged(DRY, stack_bytes=2048)
    undecided = replace(CODE, ptx=None, machine_fingerprint="other")
    assert "can change the answer" in debugged(DRY, code=undecided)


@pytest.mark.parametrize(
    "output, cause, as_given, progress",
    [
        ("ptxas fatal   : Unresolved extern function '_Z10brightness6uchar3'", None, True, False),
        ("ptxas fatal   : Unresolved extern function '_Z10brightness6uchar3'", "x", False, True),
        ("nvlink error   : Undefined reference to 'f'", "missing-rdc", False, True),
        ("Makefile:3: *** missing separator.  Stop.", None, False, False),
    ],
)
def test_a_changed_error_is_progress_unless_it_may_be_a_slip(output, cause, as_given, progress):
    judge = Judge("missing-rdc", EXPECTED, parse_task("", "task"), Gpu(), ("", ""), list)
    findings = [Finding(cause, "certain", "a lacks b")] if cause else []
    judgement = judge.failure(output, findings, "It does not build.")
    assert (judgement.as_given, judgement.progress) == (as_given, progress)
    assert as_given or ("a lacks b" if cause else "missing separator") in judgement.reason


def test_a_fault_of_the_dry_run_gives_way_to_a_real_result():
    seen = replace(SEEN, dry_run=DryRun(fault="it reaches outside its device memory"))
    assert decide(seen).startswith("started: It builds, but it would fail on a GPU")
    assert decide(seen, gpu=True).startswith("solved")


def test_an_error_of_a_link_at_run_time_is_a_mistake():
    seen = replace(SEEN, run=Run(77, "error   : Multiple definition of 'f'\nno GPU\n"))
    assert decide(seen).startswith("started: It builds, but when it runs")


def test_debug_options_are_no_change_of_a_rule():
    seen = built_with("nvcc -g -G colour.o main.o -o app")
    assert decide(seen, "[constraints]\nsame_command_for = app").startswith("solved")


def test_a_guess_of_the_diagnoser_accuses_nobody():
    seen = replace(SEEN, findings=(Finding("stale-dlink", "possible", "x"),))
    assert decide(seen).startswith("unverified")


def test_another_known_fix_solves_it():
    assert decide(OTHER_CODE, others=[OTHER_CODE.dry_run]).startswith("solved")


def test_after_a_rebuild_new_ptx_does_not_excuse_old_machine_code():
    rebuilt = replace(EXPECTED, edit=read_expectation(find_case("30")).edit)
    assert decide(code(machine_fingerprint="old"), expected=rebuilt).startswith("unverified")


ARCHIVED = replace(SEEN, archives=(frozenset({LAUNCH.kernel}),))
BYPASSED = replace(SEEN, links_a_library=False)
OVERWRITES = TracedCommand("cp -f other/app app", "")
OPAQUE = replace(code(ptx=None), objects=(frozenset({LAUNCH.kernel}), frozenset({"_Z4luma"})))


@pytest.mark.parametrize("gpu", [False, True])
@pytest.mark.parametrize(
    "constraint, kept, broken",
    [
        ("static_libraries = 1", ARCHIVED, replace(SEEN, archives=(frozenset({"other"}),))),
        ("shared_libraries = 1", launch(library="libgrey.so"), SEEN),
        ("unchanged_files = colour.cu", SEEN, replace(SEEN, changed_files=("colour.cu",))),
        ("function_in_library = yes", replace(SEEN, links_a_library=True), BYPASSED),
        ("child_launches = 1", ptx(reachable="__cudaCDP2LaunchDeviceV2"), SEEN),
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
