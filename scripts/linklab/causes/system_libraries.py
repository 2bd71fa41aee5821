"""A link lacks a library of the system that nvcc would have added."""

from collections.abc import Iterator

from linklab.engine import Cause
from linklab.engine.guessing import Guess, Sighting, Symptom, on_guess
from linklab.model import actions as act
from linklab.model.log import BuildSystem, files_of

MISSING_CXX_RUNTIME = Cause(
    "missing-cxx-runtime",
    fix="add -lstdc++ after the CUDA objects, or link with g++ or nvcc",
    note=(
        "The launch stubs that CUDA 13 generates have guarded static variables, so every object "
        "with a kernel needs libstdc++. g++ and nvcc link it; gcc and gfortran do not."
    ),
    test="make VERBOSE=1 | tail  # does gcc or gfortran link, without -lstdc++?",
    fires=["undefined reference to `__cxa_guard_acquire'"],
    silent=["main.o: undefined reference to `__gxx_personality_v0'"],
)
MISSING_SYSTEM_LIBRARIES = Cause(
    "missing-system-libraries",
    fix="add -ldl -lrt -lpthread after libcudart_static.a and the toolkit's other archives",
    fix_in={
        BuildSystem.CMAKE: (
            "link the target CUDA::cudart_static, which brings -ldl -lrt -lpthread, in place of "
            "the path of libcudart_static.a"
        ),
    },
    note=(
        "The static CUDA runtime loads the driver with dlopen and starts threads. An archive "
        "cannot record the libraries that it needs, so the link must name them. nvcc does; with "
        "another linker driver and a glibc before 2.34, you must."
    ),
    fires=["libcudart_static.a(libcudart_static.a.o): undefined reference to `dlopen'"],
    silent=["libplugins.a(open.o): undefined reference to `dlopen'"],
)


@on_guess(Symptom.OF_THE_SYSTEM, Symptom.OF_THE_PROJECT)
def guess_system(seen: Sighting) -> Iterator[Guess]:
    reason = "an archive cannot say which libraries it needs, and only nvcc adds them unasked"
    if seen.file.path.endswith("cudart_static.lib"):
        fix = "add kernel32.lib and Windows' other default libraries, or drop /NODEFAULTLIB"
        yield Guess(MISSING_SYSTEM_LIBRARIES, 8, reason, fix)
    elif seen.library not in ("", "stdc++") and seen.by_toolkit_archive:
        added = [act.AddInput(seen.step, name) for name in ("-ldl", "-lrt", "-lpthread")]
        yield Guess(MISSING_SYSTEM_LIBRARIES, 8, reason, actions=(*added,) if seen.link else ())


@on_guess(Symptom.OF_THE_SYSTEM)
def guess_cxx_runtime(seen: Sighting) -> Iterator[Guess]:
    if seen.library != "stdc++":
        return
    reason = "nvcc's generated code needs libstdc++, which a C or Fortran link leaves out"
    added = (act.AddInput(seen.step, "-lstdc++"),) if seen.link else ()
    # A library that wants one version of a symbol has met an old libstdc++, not a missing one.
    is_old = seen.version and seen.at_load
    is_basic = any(name.startswith(("__", "std")) for name in seen.symbols) and not is_old
    is_absent = is_basic or any("libstdc++" in file.leaf for file in seen.passed_over)
    if is_absent and seen.log.mentions_cuda:
        yield Guess(MISSING_CXX_RUNTIME, 6 if seen.from_cuda_file else 3, reason, actions=added)
    elif all(m.symbol[:11] == "__cxa_guard" and not files_of(m) for m in seen.log.messages):
        yield Guess(MISSING_CXX_RUNTIME, 2, "the launch stub of every kernel needs it")
