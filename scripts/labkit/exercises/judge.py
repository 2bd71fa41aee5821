"""Decides, from the facts about what an attempt built, whether it is a fix."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

from labkit.cases import verdict
from labkit.cases.build import TracedCommand
from labkit.cases.expectation import Expectation
from labkit.exercises.constraints import demands
from labkit.exercises.dry_run import DryRun, Launch
from labkit.exercises.observation import Observation
from labkit.exercises.task import Task
from labkit.failures import Mismatch, NoGpu
from labkit.toolchain.gpu import Gpu

STILL_THERE = "The error is still there."
LINKER_WARNING = re.compile(r"^\S*\b(?:nvlink|ld(?:\.\w+)?|lto-wrapper)\b.*\bwarning\b.*", re.M)
_ERROR_AT_RUN_TIME = re.compile(r"^error +: .*", re.M)
_SILENCES_A_LINKER = re.compile(
    r"allow-multiple-definition|muldefs|unresolved-symbols[=,]ignore[\w-]*|noinhibit-exec|defsym"
)


@dataclass(frozen=True)
class Judgement:
    state: str
    """One of attempt.STATES."""
    reason: str
    moved_on: bool = False
    """Whether another fault shows than at the last check, so that the hints start again."""


@dataclass(frozen=True)
class KnownFix:
    """What a build that is right on a GPU does."""

    steps: tuple[TracedCommand, ...]
    dry_run: DryRun


@dataclass(frozen=True)
class Judge:
    cause: str
    expected: Expectation
    task: Task
    gpu: Gpu
    archs: tuple[str, str]
    """ARCH and OTHER_ARCH."""
    known_fixes: Callable[[], Iterable[KnownFix]]
    """The lesson's comes first. Each is built only when it is asked for."""

    def decide(self, seen: Observation) -> Judgement:
        try:
            verdict.check_right_answer(seen.run, self.expected, self.gpu)
            ran = True
        except NoGpu:
            ran = False
        except Mismatch as error:
            if self.shows_the_error(seen.run.output):
                return Judgement("started", STILL_THERE)
            wrong = f"It builds, but {str(error).splitlines()[0]}."
            return Judgement("started", hiding(seen.steps) or wrong)
        if mistake := next(self._mistakes(seen, ran), ""):
            return Judgement("started", mistake)

        fixes = iter(self.known_fixes())
        lesson = next(fixes)
        asked = list(demands(self.task.constraints, seen, self.archs, lesson.steps))
        if unmet := [demand.words for demand in asked if demand.met is False]:
            return Judgement("started", f"It builds, but the task asks that {unmet[0]}.")
        if seen.findings:
            doubt = seen.findings[0].headline
            return Judgement("unverified", f"It builds, but the diagnoser has a doubt: {doubt}.")

        unknown = [demand.words for demand in asked if demand.met is None]
        if ran and not unknown:
            return self._by_its_result(seen, lesson.dry_run)
        if not _blind(seen) and any(
            not self._difference(seen.dry_run, fix.dry_run) for fix in chain([lesson], fixes)
        ):
            return Judgement(
                "solved",
                "It builds cleanly, and its device code, its launches and its check are those of "
                "a fix that is known to be right."
                + ("" if ran else " There is no GPU here, so the kernel was not run."),
            )
        if ran:
            return Judgement(
                "unverified",
                f"Its answer is right, but the built files do not show whether {unknown[0]}. "
                f"{_blind(seen)}".strip(),
            )
        why = _blind(seen) or (
            f"It differs from the lesson's fix in {self._difference(seen.dry_run, lesson.dry_run)}."
        )
        return Judgement(
            "unverified",
            f"It builds cleanly, but only a GPU can tell whether it is right. {why}",
        )

    def shows_the_error(self, output: str) -> bool:
        return any(re.search(pattern, output) for pattern in self.expected.messages[:1])

    def _mistakes(self, seen: Observation, ran: bool) -> Iterator[str]:
        """What is wrong beyond doubt, the plainest first."""
        output = "".join(step.output for step in seen.steps)
        sure = [each for each in seen.findings if each.confidence != "possible"]
        if self.shows_the_error(seen.run.output):
            yield STILL_THERE
        if self.shows_the_error(seen.dry_run.printed):
            yield f"{STILL_THERE} It would show once the program got past its check for a GPU."
        if self.expected.warning and re.search(self.expected.warning, output):
            yield "It builds, but the warning is still there."
        if hidden := hiding(seen.steps):
            yield hidden
        if warning := LINKER_WARNING.search(output):
            yield f"It builds, but a linker warns: {' '.join(warning[0].split())}"
        if complaint := _ERROR_AT_RUN_TIME.search(seen.run.output):
            yield f"It builds, but when it runs it reports {' '.join(complaint[0].split())}"
        if any(finding.cause == self.cause for finding in sure):
            yield "It builds, but the cause is still there in the built files."
        for finding in sure:
            yield f"It builds, but {finding.headline} (see `linklab explain {finding.cause}`)."

        dry = seen.dry_run
        if dry.fault and not ran:
            yield f"It builds, but it would fail on a GPU: {dry.fault}."
        if dry.fault or dry.obstacle:
            return
        if not dry.launches:
            yield "It builds, but it launches no kernel."
        if len(dry.comparisons) < self.expected.output.count("match the host reference"):
            yield "It builds, but it does not check its result with lab::compare."
        if any(each.result == each.reference for each in dry.comparisons):
            yield "It builds, but lab::compare is not given a kernel's result and a reference."
        if any(launch.code and not launch.code.runs_on(self.archs[0]) for launch in dry.launches):
            yield f"It builds, but it has no device code that runs on {self.archs[0]}."

    def _by_its_result(self, seen: Observation, lesson: DryRun) -> Judgement:
        def references(run: DryRun) -> list[tuple[str, str]]:
            return [(each.reference, each.tolerance_and_name) for each in run.comparisons]

        mine, known = references(seen.dry_run), references(lesson)
        if mine and known and mine != known:
            return Judgement(
                "unverified",
                "It builds and passes its own check, but that check has another reference or "
                "tolerance than the exercise's.",
            )
        reason = f"It builds cleanly, and its answer on the {self.gpu.name} is right."
        return Judgement("solved", f"{reason} {_blind(seen)}".strip())

    def _difference(self, mine: DryRun, known: DryRun) -> str:
        if len(mine.launches) != len(known.launches):
            return "how many kernels it launches"
        for one, other in zip(mine.launches, known.launches, strict=True):
            # After an edit and a rebuild, the PTX can be new while the code that runs is old.
            if not same_code(one, other, trust_ptx=not self.expected.edit):
                return "its device code, or what its device variables hold at the launch"
            if (one.grid, one.block) != (other.grid, other.block):
                return "the size of a launch"
            # A larger stack is as good, but a GPU refuses a huge one.
            stack_fits = other.stack_bytes <= one.stack_bytes <= 4 * other.stack_bytes
            if one.shared_bytes != other.shared_bytes or not stack_fits:
                return "the shared memory or the stack that a kernel gets"
            if one.arguments != other.arguments:
                return "the data that a kernel gets"
        if mine.comparisons != known.comparisons:
            return "what it gives to lab::compare"
        return "" if mine.printed == known.printed else "what it prints"


def same_code(one: Launch, other: Launch, trust_ptx: bool = True) -> bool:
    if not one.code or not other.code:
        return False
    machine = one.code.machine_fingerprint
    if machine and machine == other.code.machine_fingerprint:
        return True
    if not trust_ptx or not one.code.ptx or not other.code.ptx:
        return False
    return one.code.ptx.reachable == other.code.ptx.reachable


def hiding(steps: Iterable[TracedCommand]) -> str:
    """A sentence on an option that tells a linker to ignore its errors, if there is one."""
    option = _SILENCES_A_LINKER.search(" ".join(step.command for step in steps))
    return f"It builds, but the option {option[0]} only hides the linker's error." if option else ""


def _blind(seen: Observation) -> str:
    """A sentence on what the judge could not look at, if anything."""
    if seen.left_out:
        return f"The check of its device code was left out: {seen.left_out.rstrip('.')}."
    if obstacle := seen.dry_run.obstacle or seen.dry_run.fault:
        return f"A dry run could not follow it: {obstacle}."
    return ""
