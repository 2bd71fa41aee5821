"""Which build a log belongs to, and the words for systems whose files are not edited."""

import json
import os
import shutil

import pytest
from projects import advised, write

from linklab.diagnosis import diagnose_text
from linklab.findings import Place
from linklab.model import actions as do
from linklab.observe.logs.parse import read_log
from linklab.observe.project import discover

FAILED = "make[2]: *** [CMakeFiles/app.dir/build.make:9: CMakeFiles/app.dir/a.cu.o] Error 1"


def test_the_build_folder_is_the_one_with_the_log_s_files_or_else_the_newest(tmp_path):
    names = ["CMakeLists.txt", "compile_commands.json", "new/CMakeCache.txt"]
    names += ["out/old/CMakeCache.txt", "out/old/CMakeFiles/app.dir/flags.make"]
    write(tmp_path, dict.fromkeys(names, ""))
    for name in ("out/old", "out/old/CMakeFiles"):
        os.utime(tmp_path / name, (0, 0))
    assert discover(tmp_path, read_log(FAILED)).folder == tmp_path / "out/old"
    assert discover(tmp_path, read_log("Linking CXX executable x")).folder == tmp_path / "new"


def test_outside_a_project_only_a_folder_with_the_log_s_files_counts(tmp_path):
    write(tmp_path, {"build/CMakeCache.txt": ""})
    assert discover(tmp_path, read_log(FAILED)).folder == tmp_path
    write(tmp_path, {"build/CMakeFiles/app.dir/flags.make": ""})
    assert discover(tmp_path, read_log(FAILED)).folder == tmp_path / "build"


def test_a_log_names_the_line_of_a_failed_recipe(tmp_path):
    write(tmp_path, {"gpu.mk": "app:\n\tnvcc a.o -o app\n"})
    log = "nvcc a.o -o app\nmake: *** [gpu.mk:2: app] Error 1"
    finding = advised(tmp_path, do.AddFlag(do.Step(str(tmp_path / "app")), "-G"), log=log)
    assert (finding.where, finding.patch, finding.commands) == ((Place("gpu.mk", 2),), "", ())


def test_a_ninja_build_s_files_are_found_without_asking_ninja(tmp_path):
    cache = f"CMAKE_HOME_DIRECTORY:INTERNAL={tmp_path}\nCMAKE_MAKE_PROGRAM:FILEPATH=/absent\n"
    write(tmp_path, {"CMakeLists.txt": "", "b/CMakeCache.txt": cache, "b/build.ninja": ""})
    assert discover(tmp_path, read_log("")).record.build_folders == (tmp_path / "b",)


def test_a_compiler_s_message_gives_the_line_of_the_source(tmp_path):
    write(tmp_path, {"a.cu": "\n" * 9})
    words = 'calling a __host__ function("cudaDeviceSynchronize") from a __global__ function("k")'
    (finding,) = diagnose_text(f"a.cu(7): error: {words} is not allowed", tmp_path)
    assert finding.where == (Place("a.cu", 7),)


def test_compile_commands_serve_where_there_is_nothing_else(tmp_path):
    entry = {"directory": str(tmp_path), "arguments": ["nvcc", "-dc", "a.cu"]}
    write(tmp_path, {"compile_commands.json": json.dumps([entry])})
    (command,) = discover(tmp_path, read_log("")).record.commands
    assert command.words == ("nvcc", "-dc", "a.cu")


@pytest.mark.skipif(not shutil.which("ninja"), reason="ninja is not installed")
def test_meson_gets_its_own_words_and_line(tmp_path):
    files = {
        "meson.build": "project('p', 'cuda')\nexecutable('other')\nexecutable('app', 'a.cu')\n",
        "b/meson-info/meson-info.json": json.dumps({"directories": {"source": str(tmp_path)}}),
        "b/build.ninja": "rule l\n  command = nvcc -o $out $in\nbuild app: l app.p/a.cu.o\n",
    }
    write(tmp_path, files)
    action = do.SetArchitectures(do.Step(str(tmp_path / "b/app")), ("sm_90",))
    finding = advised(tmp_path, action, command=["ninja", "-C", str(tmp_path / "b")])
    assert finding.fix == "add '-arch=sm_90' to the link_args of app"
    assert finding.where == (Place("meson.build", 3),)


@pytest.mark.parametrize(
    ("log", "words"),
    [
        ("running build_ext", "extra_objects"),
        ("running build_ext\ntorch/utils/cpp_extension.py", "dlink=True"),
        ("app.vcxproj : error LNK2019", "Perform Device Link"),
    ],
)
def test_a_device_link_is_worded_for_the_system_of_the_log(log, words, tmp_path):
    action = do.AddDeviceLink(do.Step("ext.so"), ("go.o",), ("sm_90",))
    assert words in advised(tmp_path, action, log=log, cause="missing-dlink").fix


@pytest.mark.parametrize(
    ("header", "causes"),
    [("extern __device__ int table[4];", ["extern-variable-without-rdc"]), ("int table[4];", [])],
)
def test_a_redefinition_needs_dc_only_after_an_extern_declaration(header, causes, tmp_path):
    write(tmp_path, {"t.h": header, "t.cu": '#include "t.h"\n__device__ int table[4];\n'})
    found = diagnose_text("t.cu:2:12: error: redefinition of ‘int table [4]’", tmp_path)
    assert [finding.cause for finding in found] == causes
