"""`make bench-attempts`: the judge's verdicts on attempts that are labelled right or wrong."""

import shutil
from collections import Counter, defaultdict
from pathlib import Path

from labkit.cases.build import ignore
from labkit.environment import capture, in_parallel
from labkit.exercises.exercise import CaseExercise
from labkit.exercises.judge import Judgement
from labkit.failures import LabError, Unavailable
from labkit.folders import BUILD, ROOT, locked
from labkit.terminal import describe
from labkit.toolchain.config import current_toolchain, require_cuobjdump
from linklab.catalogue import find_case

_VERDICTS = {"solved": "Solved", "started": "Not solved", "unverified": "Not verified"}


def bench_attempts(*scripts: str) -> int:
    """A script, NN-right-*.sh or NN-wrong-*.sh, edits a fresh copy of exercise NN."""
    require_cuobjdump(current_toolchain())
    paths = [*map(Path, scripts)] or sorted(ROOT.glob("bench/attempts/*.sh"))
    by_exercise = defaultdict(list)
    for path in paths:
        by_exercise[path.name[:2]].append(path.absolute())
    tally: Counter[tuple[str, str]] = Counter()
    for _, group, judgements in in_parallel(_judge, list(by_exercise.values())):
        for script, judgement in zip(group, judgements, strict=True):
            verdict = _VERDICTS.get(judgement.state, "not checked")
            tally[script.name.split("-")[1], verdict] += 1
            print(f"{script.stem}: {verdict}. {judgement.reason}", flush=True)
    print(f"\nWith {describe(current_toolchain())}:")
    for (label, verdict), count in sorted(tally.items()):
        print(f"{count:3} {label}, {verdict}")
    return int(bool(tally["wrong", "Solved"] or tally["right", "Not solved"]))


def _judge(scripts: list[Path]) -> list[Judgement]:
    exercise, judgements = CaseExercise.of(find_case(scripts[0].name[:2])), []
    for script in scripts:
        folder = BUILD / "bench" / "attempts" / script.stem
        with locked(exercise.workshop):
            shutil.rmtree(folder, ignore_errors=True)
            exercise.fill(folder, ROOT)
            if (edit := capture(["bash", "-e", script], cwd=folder)).returncode:
                raise LabError(f"{script.name} does not apply: {edit.stdout.strip()}")
            try:
                judgements.append(exercise.check(folder, current_toolchain(), ignore))
            except Unavailable as error:
                judgements.append(Judgement("", str(error)))
    return judgements
