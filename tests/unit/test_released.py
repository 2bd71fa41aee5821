"""The released interface: whatever used it must keep working.

snapshots/ holds the JSON that release b46e287 printed. Wording may change and keys may be
added. Edit a snapshot's cause only to correct a wrong result.
"""

import inspect
import io
import json
import re
import sys
from pathlib import Path

import pytest

from linklab import catalogue, cli, diagnosis
from linklab.engine import registry
from linklab.errors import InputError
from linklab.model.binary import Kind

ROOT = Path(__file__).resolve().parents[2]
SAMPLES = [
    json.loads(line)
    for line in (ROOT / "tests/unit/snapshots/samples.jsonl").read_text("utf-8").splitlines()
]
UNRESOLVED = "ptxas fatal   : Unresolved extern function '_Z1fv'\n"

CASES = """
double-dlink included-cu missing-dlink library-order prelinked-archive two-resolved-libraries
device-code-in-shared-library missing-rdc launch-without-rdc device-synchronize-removed
missing-device-library host-only-definition uninstantiated-template device-function-in-header
arch-mismatch lto-mismatch register-limit constant-overflow size-mismatch toolkit-mismatch
missing-cudart missing-cudadevrt missing-fpic host-lto-fatbin template-kernel-stub
unlinked-plugin no-kernel-image extern-variable-without-rdc static-constant-in-header stale-dlink
cuda-arch-in-header pointer-across-device-links duplicate-cudart rdc-slowdown
"""
OTHER_CAUSES = """
missing-driver-library extern-c-mismatch duplicate-device-symbol library-listed-twice
duplicate-module-id missing-libnvvm empty-glibc-archive fatbin-too-large stale-object
missing-cxx-runtime cu-not-compiled
"""
TARGETS = """
help list case-% shell try-% check-% hint-% reset-% diagnose inspect test test-% matrix bench
bench-diagnoser bench-cases docs lint dist clean distclean
"""
PARAMETERS = {
    diagnosis.diagnose: ["stream", "name", "directory", "search"],
    diagnosis.inspect: ["paths", "gpu"],
    diagnosis.diagnose_text: ["log", "directory"],
    diagnosis.link_graph: ["paths", "log", "directory"],
}


@pytest.fixture
def log(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "build.log"


def test_every_sample_keeps_its_cause_its_keys_and_its_status(log, capsys):
    for sample in SAMPLES:
        log.write_text(sample["log"], encoding="utf-8")
        status = cli.main(["diagnose", "--json", str(log)])
        then, now = sample["json"], json.loads(capsys.readouterr().out)
        assert now["version"] == 1
        assert now.keys() >= then.keys()
        assert (status == 1) == bool(then["findings"]), sample["log"]
        for old, new in zip(then["findings"][:1], now["findings"], strict=False):
            assert (new["cause"], new["case"]) == (old["cause"], old["case"]), sample["log"]
            assert new.keys() >= old.keys()
            assert new["confidence"] in ("certain", "likely", "possible")
            assert all(isinstance(text, str) for text in [new["fix"], *new["evidence"]])


def test_what_the_cases_were_told_can_still_be_said():
    """Each case's own test diagnoses its build; here the released names are held to."""
    kinds = {kind.value for kind in Kind}
    for line in (ROOT / "tests/unit/snapshots/cases.jsonl").read_text("utf-8").splitlines():
        then = json.loads(line)
        answers = list(filter(None, (then["diagnose"], then["inspect"])))
        assert {file["kind"] for answer in answers for file in answer.get("files", [])} <= kinds
        for old in (finding for answer in answers for finding in answer["findings"]):
            assert old["cause"] in registry.causes()
            assert catalogue.find_case(old["cause"]).number == old["case"]


def test_cases_keep_their_numbers_and_names():
    released = list(enumerate(CASES.split(), 1))
    assert [(case.number, case.name) for case in catalogue.cases()][: len(released)] == released


def test_every_cause_can_be_explained(capsys):
    for name in (CASES + OTHER_CAUSES).split():
        assert cli.main(["explain", name]) == 0
        assert capsys.readouterr().out.strip()


def test_make_keeps_its_targets():
    rules = re.findall(r"^([^\s#.:=][^:=\n]*):(?!=)", (ROOT / "Makefile").read_text(), re.M)
    assert set(TARGETS.split()) <= set(" ".join(rules).split())


def test_functions_keep_their_parameters():
    for function, released in PARAMETERS.items():
        parameters = list(inspect.signature(function).parameters.values())
        assert [each.name for each in parameters[: len(released)]] == released
        assert all(each.default is not each.empty for each in parameters[len(released) :])


def test_the_functions_of_linklab_diagnosis_answer(tmp_path):
    result = diagnosis.diagnose(io.BytesIO(UNRESOLVED.encode()), "log", tmp_path, False)
    assert result.findings[0].cause == "missing-rdc"
    assert result.problems == []
    assert diagnosis.diagnose_text(UNRESOLVED, tmp_path)[0].case == 8
    assert diagnosis.diagnose_text("", tmp_path) == []

    inspected = diagnosis.inspect([Path(sys.executable)], "sm_90")
    (unit,) = inspected.units
    assert unit.kind is Kind.EXECUTABLE
    with pytest.raises(InputError):
        diagnosis.diagnose(io.BytesIO(b"\x7fELF"), "log", tmp_path, False)


def test_flags_and_exit_statuses(log, capsys):
    log.write_text(UNRESOLVED)
    assert cli.main(["diagnose", "-C", str(log.parent), str(log)]) == 1
    assert cli.main(["diagnose", "no-such.log"]) == 2
    assert cli.main(["explain", "no-such-cause"]) == 2
    capsys.readouterr()
    assert cli.main(["inspect", "--json", "--graph", "--gpu", "9.0", sys.executable]) == 0
    document = json.loads(capsys.readouterr().out)
    assert document.keys() >= {"version", "findings", "problems", "files", "graph"}
    keys = {"name", "kind", "architectures", "defines", "wants", "covers"}
    assert document["files"][0].keys() >= keys
