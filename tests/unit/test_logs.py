"""From a log alone to its cause and its fix."""

import pytest
from samples import NVLINK_UNDEFINED, ONE_INPUT, REGISTER, msvc_runtimes, undefined
from support import FOLDER, causes, diagnosis, each_sample, findings

from linklab.engine import guessing
from linklab.model.actions import AddFlag, AddInput, DropFlag, MoveInput, ReplaceFlag, Step
from linklab.model.releases import nvidia_library

RUN = Step(str(FOLDER / "run"))

SKIPPED = "nvlink warning : Skipping incompatible '/usr/lib/libdl.a' when searching for -ldl"


@each_sample
def test_a_sample_gets_its_cause_first(cause, log):
    assert causes(log)[:1] == ([cause] if cause else [])


@each_sample
def test_a_guess_is_never_certain_and_gives_its_reason(cause, log):
    for finding in guessing.guesses(diagnosis(log).scene):
        assert finding.confidence != "certain"
        assert finding.clues


def test_an_error_outranks_a_warning():
    warning = "a.cu(2): warning: extern declaration of the entity wind is treated as a static"
    log = f"{warning}\n{undefined(REGISTER)}"
    assert causes(log) == ["missing-dlink", "extern-variable-without-rdc"]


def test_a_harmless_warning_is_not_blamed_for_another_failure():
    assert causes(f"{SKIPPED}\n{undefined('png_read_info')}") == []


def test_a_library_that_a_program_goes_on_without_is_not_blamed():
    warning = "UserWarning: no image support: libtorch_cuda_cu.so: cannot open shared object file"
    result = diagnosis(f"{warning}\nValueError: the shapes differ")
    assert {finding.confidence for finding in result.findings} == {"possible"}
    assert result.unexplained == ["ValueError: the shapes differ"]


def test_a_library_that_is_named_in_prose_is_only_a_guess():
    assert {f.confidence for f in findings("error: the cuDNN library was not found")} == {
        "possible"
    }


def test_a_compile_error_is_not_read_as_the_rest_of_a_wrapped_line():
    warning = "nvlink warning : Stack size for entry function 'f' cannot be statically determined"
    error = "a.cpp:3:1: error: expected a name"
    assert diagnosis(f"{warning}\n{error}").unexplained == [error]


def test_a_module_of_another_compiler_gets_only_guesses():
    result = diagnosis(undefined("__fatbinwrap_17_air_acc_f90"))
    assert {finding.confidence for finding in result.findings} == {"possible"}
    assert result.unexplained == []


def test_a_new_function_of_the_driver_has_two_rival_causes():
    log = "ImportError: /env/flow.so: undefined symbol: cuMulticastCreate"
    assert causes(log)[:2] == ["driver-too-old", "missing-driver-library"]


@pytest.mark.parametrize("ending", [" in main.obj", ""])
def test_each_object_is_given_its_own_cxx_runtime(ending):
    log = msvc_runtimes("solver.cu.obj").removesuffix(" in main.obj") + ending
    assert "solver.cu.obj has /MTd" in findings(log)[0].evidence


def test_names_are_demangled():
    assert findings(NVLINK_UNDEFINED)[0].evidence[0] == "step.o needs device code for drags(float)"


def test_a_symbol_may_be_of_any_length():
    symbol = "_Z6kernelI" + "N3air4tileILi1EEE" * 3000 + "EvPf"
    assert causes(undefined(symbol))[0] == "template-kernel-stub"


def test_400_lines_fold_into_one_finding_that_explains_them_all():
    modules = (f"__cudaRegisterLinkedBinary_{n:08x}_7_p{n:03}_cu_0a" for n in range(400))
    result = diagnosis("".join(map(undefined, modules)))
    (finding,) = result.findings
    assert "p000.cu" in finding.evidence[0]
    assert finding.evidence[-1] == "and 399 more like it"
    assert result.unexplained == []


def test_an_undecided_log_gets_ranked_candidates_and_a_command():
    found = findings(NVLINK_UNDEFINED)
    assert len(found) >= 5
    assert {finding.confidence for finding in found} == {"possible"}
    assert "grep -w drags" in found[0].check


@pytest.mark.parametrize(
    ("log", "words"),
    [
        (undefined(REGISTER, "solver.o"), "-dlink"),
        (undefined(REGISTER, "CMakeFiles/flow.dir/solver.cu.o"), "CUDA_SEPARABLE_COMPILATION"),
        (undefined(REGISTER, "build/temp.linux-x86_64/solver.cuda.o"), "dlink=True"),
        (undefined(REGISTER, "flow.vcxproj.o"), "Perform Device Link"),
        (undefined("cublasLtMatmul"), "-lcublasLt"),
        ("nvlink fatal : Could not open input file '/usr/lib/librt.a'", "in place of the archive"),
        ("nvlink fatal : elfLink linker library load error", "code=sm_NN"),
        (msvc_runtimes("CMakeFiles/flow.dir/solver.cu.obj"), "CUDA_NVCC_FLAGS"),
        (undefined("nvrtcCompileProgram", "CMakeFiles/flow.dir/a.o"), "CUDA::nvrtc"),
        ("a.obj : error LNK2019: unresolved external symbol cufftPlan1d", "cufft.lib"),
        ("/usr/bin/ld: cannot find -lcuda", "stubs"),
        ("/usr/bin/ld: cannot find -lnvinfer", "which the toolkit lacks"),
        ("nvcc fatal : Unknown option '-fopenmp'", "-Xcompiler=-fopenmp"),
        ("NVML: Driver/library version mismatch", "reboot"),
        ("/usr/bin/ld: cannot find -lcudart", "conda"),
        ("CMakeFiles/a.dir\nptxas fatal : Unresolved extern function '_Z4sqrti'", "overload"),
    ],
)
def test_the_fix_suits_the_log(log, words):
    assert words in findings(log)[0].fix


@pytest.mark.parametrize(
    ("log", "actions"),
    [
        ("g++ a.o -o run\n" + undefined("cufftPlan1d", "a.o"), [AddInput(RUN, "-lcufft")]),
        (
            "g++ -lcudart a.o -o run\n" + undefined("cudaFree", "a.o"),
            [MoveInput(RUN, "-lcudart", "a.o")],
        ),
        (
            f"nvcc -dc a.cu b.cu -o run\n{ONE_INPUT}",
            [DropFlag(RUN, "-dc"), AddFlag(RUN, "-rdc=true")],
        ),
        (
            "nvcc -dc -dlto a.cu\nnvcc -dc -dlto --use_fast_math b.cu\nnvcc -dlto a.o b.o\n"
            "nvlink fatal   : Cicc option values for '-ftz' do not match",
            [DropFlag(Step(str(FOLDER / "b.o")), "-use_fast_math")],
        ),
        (
            "nvcc -c b.cu\ncc a.o b.o -o run\n" + undefined("__cxa_guard_acquire", "b.o"),
            [AddInput(RUN, "-lstdc++")],
        ),
        (
            "nvcc -arch=sm_60 a.cu -o run\nnvcc fatal : Unsupported gpu architecture 'compute_60'",
            [ReplaceFlag(RUN, "sm_60")],
        ),
        (
            "nvcc -Wall -Xcompiler -fPIC -Wl,-z,defs a.o -o run\ng++ -Wall -c b.cpp\n"
            "nvcc fatal : Unknown option '-Wall'",
            [
                ReplaceFlag(RUN, "-Wall", "-Xcompiler=-Wall"),
                ReplaceFlag(RUN, "-Wl,-z,defs", "-Xlinker=-z,defs"),
            ],
        ),
        (f"nvcc step.o -lair -o run\n{NVLINK_UNDEFINED}", []),
    ],
)
def test_commands_in_the_log_give_the_fix_its_actions(log, actions):
    assert list(findings(log)[0].actions) == actions


@each_sample
def test_each_guess_has_a_test_of_its_own(cause, log):
    tests = [f.check.partition("  #")[0] for f in findings(log) if f.confidence == "possible"]
    assert all(tests)
    assert len(set(tests)) == len(tests)


@pytest.mark.parametrize(
    ("log", "words"),
    [
        ("Unsupported gpu architecture 'compute_60'", "dropped in CUDA 13, which starts at sm_75"),
        ("Unsupported gpu architecture 'sm_89'", "needs CUDA 11.8 or newer"),
        ("Unsupported gpu architecture 'sm_81'", "is not in this toolkit"),
        ("cuInit: CUDA_ERROR_STUB_LIBRARY", "stub of libcuda was loaded"),
        ("copy: invalid resource handle", "the usual cause is not the link"),
        ("copy: invalid device symbol", "an address or a string"),
    ],
)
def test_the_evidence_has_the_right_fact(log, words):
    assert words in " ".join(findings(log)[0].evidence)


def test_one_function_that_a_runtime_lacks_gets_only_guesses():
    assert {f.confidence for f in findings(undefined("__cudaInitModule"))} == {"possible"}


@pytest.mark.parametrize(
    ("name", "home", "major"),
    [
        ("libcudart.so.11.0", "toolkit", 11),
        ("cudart64_110.dll", "toolkit", 11),
        ("cublas64_92.dll", "toolkit", 9),
        ("libnppicc.so.12", "toolkit", 12),
        ("cupti64_2025.1.0.dll", "toolkit", 0),
        ("libnvrtc-builtins.so.12.4", "toolkit", 0),
        ("libcufft.so.11", "toolkit", 0),
        ("libnvjpeg2k.so.0", "elsewhere", 0),
        ("libnvidia-container.so.1", "elsewhere", 0),
        ("libnvidia-ml.so.1", "driver", 0),
    ],
)
def test_a_library_s_name_tells_only_what_it_can(name, home, major):
    library = nvidia_library(name)
    assert (library.home, library.cuda_major) == (home, major)


UNRESOLVED = "ptxas fatal   : Unresolved extern function '_Z3inci'\n"
AFTER_IT = "ar: a.o: No such file or directory\n" + undefined("step_gpu(int*)")


def test_what_follows_from_a_failed_compile_is_no_finding():
    result = diagnosis(f"{UNRESOLVED}{AFTER_IT}make: *** [Makefile:4: all] Error 1")
    assert [finding.cause for finding in result.findings] == causes(UNRESOLVED)
    assert result.unexplained == []


def test_an_unexplained_compile_error_has_consequences_too():
    error = 'a.cu(3): error: identifier "wind" is undefined'
    result = diagnosis(f"{error}\n{AFTER_IT}")
    assert (result.findings, result.unexplained) == ([], [error])


def test_a_link_beside_a_compile_that_make_saw_fail_is_judged_after_it():
    log = f"{UNRESOLVED}{AFTER_IT}{undefined(REGISTER)}make: *** [Makefile:2: b.o] Error 255"
    assert causes(log)[:2] == ["missing-rdc", "missing-dlink"]
    assert "cu-not-compiled" in causes(log)
