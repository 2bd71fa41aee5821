"""Breaks healthy projects, applies linklab's patches and commands blindly, and builds again."""

import argparse
import difflib
import email
import fnmatch
import json
import os
import shutil
import subprocess
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[3]
ROUNDS = 2
WANTED_SHARE = 0.7
# The lab's own make passes down --no-builtin-rules, and these projects use those rules.
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
GOOD = ("right cause first", "offered a patch", "cured", "right line", "no alarm")
MISSES = ("WRONG CAUSE FIRST", "FALSE ALL-CLEAR")
FATAL = ("WRONG CERTAIN", "DID NOT CURE", "HARM", "WRONG LINE", "FALSE ALARM", "ERROR")


@dataclass
class Trial:
    """One breakage, or one healthy project, as bench/projects/README.md describes them."""

    name: str
    file: Path
    folder: Path
    notes: list[str] = field(default_factory=list)

    def header(self, key: str) -> list[str]:
        own = email.message_from_string(self.file.read_text())
        project = email.message_from_string(self.file.with_name("healthy.txt").read_text())
        return own.get_all(key) or project.get_all(key) or []

    def words(self, key: str) -> list[str]:
        return " ".join(self.header(key)).split()

    def shell(self, line: str, text: str = "") -> subprocess.CompletedProcess[str]:
        command = ["timeout", "600", "sh", "-ec", line]
        done = subprocess.run(
            command, cwd=self.folder, env=ENVIRONMENT, input=text, capture_output=True, text=True
        )
        with open(f"{self.folder}.log", "a") as log:
            log.write(f"$ {line}\n{text}{done.stderr}{done.stdout}[status {done.returncode}]\n")
        return done

    def lay_out(self) -> None:
        for layer in self.words("Project"):
            shutil.copytree(self.file.parents[2] / layer, self.folder, dirs_exist_ok=True)
        if self.file.suffix == ".patch":
            self.shell("patch -p1 --force --fuzz=0", self.file.read_text()).check_returncode()
        for line in self.header("Prepare"):
            self.shell(line).check_returncode()

    def build(self) -> tuple[bool, dict[str, Any]]:
        """Return whether all is well, and linklab's report on the build."""
        done = self.shell(f"linklab run --json -- {self.header('Build')[0]}")
        well = succeeded(done) and self.shell("linklab inspect .").returncode == 0
        report = json.loads(done.stdout)
        for finding in report["findings"][:1]:
            self.notes.append(
                str([finding[key] for key in ("cause", "confidence", "fix", "where")])
            )
        return well, report

    def follow(self, findings: list[dict[str, Any]]) -> bool:
        """Apply the patches and run the commands. Return whether they all worked."""
        results = []
        for finding in findings:
            if finding["patch"]:
                results.append(self.shell("patch -p1 --force", finding["patch"]))
            results += [self.shell(line) for line in finding["commands"]]
        return all(done.returncode == 0 for done in results)

    def is_harmed(self) -> bool:
        return not all(succeeded(self.shell(line)) for line in self.header("Harm"))

    def is_blamed(self, place: dict[str, Any], broken: dict[Path, list[str]]) -> bool:
        """Say whether a place was a line to blame before any patch moved it."""
        file, line = (self.folder / place["file"]).resolve(), place["line"]
        if file not in broken:
            return False
        matcher = difflib.SequenceMatcher(None, broken[file], file.read_text().splitlines())
        for _, old_start, old_end, start, end in matcher.get_opcodes():
            if start < line <= end:
                old_line = min(old_start + line - start, old_end)
                return f"{file.relative_to(self.folder)}:{old_line}" in self.words("Blame")
        return False


def succeeded(done: subprocess.CompletedProcess[str]) -> bool:
    return done.returncode == 0 and "nvlink warning" not in done.stdout + done.stderr


def judge_healthy(trial: Trial) -> list[str]:
    well, report = trial.build()
    if trial.is_harmed():
        raise ValueError("a Harm command fails on the healthy project")
    return ["no alarm" if well and not report["findings"] else "FALSE ALARM"]


def judge_broken(trial: Trial) -> list[str]:
    causes = trial.words("Causes")
    files = [trial.folder / place.partition(":")[0] for place in trial.words("Blame")]
    broken = {file: file.read_text().splitlines() for file in files}
    _, report = trial.build()
    findings = report["findings"]
    right = findings and findings[0]["cause"] in causes
    marks = ["right cause first" if right else "WRONG CAUSE FIRST"]
    if not (findings or report["problems"] or report["unexplained"]):
        marks.append("FALSE ALL-CLEAR")
    seen, patched, applied, well = list(findings), set(), True, False
    for _ in range(ROUNDS):
        if well or not any(each["patch"] or each["commands"] for each in findings):
            break
        patched |= {each["cause"] for each in findings if each["patch"]}
        applied = trial.follow(findings) and applied
        well, report = trial.build()
        findings = report["findings"]
        seen += findings
    if any(each["confidence"] == "certain" and each["cause"] not in causes for each in seen):
        marks.append("WRONG CERTAIN")
    if patched and applied and well:
        return [*marks, "offered a patch", "cured"] + (["HARM"] if trial.is_harmed() else [])
    only_words = findings and not any(
        each["patch"] or each["cause"] in patched for each in findings
    )
    if patched and not (applied and only_words and len(trial.header("Causes")) > 1):
        return [*marks, "offered a patch", "DID NOT CURE"]
    in_words = findings[:1] if patched else seen[:1]
    blamed = any(trial.is_blamed(place, broken) for each in in_words for place in each["where"])
    return [*marks, "right line" if blamed else "WRONG LINE"]


def judge(trial: Trial) -> list[str]:
    if missing := [tool for tool in trial.words("Needs") if not shutil.which(tool)]:
        return ["skipped", f"{missing[0]} is missing"]
    shutil.rmtree(trial.folder, ignore_errors=True)
    Path(f"{trial.folder}.log").unlink(missing_ok=True)
    try:
        trial.lay_out()
        return judge_broken(trial) if trial.file.suffix == ".patch" else judge_healthy(trial)
    except (ValueError, subprocess.CalledProcessError) as error:
        trial.notes.append(f"{type(error).__name__}: {error}")
        return ["ERROR"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=["*"], help="globs of PROJECT/BREAKAGE")
    parser.add_argument("--set", type=Path, default=ROOT / "bench/projects", help="a set's folder")
    options = parser.parse_args()
    trials = []
    for file in sorted(options.set.glob("breakages/*/*")):
        name = f"{file.parent.name}/{file.stem}"
        if any(fnmatch.fnmatch(name, pattern) for pattern in options.names):
            folder = ROOT / "build/bench-fixes" / options.set.name / name
            trials.append(Trial(name, file, folder.resolve()))
    if not trials:
        parser.error(f"nothing in {options.set}/breakages has such a name")
    totals: Counter[str] = Counter()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for trial, marks in zip(trials, pool.map(judge, trials), strict=True):
            print(f"{trial.name:54} {', '.join(marks)}", flush=True)
            totals.update(marks)
            if trial.file.suffix == ".patch" and "skipped" not in marks:
                totals["broken"] += 1
            if set(marks) & {*MISSES, *FATAL}:
                print("", *trial.notes, f"see {trial.folder} and its .log", sep="\n    ")
            else:
                shutil.rmtree(trial.folder, ignore_errors=True)
    print(f"\n{totals['cured']} of {totals['broken']} cured")
    for mark in (*GOOD, "skipped", *MISSES, *FATAL):
        print(f"{totals[mark]:4} {mark.lower()}")
    too_few = totals["offered a patch"] < WANTED_SHARE * totals["broken"]
    return int(too_few or any(totals[mark] for mark in FATAL))


if __name__ == "__main__":
    sys.exit(main())
