"""Puts a case's own builds to the judge, so that the tests need not build them again."""

from checks import CaseChecks
from labkit.cases.build import Build
from labkit.exercises.workshop import Workshop
from labkit.folders import locked
from labkit.toolchain.config import current_toolchain, require_cuobjdump
from linklab.catalogue import find_case


def judge_own_builds(case_name: str, variant: str) -> None:
    """Prints a line with the variant's verdict, and after `fixed`, one for each other fix."""
    case, toolchain = find_case(case_name), current_toolchain()
    require_cuobjdump(toolchain)
    workshop = Workshop(case, toolchain)
    built = CaseChecks(case, toolchain, workshop.expected).built

    def report(name: str, build: Build, *others: Build) -> None:
        judgement = workshop.judge(
            build, lambda: map(workshop.known_fix, [built("fixed"), *others]), lambda step: None
        )
        print(f"{judgement.state}: {name}: {judgement.reason}")

    report(variant, built(variant))
    for name in workshop.task.other_fixes if variant == "fixed" else ():
        with locked(workshop.folder):
            build = workshop.build_fix(name)
            report(name, build, build)
