"""What `inspect --graph` draws, and what the search of a folder reports."""

import os
import re

import pytest
from made_up import DEVICE_RUNTIME, DRAG, STEP, MadeUpBuild

from linklab import diagnosis


@pytest.fixture
def build(tmp_path, monkeypatch):
    build = MadeUpBuild(tmp_path.resolve(), monkeypatch)
    build.cuda("step.o", calls=[DRAG, "__cudaCDP2LaunchDeviceV2"], kernels=[STEP], defines=["main"])
    build.cuda("air.o", [DRAG])
    build.archive("libair.a", "air.o")
    build.device_link("link.o", "step.o", "air.o", also=[DEVICE_RUNTIME])
    return build


def inputs_of_app(build, libraries):
    log = (
        "nvcc -arch=sm_90 -dlink step.o libair.a -o link.o\n"
        f"g++ step.o link.o {libraries} -lcudart -o app\n"
    )
    graph = diagnosis.link_graph([build.folder], log, build.folder)
    names = dict(re.findall(r"^  (n\d+)\W+<b>(.*?)</b>", graph, re.MULTILINE))
    edges = re.findall(r"(n\d+) -->(?:\|(\d+)\|)? (n\d+)", graph)
    return [f"{place} {names[source]}" for source, place, to in edges if names[to] == "app"]


def test_a_host_link_shows_its_order_and_libcudadevrt(build):
    expected = ["1 step.o", "2 link.o", "3 libair.a", "4 libcudadevrt.a"]
    assert inputs_of_app(build, "libair.a -lcudadevrt") == expected


def test_libcudadevrt_is_not_drawn_on_a_link_that_lacks_it(build):
    assert inputs_of_app(build, "libair.a") == ["1 step.o", "2 link.o", "3 libair.a"]


def test_inspect_searches_hidden_and_linked_folders_once_each(build):
    for name in ("top/.obj/a.o", "scratch/b.o", "top/.git/c.o", "top/.venv/lib/d.o"):
        build.cuda(name)
    build.source("top/.venv/pyvenv.cfg", "")
    for link, target in (
        ("top/build", "../scratch"),
        ("top/self", "."),
        ("scratch/back", "../top"),
    ):
        (build.folder / link).symlink_to(target)
    result = diagnosis.inspect([build.folder / "top"])
    assert ([unit.path.name for unit in result.units], result.problems) == (["a.o", "b.o"], [])


def test_a_link_to_a_folder_above_is_named_and_not_followed(build):
    build.cuda("top/a.o")
    (build.folder / "top/up").symlink_to("..")
    result = diagnosis.inspect([build.folder / "top"])
    assert [unit.path.name for unit in result.units] == ["a.o"]
    assert [problem.partition(":")[0] for problem in result.problems] == [f"{build.folder}/top/up"]


def test_a_folder_that_cannot_be_read_makes_the_check_incomplete(build, monkeypatch):
    def scandir(folder, scandir=os.scandir):
        if str(folder).endswith("/closed"):
            raise PermissionError(13, "Permission denied")
        return scandir(folder)

    (build.folder / "closed").mkdir()
    monkeypatch.setattr(os, "scandir", scandir)
    result = diagnosis.inspect([build.folder])
    assert result.incomplete
    assert result.problems == [f"{build.folder}/closed: Permission denied"]
