"""The edits that are proposed for a CMake project. tests/cli/diagnoser has the real CMake."""

import random
import re
from pathlib import Path

import pytest
from projects import write

from linklab.fixes import cmake_edits, source_edits
from linklab.fixes.draft import Draft, Unplaceable
from linklab.fixes.goals import subject
from linklab.model import actions as do
from linklab.model.command import Origin
from linklab.model.log import BuildSystem
from linklab.observe import cmake, recipes
from linklab.observe.project import Project

LISTS = Path("/p/CMakeLists.txt")
OBJECT, APP = do.Step("/p/b/a.o"), do.Step("/p/b/app")
ADD = "add_executable(app a.cu)\n"
LINES = ("nvcc -c /p/a.cu -o a.o", "g++ a.o -o app")
STARTED = tuple(each for line in LINES for each in recipes.invocations(line, "/p/b", Origin("app")))
PROJECT = Project(BuildSystem.CMAKE, Path("/p/b"), LISTS.parent, STARTED)


def trace(text):
    """The calls of a file that has one on each line, and no variables."""
    words = (re.findall(r'[^\s()"]+', line) for line in text.splitlines())
    return [cmake.Call(w[0], tuple(w[1:]), LISTS, n, None) for n, w in enumerate(words, 1)]


def proposals(text, action, calls=None):
    draft = Draft({LISTS: text})
    output = subject(action, PROJECT.told)
    edits = cmake_edits.CMakeEdits(PROJECT, draft, calls or trace(text), action, output)
    return [draft.replacing(*edit).text(LISTS) for edit in edits]


@pytest.mark.parametrize(
    ("text", "action", "expected"),
    [
        (
            ADD + "set_target_properties(app PROPERTIES CUDA_RUNTIME_LIBRARY None)\n",
            do.AddInput(APP, "-lcudart"),
            ADD,
        ),
        (
            ADD + "set_target_properties(app PROPERTIES X 1 CUDA_SEPARABLE_COMPILATION OFF)\r\n",
            do.CompileRelocatable(OBJECT),
            ADD + "set_target_properties(app PROPERTIES X 1)\r\n",
        ),
        ('set(CMAKE_CUDA_FLAGS "-O2 -dc")\n' + ADD, do.DropFlag(APP, "-dc"), '"-O2 ")\n' + ADD),
        (
            ADD + "target_compile_options(app PRIVATE -dlto)\n",
            do.DropFlag(OBJECT, "-dlto"),
            ADD + "set_target_properties(app PROPERTIES INTERPROCEDURAL_OPTIMIZATION ON)\n",
        ),
        (
            ADD + "target_link_libraries(app m)\n",
            do.AddInput(APP, "-lcuda"),
            "target_link_libraries(app m CUDA::cuda_driver)\n",
        ),
    ],
)
def test_the_first_edit_is_to_the_line_that_is_to_blame(text, action, expected):
    assert proposals(text, action)[0].endswith(expected)


def test_a_line_that_is_to_blame_is_never_overridden():
    text = "set(CMAKE_CUDA_SEPARABLE_COMPILATION ${RDC})\n" + ADD
    calls = trace(text.replace("${RDC}", "OFF"))
    assert proposals(text, do.CompileRelocatable(OBJECT), calls) == [ADD]


def mutations(text, count=200):
    chance = random.Random(1)
    for _ in range(count):
        letters = list(text)
        for _ in range(4):
            letters[chance.randrange(len(letters))] = chance.choice(["", *'()${};"#\n\t <>'])
        yield "".join(letters)


def test_no_mutation_of_a_project_upsets_the_search_for_edits():
    text = ADD + "set_property(TARGET app PROPERTY CUDA_SEPARABLE_COMPILATION OFF)\n"
    text += "target_link_libraries(app m)\ntarget_compile_options(app PRIVATE -G)\n"
    actions = do.CompileRelocatable(OBJECT), do.AddInput(APP, "-lz"), do.DropFlag(OBJECT, "-G")
    for mutant in mutations(text):
        for action in actions:
            assert mutant not in proposals(mutant, action, trace(text))


def test_no_mutation_of_what_cmake_wrote_upsets_its_reader(tmp_path):
    rules = 'a.o: a.cu\n\tcd /b && nvcc $(F) --options-file r -c "/p/a.cu" -o a.o\nx: link.txt\n'
    files = {"CMakeFiles/TargetDirectories.txt": f"{tmp_path}/CMakeFiles/app.dir\n", "r": "-G\n"}
    files["CMakeCache.txt"] = f"CMAKE_CACHEFILE_DIR:INTERNAL={tmp_path}\n"
    write(tmp_path, files | {"CMakeFiles/app.dir/flags.make": "F = -O2\n"})
    for mutant in [*mutations(rules), rules]:
        write(tmp_path, {"CMakeFiles/app.dir/build.make": mutant})
        found = list(recipes.read(cmake.invocations(tmp_path)))
        assert all(command.origin.target == "app" for command in found)
    assert found[0].words == ("nvcc", "-O2", "-G", "-c", "/p/a.cu", "-o", "a.o")


def test_no_mutation_of_a_source_upsets_the_search_for_a_definition():
    source, found = Path("/p/a.cu"), 0
    for mutant in mutations("/* f */ template <class T> T f(T x) { return g(x); }\nint v[2];\n"):
        try:
            edited = source_edits.edited(
                Draft({source: mutant}), PROJECT.told, do.MarkDevice(OBJECT, "f")
            )
        except Unplaceable:
            continue
        found += 1
        assert edited.text(source).replace("__host__ __device__ ", "") == mutant
    assert found
