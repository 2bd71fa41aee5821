"""What a Makefile would run, held against what make itself says."""

import shutil
import subprocess

import pytest
from projects import commands, write

from linklab.fixes.project import discover
from linklab.observe.logs.parse import read_log

SOURCES = dict.fromkeys(["a.cu", "b.cu", "main.cpp", "src/c.cu", "src/deep/d.cu"], "")
MAKEFILES = {
    "variables": """
NVCC ?= nvcc
FLAGS = $(LATE) -O2   # a comment
FLAGS += -dc
LATE := -arch=sm_90
OBJECTS = $(patsubst %.cu,%.o,$(wildcard *.cu)) \\
          main.o
app: $(OBJECTS)
	@${NVCC} $^ \\
\t  -o $@
%.o: %.cu ; $(NVCC) $(FLAGS) $< -o $@
""",
    "conditionals": """
MODE = debug
ifeq ($(MODE),release)
  F = -O3
else ifneq "$(MODE)" "debug"
  F = -O1
else
  ifndef UNSET
    F = -G
  endif
endif
app: a.cu
ifdef F
	nvcc $(F) $< -o $@
else
	false
endif
""",
    "static patterns, vpath and specific variables": """
vpath %.cu src
O := a.o c.o
app: F += -lineinfo
app: $(O:%=out/%) | out
	nvcc $(F) $^ -o $@
out/c.o: F += -G
$(addprefix out/,$(O)): out/%.o: %.cu
	nvcc $(F) -DNAME=$* -c $< -o $(@D)/$(@F)
out: ; mkdir $@
""",
    "a suffix rule and the shell": """
.SUFFIXES: .cu
SOURCES := $(sort $(shell find src -name '*.cu'))
app: $(SOURCES:.cu=.o)
	nvcc -o $@ $^
.cu.o:
	nvcc -c $< -o $@
""",
    "eval": """
all: a b
define PROGRAM
$(1): $(1).o
	nvcc $$^ $(if $(filter a,$1),-lcuda) -o $$@
endef
$(foreach name,a b,$(eval $(call PROGRAM,$(name))))
%.o: %.cu
	nvcc -c $<
""",
}


@pytest.mark.skipif(not shutil.which("make"), reason="make is needed")
@pytest.mark.parametrize("name", MAKEFILES)
def test_it_reads_the_commands_that_make_runs(name, tmp_path, monkeypatch):
    for variable in ("MAKEFLAGS", "MAKELEVEL", "NVCC", "CXX", "CXXFLAGS", "CPPFLAGS"):
        monkeypatch.delenv(variable, raising=False)
    write(tmp_path, SOURCES | {"Makefile": MAKEFILES[name]})
    said = subprocess.check_output(["make", "-n"], cwd=tmp_path, text=True).replace("\\\n", "")
    expected = [" ".join(line.split()) for line in said.splitlines() if "mkdir" not in line]
    assert commands(tmp_path) == expected


def test_it_follows_includes_and_sub_makes_with_their_variables(tmp_path):
    files = {
        "Makefile": "export SM = 90\nall:\n\tfor d in lib; do $(MAKE) -C $$d X=-G; done\n",
        "flags.mk": "X = -O2\nF = -arch=sm_$(SM) $(X)\n",
        "lib/Makefile": "include ../flags.mk\na.o:\n\tnvcc $(F) -c a.cu\n",
    }
    write(tmp_path, files)
    assert commands(tmp_path) == ["nvcc -arch=sm_90 -G -c a.cu"]


def test_it_runs_no_command_and_marks_what_only_one_could_tell(tmp_path):
    text = "SM := $(shell touch ran)\nX != touch ran\napp:\n\tnvcc -arch=sm_$(SM) a.o -o app\n"
    write(tmp_path, {"Makefile": text})
    (command,) = discover(tmp_path, read_log("")).record.commands
    assert not command.complete
    assert not (tmp_path / "ran").exists()


def test_a_log_that_contradicts_the_makefile_makes_it_untrusted(tmp_path):
    write(tmp_path, {"Makefile": "app: a.o\n\tnvcc $(A) a.o -o app\na.o:\n\tnvcc $(A) -dc a.cu\n"})
    record = discover(tmp_path, read_log("nvcc -arch=sm_80 -dc a.cu")).record
    assert [command.complete for command in record.commands] == [False, False]


@pytest.mark.parametrize(
    "text",
    [
        "A = $(A) $(A)\napp:\n\tnvcc $(A) a.o\n",
        "include Makefile\n",
        "A := xx\n" + "A := $(A)$(A)\n" * 60,
        "all:\n\t$(MAKE) all\nendif\nelse\n$(word x,\ndefine X\n: :\n%: %.x\n\ttrue\n",
    ],
)
def test_a_makefile_that_make_would_refuse_gives_no_commands(text, tmp_path):
    write(tmp_path, {"Makefile": text})
    assert commands(tmp_path) == []
