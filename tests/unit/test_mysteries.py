"""What a seed stands for. tests/cli/capstone/ builds and judges mysteries."""

import json
import re
from hashlib import sha256
from itertools import product

import pytest

from labkit.capstone.faults import BUILDS, FAULTS, STAGES, faults, healthy, with_slip
from labkit.capstone.mystery import Mystery
from labkit.exercises.projects import MysteryExercise
from labkit.folders import ROOT
from labkit.markdown import blocks

MYSTERIES = [Mystery(str(s), n, b) for s, n, b in product(range(1, 41), (1, 2, 3), BUILDS)]


def test_a_seed_gives_the_mystery_that_it_gave_in_every_release():
    """Stored mysteries are judged against today's renderer, and get today's hints."""
    made = [each.files(*each.slips().values()) for each in MYSTERIES]
    digest = sha256(json.dumps(made, sort_keys=True).encode()).hexdigest()
    assert digest == "24e33b05bf721d92231f0814fb3119fe41405b9da8dc9c69441b84c3bc4ea9f8"


def test_there_are_twenty_kinds_or_more_from_every_stage_and_each_has_a_page():
    assert len(faults()) >= 20
    assert {fault.stage for fault in faults()} == set(STAGES)
    assert sorted(fault.page for fault in faults()) == sorted(FAULTS.glob("*.md"))


@pytest.mark.parametrize("fault", faults(), ids=lambda fault: fault.name)
def test_a_kind_is_whole_and_each_slip_fits_the_builds_that_it_names(fault):
    assert fault.case.directory.is_dir() and re.compile(fault.symptom)
    assert len(fault.section("Hints").strip().split("\n\n")) == 3
    for build, layout in product(BUILDS, ("static", "shared")):
        for slip in fault.slips(build, layout):
            assert with_slip(healthy(build, layout), slip) != healthy(build, layout)
    if fault.needs_gpu:
        assert re.search(fault.symptom, blocks(fault.section("Symptom"), "text")[0].text)
    if "check-gpu" in fault.symptom:
        pictures = re.findall(r"!\[.*?\]\((.*?)\)", fault.section("Symptom"))
        assert len(pictures) == 2 and all((FAULTS / name).is_file() for name in pictures)


def test_a_mystery_has_as_many_faults_as_were_asked_for_each_at_another_stage():
    for mystery in MYSTERIES:
        assert len({fault.stage for fault in mystery.slips()}) == mystery.count
        assert sum(fault.needs_gpu for fault in mystery.slips()) <= 1


def test_nothing_in_the_folder_or_the_task_names_a_fault(tmp_path):
    for number, mystery in enumerate(MYSTERIES[::7]):
        exercise, folder = MysteryExercise.of(mystery), tmp_path / str(number)
        exercise.fill(folder, ROOT)
        files = [path for path in folder.rglob("*") if path.is_file()]
        text = " ".join([*exercise.task(), *(f"{p.name} {p.read_text()}" for p in files)])
        for fault in mystery.slips():
            assert fault.name not in text and fault.case.cause not in text


def test_a_seed_is_the_same_however_its_accents_were_typed():
    assert Mystery.chosen("Zoe\u0308", "1", "make") == Mystery.chosen("Zo\u00eb", "1", "make")
