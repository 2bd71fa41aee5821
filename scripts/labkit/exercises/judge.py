"""Decides, from the facts about what an attempt built, whether it is a fix."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from labkit.cases import verdict
from labkit.cases.build import TracedCommand
from labkit.cases.expectation import Expectation
from labkit.exercises.constraints import demands
from labkit.exercises.dry_run import DryRun
from labkit.exercises.likeness import difference, omissions, shortfalls
from labkit.exercises.observation import Observation
from labkit.exercises.task import Task
from labkit.failures import Mismatch, NoGpu
from labkit.toolchain.gpu import Gpu
from linklab.findings import Finding

LINKER_WARNING = re.compile(r"^\S*\b(?:nvlink|ld(?:\.\w+)?|lto-wrapper)\b.*\bwarning\b.*", re.M)
ERROR_LINE = r"(?i)\b(error|fatal) *:|undefined|multiple definition|WRONG|cudaError"
_MATCHES = "values match the host reference"
_ERROR_AT_RUN_TIME = re.compile(r"^error +: .*", re.M)
_SILENCES_A_LINKER = re.compile(
    r"allow-multiple-definition|muldefs|unresolved-symbols[=,]ignore[\w-]*|noinhibit-exec|defsym"
)
_DEBUGGING_IN_PTX = re.compile(r"^\.target .*debug|\bvprintf\b", re.M)


@dataclass(frozen=True)
class Judgement:
    state: str
    """One of attempt.STATES."""
    reason: str
    as_given: bool = False
    """Whether the fault that shows is the one that the exercise began with."""
    progress: bool = False
    """Whether that fault is gone, and another shows in its place."""
    moved_on: bool = False
    """Whether another fault shows than at the last check, so that the hints start again."""
    cause: str = ""
    evidence: Sequence[str] = ()
    """The diagnoser's name for the fault that shows now, and its sentences about it."""


STILL_THERE = Judgement("started", "The error is still there.", as_given=True)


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
    undebugged: Callable[[], DryRun] = DryRun
    """Builds the attempt again, without its options for debugging and its kernels' printing."""

    def failure(self, output: str, findings: Sequence[Finding], opening: str) -> Judgement:
        """The verdict on a build, or a program, that ended with this output."""
        sure = [each for each in findings if each.confidence != "possible"]
        same_cause = not sure or any(each.cause == self.cause for each in sure)
        if self._shows_the_error(output) and same_cause:
            return STILL_THERE
        if sure:
            return _diagnosed(f"{opening} The error has changed: now", sure[0])
        line = next((each for each in output.splitlines() if re.search(ERROR_LINE, each)), "")
        quoted = " ".join((line or output.strip().rpartition("\n")[2]).split())
        # An error that the diagnoser does not know is as likely to come from a slip.
        reason = f"{opening} The error has changed: {quoted}" if quoted else opening
        return Judgement("started", reason, progress=bool(findings))

    def decide(self, seen: Observation) -> Judgement:
        try:
            verdict.check_ran(seen.run, self.gpu)
            if "WRONG: " in seen.run.output:
                raise Mismatch("its answer is wrong")
            ran = True
        except NoGpu:
            ran = False
        except Mismatch as error:
            if hidden := hiding(seen.steps):
                return Judgement("started", hidden)
            opening = f"It builds, but {str(error).splitlines()[0]}."
            return self.failure(seen.run.output, seen.findings, opening)
        if mistake := next(self._faults(seen), None):
            return mistake
        if gap := next(self._gaps(seen, ran), ""):
            return Judgement("started", f"It builds, but {gap}.")

        fixes = iter(self.known_fixes())
        lesson = next(fixes)
        constraints, dry = self.task.constraints, seen.dry_run
        asked = list(demands(constraints, seen, self.archs, lesson.steps))
        if unmet := [demand.words for demand in asked if demand.met is False]:
            return Judgement("started", f"It builds, but the task asks that {unmet[0]}.")
        if dry.launches and (gap := next(omissions(dry, lesson.dry_run, constraints.launches), "")):
            rule = "The task asks that the program still does all that it did."
            return Judgement("started", f"It builds, but {gap}. {rule}")
        if not ran and (gap := next(shortfalls(dry, lesson.dry_run), "")):
            return Judgement("started", f"It builds, but {gap}.")
        if seen.findings:
            doubt = seen.findings[0].headline
            return Judgement("unverified", f"It builds, but the diagnoser has a doubt: {doubt}.")

        unknown = [demand.words for demand in asked if demand.met is None]
        if ran and not unknown:
            reason = f"It builds cleanly, and its answer on the {self.gpu.name} is right."
            return Judgement("solved", f"{reason} {_blind(seen)}".strip())
        why = _blind(seen) or self._unlike(seen, lesson, fixes)
        if not why:
            return Judgement(
                "solved",
                "It builds cleanly, and its device code, its launches and its check are those of "
                "a fix that is known to be right."
                + ("" if ran else " There is no GPU here, so the kernel was not run."),
            )
        if ran:
            return Judgement(
                "unverified",
                f"Its answer is right, but the built files do not show whether {unknown[0]}. {why}",
            )
        return Judgement(
            "unverified", f"It builds cleanly, but only a GPU can tell whether it is right. {why}"
        )

    def _shows_the_error(self, output: str) -> bool:
        return any(re.search(pattern, output) for pattern in self.expected.messages[:1])

    def _faults(self, seen: Observation) -> Iterator[Judgement]:
        """What is wrong with the build beyond doubt, the plainest first."""
        output = "".join(step.output for step in seen.steps)
        sure = [each for each in seen.findings if each.confidence != "possible"]
        if self._shows_the_error(seen.run.output):
            yield STILL_THERE
        if self._shows_the_error(seen.dry_run.printed):
            later = "It would show once the program got past its check for a GPU."
            yield replace(STILL_THERE, reason=f"{STILL_THERE.reason} {later}")
        if self.expected.warning and re.search(self.expected.warning, output):
            yield replace(STILL_THERE, reason="It builds, but the warning is still there.")
        if hidden := hiding(seen.steps):
            yield Judgement("started", hidden)
        if warning := LINKER_WARNING.search(output):
            reason = f"It builds, but a linker warns: {' '.join(warning[0].split())}"
            yield Judgement("started", reason, progress=True)
        if complaint := _ERROR_AT_RUN_TIME.search(seen.run.output):
            reason = f"It builds, but when it runs it reports {' '.join(complaint[0].split())}"
            yield Judgement("started", reason, progress=True)
        if any(finding.cause == self.cause for finding in sure):
            reason = "It builds, but the cause is still there in the built files."
            yield replace(STILL_THERE, reason=reason)
        for finding in sure:
            yield _diagnosed("It builds, but", finding)

    def _gaps(self, seen: Observation, ran: bool) -> Iterator[str]:
        """What the program does, or leaves undone, that no right one would."""
        dry, checks = seen.dry_run, self.expected.output.count(_MATCHES)
        if dry.fault and not ran:
            yield f"it would fail on a GPU: {dry.fault}"
        if ran and seen.run.output.count(_MATCHES) < checks:
            yield "it does not check its result with lab::compare"
        if dry.fault or dry.obstacle:
            return
        if not dry.launches:
            yield "it launches no kernel"
        if len(dry.comparisons) < checks:
            yield "it does not check its result with lab::compare"
        if sum(each.result != each.reference for each in dry.comparisons) < checks:
            yield "lab::compare is not given a kernel's result and a reference"
        if any(launch.code and not launch.code.runs_on(self.archs[0]) for launch in dry.launches):
            yield f"it has no device code that runs on {self.archs[0]}"

    def _unlike(self, seen: Observation, lesson: KnownFix, others: Iterable[KnownFix]) -> str:
        """A sentence on how it differs from the lesson's fix, unless it is like some known fix."""
        # After an edit and a rebuild, the PTX can be new while the code that runs is old.
        trust_ptx = not self.expected.edit
        runs = [seen.dry_run]
        if difference(seen.dry_run, lesson.dry_run, trust_ptx) and _may_be_debugged(seen):
            plain = self.undebugged()
            if _stands_for(plain, seen.dry_run):
                runs.append(plain)
            elif plain.launches and not difference(plain, lesson.dry_run, trust_ptx):
                return (
                    "Only what you added for debugging sets it apart from the lesson's fix, but "
                    "in this program that can change the answer."
                )
        for fix in chain([lesson], others):
            if any(not difference(run, fix.dry_run, trust_ptx) for run in runs):
                return ""
        return f"Unlike in the lesson's fix, {difference(runs[-1], lesson.dry_run, trust_ptx)}."


def hiding(steps: Iterable[TracedCommand]) -> str:
    """A sentence on an option that tells a linker to ignore its errors, if there is one."""
    option = _SILENCES_A_LINKER.search(" ".join(step.command for step in steps))
    return f"It builds, but the option {option[0]} only hides the linker's error." if option else ""


def _diagnosed(opening: str, finding: Finding) -> Judgement:
    reason = f"{opening} {finding.headline}."
    return Judgement(
        "started", reason, progress=True, cause=finding.cause, evidence=finding.evidence[1:]
    )


def _may_be_debugged(seen: Observation) -> bool:
    codes = (launch.code for launch in seen.dry_run.launches if launch.code)
    return any(not code.ptx or _DEBUGGING_IN_PTX.search(code.ptx.modules) for code in codes)


def _stands_for(plain: DryRun, debugged: DryRun) -> bool:
    """Code for debugging needs more stack, and can leave a linker a choice that inlining hid."""
    return len(plain.launches) == len(debugged.launches) and all(
        one.code and other.code and (other.code.ptx or not one.code.ptx) and not other.stack_bytes
        for one, other in zip(plain.launches, debugged.launches, strict=True)
    )


def _blind(seen: Observation) -> str:
    """A sentence on what the judge could not look at, if anything."""
    if seen.left_out:
        return f"The check of its device code was left out: {seen.left_out.rstrip('.')}."
    if obstacle := seen.dry_run.obstacle or seen.dry_run.fault:
        return f"A dry run could not follow it: {obstacle}."
    return ""
