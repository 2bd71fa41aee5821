"""The patch for each action in a CMake project, from a build folder written here."""

import subprocess

import pytest
from projects import advised, apply, commands, write

from linklab.findings import Place
from linklab.model import actions as do

HEAD = "project(p LANGUAGES CXX CUDA)\n"
UNITS = "add_library(units STATIC units.cu)\n"
APP = "add_executable(app main.cu)\ntarget_link_libraries(app units)\n"
SEPARABLE = "set_target_properties({} PROPERTIES CUDA_SEPARABLE_COMPILATION ON)\n"
RESOLVE = "set_target_properties({} PROPERTIES CUDA_RESOLVE_DEVICE_SYMBOLS {})\n"
OBJECT = "CMakeFiles/units.dir/units.cu.o"


@pytest.fixture
def project(tmp_path):
    """Writes what the Makefile generator would, for a library `units` and a program `app`."""

    def written(lists, more=None):
        build = tmp_path / "build"
        cache = f"CMAKE_HOME_DIRECTORY:INTERNAL={tmp_path}\nCMAKE_CACHEFILE_DIR:INTERNAL={build}\n"
        files = {
            "CMakeCache.txt": cache,
            "CMakeFiles/TargetDirectories.txt": "".join(
                f"{build}/CMakeFiles/{name}.dir\n" for name in ("units", "app")
            ),
            "CMakeFiles/units.dir/link.txt": f"ar qc libunits.a {OBJECT}\n",
            "CMakeFiles/app.dir/link.txt": "g++ @objects -o app libunits.a -lcudart_static\n",
            "objects": "CMakeFiles/app.dir/main.cu.o\n",
            OBJECT: "",
        }
        for target, source in (("units", "units.cu"), ("app", "main.cu")):
            folder = f"CMakeFiles/{target}.dir"
            files[f"{folder}/flags.make"] = "CUDA_FLAGS = -arch=sm_90\n"
            line = f'nvcc $(CUDA_FLAGS) -c "{tmp_path}/{source}" -o {folder}/{source}.o'
            files[f"{folder}/build.make"] = f"x: y\n\t@echo -c x\n\t{line}\n"
        write(build, files)
        write(tmp_path, {"CMakeLists.txt": lists, "units.cu": "", "main.cu": ""} | (more or {}))
        return lambda name, member="": do.Step(str(build / name), member)

    return written


def patched(folder, *actions, file="CMakeLists.txt"):
    apply(folder, advised(folder, *actions).patch)
    return (folder / file).read_bytes().decode()


def test_the_fix_names_the_target_the_line_and_the_object_to_delete(project, tmp_path):
    step = project(HEAD + "add_subdirectory(u)\n" + APP, {"u/CMakeLists.txt": UNITS})
    log = f"cd {tmp_path}/build && ar qc libunits.a {OBJECT}"
    finding = advised(tmp_path, do.CompileRelocatable(step("libunits.a", "units.cu.o")), log=log)
    assert finding.fix == f"in u/CMakeLists.txt, after line 1, add:\n  {SEPARABLE[:-1]}".format(
        "units"
    )
    assert finding.where == (Place("u/CMakeLists.txt", 1),)
    assert finding.commands == (f"rm -f build/{OBJECT}",)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("set(N units)\nADD_LIBRARY(${N} # a library (static)\n  units.cu) # end\n", ""),
        (
            "function(make name)\n  add_library(${name} ${ARGN})\nendfunction()\nmake(units)\n",
            "",
        ),
        (
            'macro(make)\n  cmake_parse_arguments(A "" NAME SOURCES ${ARGN})\n'
            "  add_library(${A_NAME} ${A_SOURCES})\nendmacro()\nmake(SOURCES a.cu NAME units)\n",
            "",
        ),
        ("foreach(n units other)\n  add_library(${n} ${n}.cu)\nendforeach()\n", ""),
        (f"if(A)\n  {UNITS}else()\n  {UNITS}endif()\n", ""),
        (f"if(A)\n{UNITS}", "endif()\n"),
        (UNITS + APP + SEPARABLE.format("units app").replace(" ON", " OFF"), ""),
        (UNITS + "if(A)\n" + SEPARABLE.format("units") + "endif()\n", ""),
        (f"#[[\n{UNITS}]]\n{UNITS}", ""),
    ],
)
def test_a_property_is_set_where_it_takes_effect(before, after, project, tmp_path):
    after += APP * (APP not in before)
    step = project(HEAD + before + after)
    text = patched(tmp_path, do.CompileRelocatable(step(OBJECT)))
    assert text == HEAD + before + SEPARABLE.format("units") + after


def test_a_setting_of_the_target_alone_is_changed_in_place(project, tmp_path):
    step = project(HEAD + UNITS + APP + RESOLVE.format("app", "OFF"))
    text = patched(tmp_path, do.AddDeviceLink(step("app")))
    assert text == HEAD + UNITS + APP + RESOLVE.format("app", "ON")


def test_a_wrapper_library_is_kept_from_device_linking(project, tmp_path):
    glue = "add_library(glue glue.cpp)\ntarget_link_libraries(glue units)\n"
    more = {"build/CMakeFiles/glue.dir/link.txt": "ar qc libglue.a glue.o\n"}
    step = project(HEAD + UNITS + glue + APP, more)
    with (tmp_path / "build/CMakeFiles/TargetDirectories.txt").open("a") as targets:
        print("CMakeFiles/glue.dir", file=targets)
    assert RESOLVE.format("glue", "OFF") in patched(tmp_path, do.CompileRelocatable(step(OBJECT)))


@pytest.mark.parametrize(("own", "glue_after"), [("", "OFF"), (RESOLVE.format("app", "OFF"), "ON")])
def test_opened_code_is_device_linked_by_its_wrapper_or_its_program_and_not_both(
    own, glue_after, project, tmp_path
):
    glue = "add_library(glue glue.cu)\ntarget_link_libraries(glue units)\n" + RESOLVE
    step = project(HEAD + UNITS + glue.format("glue", "ON") + APP + own)
    links = {
        "glue.dir/link.txt": "ar qc libglue.a glue.o\n",
        "app.dir/link.txt": "g++ @objects -o app libglue.a libunits.a -lcudart_static\n",
    }
    write(tmp_path / "build/CMakeFiles", links)
    with (tmp_path / "build/CMakeFiles/TargetDirectories.txt").open("a") as targets:
        print("CMakeFiles/glue.dir", file=targets)
    text = patched(tmp_path, do.CompileRelocatable(step(OBJECT)))
    assert text.endswith(RESOLVE.format("glue", glue_after) + APP + own)


@pytest.mark.parametrize("source", ["", "URL u.tar.gz "])
def test_only_a_local_folder_of_fetch_content_is_patched(source, project, tmp_path):
    fetch = f"FetchContent_Declare(U {source}SOURCE_DIR u)\nFetchContent_MakeAvailable(u)\n"
    step = project(HEAD + fetch + APP, {"u/CMakeLists.txt": UNITS})
    finding = advised(tmp_path, do.CompileRelocatable(step(OBJECT)))
    assert finding.patch.startswith("--- a/u/CMakeLists.txt") is not bool(source)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("project(p LANGUAGES CXX VERSION 1)\n", "project(p LANGUAGES CXX CUDA VERSION 1)\n"),
        ("project(p)\n", "project(p)\nenable_language(CUDA)\n"),
    ],
)
def test_the_cuda_language_is_enabled(head, expected, project, tmp_path):
    step = project(head + UNITS + APP)
    assert patched(tmp_path, do.AddDeviceLink(step("app"))).startswith(expected)


@pytest.mark.parametrize("scope", ["", "PRIVATE "])
def test_a_library_is_linked_in_the_form_that_the_target_uses(scope, project, tmp_path):
    step = project(HEAD + UNITS + APP.replace("app units", f"app {scope}units"))
    lines = patched(tmp_path, do.AddInput(step("app"), "-lcuda")).splitlines()
    assert lines[-1] == f"target_link_libraries(app {scope}CUDA::cuda_driver)"
    assert "find_package(CUDAToolkit REQUIRED)" in lines


@pytest.mark.parametrize(("more", "taker"), [("", "units"), ("install(TARGETS units)\n", "app")])
def test_a_library_is_linked_to_the_archive_that_needs_it(more, taker, project, tmp_path):
    step = project(HEAD + "add_library(air STATIC air.cu)\n" + UNITS + APP + more)
    build = tmp_path / "build"
    with (build / "CMakeFiles/TargetDirectories.txt").open("a") as targets:
        print(build / "CMakeFiles/air.dir", file=targets)
    write(build, {"CMakeFiles/air.dir/link.txt": "ar qc libair.a air.cu.o\n"})
    action = do.AddInput(step("app"), f"{build}/libair.a", wanted_by=f"{build}/libunits.a")
    lines = patched(tmp_path, action).replace("PRIVATE ", "").splitlines()
    assert [line for line in lines if line.endswith(" air)")] == [
        f"target_link_libraries({taker} air)"
    ]


def test_crlf_and_a_missing_last_newline_survive(project, tmp_path):
    step = project((HEAD + APP + UNITS).replace("\n", "\r\n").rstrip())
    text = patched(tmp_path, do.CompileRelocatable(step(OBJECT)))
    assert text == (HEAD + APP + UNITS + SEPARABLE.format("units")).replace("\n", "\r\n").rstrip()


def test_a_target_that_cannot_be_found_gets_words_and_no_patch(project, tmp_path):
    step = project(HEAD + "framework_library(units units.cu)\n" + APP)
    finding = advised(tmp_path, do.CompileRelocatable(step(OBJECT)))
    assert (finding.patch, finding.fix.strip()) == ("", SEPARABLE.format("units").strip())


def test_a_target_from_a_package_s_function_is_set_up_at_the_end_of_its_file(project, tmp_path):
    lists = HEAD + "framework_library(units units.cu)\nframework_program(app units)\n"
    step = project(
        lists, {"build/cmake_install.cmake": f"# Install script for directory: {tmp_path}\n"}
    )
    text = patched(tmp_path, do.CompileRelocatable(step(OBJECT)), do.AddInput(step("app"), "-lm"))
    added = "set_property(TARGET app APPEND PROPERTY LINK_LIBRARIES m)\n"
    assert text == lists + SEPARABLE.format("units") + added


def test_from_inside_the_build_folder_the_commands_carry_the_patch(project, tmp_path):
    step = project(HEAD + UNITS + APP)
    finding = advised(tmp_path / "build", do.CompileRelocatable(step(OBJECT)))
    assert finding.patch == ""
    for line in finding.commands:
        subprocess.run(line, shell=True, cwd=tmp_path / "build", check=True)
    assert SEPARABLE.format("units") in (tmp_path / "CMakeLists.txt").read_text()
    assert not (tmp_path / "build" / OBJECT).exists()


def test_ninja_statements_become_commands(tmp_path):
    rules = (
        "rule cu\n  command = $nvcc $FLAGS -c $in -o $out\n"
        "rule link\n  command = : && g++ @$out.rsp -o $out\n"
        "  rspfile = $out.rsp\n  rspfile_content = $in ${LIBS}\n"
    )
    build = (
        "nvcc = nvcc\ninclude rules.ninja\n"
        "build my$ a.o: cu ../a.cu || order\n  FLAGS = -G $\n -dc\n"
        "build app | app.map: link my$ a.o | implicit.a\n  LIBS = -lm\nbuild all: phony app\n"
    )
    write(tmp_path, {"meson.build": "", "out/build.ninja": build, "out/rules.ninja": rules})
    assert commands(tmp_path) == ["nvcc -G -dc -c ../a.cu -o my a.o", "g++ my a.o -lm -o app"]


def test_the_script_of_a_device_link_that_is_gone_is_not_read(project, tmp_path):
    project(HEAD + UNITS + APP)
    write(tmp_path, {"build/CMakeFiles/app.dir/dlink.txt": "nvcc -dlink a.o -o link.o\n"})
    assert not any("-dlink" in line for line in commands(tmp_path))


def test_objects_that_outlived_separable_compilation_get_it_back(project, tmp_path):
    step = project(HEAD + UNITS + APP)
    own = step("CMakeFiles/app.dir/main.cu.o").output
    assert SEPARABLE.format("app") in patched(tmp_path, do.AddDeviceLink(step("app"), (own,)))


def test_a_target_of_the_module_find_cuda_is_edited_in_its_own_terms(project, tmp_path):
    call = "cuda_add_executable(app main.cu{} OPTIONS -O2)\n"
    step = project("find_package(CUDA)\n" + call.format(""))
    made = "CMakeFiles/app.dir/app_generated_main.cu.o"
    script = (
        f'set(source_file "{tmp_path}/main.cu") # path\nset(format_flag "-c") # string\n'
        f'set(generated_file_internal "{tmp_path}/build/{made}")\n'
        "set(CUDA_NVCC_FLAGS -O2;-arch=sm_90 ;; ) # list\n"
    )
    rules = f"x: y\n\tcd x && cmake -D verbose:BOOL= -P {tmp_path}/build/{made}.cmake\n"
    write(tmp_path / "build", {f"{made}.cmake": script, "CMakeFiles/app.dir/build.make": rules})
    assert f"nvcc -O2 -arch=sm_90 -c {tmp_path}/main.cu -o {step(made).output}" in commands(
        tmp_path
    )
    actions = do.CompileRelocatable(step(made)), do.AddSource(step("app"), str(tmp_path / "b.cu"))
    assert patched(tmp_path, *actions) == (
        "find_package(CUDA)\nset(CUDA_SEPARABLE_COMPILATION ON)\n" + call.format(" b.cu")
    )


def test_an_input_that_is_spelt_as_in_the_log_is_found_in_the_build_folder(project, tmp_path):
    step = project(HEAD + "add_library(units STATIC units.cu all.cu)\n" + APP)
    with (tmp_path / "build/CMakeFiles/units.dir/build.make").open("a") as rules:
        print("\tnvcc -c ../all.cu -o CMakeFiles/units.dir/all.cu.o", file=rules)
    text = patched(tmp_path, do.DropInput(step("libunits.a"), OBJECT))
    assert text == HEAD + "add_library(units STATIC all.cu)\n" + APP


def test_what_a_subfolder_enables_and_sets_does_not_reach_its_parent(project, tmp_path):
    subfolder = "set(CMAKE_CUDA_ARCHITECTURES 90)\nenable_language(CUDA)\n" + UNITS
    lists = "project(p CXX)\nadd_subdirectory(u)\n" + APP.replace("main.cu", "main.cpp")
    step = project(lists, {"u/CMakeLists.txt": subfolder})
    write(tmp_path, {"build/CMakeFiles/app.dir/build.make": ""})
    action = do.AddDeviceLink(step("app"), (str(tmp_path / "build/libunits.a"),), ("sm_90",))
    added = set(patched(tmp_path, action).splitlines(True)) - set(lists.splitlines(True))
    assert added == {
        "enable_language(CUDA)\n",
        "set_target_properties(app PROPERTIES CUDA_ARCHITECTURES 90)\n",
        RESOLVE.format("app", "ON"),
    }


def test_an_include_that_cannot_be_patched_away_is_pointed_at(project, tmp_path):
    sources = {"main.cu": '\n#include "units.cu"\n', "units.cu": "__global__ void k() {}\n"}
    step = project(HEAD + UNITS.replace("STATIC", "OBJECT") + APP, sources)
    action = do.DropInput(step("app"), str(tmp_path / "build" / OBJECT))
    finding = advised(tmp_path, action, cause="included-cu")
    assert not finding.patch
    assert finding.where[0] == Place("main.cu", 2)
    assert "#include a header" in finding.fix
