"""Real failures at load, made with gcc alone. Each printed fix is pasted into a shell and tried."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from layouts import DEVICE_CODE, build, run, versioned

from linklab.diagnosis import diagnose_text, inspect

# No toolkit has these numbers, so the machine's own libraries take no part.
RUNTIME, JIT = "libcudart.so.19", "libnvJitLink.so.19"
OLD = "int create(void) { return 0; }"
NEW = OLD + "int complete(void) { return 0; }"
MAIN = "int complete(void); int main(void) { return complete(); }"
USER = "int complete(void); int use(void) { return complete(); }"
SITE = "env/lib/python3.12/site-packages"


@pytest.fixture
def root(tmp_path, monkeypatch):
    for variable in ("LD_LIBRARY_PATH", "LD_PRELOAD", "VIRTUAL_ENV", "CONDA_PREFIX", "CUDA_HOME"):
        monkeypatch.delenv(variable, raising=False)
    folder = tmp_path / "my project"
    folder.mkdir()
    monkeypatch.chdir(folder)
    return folder


def diagnosed(root, command="./app"):
    failure = run(root, command)
    assert failure.returncode
    return diagnose_text(failure.stdout, root)


def cured(root, cause, command="./app", confidence="certain"):
    """The failure gets its finding, and the command works after the finding's own."""
    finding = diagnosed(root, command)[0]
    assert (finding.cause, finding.confidence) == (cause, confidence)
    after = run(root, *finding.commands, command)
    assert after.returncode == 0, after.stdout
    return "\n".join(finding.evidence)


def inspected(*paths):
    """A launcher may set LD_LIBRARY_PATH, so what only the model predicts is never certain."""
    findings = inspect(paths).findings
    assert all(finding.confidence == "likely" for finding in findings)
    return [finding.cause for finding in findings]


def opening(extension):
    code = f"import ctypes; ctypes.CDLL({str(extension)!r})"
    return shlex.join([sys.executable, "-S", "-c", code])


@pytest.mark.parametrize(
    ("variable", "folder"),
    [
        ("CUDA_HOME", "lib64"),
        ("CUDA_HOME", "targets/x86_64-linux/lib"),
        ("CONDA_PREFIX", "lib"),
        ("VIRTUAL_ENV", "lib/python3.12/site-packages/nvidia/cuda_runtime/lib"),
        ("VIRTUAL_ENV", "lib/python3.12/site-packages/nvidia/cu13/lib"),
    ],
)
def test_a_missing_library_is_found_in_each_kind_of_toolkit(root, monkeypatch, variable, folder):
    monkeypatch.setenv(variable, str(root.parent / "kit"))
    build(root / "app", MAIN, build(root.parent / "kit" / folder / RUNTIME, NEW))
    assert folder in cured(root, "library-not-found-at-load")
    assert inspected(root / "app") == ["library-not-found-at-load"]


def test_lib_is_tried_for_a_lib64_that_does_not_exist(root):
    kit = root.parent / "kit"
    build(root / "app", MAIN, build(kit / "lib" / RUNTIME, NEW), f"-Wl,-rpath,{kit}/lib64")
    assert f"leads to {kit}/lib64" in cured(root, "library-not-found-at-load")


def test_the_printed_link_option_cures_too(root):
    library = build(root / "lib/libblur.so.1", NEW + DEVICE_CODE)
    build(root / "bin/app", MAIN, library)
    option = shlex.split(re.search(r"with (.+);", diagnosed(root, "bin/app")[0].fix)[1])
    assert option == ["-Xlinker", "-rpath=$ORIGIN/../lib"]
    build(root / "bin/app", MAIN, library, *option)
    assert run(root, "bin/app").returncode == 0
    assert inspected(root) == []


def patched(root, command):
    """Give the first finding's flag to the step that it names, and build and run afresh."""
    finding = diagnosed(root, f"make && {command}")[0]
    (action,) = finding.actions
    output = f"-o {Path(action.step.output).name}\n"
    makefile = root / "Makefile"
    makefile.write_text(makefile.read_text().replace(output, f"{action.flag} {output}"))
    after = run(root, "make -B", command)
    assert after.returncode == 0, after.stdout
    return finding.cause


def test_a_step_is_given_the_toolkit_s_run_path(root, monkeypatch, tmp_path_factory):
    kit = tmp_path_factory.mktemp("kit")
    if " " in str(kit):
        pytest.skip("a folder with a space in its name gets words, not a patch")
    monkeypatch.setenv("CUDA_HOME", str(kit))
    library = build(kit / "lib64" / RUNTIME, NEW)
    (root / "main.c").write_text(MAIN)
    (root / "Makefile").write_text(
        f"app: main.o\n\tgcc main.o {library} -o app\nmain.o: main.c\n\tgcc -c main.c -o main.o\n"
    )
    assert patched(root, "./app") == "library-not-found-at-load"


def test_a_step_is_given_the_library_s_abi(root):
    declaration = "#include <string>\nvoid add(std::string)"
    build(root / "libhost.so", declaration + "{}", "-D_GLIBCXX_USE_CXX11_ABI=0", language="c++")
    (root / "ops.cpp").write_text(f'{declaration}; {DEVICE_CODE} void use() {{ add(""); }}')
    (root / "Makefile").write_text(
        "ops.so: ops.o\n\tg++ -shared ops.o -Wl,--no-as-needed,-rpath,. -L. -lhost -o ops.so\n"
        "ops.o: ops.cpp\n\tg++ -fPIC -c ops.cpp -o ops.o\n"
    )
    assert patched(root, opening(root / "ops.so")) == "cxx-abi-mismatch"


def test_a_runpath_does_not_serve_a_library_s_own_needs(root):
    library = build(root / "lib/libblur.so", USER, build(root / "lib" / RUNTIME, NEW))
    main = "int use(void); int main(void) { return use(); }"
    build(root / "app", main, library, "-Wl,-rpath,$ORIGIN/lib,--allow-shlib-undefined")
    assert "serves only its own needs" in cured(root, "library-not-found-at-load")


def test_one_fix_covers_what_the_first_missing_library_needs_in_turn(root):
    library = build(root / "a/libcublas.so.19", USER, build(root / "b" / RUNTIME, NEW))
    main = "int use(void); int main(void) { return use(); }"
    build(root / "app", main, library, f"-Wl,-rpath-link,{root}/b")
    cured(root, "library-not-found-at-load")


def test_a_library_that_lacks_its_soname_as_a_file_name_gets_a_link(root):
    library = build(root / "libblur.so.1", NEW + DEVICE_CODE).rename(root / "libblur.so")
    build(root / "app", MAIN, library, "-Wl,-rpath,$ORIGIN")
    cured(root, "library-not-found-at-load", confidence="likely")


def test_the_search_stops_at_a_file_that_is_no_library(root, monkeypatch):
    build(root / "app", MAIN, build(root / "lib" / RUNTIME, NEW), "-Wl,-rpath,$ORIGIN/lib")
    (root / RUNTIME).write_text(f"{RUNTIME}.0")
    monkeypatch.setenv("LD_LIBRARY_PATH", str(root))
    assert f"{RUNTIME} is no library" in diagnosed(root)[0].evidence[-1]
    assert inspected(root / "app") == ["library-not-found-at-load"]


def test_a_loop_of_links_on_the_search_path_is_passed_over(root):
    build(root / "app", MAIN, build(root / "lib" / RUNTIME, NEW), "-Wl,-rpath,$ORIGIN/loop")
    (root / "loop").symlink_to("loop")
    assert "lib/" in diagnosed(root)[0].evidence[-1]


def test_a_copy_for_another_processor_is_passed_over(root):
    right = build(root / "x86" / RUNTIME, NEW)
    build(root / "app", MAIN, right, "-Wl,-rpath,$ORIGIN")
    data = right.read_bytes()
    (root / RUNTIME).write_bytes(data[:18] + (183).to_bytes(2, "little") + data[20:])
    assert "another processor" in cured(root, "library-not-found-at-load")


def test_another_major_version_or_a_stub_is_never_offered(root, monkeypatch):
    monkeypatch.setenv("CUDA_HOME", str(root / "kit"))
    build(root / "kit/lib64/libcudart.so.18", NEW)
    build(root / "app", MAIN, build(root / "kit/lib64/stubs" / RUNTIME, NEW))
    (finding,) = diagnosed(root)
    assert (finding.confidence, finding.commands) == ("likely", ())
    assert "libcudart.so.18 is here, but cannot stand in" in " ".join(finding.evidence)


def test_a_library_that_is_not_cuda_s_is_not_ours(root):
    build(root / "app", MAIN + DEVICE_CODE, build(root.parent / "libGLextra.so.1", NEW))
    (root.parent / "libGLextra.so.1").unlink()
    assert diagnosed(root) == []
    assert inspected(root) == []


def test_a_build_machine_needs_no_driver(root):
    build(root / "app", MAIN + DEVICE_CODE, build(root.parent / "stubs/libcuda.so.1", NEW))
    assert inspected(root) == []


def test_a_log_from_another_machine_is_not_judged_by_this_one(root):
    build(root / "app", MAIN, build(root / "lib" / RUNTIME, NEW), "-Wl,-rpath,$ORIGIN/lib")
    for program in ("./app", "/elsewhere/tool"):
        log = (
            f"{program}: error while loading shared libraries: {RUNTIME}: cannot open shared object"
        )
        (finding,) = diagnose_text(log, root)
        assert (finding.confidence, finding.commands) == ("likely", ())


@pytest.mark.parametrize(
    ("tags", "library_path", "route"),
    [
        ("--enable-new-dtags,-rpath,$ORIGIN/old", "", "the RUNPATH of app"),
        ("--enable-new-dtags,-rpath,$ORIGIN/new", "old", "LD_LIBRARY_PATH"),
    ],
)
@pytest.mark.parametrize("make", [build, versioned])
def test_the_older_copy_is_named_with_its_route(root, monkeypatch, make, tags, library_path, route):
    make(root / "old" / JIT, OLD)
    build(root / "app", MAIN, make(root / "new" / JIT, NEW), f"-Wl,{tags}")
    monkeypatch.setenv("LD_LIBRARY_PATH", library_path)
    evidence = cured(root, "older-library-loaded")
    assert f"old/{JIT} lacks it, and is found through {route}" in evidence
    assert f"new/{JIT} has it" in evidence
    assert inspected(root) == ["older-library-loaded"]


def test_the_library_path_is_not_offered_against_an_rpath(root, monkeypatch):
    monkeypatch.setenv("CUDA_HOME", str(root.parent / "kit"))
    versioned(root / "old" / JIT, OLD)
    right = versioned(root.parent / "kit/lib" / JIT, NEW)
    build(root / "app", MAIN, right, "-Wl,--disable-new-dtags,-rpath,$ORIGIN/old")
    (finding,) = diagnosed(root)
    assert (finding.cause, finding.commands) == ("older-library-loaded", ())
    assert "kit/lib before old in its -rpath" in finding.fix


def test_a_whole_version_is_missing(root):
    first = "V1 { create; };"
    versioned(root / "old/libsum.so.1", OLD + DEVICE_CODE, first)
    right = versioned(root / "new/libsum.so.1", NEW + DEVICE_CODE, first + "V2 { complete; } V1;")
    build(root / "app", MAIN, right, "-Wl,-rpath,$ORIGIN/old")
    cured(root, "older-library-loaded")


def test_a_toolkit_in_the_library_path_shadows_pip_s_copy(root, monkeypatch):
    right = versioned(root / SITE / "nvidia/nvjitlink/lib" / JIT, NEW)
    run_path = "-Wl,-rpath,$ORIGIN/../../nvjitlink/lib"
    user = build(root / SITE / "nvidia/cusparse/lib/libcusparse.so.19", USER, right, run_path)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(versioned(root.parent / "kit" / JIT, OLD).parent))
    assert "nvidia/nvjitlink/lib" in cured(root, "older-library-loaded", opening(user))


def test_the_extension_that_python_does_not_name_is_found(root, monkeypatch):
    monkeypatch.setenv("CUDA_HOME", str(root.parent / "kit"))
    extension = build(root / "ops.so", USER, build(root.parent / "kit/lib64" / RUNTIME, NEW))
    assert "for ops.so" in cured(root, "library-not-found-at-load", opening(extension))


RUNTIME_USER = DEVICE_CODE + "int cudaFree(void*); int PyInit_ops(void) { return cudaFree(0); }"


def test_an_extension_that_was_linked_without_the_runtime(root):
    extension = build(root / "ops.so", RUNTIME_USER)
    (finding,) = diagnosed(root, opening(extension))
    assert (finding.cause, finding.confidence) == ("missing-cudart", "certain")
    assert inspected(extension) == ["missing-cudart"]

    build(extension, RUNTIME_USER, build(root / RUNTIME, OLD), "-Wl,-rpath,$ORIGIN")
    assert inspected(extension) == []


def test_a_library_may_leave_the_runtime_to_its_program(root):
    assert inspected(build(root / "libops.so", RUNTIME_USER.replace("PyInit_", ""))) == []


def test_a_source_that_is_left_out_of_a_plugin(root):
    plugin = build(root / "plug.so", USER + DEVICE_CODE)
    (root / "grid.cu").write_text("int complete(void) { return 0; }")
    for (finding,) in (diagnosed(root, opening(plugin)), inspect([root]).findings):
        assert (finding.cause, finding.confidence) == ("cu-not-compiled", "likely")
        assert [action.source for action in finding.actions] == [str(root / "grid.cu")]

    build(root / "host", NEW + "int main(void) {}", "-rdynamic")
    assert inspected(root) == []


def framework(root, abi, parameter="std::string"):
    source = f"#include <string>\nnamespace c10 {{ void warn({parameter}) {{}} }}"
    (root / SITE / "torch-2.4.0.dist-info").mkdir(parents=True, exist_ok=True)
    library = build(root / SITE / "torch/lib/libc10.so", source, abi, language="c++")
    build(library.with_name("libtorch_python.so"), "", library, "-Wl,-rpath,$ORIGIN")
    return library


def extension(root, abi, library):
    source = f"#include <string>\n{DEVICE_CODE}\nnamespace c10 {{ void warn(std::string); }}"
    source += 'void use() { c10::warn(""); }'
    return build(root / SITE / "ops.so", source, abi, library, language="c++")


def importing(root):
    torch = root / SITE / "torch/lib/libtorch_python.so"
    return f"LD_PRELOAD=./{torch.relative_to(root)} {opening(root / SITE / 'ops.so')}"


def test_the_printed_abi_flag_cures_an_extension(root):
    library = framework(root, "-D_GLIBCXX_USE_CXX11_ABI=0")
    ops = extension(root, "-D_GLIBCXX_USE_CXX11_ABI=1", library)
    (finding,) = diagnosed(root, importing(root))
    assert (finding.cause, finding.confidence) == ("cxx-abi-mismatch", "certain")
    assert inspected(ops) == ["cxx-abi-mismatch"]

    extension(root, re.search(r"-D\w+=\d", finding.fix)[0], library)
    assert run(root, importing(root)).returncode == 0
    assert inspected(ops) == []

    framework(root, "-D_GLIBCXX_USE_CXX11_ABI=0", "std::string, bool")
    (finding,) = diagnosed(root, importing(root))
    assert finding.cause == "framework-mismatch"
    assert "torch-2.4.0" in " ".join(finding.evidence)
    assert inspected(ops) == ["framework-mismatch"]


@pytest.mark.parametrize(
    ("log", "advice"),
    [
        ("ImportError: libcublas.so.11: cannot open shared object file", "nvidia-cublas-cu11"),
        ("Could not find module 'nvrtc64_130_0.dll'", "nvidia-cuda-nvrtc==13.*"),
        ("./flow: error while loading shared libraries: libcuda.so.1: cannot open", "--gpus all"),
    ],
)
def test_the_advice_names_what_would_fit(root, log, advice):
    assert advice in diagnose_text(log, root)[0].fix


def test_a_library_built_beside_its_program_is_no_fault_of_the_build(root):
    build(root / "app", MAIN, build(root / "libblur.so", NEW + DEVICE_CODE))
    assert inspected(root) == []
    assert inspected(root / "app") == ["library-not-found-at-load"]
    cured(root, "library-not-found-at-load")
