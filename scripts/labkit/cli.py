"""`scripts/lab COMMAND ARGUMENT...`: what the Makefiles and the Bats helpers call.

Each command imports its own modules, so that the quick ones stay quick.
"""

import os
import shlex
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from labkit.cases.expectation import expectation_here, read_expectation
from labkit.environment import SCRUBBED, clean_environment, switched_on
from labkit.failures import CannotFetch, LabError, Mismatch, NoGpu, Unavailable
from labkit.folders import ROOT
from labkit.toolchain import tools
from labkit.toolchain.config import (
    cmake_flags,
    current_toolchain,
    offer_cuobjdump,
    shell_variables,
)
from labkit.toolchain.fetch import fetch
from labkit.toolchain.needs import MAKE_VARIABLES, require
from linklab.catalogue import Case, UnknownCase, cases, find_case

SKIP_STATUS = 77
Command = Callable[..., int | None]
COMMANDS: dict[str, Command] = {}


def command(function: Command) -> Command:
    COMMANDS[function.__name__] = function
    return function


def _asked_for(key: str) -> Case:
    """A case that the user has named may fetch its large tools."""
    os.environ["LAB_ASKED"] = "1"
    return find_case(key)


@command
def case(key: str) -> None:
    from labkit.cases.walkthrough import walk_through

    walk_through(_asked_for(key), current_toolchain())


@command
def test(key: str = "") -> int:
    from labkit.suite.jobs import run_suite

    only = _asked_for(key) if key else None
    return run_suite(current_toolchain(), only)


@command
def listing() -> None:
    from labkit.exercises.listing import list_cases

    list_cases()


@command
def start(key: str) -> None:
    from labkit.exercises.course import start_exercise

    start_exercise(find_case(key))


@command
def check(key: str) -> int:
    from labkit.exercises.course import check_exercise

    return check_exercise(_asked_for(key), current_toolchain)


@command
def hint(key: str) -> None:
    from labkit.exercises.course import give_hint

    give_hint(find_case(key))


@command
def reset(key: str) -> None:
    from labkit.exercises.course import reset_exercise

    reset_exercise(find_case(key))


@command
def next_one() -> None:
    from labkit.exercises.course import next_exercise

    next_exercise()


@command
def watch(key: str = "") -> None:
    from labkit.exercises.watching import watch_attempts

    os.environ["LAB_ASKED"] = "1"
    watch_attempts(find_case(key) if key else None, current_toolchain)


@command
def grade(folder: str) -> None:
    from labkit.exercises.grading import grade_hand_ins

    os.environ["LAB_ASKED"] = "1"
    grade_hand_ins(Path(folder), current_toolchain)


@command
def judge(key: str, variant: str) -> None:
    from labkit.exercises.own_builds import judge_own_builds

    judge_own_builds(find_case(key), variant, current_toolchain())


@command
def matrix() -> int:
    from labkit.matrix.sweep import run_matrix

    os.environ["LAB_ASKED"] = "1"
    return run_matrix()


@command
def site() -> None:
    from labkit.site.book import build_site

    build_site()


@command
def docs() -> None:
    from labkit.cases.pages import update_pages

    update_pages(current_toolchain())


@command
def fetched(name: str) -> None:
    print(fetch(name))


@command
def offline() -> None:
    from labkit.toolchain.offline import fetch_for_class

    toolchain = current_toolchain()
    needs = {need for case in cases() for need in read_expectation(case, toolchain.platform).needs}
    os.environ["LAB_ASKED"] = "1"
    fetch_for_class(toolchain, needs)


@command
def export(key: str) -> None:
    from labkit.cases.export import export_case

    export_case(find_case(key))


@command
def manifest() -> None:
    from labkit.own_files import own_files

    print(*sorted(str(path.relative_to(ROOT)) for path in own_files()), sep="\n")


@command
def pythonpath(name: str) -> None:
    print(*tools.python_packages(name), sep=os.pathsep)


@command
def bench() -> None:
    from labkit.bench.cost import run_bench

    run_bench(current_toolchain(), record=switched_on("RECORD"))


@command
def shell() -> None:
    print("nvcc, g++, cuobjdump, cmake and linklab are on PATH. `exit` leaves.", flush=True)
    env = clean_environment() | _tools_for_a_shell()
    os.execvpe("bash", ["bash", "--rcfile", f"{ROOT}/scripts/shell.bash", "-i"], env)


@command
def linklab(*arguments: str) -> int:
    from linklab.cli import main as diagnoser

    # A log needs no toolkit, so only `inspect` is worth a download.
    if not os.environ.get("CUOBJDUMP"):
        with suppress(CannotFetch):
            found = tools.cuobjdump_for_users_files(download=arguments[:1] == ("inspect",))
            os.environ["CUOBJDUMP"] = str(found or "")
    return diagnoser(list(arguments))


@command
def cmake(*arguments: str) -> None:
    """CMake as `make shell` has it: a configure step defaults to the chosen compilers."""
    configures = any(argument.startswith(("-B", "-S")) for argument in arguments)
    defaults = cmake_flags(current_toolchain()) if configures else []
    program = str(tools.cmake())
    os.execv(program, [program, *defaults, *arguments])


@command
def config() -> None:
    print(current_toolchain().id)


@command
def tool(name: str) -> None:
    print(MAKE_VARIABLES[name](current_toolchain()))


@command
def env() -> None:
    variables = _tools_for_a_shell() | {"LC_ALL": "C"}
    print("unset", *SCRUBBED)
    print("export", *(f"{name}={shlex.quote(value)}" for name, value in variables.items()))


@command
def need(*needs: str) -> None:
    toolchain = current_toolchain()
    for each in needs:
        require(each, toolchain)


@command
def verify(key: str, check: str, *programs: str) -> None:
    from labkit.cases.checks import CaseChecks

    case, toolchain = find_case(key), current_toolchain()
    checks = CaseChecks(case, toolchain, expectation_here(case, toolchain))
    getattr(checks, check)(*map(Path, programs))


@command
def step(key: str) -> None:
    print(expectation_here(find_case(key), current_toolchain()).step)


@command
def transcript(page: str, scratch: str, *tags: str) -> None:
    """Runs a page's console blocks: the untagged ones, and those with one of the tags."""
    from labkit.cases.transcript import applicable, check_transcript
    from labkit.markdown import blocks

    toolchain = current_toolchain()
    console = blocks(Path(page).read_text(encoding="utf-8"), "console")
    check_transcript(applicable(console, toolchain, {"", *tags}), toolchain, Path(scratch))


def _tools_for_a_shell() -> dict[str, str]:
    toolchain = current_toolchain()
    if missing := offer_cuobjdump(toolchain):
        print(f"There is no cuobjdump: {missing}", file=sys.stderr)
    return shell_variables(toolchain)


def main() -> int:
    name, *arguments = sys.argv[1:] or [""]
    if name not in COMMANDS:
        return _fail("this script is the Makefile's helper; `make help` lists the commands", 2)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return COMMANDS[name](*arguments) or 0
    except Unavailable as error:
        demand = "REQUIRE_GPU" if isinstance(error, NoGpu) else "REQUIRE_TOOLS"
        if switched_on(demand):
            return _fail(f"{error}, and {demand}=1 forbids skipping", 1)
        return _fail(
            str(error),
            SKIP_STATUS if name in ("need", "verify", "judge", "step", "pythonpath") else 2,
        )
    except Mismatch as error:
        return _fail(str(error), 1)
    except UnknownCase as error:
        return _fail(f"{error}, and `make list` shows them", 2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (LabError, OSError) as error:
        return _fail(str(error), 2)
    except KeyboardInterrupt:
        return 130


def _fail(message: str, status: int) -> int:
    sys.stdout.flush()
    print(f"error: {message}", file=sys.stderr)
    return status
