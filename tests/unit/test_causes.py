"""What holds for every cause, and the examples that each gives of itself."""

import pytest
from support import causes, findings

from linklab.catalogue import cases
from linklab.engine import registry
from linklab.output.explain import explain

CAUSES = registry.causes()


@pytest.mark.parametrize("name", sorted(CAUSES))
def test_a_cause_fires_and_is_silent_as_its_examples_say(name):
    for log in CAUSES[name].fires:
        found = findings(log)
        guessed = [finding.cause for finding in found if finding.confidence == "possible"]
        assert name in causes(log)[:1] + guessed, log
    for log in CAUSES[name].silent:
        assert name not in causes(log), log


@pytest.mark.parametrize("name", sorted(CAUSES))
def test_a_cause_can_be_explained(name):
    assert explain(name).strip()


def test_every_case_but_the_slow_one_is_a_cause():
    assert {case.cause for case in cases()} - set(CAUSES) == {"rdc-slowdown"}


def test_every_cause_without_a_case_has_a_note_and_an_example():
    without_case = set(CAUSES) - {case.name for case in cases()}
    assert [name for name in without_case if not (CAUSES[name].note and CAUSES[name].fires)] == []


@pytest.mark.parametrize(
    "log",
    [
        "  what():  for_each: failed to synchronize: cudaErrorInvalidDeviceFunction",
        "RuntimeError: radix_sort: failed on 2nd step: cudaErrorInvalidValue: invalid argument",
        "sort: failed on 2nd step: cudaErrorMissingConfiguration: function call is not configured",
        "RuntimeError: scan failed on 1st step: cudaErrorInvalidDevice: invalid device ordinal",
    ],
)
def test_a_failed_launch_in_thrust_leads_first_to_the_causes_between_libraries(log):
    first = {"interposed-kernel", "duplicate-cudart", "module-in-two-device-links"}
    assert set(causes(log)[:3]) == first


@pytest.mark.parametrize("what", ["device function", "resource handle", "device symbol"])
def test_each_guess_at_an_error_of_the_runtime_has_a_test_of_its_own(what):
    checks = {finding.cause: finding.check for finding in findings(f"CUDA error: invalid {what}")}
    assert "module-in-two-device-links" in checks
    assert len(set(filter(None, checks.values()))) == len(checks)
