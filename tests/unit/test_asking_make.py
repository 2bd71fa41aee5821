"""What the real make tells of a build, and that asking it changes nothing."""

import os
import random
import subprocess

import pytest
from projects import asked, commands, write

from linklab.errors import InputError
from linklab.fixes.draft import Draft
from linklab.fixes.make_lines import MakeLines
from linklab.model.command import Origin
from linklab.observe import fresh, make, recipes
from linklab.observe.scratch import Scratch

RULE = "a.o: a.cu\n\t@$(NVCC) $(FLAGS) -c $< -o $@\n"


@pytest.mark.parametrize(
    ("head", "flags"),
    [
        ("ifeq ($(shell echo 1 | grep -c 1),1)\nFLAGS = -G\nendif\n", "-G "),
        ("RDC = 1  # blanks\nifeq ($(RDC),1)\nFLAGS = -rdc=true\nendif\n", ""),
        ("NVCC := $(shell which absent || echo nvcc)\n", ""),
        ("SHELL = /bin/bash\nFLAGS = $(shell [[ a == a ]] && echo -G)\n", "-G "),
        ("H := $(shell find . -name '*.cuh')\n", ""),
        ("a.o: FLAGS += -G\r\n", "-G "),
    ],
)
def test_the_commands_are_make_s_own(head, flags, tmp_path):
    write(tmp_path, {"Makefile": f"\ufeffNVCC = nvcc\n{head}{RULE}", "a.cu": "", "a.o": ""})
    (tmp_path / "loop").symlink_to(".")
    assert commands(tmp_path) == [f"nvcc {flags}-c a.cu -o a.o"]


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        ("for f in a.cu b.cu; do nvcc -c $$f -o $${f%.cu}.o; done", ["a.o", "b.o"]),
        ("nvcc -dc *.cu\n\tnvcc *.o -o app", ["a.o", "b.o", "app"]),
        ("(cd sub && ccache nvcc -c ../a.cu); nvcc -c b.cu", ["sub/a.o", "b.o"]),
        ("echo nvcc -c a.cu", []),
    ],
)
def test_a_recipe_s_loops_wildcards_and_folders(recipe, expected, tmp_path):
    write(tmp_path, {"Makefile": f"all:\n\t{recipe}\n", "a.cu": "", "b.cu": ""})
    with asked(tmp_path) as (project, _):
        found = project.record.commands
    assert [os.path.relpath(command.output, tmp_path) for command in found] == expected
    assert all(c.complete and c.origin == Origin("all", tmp_path / "Makefile", 2) for c in found)


def test_a_command_under_a_shell_condition_is_not_known_to_run(tmp_path):
    write(tmp_path, {"Makefile": "all:\n\tif [ -e x ]; then nvcc -c a.cu; fi\n"})
    with asked(tmp_path) as (project, _):
        assert [command.complete for command in project.record.commands] == [False]


@pytest.mark.parametrize(
    "recipe",
    ["$(MAKE) -C sub", "make -sCsub", "cd sub && make", "for d in sub; do $(MAKE) -C $$d; done"],
)
def test_a_sub_make_inherits_exports_and_the_command_line(recipe, tmp_path):
    root = tmp_path / "my project"
    top = f"export NVCC = nvcc\nall:\n\t{recipe}\n"
    write(root, {"Makefile": top, "sub/Makefile": RULE, "sub/a.cu": ""})
    assert commands(root, "FLAGS=-G -O1") == ["nvcc -G -O1 -c a.cu -o a.o"]


def test_asking_runs_no_recipe_and_changes_no_file(tmp_path):
    root, outside = tmp_path / "project", tmp_path / "ran"
    text = (
        f"all: a.o\n\t+touch {outside}\n\t$(MAKE) --version && touch {outside}\n"
        f"include made.mk\nmade.mk:\n\ttouch {outside} $@\n"
        f"$(shell echo 1 >>count)\n$(file >written,x)\n{RULE}"
    )
    files = {"Makefile": text, "made.mk": "NVCC = nvcc\n", "count": "", "a.cu": ""}
    write(root, files)
    assert commands(root) == ["nvcc -c a.cu -o a.o"]
    assert {file.name: file.read_text() for file in root.iterdir()} == files
    assert not outside.exists()


def test_each_make_that_a_script_starts_is_noted(tmp_path):
    write(tmp_path, {"notes/.keep": "", "sub/gpu.mk": "all: ; @true\n"})
    environment = make.noting(tmp_path / "notes", {"PATH": os.environ["PATH"]})
    script = "X=1 make -s -C sub -f gpu.mk 'A=b c'"
    subprocess.run(["sh", "-c", script], cwd=tmp_path, env=environment, check=True)
    (run,) = make.noted(tmp_path / "notes")
    assert (run.words, run.folder) == (("make", "-s", "-f", "gpu.mk", "A=b c"), tmp_path / "sub")
    assert run.environment["X"] == "1"


def test_a_copy_never_writes_through_a_link(tmp_path):
    write(tmp_path, {"p/a.o": "old", "beside/config.mk": "old", "far/b.o": "old", "copy/.keep": ""})
    (tmp_path / "p/out").symlink_to(tmp_path / "far")
    scratch = Scratch(tmp_path / "copy", [tmp_path / "p"], 600)
    for name in ("p/a.o", "beside/config.mk"):
        scratch.write(tmp_path / name, "new")
        assert scratch.of(tmp_path / name).read_text() == "new"
    with pytest.raises(InputError, match="leaves the project"):
        scratch.write(tmp_path / "p/out/b.o", "new")
    names = ("p/a.o", "beside/config.mk", "far/b.o")
    assert {(tmp_path / name).read_text() for name in names} == {"old"}


def test_a_tool_that_does_not_end_is_stopped(tmp_path):
    write(tmp_path, {"p/.keep": "", "copy/.keep": ""})
    with pytest.raises(InputError, match="took over"):
        Scratch(tmp_path / "copy", [tmp_path / "p"], 0).call(["sleep", "600"], tmp_path / "p", {})


def test_what_was_written_is_found_in_hidden_and_linked_folders(tmp_path):
    write(tmp_path, {"p/.obj/a": "", "p/.git/b": "", "far/c": ""})
    (tmp_path / "p/build").symlink_to("../far")
    (tmp_path / "p/up").symlink_to("..")
    assert {path.name for path in fresh.written_since([tmp_path / "p"], 0).fresh} == {"a", "c"}


def test_no_mutation_of_a_recipe_or_a_makefile_upsets_its_reader(tmp_path):
    line = 'for f in a.cu "b c.cu"; do (cd x && nvcc -c ${f%.cu} *.o) || exit; done; if x; fi'
    text = f"define R\n$1: ; {line}\nendef\nF += -G \\\n $(X:a=b) # c\nall: $(F) | x\n\t{line}\n"
    file, chance = tmp_path / "Makefile", random.Random(1)
    origin = Origin("all", file, 7)
    (command,) = recipes.read(recipes.invocations("nvcc -c a.cu", str(tmp_path), origin))
    for _ in range(500):
        letters = list(text)
        for _ in range(8):
            letters[chance.randrange(len(letters))] = chance.choice(["", *"()$;\"'\\\n\t :=#*"])
        draft = Draft({file: "".join(letters)})
        for each in draft.text(file).splitlines():
            found = recipes.read(recipes.invocations(each, str(tmp_path), origin))
            assert all(command.words for command in found)
        lines = MakeLines(draft, [file])
        spans = lines.recipe(command) + lines.variables(command) + lines.prerequisites(command)
        assert all(0 <= span.start <= span.end <= len(draft.text(file)) for span in spans)
