"""From a line of shell to the commands on it."""

import random
import shlex
from dataclasses import replace

import pytest

from linklab.model.command import Action, Driver, Operand, Origin
from linklab.model.log import BuildSystem, FailedStep
from linklab.observe import commands, nvcc
from linklab.observe.logs.parse import read_log


def one(line):
    (command,) = commands.read(line, "")
    return command


@pytest.mark.parametrize(
    ("flags", "images"),
    [
        ("-arch=sm_80", "sm_80 compute_80"),
        ("--gpu-architecture sm_90a", "sm_90a compute_90a compute_90"),
        ("-arch=compute_80", "compute_80"),
        ("-arch=compute_80 -code=sm_86,compute_80", "sm_86 compute_80"),
        ("-gencode arch=compute_80,code=sm_80", "sm_80"),
        ('"--generate-code=arch=compute_80,code=[compute_80,sm_86]"', "compute_80 sm_86"),
        (r"-gencode=arch=compute_80,code=\"sm_80,compute_80\"", "sm_80 compute_80"),
        ("-arch=sm_80 -dlto", "lto_80 compute_80"),
        ("-gencode arch=compute_80,code=lto_80", "lto_80"),
        ("-arch=native", ""),
        ("-arch=all-major -gencode arch=compute_86,code=sm_86", ""),
        ("-arch=sm_80 --gpu-architecture sm_90", "sm_90 compute_90"),
        ("-arch=sm_80 -gencode arch=compute_90,code=sm_90", "sm_80 compute_80 sm_90"),
    ],
)
def test_the_images_of_a_compile(flags, images):
    assert one(f"nvcc {flags} -dc a.cu").architectures == tuple(images.split())


@pytest.mark.parametrize(
    ("line", "facts"),
    [
        ("nvcc --device-w a.cu", {"action": Action.COMPILE, "relocatable": False}),
        ("nvcc -dc a.cu -odir out", {"output": "out/a.o", "relocatable": True}),
        ("nvcc --relocatable-device-code true -c a.cu", {"relocatable": True}),
        ("nvcc -rdc=true -rdc=false -c a.cu", {"relocatable": False}),
        ("nvcc a.o -cudart=none --cudart shared", {"flags": {"-cudart=shared"}}),
        ("nvcc a.o -La,b -lc,d", {"device_folders": ("a", "b"), "inputs": ("a.o", "-lc", "-ld")}),
        ("g++ a.o -La,b", {"library_folders": ("a,b",)}),
        (
            "nvcc a.o -La -Xlinker -Lb -Xnvlink -Lc",
            {"library_folders": ("b", "a"), "device_folders": ("c", "a")},
        ),
        ("nvcc -x cu -dc a.inl", {"inputs": ("a.inl",), "as_cuda": True}),
        ("nvcc -dc a.cpp", {"as_cuda": False}),
        ("/k/bin/nvcc_wrapper -c a.cpp", {"as_cuda": True, "by_nvcc": True}),
        ("nvcc -Xcompiler -fPIC,-shared a.o -o liba.so", {"shared": True}),
        ("nvcc --compiler-options '-fPIC -O2' -c a.cu", {"flags": {"-fPIC", "-O2", "-c"}}),
        ("nvcc --cudart shared -lto a.o", {"flags": {"-cudart=shared", "-dlto"}}),
        (
            "clang++ -fgpu-rdc --offload-arch=sm_80 -c a.cu",
            {"driver": Driver.CLANG, "relocatable": True, "architectures": ("sm_80",)},
        ),
        ("g++ -fuse-ld=lld a.o -o run", {"linker": "lld"}),
        ("nvcc -Xcompiler -fuse-ld=gold a.o -o run", {"linker": "gold"}),
        ("ld.gold -r a.o -o b.o", {"linker": "gold", "driver": Driver.LINKER}),
        ("g++ a.o -Xlinker -soname -Xlinker liba.so -Wl,-rpath,/x", {"inputs": ("a.o",)}),
        ("g++ a.o -Wl,-rpath,/x,libb.a -o run > out.o 2>&1", {"inputs": ("a.o", "libb.a")}),
        (r"g++ my\ file.o 'b c.o' -o run", {"inputs": ("my file.o", "b c.o")}),
        (r'nvcc.exe -dlink x64\a.obj -o "x64\b.obj"', {"output": "x64/b.obj"}),
        ("g++ @objects.rsp -o run", {"complete": False}),
        ("g++ a.o *.o -o run", {"complete": False}),
        ("g++ a.o $(OBJECTS) -o run", {"complete": False}),
        (
            'cd sub && "/my cuda/nvcc" --device-link -L ../lib -l:liba.a --output-file=link.o',
            {"output": "sub/link.o", "library_folders": ("lib",), "action": Action.DEVICE_LINK},
        ),
        ("g++ -l:libc.a", {"operands": (Operand("-l:libc.a", to_device_linker=False),)}),
        ("cd sub; ccache g++ a.o -o run", {"folder": "sub", "inputs": ("sub/a.o",)}),
        ("ar rcs liba.a a.o", {"action": Action.ARCHIVE, "output": "liba.a"}),
    ],
)
def test_a_command_is_read_as_its_tool_reads_it(line, facts):
    assert {name: getattr(one(line), name) for name in facts} == facts


@pytest.mark.parametrize(
    "line",
    [
        "nvcc --ptx a.cu",
        "nvcc -fatbin a.cu -o a.fatbin",
        "nvcc --cubin a.cu",
        "nvcc -M a.cu",
        "nvcc fatal   : Unknown option -x for a.o",
        "ar -t liba.a a.o",
    ],
)
def test_what_makes_no_object_is_no_command(line):
    assert commands.read(line, "") == []


def test_a_compile_of_two_sources_is_two_commands():
    found = commands.read("nvcc -dc a.cu sub/b.cpp", "")
    assert [(c.output, c.as_cuda) for c in found] == [("a.o", True), ("b.o", False)]


def test_a_mode_lasts_until_it_is_ended():
    command = one(
        "g++ a.o -Wl,--whole-archive libb.a -Wl,--no-whole-archive -Wl,--start-group -lc -ld "
        "-Wl,--end-group -Wl,--push-state,-Bstatic,--as-needed -le -Wl,--pop-state -lf"
    )
    assert command.operands == (
        Operand("a.o"),
        Operand("libb.a", whole_archive=True),
        Operand("-lc", group=1),
        Operand("-ld", group=1),
        Operand("-le", static=True, as_needed=True),
        Operand("-lf"),
    )
    assert not command.any_order


def test_nvcc_reorders_its_inputs_and_groups_them():
    command = one(
        "nvcc -lq a.o -Xlinker --whole-archive libb.a -Xlinker --no-whole-archive "
        "-Wl,--whole-archive,libc.a,--no-whole-archive -Xnvlink libd.a"
    )
    assert command.operands == (
        Operand("libc.a", whole_archive=True, to_device_linker=False),
        Operand("a.o", group=1),
        Operand("libb.a", group=1),
        Operand("libd.a", group=1, to_host_linker=False),
        Operand("-lq", group=1),
    )


def test_the_words_give_the_same_command_again():
    line = r"""nvcc "-DNAME=\"a b\"" -DOTHER=\"c\" 'my file.o' -o run"""
    assert list(one(line).words) == shlex.split(line)


def test_options_do_not_disturb_the_inputs():
    chance = random.Random(4)
    noise = ("-O3", "-I inc", "-Xcompiler -fPIC", "-MT x.o", "-lineinfo", "-Wl,-soname,x.so")
    for _ in range(200):
        inputs = [chance.choice(("{}.o", "{}.a", "-lz{}")).format(name) for name in "abcd"]
        words = [word for file in inputs for word in (chance.choice(noise), file)]
        assert one(f"g++ {' '.join(words)} -o run").inputs == tuple(inputs)


def test_a_mangled_line_is_read_without_an_exception_and_its_words_give_it_again():
    chance = random.Random(15)
    lines = (
        "nvcc -arch=sm_90a -dlto -x cu -dc a.cu b.inl -odir out -Xcompiler -fPIC,-O2",
        "nvcc -gencode arch=compute_80,code=[sm_80] -dlink a.o -La,b -lc -Xnvlink -Ld -o e.o",
        "cd a && g++ @b -Wl,--push-state,-Bstatic -l:c.a -Wl,--pop-state -Xlinker -h d e.o",
        "ar rcs liba.a a.o 'b c.o'",
    )
    pieces = [*" ,=-'\"\\;$", "", *" ".join(lines).split()]
    read = 0
    for _ in range(2000):
        line = chance.choice(lines)
        for _ in range(chance.randint(1, 4)):
            start = chance.randrange(len(line) + 1)
            line = line[:start] + chance.choice(pieces) + line[start + chance.randrange(8) :]
        for command in commands.read(line, "top"):
            assert command in commands.from_words(command.words, command.folder), line
            read += 1
    assert read > 1000


class TestWhatTheEnvironmentAdds:
    @pytest.fixture
    def environment(self, tmp_path):
        """Its nvcc writes down each call, and answers as the real one does for all-major."""
        answer = "#$ fatbinary --image3=kind=elf,sm=75,file=a --image3=kind=ptx,sm=120,file=b"
        (tmp_path / "other").mkdir()
        for tool in (tmp_path / "nvcc", tmp_path / "other/nvcc"):
            tool.write_text(f"#!/bin/sh\necho \"$@\" >> {tmp_path}/calls\necho '{answer}' >&2\n")
            tool.chmod(0o755)
        return {"PATH": str(tmp_path)}

    def test_flags_come_before_and_after_the_commands_own(self):
        given = replace(one("nvcc -arch=sm_80 -c a.cu"), origin=Origin("a.o"))
        added = {"NVCC_PREPEND_FLAGS": "-rdc=true -arch=sm_75", "NVCC_APPEND_FLAGS": "-arch=sm_90"}
        found, host = nvcc.settled([given, one("g++ -c b.cpp")], added)
        assert (found.architectures, found.relocatable) == (("sm_90", "compute_90"), True)
        assert (found.words, found.origin) == (given.words, given.origin)
        assert host == one("g++ -c b.cpp")

    def test_library_path_reaches_both_linkers(self):
        (found,) = nvcc.settled([one("nvcc -arch=sm_90 a.o -La")], {"LIBRARY_PATH": "/b:/c"})
        assert found.library_folders == found.device_folders == ("a", "/b", "/c")

    def test_nvcc_is_asked_once_for_each_set_of_flags(self, environment, tmp_path):
        lines = "nvcc -arch=all -O3 -dc a.cu b.cu; nvcc -arch=all a.o; nvcc a.o; nvcc -ccbin x b.o"
        found = nvcc.settled(commands.read(lines, ""), environment)
        assert {command.architectures for command in found} == {("sm_75", "compute_120")}
        calls = (tmp_path / "calls").read_text().splitlines()
        assert calls == ["--dryrun -arch=all -dc probe.cu", "--dryrun -dc probe.cu"]

    def test_a_program_that_a_command_names_is_not_run(self, environment, tmp_path):
        (found,) = nvcc.settled([one(f"{tmp_path}/other/nvcc a.o -o app")], environment)
        assert found.architectures == ()
        assert not (tmp_path / "calls").exists()


@pytest.mark.parametrize(
    ("log", "system"),
    [
        ("flow.device-link.obj : error LNK2001: x", BuildSystem.MSBUILD),
        ("FAILED: CMakeFiles/flow.dir/a.cu.o", BuildSystem.CMAKE),
        ("flow.cp312-win_amd64.pyd : fatal error LNK1120 [flow.vcxproj]", BuildSystem.MSBUILD),
        ("nvcc -o flow flow.p/a.cu.o", BuildSystem.MESON),
        ("running build_ext", BuildSystem.SETUPTOOLS),
        ("running build_ext\nnvcc -DTORCH_EXTENSION_NAME=flow", BuildSystem.TORCH_EXTENSION),
        ("make: *** [Makefile:3: flow] Error 1", BuildSystem.PLAIN),
    ],
)
def test_the_build_system_is_told(log, system):
    assert read_log(log).build_system is system


def test_failed_steps_say_where_their_rule_is():
    log = read_log(
        "make: Entering directory '/b'\n"
        "make[2]: *** [air/CMakeFiles/air.dir/build.make:97: air/libair.so] Error 1\n"
        "make: *** [flow] Error 2\nmake: Leaving directory '/b'\nFAILED: [code=1] flow"
    )
    assert log.failed_steps == (
        FailedStep("air/libair.so", "air/CMakeFiles/air.dir/build.make", 97, "air", "/b"),
        FailedStep("flow", folder="/b"),
        FailedStep("flow"),
    )


def test_a_command_can_be_placed_in_the_folder_of_its_build():
    line = "cd sub && g++ a.o /lib/libb.a -L../lib -lc -o run"
    assert commands.started_in(one(line), "/top") == commands.read(line, "/top")[0]
