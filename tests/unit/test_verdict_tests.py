"""`make test-cases` picks tests by name, so no case may name a verdict otherwise."""

import re

import pytest

from labkit.cases.expectation import read_expectation
from labkit.suite.jobs import VERDICTS
from linklab.catalogue import cases


@pytest.mark.parametrize("case", cases(), ids=lambda case: case.directory.name)
def test_the_filter_picks_every_verdict_and_nothing_else(case):
    text = (case.directory / "test.bats").read_text(encoding="utf-8")
    tests = re.findall(r'^@test "(.*?)" \{(.*?)\}$', text, re.MULTILINE | re.DOTALL)
    picked = [body.strip() for name, body in tests if re.search(VERDICTS[-1], name)]
    verdicts = ["broken_builds_as_expected", "fixed_builds_cleanly", "fixed_runs_on_gpu"]
    if read_expectation(case).step == "run":
        verdicts += ["broken_runs_as_expected", "files_show_the_cause"]
    assert sorted(picked) == sorted(verdicts)
