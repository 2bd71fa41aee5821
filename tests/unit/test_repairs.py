"""From a log and its files to a cause, and to actions that clear it in the model."""

from pathlib import Path

import pytest
from made_up import (
    DEVICE_RUNTIME,
    DRAG,
    GLIDE,
    LIFT,
    STEP,
    MadeUpBuild,
    ld_misses,
    ld_repeats,
    module,
    nvlink_misses,
)

from linklab.model.binary import Form, Image
from linklab.symbols import REGISTRATION, WRAPPER

NVCC = "nvcc -arch=sm_90"
NO_DRAG = nvlink_misses(DRAG)


@pytest.fixture
def build(tmp_path, monkeypatch):
    """step.o has main, and a kernel that calls drag()."""
    build = MadeUpBuild(tmp_path.resolve(), monkeypatch)
    build.cuda("step.o", calls=[DRAG], kernels=[STEP], defines=["main"])
    return build


@pytest.fixture
def air(build):
    """libair.a holds air.o, which defines drag()."""
    build.cuda("air.o", [DRAG])
    build.archive("libair.a", "air.o")


@pytest.mark.usefixtures("air")
class TestAnArchiveThatWouldServe:
    def test_it_is_added_to_the_device_link(self, build):
        assert build.verdicts(f"{NVCC} step.o -o app", NO_DRAG) == [
            "missing-device-library certain | AddInput app libair.a"
        ]

    def test_without_the_command_that_is_only_likely(self, build):
        (verdict,) = build.verdicts(NO_DRAG)
        assert verdict.startswith("missing-device-library likely")

    def test_the_host_link_that_has_not_run_gets_it_too(self, build):
        build.record(f"{NVCC} -dlink step.o -o link.o", "g++ step.o link.o -lcudart -o app")
        assert build.verdicts(NO_DRAG, "make: *** [Makefile:4: link.o] Error 255") == [
            "missing-device-library certain | AddInput link.o libair.a | AddInput app libair.a"
        ]

    def test_named_for_the_host_linker_alone(self, build):
        assert build.verdicts(f"{NVCC} step.o -Xlinker libair.a -o app", NO_DRAG) == [
            "missing-device-library certain | DropInput app libair.a | AddInput app libair.a"
        ]

    def test_it_wins_over_the_shared_library_beside_it(self, build):
        build.shared("libair_host.so", "air.o")
        (verdict,) = build.verdicts(f"{NVCC} step.o -L. -lair_host -o app", NO_DRAG)
        assert verdict == "missing-device-library certain | AddInput app libair.a"

    def test_what_it_needs_in_turn_is_added_with_it(self, build):
        build.cuda("air.o", [DRAG], calls=[LIFT])
        build.archive("libair.a", "air.o")
        build.cuda("wing.o", [LIFT])
        (verdict,) = build.verdicts(f"{NVCC} step.o -o app", NO_DRAG)
        assert verdict.endswith("certain | AddInput app libair.a | AddInput app wing.o")

    def test_a_fix_that_leaves_the_link_broken_is_not_certain(self, build):
        build.cuda("air.o", [DRAG], calls=[LIFT])
        build.archive("libair.a", "air.o")
        (verdict,) = build.verdicts(f"{NVCC} step.o -o app", NO_DRAG)
        assert verdict.startswith("missing-device-library likely")

    def test_an_error_that_the_model_does_not_reproduce_is_not_certain(self, build):
        found = build.diagnose(f"{NVCC} step.o libair.a -o app", NO_DRAG)
        assert found
        assert "certain" not in {finding.confidence for finding in found}


@pytest.mark.usefixtures("air")
class TestArchitecturesThatNoFlagStates:
    def test_a_link_that_has_not_run_is_not_blamed_for_a_default(self, build):
        build.record("nvcc step.o libair.a -o app")
        assert build.inspected() == []

    def test_a_stated_one_may_yet_be_overridden_by_the_environment(self, build):
        build.record("nvcc -arch=sm_80 step.o libair.a -o app")
        assert build.inspected() == ["arch-mismatch likely | SetArchitectures app sm_90"]

    def test_another_fault_is_still_found(self, build):
        assert build.verdicts("nvcc step.o -o app", NO_DRAG) == [
            "missing-device-library certain | AddInput app libair.a"
        ]

    @pytest.mark.parametrize("flag", ["", "-arch=all-major", "-arch=native"])
    def test_the_message_says_which_they_were(self, build, flag):
        warning = "nvlink warning : SM Arch ('sm_75') not found in 'step.o'"
        assert build.verdicts(f"nvcc {flag} step.o libair.a -o app", warning) == [
            "arch-mismatch certain | SetArchitectures app sm_90"
        ]

    def test_one_that_is_only_inferred_is_not_certain(self, build):
        old = build.cuda("step.o", calls=[DRAG], kernels=[STEP], arch="sm_75")
        build.change("step.o", images=(*old.images, Image(Form.PTX, "sm_75")))
        assert build.verdicts("nvcc step.o libair.a -o app", NO_DRAG) == [
            "arch-mismatch likely | SetArchitectures app sm_90"
        ]


@pytest.mark.parametrize("folder", ["-Xlinker -Lsdk", "-Xcompiler -Lsdk"])
def test_nvlink_does_not_search_the_host_linkers_folders(build, folder):
    build.cuda("sdk/air.o", [DRAG])
    build.archive("sdk/libair.a", "sdk/air.o")
    assert build.verdicts(f"{NVCC} step.o {folder} -lair -o app", NO_DRAG) == [
        "missing-device-library certain | DropInput app -lair | AddInput app sdk/libair.a"
    ]


def test_a_definition_is_sought_in_the_library_folders(tmp_path, monkeypatch):
    build = MadeUpBuild(tmp_path.resolve(), monkeypatch)
    build.cuda("app/step.o", calls=[DRAG], kernels=[STEP])
    build.cuda("sdk/air.o", [DRAG])
    build.archive("sdk/libair.a", "sdk/air.o")
    build.folder /= "app"
    (verdict,) = build.verdicts(f"{NVCC} step.o -L../sdk -o app", NO_DRAG)
    assert verdict.endswith("sdk/libair.a")


@pytest.mark.parametrize("is_compiled", [True, False])
def test_an_archive_that_the_build_has_not_made_yet(build, is_compiled):
    build.source("air.cu", "__device__ float drag(float v) { return v; }")
    build.record(
        f"{NVCC} -dc air.cu",
        "ar rcs libair.a air.o",
        f"{NVCC} -dlink step.o -o link.o",
        "g++ step.o link.o -L. -lair -lcudart -o app",
    )
    if is_compiled:
        build.cuda("air.o", [DRAG])
    (verdict,) = build.verdicts(NO_DRAG)
    assert verdict == "missing-device-library likely | AddInput link.o libair.a"


class TestADefinitionThatNvlinkSkips:
    def verdict(self, build, inputs):
        (verdict,) = build.verdicts(f"{NVCC} step.o {inputs} -o app", NO_DRAG)
        return verdict

    @pytest.mark.parametrize(
        ("members", "inputs", "dropped"),
        [
            (["air.o", "early.o"], "libair.a", "libair.a(early.o)"),
            (["air.o"], "libair.a early.o", "early.o"),
            (["early.o"], "air.o libair.a", "libair.a(early.o)"),
        ],
    )
    def test_a_device_link_object_anywhere_seals_it(self, build, members, inputs, dropped):
        build.cuda("air.o", [DRAG])
        build.device_link("early.o", "air.o")
        build.archive("libair.a", *members)
        assert (
            self.verdict(build, inputs) == f"prelinked-archive certain | DropDeviceLink {dropped}"
        )

    def test_the_only_definition_decides_without_a_command(self, build):
        build.cuda("air.o", [DRAG])
        build.device_link("early.o", "air.o")
        build.archive("far/libair.a", "air.o", "early.o")
        assert build.verdicts(NO_DRAG) == [
            "prelinked-archive certain | DropDeviceLink far/libair.a(early.o)"
        ]
        assert build.inspected("step.o", "far")[0].startswith("prelinked-archive likely")

    def test_host_symbols_show_a_seal_when_no_device_symbol_was_read(self, build):
        build.cuda("air.o", [DRAG])
        for name in ("step.o", "air.o"):
            build.change(name, images=(Image(Form.MACHINE, "sm_90"),))
        build.device_link("early.o", "air.o")
        build.archive("libair.a", "air.o", "early.o")
        assert self.verdict(build, "libair.a").startswith("prelinked-archive certain")

    def test_a_shared_library(self, build):
        build.cuda("air.o", [DRAG])
        build.shared("libair.so", "air.o")
        verdict = self.verdict(build, "-L. -lair")
        assert verdict == "device-code-in-shared-library certain | MakeStatic libair.so"

    @pytest.mark.parametrize(
        ("text", "verdict"),
        [
            ("__device__ float drag(float v) { return v; }", "missing-rdc certain | {}"),
            ("BOTH float drag(float v) { return v; }", "missing-rdc likely | {}"),
            (
                "float drag(float v) { return v; }",
                "host-only-definition likely | {} | MarkDevice air.o",
            ),
        ],
    )
    def test_a_whole_program_object(self, build, text, verdict):
        build.cuda("air.o", [DRAG], rdc=False)
        build.source("air.cu", text)
        assert self.verdict(build, "air.o") == verdict.format("CompileRelocatable air.o")

    def test_an_object_of_the_host_compiler(self, build):
        build.host("air.o", [DRAG])
        build.source("air.cpp", "BOTH float drag(float v) { return v; }")
        verdict = self.verdict(build, "air.o")
        assert verdict == "host-only-definition certain | CompileAsCuda air.o sm_90"

    def test_a_host_function(self, build):
        build.cuda("air.o", defines=[DRAG])
        assert self.verdict(build, "air.o") == "host-only-definition certain | MarkDevice air.o"

    def test_the_second_object_of_ld_r(self, build):
        first, second = build.cuda("wing.o", [LIFT]), build.cuda("air.o", [DRAG])
        build.change(
            "air.o", strong=first.strong | second.strong, images=first.images + second.images
        )
        assert self.verdict(build, "air.o") == "missing-device-library certain | MakeStatic air.o"

    def test_machine_code_does_not_serve_a_jetson(self, build):
        build.cuda("step.o", calls=[DRAG], kernels=[STEP], arch="sm_87")
        build.cuda("air.o", [DRAG], arch="sm_86")
        assert build.verdicts("nvcc -arch=sm_87 step.o air.o -o app", NO_DRAG) == [
            "arch-mismatch certain | SetArchitectures air.o sm_87"
        ]

    def test_a_fault_behind_a_seal(self, build):
        instance = "_Z3capIfET_S0_"
        build.cuda("step.o", calls=[instance, DRAG], kernels=[STEP])
        build.cuda("air.o", [DRAG])
        build.source("air.cu", "template <class T> __device__ T cap(T v) { return v; }")
        build.device_link("early.o", "air.o")
        assert build.verdicts(f"{NVCC} step.o air.o early.o", nvlink_misses(instance), NO_DRAG) == [
            "prelinked-archive certain | DropDeviceLink early.o",
            "uninstantiated-template likely | Instantiate air.o",
        ]

    def test_two_faults_get_two_findings(self, build):
        build.cuda("step.o", calls=[DRAG, LIFT], kernels=[STEP])
        build.cuda("air.o", defines=[DRAG])
        build.cuda("wing.o", [LIFT])
        assert build.verdicts(f"{NVCC} step.o air.o -o app", NO_DRAG, nvlink_misses(LIFT)) == [
            "host-only-definition certain | MarkDevice air.o",
            "missing-device-library certain | AddInput app wing.o",
        ]


class TestADefinitionThatNoObjectHas:
    @pytest.mark.parametrize("name", ["air.cu", "air.cpp", "air.cuh", "air.hip"])
    def test_a_source_of_any_suffix(self, build, name):
        build.source(f"src/{name}", "__device__ float drag(float v) { return v; }")
        assert build.verdicts(f"{NVCC} step.o -o app", NO_DRAG) == [
            f"cu-not-compiled likely | AddSource app src/{name} sm_90"
        ]

    def test_the_old_object_of_a_dropped_source_is_not_offered(self, build):
        build.cuda("air.o", [DRAG])
        build.source("air.cu", "BOTH float drag(float v) { return v; }")
        build.record(f"{NVCC} step.o -o app")
        assert build.verdicts(NO_DRAG) == ["cu-not-compiled likely | AddSource app air.cu sm_90"]

    def test_a_call_is_no_definition(self, build):
        build.source("other.cu", "__device__ void f() { if (drag(1)) { return; } }")
        assert build.verdicts(f"{NVCC} step.o -o app", NO_DRAG) == []

    def test_a_launcher_in_a_source_that_nothing_compiles(self, build):
        build.host("main.o", ["main"], [GLIDE])
        log = "g++ main.o -o app", ld_misses("glide()", "main.o")
        assert build.verdicts(*log) == []
        build.source("glide.cu", "void glide() { step<<<1, 1>>>(0); }")
        assert build.verdicts(*log) == ["cu-not-compiled likely | AddSource app glide.cu"]

    def test_a_template_that_its_file_never_uses(self, build):
        build.cuda("step.o", calls=["_Z4dragIfET_S0_"], kernels=[STEP])
        build.cuda("air.o")
        build.source("air.cu", "template <class T> __device__ T drag(T v) { return v; }")
        assert build.verdicts(f"{NVCC} step.o air.o -o app", nvlink_misses("_Z4dragIfET_S0_")) == [
            "uninstantiated-template likely | Instantiate air.o"
        ]

    def test_a_c_caller_and_a_cpp_definition(self, build):
        build.host("main.o", ["main"], ["glide"])
        build.cuda("glide.o", rdc=False, defines=[GLIDE])
        for command in ("g++ main.o glide.o -lcudart -o app", ""):
            assert build.verdicts(command, ld_misses("glide", "main.o")) == [
                "extern-c-mismatch certain | AddCLinkage glide.o"
            ]

    def test_a_device_variable_of_a_shared_library(self, build):
        build.cuda("step.o", defines=["main"], wants=["gain"])
        library = build.cuda("air.o", ["gain"])
        build.change("air.o", strong=library.strong - {"gain"})
        build.shared("libair.so", "air.o")
        assert build.verdicts(f"{NVCC} step.o libair.so -o app", ld_misses("gain", "step.o")) == [
            "device-code-in-shared-library certain | MakeStatic libair.so"
        ]


@pytest.mark.usefixtures("air")
class TestTheHostLink:
    UNLINKED = ld_misses(REGISTRATION + module("step"), "step.o")
    NO_AIR = ld_misses(WRAPPER + module("air"), "link.o")

    def test_a_new_device_link_carries_the_architecture(self, build):
        assert build.verdicts("g++ step.o libair.a -lcudart -o app", self.UNLINKED) == [
            "missing-dlink certain | AddDeviceLink app step.o libair.a sm_90"
        ]

    def test_the_message_and_the_files_suffice_for_that(self, build):
        build.cuda("step.o", kernels=[STEP], defines=["main"])
        (verdict,) = build.verdicts(self.UNLINKED)
        assert verdict.startswith("missing-dlink certain | AddDeviceLink")

    def test_a_new_device_link_brings_the_runtimes_that_it_needs(self, build):
        build.cuda("step.o", calls=["__cudaCDP2LaunchDeviceV2"], kernels=[STEP])
        (verdict,) = build.verdicts("g++ step.o -o app", self.UNLINKED)
        assert set(verdict.split(" | ")[2:]) == {
            "AddInput app -lcudadevrt",
            "AddInput app -lcudart",
        }

    def test_a_device_link_that_is_made_and_not_used(self, build):
        build.device_link("link.o", "step.o", "air.o")
        assert build.verdicts("g++ step.o libair.a -lcudart -o app", self.UNLINKED) == [
            "missing-dlink certain | AddInput app link.o | MoveInput app libair.a link.o"
        ]

    def test_a_device_link_that_leaves_an_object_out(self, build):
        build.device_link("link.o", "air.o")
        assert build.verdicts("g++ step.o air.o link.o -lcudart -o app", self.UNLINKED) == [
            "missing-dlink certain | AddInput link.o step.o"
        ]
        assert build.inspected("step.o", "air.o", "link.o")[0].startswith("missing-dlink likely")
        assert build.inspected("step.o", "air.o") == []

    def test_an_archive_that_comes_too_early(self, build):
        build.device_link("link.o", "step.o", "air.o")
        assert build.verdicts("g++ -L. -lair step.o link.o -lcudart -o app", self.NO_AIR) == [
            "library-order certain | MoveInput app -lair link.o"
        ]

    @pytest.mark.parametrize("driver", [NVCC, "g++ -fuse-ld=lld"])
    def test_order_is_never_certain_where_it_cannot_matter(self, build, driver):
        build.device_link("link.o", "step.o", "air.o")
        found = build.verdicts(f"{driver} libair.a step.o link.o -lcudart -o app", self.NO_AIR)
        assert not any(verdict.startswith("library-order certain") for verdict in found)

    def test_archives_that_need_each_other_are_repeated(self, build):
        build.host("main.o", ["main"], ["first"])
        build.cuda("a1.o", rdc=False, defines=["first"], wants=["second"])
        build.cuda("a2.o", rdc=False, defines=["third"])
        build.cuda("b.o", rdc=False, defines=["second"], wants=["third"])
        build.archive("liba.a", "a1.o", "a2.o")
        build.archive("libb.a", "b.o")
        (finding,) = build.diagnose(
            "g++ main.o liba.a libb.a -lcudart -o app", ld_misses("third", "libb.a(b.o)")
        )
        assert build.summary(finding) == "library-order certain | MoveInput app liba.a libb.a"
        assert finding.actions[0].repeat

    def test_a_shared_runtime_that_as_needed_drops(self, build):
        build.cuda("main.o", rdc=False, defines=["main"])
        message = ld_misses("__cudaRegisterFatBinary", "main.o")
        assert build.verdicts("g++ -lcudart main.o -o app", message) == [
            "library-order certain | MoveInput app -lcudart main.o"
        ]

    def test_a_second_fault_behind_the_first_is_foreseen(self, build):
        build.record(
            f"{NVCC} -dlink step.o -o link.o", "g++ libair.a step.o link.o -lcudart -o app"
        )
        (verdict,) = build.verdicts(NO_DRAG)
        assert verdict.endswith("AddInput link.o libair.a | MoveInput app libair.a link.o")

    def test_two_libraries_with_device_links_of_their_own(self, build):
        build.host("main.o", ["main"], [DRAG, LIFT])
        build.cuda("wing.o", [LIFT])
        for name in ("air", "wing"):
            build.device_link(f"{name}_link.o", f"{name}.o", also=[DEVICE_RUNTIME])
            build.archive(f"lib{name}.a", f"{name}.o", f"{name}_link.o")
        symbol = REGISTRATION + DEVICE_RUNTIME
        assert build.verdicts(
            "g++ main.o libair.a libwing.a -lcudadevrt -lcudart -o app",
            ld_repeats(symbol, "libwing.a(wing_link.o)", "libair.a(air_link.o)"),
        ) == [
            "two-resolved-libraries certain | DropDeviceLink libair.a(air_link.o) | "
            "DropDeviceLink libwing.a(wing_link.o) | AddDeviceLink app libair.a libwing.a sm_90"
        ]

    def test_a_device_link_from_before_the_last_compile(self, build):
        build.device_link("link.o", "step.o", "air.o")
        build.cuda("air.o", [DRAG], build="0b")
        renamed = ld_misses(REGISTRATION + module("air", "0b"), "air.o")
        assert build.verdicts("g++ step.o air.o link.o -lcudart -o app", self.NO_AIR, renamed) == [
            "stale-dlink certain | Rebuild link.o"
        ]

    def test_an_object_both_loose_and_in_an_archive(self, build):
        message = (
            f"nvlink error   : Multiple definition of '{DRAG}' in 'libair.a:air.o', "
            "first defined in 'air.o'"
        )
        assert build.verdicts(f"{NVCC} step.o air.o libair.a -o app", message) == [
            "duplicate-module-id certain | DropInput app air.o"
        ]

    def test_programs_that_share_a_folder_are_not_taken_for_one(self, build):
        build.cuda("other.o", calls=[DRAG], kernels=[STEP], defines=["main"])
        assert build.inspected() == []


def test_the_files_of_a_build_that_has_moved_are_found(build):
    build.cuda("air.o", [DRAG])
    build.device_link("early.o", "air.o")
    build.archive("libair.a", "air.o", "early.o")
    (verdict,) = build.verdicts(nvlink_misses(DRAG, "/gone/build/step.o"))
    assert verdict.startswith("prelinked-archive certain")


def test_pytorch_always_asks_for_lto(build):
    warning = "nvlink warning : Ignoring -dlto option because no LTO objects found"
    assert build.verdicts(warning) == ["lto-mismatch certain"]
    torch = "nvcc -DTORCH_EXTENSION_NAME=air -dlink -dlto step.o -o build/temp.linux/dlink.o"
    assert build.verdicts(torch, warning) == []


def test_an_object_is_not_offered_in_the_archive_that_holds_the_link(build):
    build.cuda("air.o", [DRAG])
    build.record(f"{NVCC} -dlink step.o -o link.o", "ar rcs libx.a air.o step.o link.o")
    assert build.verdicts(NO_DRAG) == ["missing-device-library certain | AddInput link.o air.o"]


@pytest.mark.usefixtures("air")
def test_an_archive_left_from_an_earlier_build_is_not_offered(build):
    build.shared("libair.so", "air.o")
    log = [f"{NVCC} -shared air.o -o libair.so", f"{NVCC} step.o libair.so -o app", NO_DRAG]
    (verdict,) = build.verdicts(*log)
    assert verdict.startswith("device-code-in-shared-library")


def test_a_copied_library_is_device_linked_from_its_objects(build):
    build.cuda("air.o", [DRAG], kernels=[STEP])
    build.shared("ext.so", "air.o")
    wants = {REGISTRATION + module("air")}
    build.change("ext.so", strong=frozenset({WRAPPER + module("air")}), wanted=frozenset(wants))
    (verdict,) = build.verdicts(
        f"ImportError: {build.folder}/ext.so: undefined symbol: {min(wants)}"
    )
    assert verdict == "unlinked-plugin certain | AddDeviceLink ext.so air.o sm_90"


def test_a_warning_in_a_header_is_traced_to_the_sources_that_include_it(build):
    build.source("air.cuh", "extern __constant__ float density;")
    build.source("step.cu", '#include "air.cuh"')
    build.record(f"{NVCC} -c step.cu")
    assert build.verdicts(
        "air.cuh(1): warning #20044-D: extern declaration of the entity density is treated as a "
        "static definition"
    ) == ["extern-variable-without-rdc certain | CompileRelocatable step.o"]


def test_a_dropped_source_is_found_though_its_header_has_the_same_stem(build):
    build.cuda("air.o", [DRAG])
    build.source("air.cuh", "__device__ float drag(float);")
    build.source("air.cu", '#include "air.cuh"\n__device__ float drag(float v) { return v; }')
    build.record(f"{NVCC} step.o -o app")
    (verdict,) = build.verdicts(NO_DRAG)
    assert "AddSource app air.cu" in verdict


def test_an_archive_that_the_build_does_not_make_keeps_its_architecture(build):
    build.cuda("air.o", [DRAG], arch="sm_100")
    build.archive("libair.a", "air.o")
    build.remove("air.o")
    build.source("air.cu", "__device__ float drag(float v) { return v; }")
    build.record(f"{NVCC} step.o libair.a -o app")
    (verdict,) = build.verdicts(NO_DRAG)
    assert "| SetArchitectures app sm_100" in verdict


def test_a_source_that_two_objects_are_made_from_is_linked_once(build):
    build.cuda("one.o", [DRAG])
    build.cuda("two.o", [DRAG])
    log = [f"{NVCC} -dc air.cu -o {name}.o" for name in ("one", "two")]
    log += [f"{NVCC} step.o one.o two.o -o app"]
    log += [f"nvlink error : Multiple definition of '{DRAG}' in 'two.o', first defined in 'one.o'"]
    assert build.verdicts(*log) == ["duplicate-device-symbol likely | DropInput app two.o"]


def test_the_callee_is_capped_at_the_registers_of_its_kernel(build):
    build.cuda("air.o", [DRAG])
    assert build.verdicts(
        f"{NVCC} -dc air.cu",
        f"nvlink error   : entry function '{STEP}' with max regcount of 64 calls function "
        f"'{DRAG}' with regcount of 132",
    ) == ["register-limit certain | AddFlag air.o -maxrregcount=64"]


@pytest.mark.parametrize(
    ("inputs", "message", "expected"),
    [
        (
            "main.cpp -lair",
            ld_misses(REGISTRATION + module("air"), "./libair.a(air.o)"),
            "missing-dlink certain | AddDeviceLink app libair.a sm_90",
        ),
        (
            "-lair main.cpp",
            ld_misses("glide()", "/tmp/cc3kDq0Z.o"),
            "library-order certain | MoveInput app -lair main.cpp",
        ),
    ],
)
def test_a_host_link_that_compiles_its_main(build, inputs, message, expected):
    build.source("main.cpp", "")
    build.cuda("air.o", defines=[GLIDE])
    build.archive("libair.a", "air.o")
    (verdict,) = build.verdicts(f"g++ -L. {inputs} -lcudadevrt -lcudart -o app", message)
    assert verdict.startswith(expected)


class TestALinkThatCompilesItsSources:
    MAIN, AIR = (f"/tmp/tmpxft_00001234_00000000-15_{stem}.o" for stem in ("main", "air"))
    BODY = "float drag(float v) { return v; }"
    TWICE = (
        f"nvlink error   : Multiple definition of '{DRAG}' in '{AIR}', first defined in '{MAIN}'"
    )

    @pytest.fixture
    def verdicts(self, tmp_path, monkeypatch):
        build = MadeUpBuild(tmp_path.resolve(), monkeypatch)

        def of(inputs, message, air, main=""):
            build.source("main.cu", main)
            build.source("air.cu", air)
            return build.verdicts(f"{NVCC} -rdc=true {inputs} -o app", message)

        return of

    @pytest.mark.parametrize("inputs", ["main.cu air.cu", "*.cu"])
    def test_a_definition_lacks_device(self, verdicts, inputs):
        assert verdicts(inputs, nvlink_misses(DRAG, self.MAIN), self.BODY) == [
            "host-only-definition likely | MarkDevice air.cu"
        ]

    @pytest.mark.parametrize("message", [nvlink_misses(DRAG, MAIN), ld_misses("drag(float)", MAIN)])
    def test_a_source_is_left_out(self, verdicts, message):
        (verdict,) = verdicts("main.cu", message, f"__host__ __device__ {self.BODY}")
        assert verdict.startswith("cu-not-compiled likely | AddSource app air.cu")

    def test_the_source_of_another_program_is_not_offered(self, verdicts):
        air = f"__device__ {self.BODY}\nint main() {{}}"
        assert not verdicts("main.cu", nvlink_misses(DRAG, self.MAIN), air)

    def test_the_included_source_is_the_one_to_drop(self, verdicts):
        found = verdicts("main.cu air.cu", self.TWICE, '#include "main.cu"', self.BODY)
        assert found == ["included-cu likely | DropInput app main.cu"]

    def test_an_included_kernel_is_told_from_the_host_link_too(self, verdicts):
        message = ld_repeats("step(float*)", self.MAIN, self.AIR)
        found = verdicts(
            "air.cu main.cu", message, "__global__ void step() {}", '#include "air.cu"'
        )
        assert found == ["included-cu likely | DropInput app air.cu"]

    def test_two_definitions_are_not_taken_for_a_header(self, verdicts):
        (verdict,) = verdicts("main.cu air.cu", self.TWICE, self.BODY, self.BODY)
        assert verdict.startswith("duplicate-device-symbol likely")


class TestAnIncludedSourceInAnArchive:
    TWICE = "nvlink error   : Multiple definition of '{}' in '{}', first defined in '{}'"

    @pytest.fixture(autouse=True)
    def sources(self, build):
        build.source("air.cu", "__device__ float drag(float v) { return v; }")
        build.source("wing.cu", '#include "air.cu"')
        build.cuda("air.o", [DRAG])
        build.cuda("wing.o", [DRAG, LIFT])
        build.cuda("step.o", calls=[LIFT], kernels=[STEP], defines=["main"])

    def verdicts(self, build, members, loose, wing):
        build.archive("libair.a", *members.split())
        return build.verdicts(
            *(f"{NVCC} -dc {stem}.cu -o {stem}.o" for stem in ("air", "wing")),
            f"ar rcs libair.a {members}",
            f"{NVCC} {loose} libair.a -o app",
            self.TWICE.format(DRAG, wing, "libair.a:air.o"),
        )

    def test_it_leaves_the_archive_that_holds_both(self, build):
        found = self.verdicts(build, "air.o wing.o", "step.o", "libair.a:wing.o")
        assert found == ["included-cu likely | DropInput libair.a air.o"]

    def test_it_stays_in_an_archive_that_others_may_need(self, build):
        (verdict,) = self.verdicts(build, "air.o", "step.o wing.o", "wing.o")
        assert verdict.startswith("included-cu likely | DefineOnce")


class TestAnObjectWithoutFpic:
    ERROR = (
        "/usr/bin/ld: {}: relocation R_X86_64_PC32 against symbol `calls' can not be used when "
        "making a shared object; recompile with -fPIC"
    )

    def steps(self, build, first, *lines):
        findings = build.diagnose(*lines, self.ERROR.format(first))
        return [Path(action.step.output).name for each in findings for action in each.actions]

    def test_a_host_object_is_judged_only_beside_cuda_code(self, build):
        build.host("count.o", ["calls"])
        assert self.steps(build, "count.o", "g++ -shared count.o -o a.so") == []
        lines = f"{NVCC} -Xcompiler -fPIC -dc step.cu", "g++ -shared count.o step.o -o a.so"
        assert self.steps(build, "count.o", *lines) == ["count.o"]

    @pytest.mark.parametrize(
        ("sources", "objects"), [("*.cu", "*.o"), ("step.cu a.cu", "step.o a.o")]
    )
    def test_every_object_that_lacks_it_gets_it(self, build, sources, objects):
        build.cuda("a.o")
        lines = f"{NVCC} -dc {sources}", f"{NVCC} -shared {objects} -o a.so"
        assert self.steps(build, "step.o", *lines) == ["step.o", "a.o"]


@pytest.mark.usefixtures("air")
def test_a_link_of_a_wildcard_without_arch_is_the_step_to_change(build):
    warning = "nvlink warning : SM Arch ('sm_75') not found in 'step.o'"
    assert build.verdicts("nvcc -shared *.o -o a.so", warning) == [
        "arch-mismatch certain | SetArchitectures a.so sm_90"
    ]


@pytest.mark.usefixtures("air")
class TestALibraryThatIsNamedWithL:
    @pytest.mark.parametrize("shared", ["libair.so", "later/libair.so"])
    def test_nvlink_prefers_a_shared_library_in_any_folder(self, build, shared):
        build.shared(shared, "air.o")
        assert build.verdicts(f"{NVCC} step.o -L. -Llater -lair -o app", NO_DRAG) == [
            "device-code-in-shared-library certain | DropInput app -lair | AddInput app libair.a"
        ]

    @pytest.mark.parametrize("name", ["cudautil", "cufftx", "nppipe"])
    def test_a_name_like_the_toolkits_is_read(self, build, name):
        build.device_link("early.o", "air.o")
        build.archive(f"lib{name}.a", "air.o", "early.o")
        assert build.verdicts(f"{NVCC} step.o -L. -l{name} -o app", NO_DRAG) == [
            f"prelinked-archive certain | DropDeviceLink lib{name}.a(early.o)"
        ]

    def test_one_that_was_not_read_may_be_the_one_at_fault(self, build):
        assert build.verdicts(f"{NVCC} step.o -lvendor -o app", NO_DRAG) == [
            "missing-device-library likely | AddInput app libair.a"
        ]


@pytest.mark.usefixtures("air")
def test_the_model_is_not_certain_of_mold(build):
    build.device_link("link.o", "step.o", "air.o")
    message = ld_misses("__cudaRegisterFatBinary", "link.o")
    for linker, confidence in (("lld", "certain"), ("mold", "likely")):
        (found,) = build.diagnose(f"g++ -fuse-ld={linker} step.o link.o libair.a -o app", message)
        assert (found.cause, found.confidence) == ("missing-cudart", confidence)


def test_a_library_that_its_user_device_links_is_no_certain_fault(build):
    build.cuda("lib/wing.o", [LIFT], calls=[DRAG], kernels=[STEP])
    build.archive("lib/libwing.a", "lib/wing.o")
    assert build.inspected("lib/libwing.a") == []
    build.cuda("lib/air.o", [DRAG])
    build.shared("lib/libair.so", "lib/air.o")
    (verdict,) = build.inspected("lib/libwing.a", "lib/libair.so")
    assert verdict.startswith("device-code-in-shared-library likely")


class TestWhatCMakeBuilds:
    FAILED = "FAILED: CMakeFiles/app.dir/link.o"
    DLINK = f"{NVCC} -dlink -o CMakeFiles/app.dir/link.o"

    def test_an_object_library_arrives_three_times(self, build):
        build.cuda("air.o", [DRAG])
        build.archive("liba.a", "air.o")
        build.archive("libb.a", "air.o")
        build.record(f"{NVCC} -dc air.cu", "ar qc liba.a air.o", "ar qc libb.a air.o")
        twice = f"Multiple definition of '{DRAG}' in 'liba.a:air.o', first defined in 'air.o'"
        link = f"{self.DLINK} air.o step.o liba.a libb.a"
        assert build.verdicts(self.FAILED, link, f"nvlink error   : {twice}") == [
            "duplicate-module-id certain | MakeStatic air.o"
        ]

    @pytest.mark.parametrize(
        ("libraries", "verdict"),
        [
            (
                "libup.a libdown.a libup.a",
                "prelinked-archive likely | DropDeviceLink libdown.a(d.o)",
            ),
            ("libdown.a libup.a", "missing-device-library likely"),
        ],
    )
    def test_a_library_in_a_cycle_cannot_have_a_device_link(self, build, libraries, verdict):
        build.record("ar qc libdown.a step.o d.o", f"g++ main.o {libraries} -o app")
        message = "nvlink fatal   : Could not open input file 'libup.a'"
        assert build.verdicts(f"{NVCC} -dlink step.o libup.a -o d.o", message) == [verdict]

    def test_a_recorded_device_link_has_dc(self, build):
        build.record(f"{self.DLINK} -dc step.o air.o")
        message = "nvcc fatal   : A single input file is required for a non-link phase"
        assert build.verdicts(message, self.FAILED) == [
            "compile-flag-on-link certain | DropFlag CMakeFiles/app.dir/link.o -dc"
        ]

    def test_a_recorded_compile_has_dlto_and_gencode(self, build):
        gencode = "nvcc --generate-code=arch=compute_75,code=sm_75"
        build.record(f"{gencode} -dlto -dc air.cu", f"{gencode} -dc step.cu")
        assert build.verdicts("nvcc fatal   : '-dlto' conflicts with '-gencode' or '-code'") == [
            "lto-mismatch certain | DropFlag air.o -dlto"
        ]


def test_architectures_are_listed_oldest_first(build):
    code = (Image(Form.MACHINE, name) for name in ("sm_100", "sm_90a", "sm_90"))
    build.change("step.o", images=(Image(Form.PTX, "sm_100"), *code))
    (binary,) = build.files[build.folder / "step.o"]
    assert binary.targets == ["sm_90", "sm_90a", "sm_100", "compute_100"]


def test_an_object_is_not_missed_on_a_link_whose_archive_is_yet_to_be_made(build):
    build.source("air.cu", "__device__ float drag(float v) { return v; }")
    build.record(
        f"{NVCC} -dlink step.o -o link.o",
        "ar rcs libstep.a step.o",
        "g++ link.o libstep.a -lcudart -o app",
    )
    (verdict,) = build.verdicts(NO_DRAG, "make: *** [Makefile:6: link.o] Error 255")
    assert verdict.startswith("cu-not-compiled likely | AddSource")


def test_an_extern_declaration_is_found_in_an_include_folder(build):
    build.source("inc/air.cuh", "extern __constant__ float gain;")
    build.source("src/air.cu", '#include "air.cuh"\n__constant__ float gain = 2;')
    (verdict,) = build.verdicts(
        f"{NVCC} -Iinc -c src/air.cu -o air.o",
        "src/air.cu:2:14: error: redefinition of 'float gain'",
    )
    assert verdict.startswith("extern-variable-without-rdc likely")
