"""The patch for each action in a Makefile, applied by patch itself."""

import pytest
from projects import advised, apply, commands, write

from linklab.engine import registry
from linklab.findings import Finding, Place
from linklab.fixes.fix_advice import advise
from linklab.fixes.project import discover
from linklab.model import actions as do
from linklab.model.log import Log

SM_90 = ("sm_90",)
RULES = "NVCC := nvcc\nARCH := -arch=sm_90\n%.o: %.cu\n\t$(NVCC) $(ARCH) {} $< -o $@\n"


@pytest.fixture
def make(tmp_path, monkeypatch):
    """Writes a Makefile of these rules and one that compiles, and returns a maker of steps."""
    for name in ("CXX", "AR", "LDFLAGS"):
        monkeypatch.delenv(name, raising=False)

    def written(rules, flag="-dc"):
        sources = dict.fromkeys(["a.cu", "b.cu", "c.cu", "d.cpp", "a.o", "app"], "")
        text = "OBJECTS = a.o \\\n  b.o\n" + rules + "\n" + RULES.format(flag)
        write(tmp_path, sources | {"Makefile": text})
        return lambda name, member="": do.Step(str(tmp_path / name), member)

    return written


def patched(folder, *actions):
    apply(folder, advised(folder, *actions).patch)
    return commands(folder)


def test_a_pattern_rule_is_changed_for_all_that_one_program_uses(make, tmp_path):
    make("app: $(OBJECTS)\n\t$(NVCC) $(ARCH) $^ -o $@", "-c")
    finding = advised(tmp_path, do.CompileRelocatable(do.Step("a.o")))
    assert finding.fix.splitlines() == [
        "compile a.o with -dc",
        "in Makefile, change line 8 to:",
        "\t$(NVCC) $(ARCH) -dc $< -o $@",
    ]
    assert finding.where == (Place("Makefile", 8),)
    assert finding.commands == ("rm -f a.o app",)


def test_another_program_is_left_as_it_is(make, tmp_path):
    step = make("all: app tool\napp: a.o\n\tnvcc $(ARCH) $^ -o $@\ntool: c.o\n\tg++ $^ -o $@", "-c")
    lines = patched(tmp_path, do.CompileRelocatable(step("a.o")))
    assert "nvcc -arch=sm_90 -rdc=true -c a.cu -o a.o" in lines
    assert "nvcc -arch=sm_90 -c c.cu -o c.o" in lines


def test_new_relocatable_code_gets_its_device_link(make, tmp_path):
    step = make("app: $(OBJECTS)\n\t@g++ -o $@ $^ -lcudart", "-c")
    assert patched(tmp_path, do.CompileRelocatable(step("a.o")))[2:] == [
        "nvcc -arch=sm_90 -dlink a.o b.o -o app.dlink.o",
        "g++ -o app app.dlink.o a.o b.o -lcudadevrt -lcudart",
    ]


def test_new_relocatable_code_gives_its_architecture_to_the_link(make, tmp_path):
    step = make("app: $(OBJECTS)\n\t$(NVCC) $^ -o $@", "-c")
    patched(tmp_path, do.CompileRelocatable(step("a.o")))
    assert "\t$(NVCC) $(ARCH) $^ -o $@" in (tmp_path / "Makefile").read_text()


def test_a_device_link_object_leaves_its_archive_and_the_program_takes_over(make, tmp_path):
    step = make(
        "app: c.o gpu.o libx.a\n\tg++ $^ -lcudart -o $@\n"
        "gpu.o: c.o\n\t$(NVCC) $(ARCH) -dlink $^ -o $@\n"
        "libx.a: $(OBJECTS) own.o\n\tar rcs $@ $^\n"
        "own.o: $(OBJECTS)\n\t$(NVCC) $(ARCH) -dlink $^ -o $@"
    )
    write(tmp_path, {"libx.a": "", "own.o": ""})
    action = do.DropDeviceLink(step("libx.a", "own.o"))
    assert set(advised(tmp_path, action).commands[0].split()) >= {"libx.a", "own.o", "app"}
    lines = patched(tmp_path, action)
    assert "ar rcs libx.a a.o b.o" in lines
    assert "nvcc -arch=sm_90 -dlink c.o libx.a -o gpu.o" in lines


@pytest.mark.parametrize(
    ("link", "action", "expected"),
    [
        ("g++ -lx $^ -lm", ("MoveInput", "-lx", "b.o"), "g++ a.o b.o -lx -lm"),
        ("g++ -lx -ly", ("MoveInput", "-lx", "-ly", True), "g++ -lx -ly -lx"),
        ("g++ $^ -lcudart", ("AddInput", "-lstdc++"), "g++ a.o b.o -lcudart -lstdc++"),
        ("g++ $^ -lcudart", ("AddInput", "-lcudadevrt"), "g++ a.o b.o -lcudadevrt -lcudart"),
        ("g++ $^ -lcudart", ("AddInput", "sdk/libx.a"), "g++ a.o b.o sdk/libx.a -lcudart"),
        ("g++ $^", ("DropInput", "b.o"), "g++ a.o"),
        ("g++ $^ a.o", ("DropInput", "a.o", True), "g++ a.o b.o"),
        ("nvcc -dc $^", ("DropFlag", "-dc"), "nvcc a.o b.o"),
        ("nvcc -Xcompiler -flto $^", ("DropFlag", "-Xcompiler -flto"), "nvcc a.o b.o"),
        ("nvcc --use_fast_math $^", ("DropFlag", "-use_fast_math"), "nvcc a.o b.o"),
        ("nvcc -cudart=static $^", ("AddFlag", "-cudart shared"), "nvcc -cudart shared a.o b.o"),
        ("g++ -Lone $^", ("AddFlag", "-L/two"), "g++ -Lone -L/two a.o b.o"),
        ("nvcc -arch sm_80 $^", ("SetArchitectures", SM_90), "nvcc -arch sm_90 a.o b.o"),
        ("nvcc -arch=$(shell x) $^", ("SetArchitectures", SM_90), "nvcc -arch=sm_90 a.o b.o"),
        ("nvcc -arch=native $^", ("SetArchitectures", SM_90), "nvcc -arch=sm_90 a.o b.o"),
    ],
)
def test_a_link_is_edited(link, action, expected, make, tmp_path):
    step = make(f"app: $(OBJECTS)\n\t{link} -o $@", "-c")
    kind, *values = action
    values = [str(tmp_path / v) if str(v).endswith((".o", ".a")) else v for v in values]
    assert f"{expected} -o app" in patched(tmp_path, getattr(do, kind)(step("app"), *values))


def test_a_flag_that_the_compiles_need_is_taken_from_the_link_alone(make, tmp_path):
    step = make("F = -O2 -dc\napp: a.o\n\tnvcc $(ARCH) $(F) $^ x.o -o $@", "$(F)")
    write(tmp_path, {"x.o": ""})
    assert patched(tmp_path, do.DropFlag(step("app"), "-dc")) == [
        "nvcc -arch=sm_90 -O2 -dc a.cu -o a.o",
        "nvcc -arch=sm_90 -O2 a.o x.o -o app",
    ]


def test_a_source_joins_the_list_of_its_siblings(make, tmp_path):
    step = make("app: $(OBJECTS)\n\tnvcc $(ARCH) $^ -o $@")
    patched(tmp_path, do.AddSource(step("app"), str(tmp_path / "c.cu"), SM_90, True))
    assert "OBJECTS = a.o c.o \\\n" in (tmp_path / "Makefile").read_text()


def test_a_source_gets_a_rule_where_none_fits(tmp_path):
    write(tmp_path, {"Makefile": "app: d.o\n\tg++ $^ -o $@ -lcudart", "d.cpp": "", "k/a.cu": ""})
    action = do.AddSource(do.Step(str(tmp_path / "app")), str(tmp_path / "k/a.cu"), SM_90)
    assert patched(tmp_path, action)[1:] == [
        "nvcc -arch=sm_90 -c k/a.cu -o a.o",
        "g++ d.o a.o -o app -lcudart",
    ]


@pytest.mark.parametrize(
    ("recipe", "made"), [("mkdir -p $(@D)", "obj/k/b.o"), ("mkdir -p obj", "obj/b.o")]
)
def test_a_source_that_a_wildcard_misses_keeps_its_siblings_options(recipe, made, tmp_path):
    rules = (
        "SOURCES = $(wildcard src/*.cu)\napp: $(SOURCES:src/%.cu=obj/%.o)\n\tnvcc $^ -o $@\n"
        f"obj/%.o: src/%.cu\n\t{recipe}\n\tnvcc -O2 -MMD -c $< -o $@\n"
    )
    write(tmp_path, {"Makefile": rules, "src/a.cu": "", "src/k/b.cu": "", "obj/a.o": ""})
    action = do.AddSource(do.Step(str(tmp_path / "app")), str(tmp_path / "src/k/b.cu"), ())
    assert f"nvcc -O2 -MMD -c src/k/b.cu -o {made}" in patched(tmp_path, action)


def test_a_new_rule_uses_the_variables_of_a_common_include(tmp_path):
    files = {
        "Makefile": "all:\n\t$(MAKE) -C host\n\t$(MAKE) -C gpu\n",
        "common.mk": RULES.format("-dc"),
        "host/Makefile": "include ../common.mk\nlibhost.a: d.o\n\tar rcs $@ $^\n",
        "gpu/Makefile": "include ../common.mk\nlibgpu.a: a.o\n\tar rcs $@ $^\n",
    }
    write(tmp_path, files | {"host/d.cpp": "", "gpu/a.cu": ""})
    patched(tmp_path, do.CompileAsCuda(do.Step(str(tmp_path / "host/d.o")), SM_90))
    assert "\t$(NVCC) $(ARCH) -x cu -dc $<" in (tmp_path / "host/Makefile").read_text()


@pytest.mark.parametrize(("flag", "is_listed"), [("-dc", True), ("-MMD -dc", False)])
def test_an_included_source_still_remakes_its_includer(flag, is_listed, make, tmp_path):
    step = make("app: $(OBJECTS)\n\tnvcc $(ARCH) $^ -o $@", flag)
    write(tmp_path, {"a.cu": '#include "b.cu"\n', "b.cu": "__global__ void k() {}\n"})
    patched(tmp_path, do.DropInput(step("app"), str(tmp_path / "b.o")))
    assert ("\na.o: b.cu\n" in (tmp_path / "Makefile").read_text()) is is_listed


def test_a_library_in_two_products_is_made_static_with_a_warning(make, tmp_path):
    step = make(
        "all: app plugin.so\napp: c.o libx.so\n\tnvcc $(ARCH) $^ -o $@\n"
        "plugin.so: a.o libx.so\n\tnvcc $(ARCH) -shared $^ -o $@\n"
        "libx.so: b.o\n\tnvcc $(ARCH) -shared $^ -o $@"
    )
    fix = advised(tmp_path, do.MakeStatic(step("libx.so"))).fix
    assert "app and plugin.so then each get their own copy" in fix


def test_a_cxx_source_is_compiled_as_cuda_with_its_own_macros(make, tmp_path):
    step = make("CXXFLAGS = -Wall -DX -I inc\napp: a.o d.o\n\tnvcc $(ARCH) $^ -o $@")
    lines = patched(tmp_path, do.CompileAsCuda(step("d.o"), SM_90))
    assert "nvcc -arch=sm_90 -DX -Iinc -x cu -dc d.cpp -o d.o" in lines


def test_a_shared_library_becomes_an_archive(make, tmp_path):
    step = make(
        "app: c.o libx.so\n\tnvcc $(ARCH) c.o -L. -lx -o $@\n"
        "libx.so: $(OBJECTS)\n\tnvcc $(ARCH) -shared $^ -o $@"
    )
    write(tmp_path, {"libx.so": ""})
    assert advised(tmp_path, do.MakeStatic(step("libx.so"))).commands == ("rm -f app libx.so",)
    assert "ar rcs libx.a a.o b.o" in patched(tmp_path, do.MakeStatic(step("libx.so")))


def test_a_stale_device_link_is_made_to_wait_for_its_inputs(make, tmp_path):
    step = make("all: a.o b.o gpu.o\ngpu.o: a.o\n\tnvcc $(ARCH) -dlink a.o b.o -o $@")
    patched(tmp_path, do.Rebuild(step("gpu.o")))
    assert "gpu.o: a.o b.o\n" in (tmp_path / "Makefile").read_text()


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("last", [True, False])
def test_line_ends_and_stray_bytes_survive(end, last, tmp_path):
    text = "# caf\udce9\napp: a.o\n\tg++ a.o -o app -lcudart".replace("\n", end) + end * last
    write(tmp_path, {"my lib/Makefile": text, "Makefile": "all:\n\tmake -C 'my lib'\n"})
    folder = tmp_path / "my lib"
    action = do.AddDeviceLink(do.Step(str(folder / "app")), (str(folder / "a.o"),), SM_90)
    patched(tmp_path, action)
    lines = ["# caf\udce9", "app: a.o", "\tnvcc -arch=sm_90 -dlink a.o -o $@.dlink.o"]
    lines.append("\tg++ $@.dlink.o a.o -o app -lcudadevrt -lcudart")
    expected = end.join(lines) + end * last
    assert (folder / "Makefile").read_bytes() == expected.encode(errors="surrogateescape")


def test_rules_that_eval_makes_are_edited_in_their_define(make, tmp_path):
    step = make(
        "define R\n$1: $2\n\tnvcc $$(ARCH) $$< -o $$@\nendef\n$(eval $(call R,app,a.o))\n"
        "$(eval $(call R,tool,b.o))\nlibc.a: c.o\n\tar rcs $@ $^"
    )
    lines = patched(tmp_path, do.AddInput(step("app"), str(tmp_path / "libc.a"), device=True))
    assert "nvcc -arch=sm_90 a.o -o app libc.a" in lines
    assert (tmp_path / "Makefile").read_text().endswith("\napp tool: libc.a\n")


def test_a_built_in_link_gets_a_flag_through_its_variable(make, tmp_path):
    step = make("CC = nvcc\na: b.o")
    lines = patched(tmp_path, do.SetArchitectures(step("a"), SM_90))
    assert lines[-1] == "nvcc a.o b.o -arch=sm_90 -o a"


def test_a_command_that_call_puts_together_gets_a_flag(make, tmp_path):
    step = make(
        "define run\n\t@echo $@\n\t$1 $^ -o $@\nendef\napp: a.o\n\t$(call run,nvcc $(ARCH))"
    )
    assert "nvcc -arch=sm_90 a.o -o app -dlto" in patched(
        tmp_path, do.AddFlag(step("app"), "-dlto")
    )


def test_a_command_that_call_picks_by_name_is_edited_where_it_is_written(make, tmp_path):
    step = make(
        "cmd = $(cmd_$1)\ncmd_link = $(NVCC) -arch=sm_80 $^ -o $@\n"
        "app: $(OBJECTS)\n\t$(call cmd,link)"
    )
    lines = patched(tmp_path, do.SetArchitectures(step("app"), SM_90))
    assert "nvcc -arch=sm_90 a.o b.o -o app" in lines


def test_an_object_that_two_links_repeat_leaves_its_list(make, tmp_path):
    step = make(
        "OBJECTS += a.o\napp: $(OBJECTS) gpu.o\n\tg++ $+ -lcudart -o $@\n"
        "gpu.o: $(OBJECTS)\n\tnvcc $(ARCH) -dlink $+ -o $@"
    )
    assert "g++ a.o b.o a.o gpu.o -lcudart -o app" in commands(tmp_path)
    drops = [do.DropInput(step(link), str(tmp_path / "a.o"), True) for link in ("gpu.o", "app")]
    assert all(line.split().count("a.o") < 2 for line in patched(tmp_path, *drops))


@pytest.mark.parametrize(
    ("flag", "is_patched"), [("-dc", True), ("-std=c++14 -dc", False), ("-c", False)]
)
def test_a_header_s_device_variable_is_made_inline_where_nvcc_allows(
    flag, is_patched, make, tmp_path
):
    step = make("app: $(OBJECTS)\n\tnvcc $(ARCH) $^ -o $@", flag)
    header = "#pragma once\nextern __device__ int steps[2];\n__device__ int steps[2] = {1, 2};\n"
    write(tmp_path, {"a.cu": '#include "g.cuh"\n', "b.cu": '#include "g.cuh"\n', "g.cuh": header})
    finding = advised(tmp_path, do.MarkInline(step("b.o"), "steps"))
    assert finding.where == (Place("g.cuh", 3),)
    assert ("+inline __device__ int steps[2] =" in finding.patch) is is_patched


def test_no_step_is_given_what_is_made_from_it(make, tmp_path):
    step = make("libx.a: a.o link.o\n\tar rcs $@ $^\nlink.o: b.o\n\tnvcc -dlink $^ -o $@")
    assert not advised(tmp_path, do.AddInput(step("link.o"), str(tmp_path / "libx.a"))).patch


def test_a_rule_that_cannot_be_edited_gets_the_exact_command_and_no_patch(tmp_path):
    write(tmp_path, {"Makefile": "$(eval app: a.o ; nvcc a.o -o app)\n", "app": "", "a.o": ""})
    finding = advised(tmp_path, do.SetArchitectures(do.Step(str(tmp_path / "app")), SM_90))
    assert (finding.patch, finding.commands) == ("", ("rm -f app",))
    assert finding.fix.splitlines()[-1] == "  nvcc -arch=sm_90 a.o -o app"


def test_a_script_gets_each_command_that_must_run_again(tmp_path):
    write(tmp_path, {"my a.cu": ""})
    log = "nvcc -arch=sm_90 -c 'my a.cu' -o a.o\nar rcs libx.a a.o\ng++ m.o libx.a -lcudart -o app"
    finding = advised(tmp_path, do.CompileRelocatable(do.Step(str(tmp_path / "a.o"))), log=log)
    assert finding.fix.splitlines()[2:] == [
        "  nvcc -arch=sm_90 -dc 'my a.cu' -o a.o",
        "  rm -f libx.a && ar rcs libx.a a.o",
        "  nvcc -arch=sm_90 -dlink libx.a -o app.dlink.o",
        "  g++ app.dlink.o m.o libx.a -lcudadevrt -lcudart -o app",
    ]


def test_a_guess_gets_no_patch(make, tmp_path):
    step = make("app: a.o\n\tnvcc $(ARCH) $^ -o $@", "-c")
    assert advised(tmp_path, do.CompileRelocatable(step("a.o")), confidence="possible").patch == ""


def test_the_patches_of_two_findings_apply_in_turn_or_as_one(make, tmp_path):
    step = make("app: a.o\n\tg++ $^ -o $@", "-c")
    findings = [
        Finding("missing-cudart", "certain", "", actions=(do.AddInput(step("app"), name),))
        for name in ("-lx", "-ly")
    ]
    found, whole = advise(findings, registry.causes(), discover(tmp_path, Log()), tmp_path)
    original = (tmp_path / "Makefile").read_text()
    for patches in ([each.patch for each in found], [whole.text]):
        write(tmp_path, {"Makefile": original})
        for patch in patches:
            apply(tmp_path, patch)
        assert "g++ a.o -lx -ly -o app" in commands(tmp_path)


def test_an_archive_that_only_ld_saw_is_given_to_nvlink(make, tmp_path):
    step = make("app: a.o\n\tnvcc $(ARCH) $^ -o $@ -Xlinker libx.a")
    write(tmp_path, {"libx.a": ""})
    library = str(tmp_path / "libx.a")
    actions = do.DropInput(step("app"), library), do.AddInput(step("app"), library, device=True)
    assert "nvcc -arch=sm_90 a.o libx.a -o app" in patched(tmp_path, *actions)


def test_a_source_joins_its_siblings_inside_a_function(make, tmp_path):
    step = make("app: $(addprefix ./,a.o b.o)\n\tnvcc $(ARCH) $^ -o $@")
    patched(tmp_path, do.AddSource(step("app"), str(tmp_path / "c.cu"), SM_90, True))
    assert "$(addprefix ./,a.o c.o b.o)" in (tmp_path / "Makefile").read_text()


def test_programs_that_share_a_recipe_are_mended_together(make, tmp_path):
    step = make("Q=@\nall: a b\na b: %: %.o\n\t$Q$(LINK.cc) $< -lcudart $(OUTPUT_OPTION) # c")
    lines = patched(tmp_path, do.AddDeviceLink(step("a"), (str(tmp_path / "a.o"),), SM_90))
    assert "nvcc -arch=sm_90 -dlink b.o -o b.dlink.o" in lines


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_canned_recipe_is_edited_where_it_is_defined(end, tmp_path):
    text = "define cu\n\t@echo $<\n\tnvcc -c $< -o $@\nendef\na.o: a.cu\n\t$(cu)\n"
    write(tmp_path, {"Makefile": text.replace("\n", end)})
    assert patched(tmp_path, do.CompileRelocatable(do.Step("a.o"))) == ["nvcc -dc a.cu -o a.o"]
