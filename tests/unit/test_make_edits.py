"""The patch for each action in a Makefile, as the real make judges it and patch applies it."""

import subprocess

import pytest
from projects import apply, commands, tried, write

from linklab.findings import Place
from linklab.model import actions as do

SM_90 = ("sm_90",)
APP = do.Step("app")
HEAD = "NVCC := nvcc\nARCH := -arch=sm_90\n"
RULES = "%.o: %.cu\n\t$(NVCC) $(ARCH) -dc $< -o $@\nlibx.a: b.o\n\tar rcs $@ $^\n"


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path, {"a.cu": "", "b.cu": "", "c.cu": ""})


@pytest.mark.parametrize(
    ("before", "action", "after"),
    [
        ("nvcc a.o", do.SetArchitectures(APP, SM_90), "nvcc a.o $(ARCH)"),
        ("nvcc -arch=sm_80 a.o", do.SetArchitectures(APP, SM_90), "nvcc $(ARCH) a.o"),
        ("$(CXX) a.o", do.AddDeviceLink(APP, (), SM_90), "$(NVCC) $(ARCH) a.o"),
        ("g++ -L. -lx a.o", do.MoveInput(APP, "-lx", "a.o"), "g++ -L. a.o -o $@ -lx"),
        ("g++ a.o", do.AddInput(APP, "-lcudart"), "g++ a.o -o $@ -lcudart"),
        ("nvcc a.o a.o", do.DropInput(APP, "a.o", keep_first=True), "nvcc a.o"),
        ("nvcc -G a.o", do.DropFlag(APP, "-G"), "nvcc a.o"),
        ("nvcc -cudart static a.o", do.AddFlag(APP, "-cudart=shared"), "nvcc -cudart=shared a.o"),
        ("nvcc -Wl,-s a.o", do.ReplaceFlag(APP, "-Wl,-s", "-Xlinker -s"), "nvcc -Xlinker -s a.o"),
    ],
)
def test_a_link_is_edited_in_the_user_s_own_words(before, action, after, tmp_path):
    write(tmp_path, {"Makefile": f"{HEAD}app: a.o libx.a\n\t{before} -o $@\n{RULES}"})
    finding = tried(tmp_path, action)
    apply(tmp_path, finding.patch)
    assert (tmp_path / "Makefile").read_text().splitlines()[3].startswith(f"\t{after}")
    assert finding.where == (Place("Makefile", 4),)


def test_a_canned_recipe_and_a_list_that_eval_fills_give_the_user_s_words(tmp_path):
    head = "CU = nvcc\n$(foreach n,90,$(eval GPUS += -gencode arch=compute_$n,code=sm_$n))\n"
    head += "NVCC = $(CU)\ndefine compile\n$(NVCC) $(GPUS) -dc $< -o $@\nendef\n"
    write(tmp_path, {"Makefile": f"{head}app: a.o\n\tg++ $^ -o $@\na.o: a.cu\n\t$(compile)\n"})
    assert "+\t$(NVCC) $(GPUS) $^" in tried(tmp_path, do.AddDeviceLink(APP, (), SM_90)).patch


def test_a_flag_goes_to_the_configuration_that_was_built(tmp_path):
    modes = "ifdef DEBUG\nGPU = -G\nelse\nGPU = -O2\nendif\n"
    write(tmp_path, {"Makefile": f"{modes}app: a.cu\n\tnvcc $(GPU) $< -o $@\n"})
    apply(tmp_path, tried(tmp_path, do.AddFlag(APP, "-dlto")).patch)
    assert commands(tmp_path) == ["nvcc -O2 -dlto a.cu -o app"]
    assert commands(tmp_path, "DEBUG=1") == ["nvcc -G a.cu -o app"]


def test_a_flag_is_dropped_in_its_long_spelling_and_for_one_target(tmp_path):
    write(tmp_path, {"Makefile": "app: F += --use_fast_math\napp: a.cu\n\tnvcc $(F) $< -o $@\n"})
    assert tried(tmp_path, do.DropFlag(APP, "-use_fast_math")).where == (Place("Makefile", 1),)


def test_a_built_in_link_gets_its_library_after_the_objects(tmp_path):
    write(
        tmp_path, {"Makefile": "CC = g++\nLDFLAGS = -L.\nLDLIBS = -lm\napp: app.o\n", "app.o": ""}
    )
    assert "+LDLIBS = -lm -lcudart" in tried(tmp_path, do.AddInput(APP, "-lcudart")).patch


def test_several_flags_of_one_variable_are_forwarded(tmp_path):
    write(tmp_path, {"Makefile": "F = -Wall -fPIC\napp: a.cu\n\tnvcc $(F) $< -o $@\n"})
    actions = (do.ReplaceFlag(APP, flag, f"-Xcompiler={flag}") for flag in ("-Wall", "-fPIC"))
    apply(tmp_path, tried(tmp_path, *actions).patch)
    assert commands(tmp_path) == ["nvcc -Xcompiler=-Wall -Xcompiler=-fPIC a.cu -o app"]


def test_the_assignment_that_counts_is_the_one_that_is_edited(tmp_path):
    flags = "ifdef ABSENT\nF = -G\nelse\nF = -G\nendif\nifdef ABSENT\nF += -G\nendif\n"
    write(tmp_path, {"Makefile": f"{flags}app: a.cu\n\tnvcc $(F) $< -o $@\n"})
    assert tried(tmp_path, do.DropFlag(APP, "-G")).where == (Place("Makefile", 4),)


def test_a_rule_that_eval_makes_is_edited_in_its_template(tmp_path):
    text = "define RULE\n$1.o: $1.cu\n\tnvcc -c $$< -o $$@\nendef\n$(eval $(call RULE,a))\n"
    write(tmp_path, {"Makefile": text, "a.o": ""})
    finding = tried(tmp_path, do.CompileRelocatable(do.Step("a.o")))
    assert (finding.where, finding.commands) == ((Place("Makefile", 3),), ("rm -f a.o",))


def test_crlf_and_a_missing_last_newline_survive(tmp_path):
    write(tmp_path, {"Makefile": "F = -G -O2\r\napp: a.cu\r\n\tnvcc $(F) $< -o $@"})
    apply(tmp_path, tried(tmp_path, do.DropFlag(APP, "-G")).patch)
    assert (tmp_path / "Makefile").read_bytes() == b"F = -O2\r\napp: a.cu\r\n\tnvcc $(F) $< -o $@"


def test_a_library_of_the_build_becomes_a_prerequisite_by_its_variable(tmp_path):
    rules = "app: link.o $(LIB)\n\tg++ $^ -o $@\nlink.o: a.o\n\tnvcc -dlink $^ -o $@\n"
    write(tmp_path, {"Makefile": f"{HEAD}LIB = libx.a\n{rules}{RULES}"})
    apply(tmp_path, tried(tmp_path, do.AddInput(APP, str(tmp_path / "libx.a"), True)).patch)
    assert "link.o: a.o $(LIB)\n" in (tmp_path / "Makefile").read_text()
    assert "nvcc -dlink a.o libx.a -o link.o" in commands(tmp_path)


@pytest.mark.parametrize("own", ["libx.a", "$(LIB)"])
@pytest.mark.parametrize("other", ["libx.a", "$(LIB)"])
def test_a_prerequisite_that_is_there_is_not_repeated(own, other, tmp_path):
    rule = f"link.o: a.o {own}\n"
    rules = f"app: link.o {other}\n\tg++ $^ -o $@\n{rule}\tnvcc -dlink $< -o $@\n"
    write(tmp_path, {"Makefile": f"{HEAD}LIB = libx.a\n{rules}{RULES}"})
    apply(tmp_path, tried(tmp_path, do.AddInput(APP, str(tmp_path / "libx.a"), True)).patch)
    assert rule in (tmp_path / "Makefile").read_text()
    assert "nvcc -dlink a.o -o link.o libx.a" in commands(tmp_path)


def test_no_list_is_chosen_for_a_source(tmp_path):
    lists = "ONE = a.o\nTWO = b.o\nOTHER = d.o\n"
    write(tmp_path, {"Makefile": f"{HEAD}{lists}app: $(ONE) $(TWO)\n\tnvcc $^ -o $@\n{RULES}"})
    finding = tried(tmp_path, do.AddSource(APP, str(tmp_path / "c.cu"), SM_90, True))
    assert (finding.patch, [place.line for place in finding.where]) == ("", [3, 4])
    assert "compile c.cu with $(NVCC) $(ARCH) -dc" in finding.fix


def test_an_object_from_before_the_makefile_was_mended_is_only_removed(tmp_path):
    write(tmp_path, {"Makefile": HEAD + RULES, "b.o": ""})
    finding = tried(tmp_path, do.CompileRelocatable(do.Step("b.o")))
    assert (finding.patch, finding.commands) == ("", ("rm -f b.o",))


def test_an_archive_with_members_of_its_own_is_never_removed(tmp_path):
    write(tmp_path, {"Makefile": HEAD + RULES, "b.o": "", "shipped.o": ""})
    subprocess.run(["ar", "rc", "libx.a", "shipped.o", "b.o"], check=True)
    finding = tried(tmp_path, do.AddFlag(do.Step("b.o"), "-G"))
    assert (finding.patch, finding.commands) == ("", ())


def test_a_step_that_writes_outside_the_project_is_not_run(tmp_path):
    root, app = tmp_path / "p", tmp_path / "app"
    write(root, {"Makefile": f"all:\n\tnvcc a.cu -o {app}\n", "a.cu": ""})
    finding = tried(root, do.AddFlag(do.Step(str(app)), "-G"))
    assert (finding.patch, finding.where, app.exists()) == ("", (Place("Makefile", 2),), False)
