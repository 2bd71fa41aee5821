"""Real failures at load, made with gcc alone. The advice is followed, and then tried."""

import io
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from layouts import DEVICE_CODE, build, run, versioned

from linklab.diagnosis import diagnose, diagnose_text, inspect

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


def cured(root, cause, command="./app"):
    """The failure gets its finding, and the command works with the folder that the fix names."""
    finding = diagnosed(root, command)[0]
    assert (finding.cause, finding.confidence) == (cause, "likely")
    folder = re.match(r"(?:add|put) (.+?) (?:to|before) ", finding.fix)[1]
    after = run(root, f"LD_LIBRARY_PATH={shlex.quote(folder)} {command}")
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
    (action,) = diagnosed(root, "make && ./app")[0].actions
    assert (action.step.output, action.flag) == (str(root / "app"), f"-Xlinker -rpath={kit}/lib64")
    assert run(root, f"gcc main.o {library} {action.flag} -o app", "./app").returncode == 0


def test_a_runpath_does_not_serve_a_library_s_own_needs(root):
    library = build(root / "lib/libblur.so", USER, build(root / "lib" / RUNTIME, NEW))
    main = "int use(void); int main(void) { return use(); }"
    build(root / "app", main, library, "-Wl,-rpath,$ORIGIN/lib,--allow-shlib-undefined")
    assert f"lib/{RUNTIME}" in cured(root, "library-not-found-at-load")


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
    assert f"x86/{RUNTIME}" in cured(root, "library-not-found-at-load")


def test_another_major_version_or_a_stub_is_never_offered(root, monkeypatch):
    monkeypatch.setenv("CUDA_HOME", str(root / "kit"))
    build(root / "kit/lib64/libcudart.so.18", NEW)
    build(root / "app", MAIN, build(root / "kit/lib64/stubs" / RUNTIME, NEW))
    (finding,) = diagnosed(root)
    assert (finding.confidence, finding.commands) == ("likely", ())
    assert "kit" not in " ".join([finding.fix.replace("toolkit", ""), *finding.evidence])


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
    ("tags", "library_path"),
    [
        ("--enable-new-dtags,-rpath,$ORIGIN/old", ""),
        ("--enable-new-dtags,-rpath,$ORIGIN/new", "old"),
    ],
)
@pytest.mark.parametrize("make", [build, versioned])
def test_the_older_copy_is_named(root, monkeypatch, make, tags, library_path):
    make(root / "old" / JIT, OLD)
    build(root / "app", MAIN, make(root / "new" / JIT, NEW), f"-Wl,{tags}")
    monkeypatch.setenv("LD_LIBRARY_PATH", library_path)
    evidence = cured(root, "older-library-loaded")
    assert f"old/{JIT} comes first" in evidence
    assert f"new/{JIT} has it" in evidence
    assert inspected(root) == ["older-library-loaded"]


def test_a_whole_version_is_missing(root):
    first = "V1 { create; };"
    versioned(root / "old/libsum.so.1", OLD + DEVICE_CODE, first)
    right = versioned(root / "new/libsum.so.1", NEW + DEVICE_CODE, first + "V2 { complete; } V1;")
    build(root / "app", MAIN, right, "-Wl,-rpath,$ORIGIN/old")
    assert inspected(root) == ["older-library-loaded"]


def test_a_toolkit_in_the_library_path_shadows_pip_s_copy(root, monkeypatch):
    right = versioned(root / SITE / "nvidia/nvjitlink/lib" / JIT, NEW)
    run_path = "-Wl,-rpath,$ORIGIN/../../nvjitlink/lib"
    user = build(root / SITE / "nvidia/cusparse/lib/libcusparse.so.19", USER, right, run_path)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(versioned(root.parent / "kit" / JIT, OLD).parent))
    assert "nvidia/nvjitlink/lib" in cured(root, "older-library-loaded", opening(user))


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


def test_the_printed_abi_flag_cures_an_extension(root):
    declaration = "#include <string>\nvoid add(std::string)"
    old = "-D_GLIBCXX_USE_CXX11_ABI=0"
    host = build(root / "libhost.so", declaration + "{}", old, language="c++")
    parts = root / "ops.so", f'{declaration}; {DEVICE_CODE} void use() {{ add(""); }}', host
    ops = build(*parts, "-Wl,-rpath,$ORIGIN", language="c++")
    (finding,) = diagnosed(root, opening(ops))
    assert (finding.cause, finding.confidence) == ("cxx-abi-mismatch", "certain")
    assert inspected(ops) == ["cxx-abi-mismatch"]

    build(*parts, "-Wl,-rpath,$ORIGIN", finding.fix.split()[-1], language="c++")
    assert run(root, opening(ops)).returncode == 0
    assert inspected(ops) == []


def test_the_advice_for_the_driver_s_library_is_to_get_the_driver(root):
    log = "./flow: error while loading shared libraries: libcuda.so.1: cannot open"
    assert "--gpus all" in diagnose_text(log, root)[0].fix


def test_a_library_built_beside_its_program_is_no_fault_of_the_build(root):
    build(root / "app", MAIN, build(root / "libblur.so", NEW + DEVICE_CODE))
    assert inspected(root) == []
    assert inspected(root / "app") == ["library-not-found-at-load"]
    cured(root, "library-not-found-at-load")


def explained_by_the_files(root, log):
    result = diagnose(io.BytesIO(log.encode()), "the log", root, search=True)
    assert result.unexplained == []
    return [finding.cause for finding in result.findings]


def test_a_missing_library_is_explained_though_its_line_names_no_program(root):
    library = build(root / "lib/libblur.so", NEW + DEVICE_CODE)
    build(root / "app", MAIN, library)
    log = f"gcc main.c -Llib -lblur -o app\n{run(root, 'ldd app').stdout}"
    assert explained_by_the_files(root, log) == ["library-not-found-at-load"]


def test_a_missing_symbol_is_explained_though_its_line_names_an_installed_copy(root):
    plugin = build(root / "plug.so", USER + DEVICE_CODE)
    (root / "grid.cu").write_text("int complete(void) { return 0; }")
    installed = Path(shutil.copy(plugin, root.parent / "installed.so"))
    failure = run(root, opening(installed)).stdout
    installed.unlink()
    log = f"gcc -shared plug.c -o plug.so\n{failure}"
    assert explained_by_the_files(root, log) == ["cu-not-compiled"]
