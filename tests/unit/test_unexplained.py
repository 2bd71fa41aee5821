"""Never a false all-clear, and no error where there is none."""

import pytest
from samples import REGISTER, undefined
from support import diagnosis, each_sample

from linklab.findings import Severity

# What `strings` shows in nvlink 12.0 and 13.2, less its usage errors and its warnings.
NVLINK_ERRORS = """\
'%s': -ewp compiled objects should only link with libcudadevrt
Bad file name '%s'
Cannot link sanitized object '%s' from version %d with sanitized object from a different toolkit
Cannot link shared object '%s' with partially linked kernel '%s'
Cannot open file '%s'
Cannot target %s when input '%s' is SASS
Cicc option values for '%s' do not match
Common symbol '%s' in file '%s' has larger size than initialization
Conflicting options '%s' and '%s'
Could not find fatbinary in '%s'
Could not open input file '%s'
Could not open output file '%s'
Could not read file '%s'
Could not replace weak symbol '%s'
Could not write file '%s'
Duplicate weak parameter bank for '%s' is not the same size
Entry function '%s' uses too much constant data (bank %d, 0x%d bytes, 0x%d max)
Entry function '%s' uses too much data for compiler-generated constants; please recompile
Entry function '%s' uses too much local data (0x%d bytes, 0x%d max)
Entry function '%s' uses too much parameter space (0x%d bytes, 0x%d max).
Entry function '%s' uses too much shared data (0x%d bytes + 0x%d bytes system, 0x%d max)
Exported function '%s' calls non-exported function '%s'
File uses too much global constant data (0x%d bytes, 0x%d max)
For kernel functions with parameter size higher than 4k bytes, all objects must be compiled with 12
Function '%s' not declared __global__ in all source files
Function '%s' uses %d bytes stack but limited to %d
Function '%s' uses reserved shared memory when not allowed.
Function '%s' uses single CTA(.cta_group::1) and CTA pair granularity(.cta_group::2)
Host linker script creation failed.
Input file '%s' ABI version '%d' is incompatible with target ABI version '%d'
Input file '%s' abi does not match
Input file '%s' arch does not match target '%s'
Input file '%s' must be recompiled with toolkit >= Cuda 12.0
Input file '%s' newer than toolkit (%d vs %d)
Input file '%s' not ET_REL
Input file '%s' size does not match target '%s'
Internal error: Aborting
LTO objects found, use -dlto
Library file '%s' not found in paths
Library file '%s' not recognized
Link target of '%s' is virtual target that is not JIT-able; use 'sm_' target instead
Managed attribute doesn't match for '%s' in '%s', first specified in '%s'
Memory space doesn't match for '%s' in '%s', first specified in '%s'
More than %d textures used in entry function '%s'
Multiple definition of '%s' in '%s', first defined in '%s'
Multiple definitions of '%s'
Object '%s' cannot be linked due to version mismatch. Objects using tcgen05 in 12.x cannot be
Object '%s' has cuda-api-version of %d which is greater than version on link line (%d)
Option '%s' not supported for gpu architecture '%s'
Prototype doesn't match for '%s' in '%s', first defined in '%s'
Section '%s' not found in object '%s'
Size doesn't match for '%s' in '%s', first specified in '%s'
Target format and SM Arch ('%d') mismatch
Undefined reference to '%s' in '%s'
Unified symbols found but index file not specified.
Unknown arch name '%s'
Unsupported file type '%s'
elfLink internal error
entry function '%s' with max regcount of %d calls function '%s' with regcount of %d
merge_elf failed
unexpected archive format
unexpected object after cudadevrt
""".splitlines()

FAILURES = [
    "a.cpp:3:5: error: ‘wind’ was not declared in this scope",
    'a.cu(3): error #20: identifier "wind" is undefined',
    "a.cpp(3,5): error C2065: 'wind': undeclared identifier",
    "a.cpp:1:10: fatal error: air.h: No such file or directory",
    "a.cpp:3:5: 错误：‘wind’在此作用域中尚未声明",
    "nvcc error   : 'cicc' died due to signal 9",
    "ptxas /tmp/a.ptx, line 9; error   : Feature requires .target sm_80",
    "ptxas fatal   : Ptx assembly aborted due to errors",
    "g++: fatal error: Killed signal terminated program cc1plus",
    "/usr/bin/ld: unrecognized option '-pthread'",
    "/usr/bin/ld: a.o: file not recognized: file format not recognized",
    "ld.lld: error: a.o is incompatible with elf64-x86-64",
    "LINK : fatal error LNK1112: module machine type conflicts",
    "make: *** No rule to make target 'a.cu', needed by 'a.o'.  Stop.",
    "Makefile:4: *** missing separator.  Stop.",
    "make: nvcc: No such file or directory",
    "make: *** [Makefile:3: run] Error 1",
    "make: *** [Makefile:3: run] Fehler 1",
    "/bin/sh: 1: nvcc: not found",
    "ninja: build stopped: subcommand failed.",
    "ninja: error: loading 'build.ninja': No such file or directory",
    "CMake Error at CMakeLists.txt:3 (project):",
    "meson.build:1:0: ERROR: Unknown compiler(s): [['nvcc']]",
    "ERROR: /src/BUILD:3:1: Compiling a.cu failed",
    "error[E0425]: cannot find value `wind` in this scope",
    "Build FAILED.",
    "run: a.cu:9: int main(): Assertion `count > 0' failed.",
    "ASSERTION FAILED: a.cu:9: count > 0",
    "Error while starting the solver",
    "Error\tC2065\t'wind': undeclared identifier",
    "ERROR flow::gpu: no device",
    "compile: NVRTC_ERROR_COMPILATION",
    "error occurred: the compiler did not run",
    "thread 'main' panicked at src/main.rs:3:5",
    "ModuleNotFoundError: No module named 'torch'",
    "[rank0]: torch.OutOfMemoryError: CUDA out of memory.",
    "java.lang.IllegalStateException: no device",
    "./run: error while loading shared libraries: libpng.so.9: cannot open shared object file",
    "CUDA error at a.cu:9: device-side assert triggered",
    "a.cu:9: cudaErrorLaunchFailure",
    "a.cu:9: unspecified launch failure",
    "GPUassert: invalid argument a.cu 9",
    "Segmentation fault (core dumped)",
    "terminate called after throwing an instance of 'std::bad_alloc'",
]

HEALTHY = [
    "g++ -Wall -Werror -Werror=return-type -Wfatal-errors -c error.c -o error.o",
    "nvcc -Werror all-warnings --diag-error 20044 -dc src/error.cu",
    "[ 50%] Building C object CMakeFiles/app.dir/error.c.o",
    "error.c:3:5: warning: unused variable ‘error’ [-Wunused-variable]",
    "a.c:9:1: warning: label ‘error’ defined but not used\n    9 | error:\n      | ^~~~~",
    "a.c:9:1: warning: unused\n    9 | f(x);\n      |   ^\n      |   cudaErrorInvalidValue",
    'a.cu(4): warning #177-D: unused\n    printf("CUDA error: %s", text);\n           ^',
    "a.cu:4: note: if (e == cudaErrorInvalidDeviceFunction)",
    "a.cu(4): warning #550-D: unused\n    cudaError_t status;\n                ^",
    'test -f a.o || { echo "error: no a.o"; exit 1; }',
    "    0 Error(s)\n========== Build: 1 succeeded, 0 failed, 0 skipped ==========",
    "0 errors, 0 warnings\n========= ERROR SUMMARY: 0 errors",
    "100% tests passed, 0 tests failed out of 4",
    "-- Performing Test HAVE_FLAG - Failed\n-- Looking for pthread_create in pthreads - not found",
    "checking for error_at_line... yes\nchecking for strerror: yes",
    "make: [Makefile:9: clean] Error 1 (ignored)",
    "make: Nothing to be done for 'all'.",
    "/usr/bin/ld: warning: a.o: missing .note.GNU-stack section implies executable stack\n"
    "/usr/bin/ld: NOTE: This behaviour is deprecated",
    "/usr/bin/ld: skipping incompatible /usr/lib32/libm.so when searching for -lm",
    "/usr/bin/ld: a.o: in function `main':\na.c:(.text+0x9): warning: the use of `gets' is unsafe",
    "ptxas info    : 0 bytes gmem",
    "Max error: 0.000000\nrelative error: 1e-7\nL2 Error: 3.2e-08",
    "cudaGetLastError: no error",
    f"                 U {REGISTER}",
    "nvcc -dc a.cu\nnvcc -dlink a.o -o link.o\ng++ a.o link.o -lcudart -o run",
]


@pytest.mark.parametrize("wording", NVLINK_ERRORS)
@pytest.mark.parametrize("level", ["error  ", "fatal  "])
def test_an_error_of_nvlink_is_explained_or_shown(level, wording):
    line = f"nvlink {level} : " + wording.replace("%s", "a.o").replace("%d", "120")
    result = diagnosis(line)
    assert result.unexplained == [line] or result.findings[0].severity is Severity.ERROR


@pytest.mark.parametrize("line", FAILURES)
def test_another_failure_is_shown(line):
    assert diagnosis(f"g++ -c a.cpp\n{line}\n").unexplained == [line]


@pytest.mark.parametrize("log", HEALTHY)
def test_a_healthy_log_has_no_errors(log):
    result = diagnosis(log)
    assert (result.findings, result.unexplained) == ([], [])


@each_sample
def test_a_sample_is_explained_or_shown(cause, log):
    result = diagnosis(log)
    if not cause:
        assert result.unexplained or "warning" in log
    else:
        assert result.unexplained == []


def test_a_finding_does_not_cover_for_another_error():
    other = "b.cpp:3:5: error: expected ‘;’"
    log = f"{other}\n{undefined(REGISTER)}make: *** [Makefile:3: run] Error 1"
    result = diagnosis(log)
    assert (result.findings[0].cause, result.unexplained) == ("missing-dlink", [other])


def test_a_warning_does_not_cover_for_a_failed_step():
    failure = "make: *** [Makefile:3: run] Error 1"
    result = diagnosis(f"nvlink warning : SM Arch ('sm_75') not found in 'step.o'\n{failure}")
    assert result.unexplained == [failure]


def test_a_finding_does_not_cover_for_another_failed_step():
    failure = "make: *** [Makefile:8: docs] Error 127"
    log = f"{undefined(REGISTER)}make: *** [Makefile:3: run] Error 1\nsh make-docs\n{failure}"
    assert diagnosis(log).unexplained == [failure]


def test_the_abort_that_ends_a_program_is_part_of_its_error():
    log = (
        "terminate called after throwing an instance of 'std::runtime_error'\n"
        "  what():  invalid device function\nrun.sh: line 3: 71 Aborted  (core dumped) ./run"
    )
    assert diagnosis(log).unexplained == []
