"""The checks that tests/helpers.bash calls by name. Each passes, or raises."""

import io
import os
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

from cmake_project import build_advice
from labkit.cases import verdict
from labkit.cases.build import VARIANTS, Build
from labkit.cases.expectation import Expectation, expectation_here, read_expectation
from labkit.failures import Mismatch
from labkit.folders import TEST_BUILD
from labkit.markdown import blocks, generated, sections
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain
from linklab.catalogue import Case, find_case
from transcript import applicable, check_quote, check_transcript
from variants import build_for_tests


@dataclass(frozen=True)
class CaseChecks:
    case: Case
    toolchain: Toolchain
    expected: Expectation

    def built(self, variant: str) -> Build:
        """Built once in each run of Bats, by whichever test asks first."""
        self._once(
            variant, lambda: build_for_tests(self.case, variant, self.toolchain, self.expected)
        )
        return Build.load(self._folder / variant)

    def build_broken(self) -> None:
        self.built("broken")

    def build_fixed(self) -> None:
        self.built("fixed")

    def broken_build(self) -> None:
        build = self.built("broken")
        verdict.check_broken_build(build, self.expected)
        if self.expected.step == "load":
            self.broken_run()

    def broken_run(self) -> None:
        run = verdict.run_program(self.built("broken").products / "app")
        verdict.check_broken_run(run, self.expected, self.toolchain.gpu)
        if self.expected.messages == read_expectation(self.case).messages:
            self._check_quoted_errors({"gpu"}, run.output)

    def fixed_build(self) -> None:
        verdict.check_fixed_build(self.built("fixed"))

    def fixed_run(self) -> None:
        self.right_answer(self.built("fixed").products / "app")

    def right_answer(self, program: Path = Path("app")) -> None:
        run = verdict.run_program(program)
        verdict.check_right_answer(run, self.expected, self.toolchain.gpu)

    def files(self) -> None:
        check = self.expected.files
        if not check:
            raise Mismatch("expect.ini has no [files] section")
        for variant in VARIANTS:
            evidence = verdict.file_evidence(self.built(variant), check, self.toolchain)
            verdict.check_files(evidence, check, variant)

    def lesson(self) -> None:
        broken, _ = (self.built(variant) for variant in VARIANTS)
        output = broken.output
        if self.expected.step == "load":
            output += verdict.run_program(broken.products / "app").output
        self._check_quoted_errors({""}, output)
        console = applicable(blocks(self.case.lesson, "console"), self.toolchain, {""})
        check_transcript(console, self.toolchain, TEST_BUILD)
        if self.case.number <= 7:
            self.walkthrough()

    def walkthrough(self) -> None:
        """`make case-N` fits 50 lines of 100 columns, and would if a GPU ran the program."""
        os.environ |= {"COLUMNS": "100", "LAB_V": ""}
        from labkit.cases.walkthrough import show_case

        with redirect_stdout(io.StringIO()) as screen:
            show_case(self.case, self.expected, self.toolchain, self.built)
        # The last line repeats the user's settings, which may be paths of any length.
        *lines, _ = screen.getvalue().splitlines()
        until_run = len(lines) - lines[::-1].index("  $ ./app")
        on_gpu = until_run + len(f"GPU:\n{self.expected.output}\nThe lesson".splitlines())
        if max(len(lines), on_gpu) + 1 > 50 or max(map(len, lines)) > 100:
            raise Mismatch(f"the walkthrough does not fit one screen:\n{screen.getvalue()}")

    def graphs(self) -> None:
        from labkit.cases.diagnosing import graphs_of

        drawn = graphs_of(self.built("broken"), self.built("fixed"))
        if generated(self.case.lesson, "graphs") != drawn:
            raise Mismatch(f"the diagrams are out of date; `make docs` would write\n{drawn}")

    def diagnosis(self) -> None:
        """The first finding is the case's own cause, and the fixed variant has none."""
        from labkit.cases.diagnosing import diagnose_build

        broken, fixed = (self.built(variant) for variant in VARIANTS)
        expected = self.expected
        output = verdict.run_program(broken.products / "app").output if expected.builds else ""
        found = diagnose_build(broken, self.toolchain, output)
        causes = [f.cause for f in found if expected.diagnosable or f.confidence != "possible"]
        if expected.step != "none" and causes[:1] != [self.case.cause] * expected.diagnosable:
            raise Mismatch(f"the broken variant is diagnosed as {causes}\n\n{broken.log}{output}")
        if causes := [finding.cause for finding in diagnose_build(fixed, self.toolchain)]:
            raise Mismatch(f"the fixed variant is diagnosed as {causes}")

    def cmake_build(self) -> None:
        self._once("cmake", lambda: build_advice(self.case, self.toolchain, self._folder / "cmake"))

    def cmake_run(self) -> None:
        self.cmake_build()
        self.right_answer(self._folder / "cmake" / "app")

    @property
    def _folder(self) -> Path:
        return TEST_BUILD / self.case.directory.name

    def _once(self, name: str, make: Callable[[], object]) -> None:
        """`use` in tests/helpers.bash looks for the same mark."""
        done = Path(
            os.environ["BATS_RUN_TMPDIR"], f"{self._folder.name}-{name}-{self.toolchain.id}"
        )
        if not done.exists():
            make()
            done.touch()

    def _check_quoted_errors(self, tags: set[str], output: str) -> None:
        quotes = blocks(sections(self.case.lesson)["The error"], "text")
        for quote in applicable(quotes, self.toolchain, tags):
            check_quote(quote.text, output, "the broken variant")


def verify(name: str, check: str, *programs: str) -> None:
    case, toolchain = find_case(name), current_toolchain()
    checks = CaseChecks(case, toolchain, expectation_here(case, toolchain))
    getattr(checks, check)(*map(Path, programs))


def print_step(name: str) -> None:
    print(expectation_here(find_case(name), current_toolchain()).step)
