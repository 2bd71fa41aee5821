"""`scripts/lab COMMAND ARGUMENT...`: what the Makefiles call."""

import os
import pkgutil
import signal
import sys

from labkit.environment import switched_on
from labkit.failures import LabError, Mismatch, NoGpu, Unavailable
from linklab.catalogue import UnknownCase, find_case

# Only the module of the chosen command is imported, so that the quick ones stay quick.
# The first argument of each of these names a case.
_ABOUT_A_CASE = {
    "case": "labkit.cases.walkthrough:walk_through",
    "export": "labkit.cases.export:export_case",
    "test": "labkit.suite.jobs:run_suite",
}
_ABOUT_AN_EXERCISE = {
    "start": "labkit.exercises.course:start_exercise",
    "check": "labkit.exercises.course:check_exercise",
    "hint": "labkit.exercises.course:give_hint",
    "reset": "labkit.exercises.course:reset_exercise",
    "watch": "labkit.exercises.watching:watch_attempts",
}
_ABOUT_TOOLS = "cmake config env fetched linklab need shell tool"
COMMANDS = {
    **_ABOUT_A_CASE,
    **_ABOUT_AN_EXERCISE,
    **{name: f"labkit.toolchain.commands:{name}" for name in _ABOUT_TOOLS.split()},
    "verdicts": "labkit.suite.jobs:run_verdicts",
    "listing": "labkit.exercises.listing:list_cases",
    "next_one": "labkit.exercises.course:next_exercise",
    "mystery": "labkit.exercises.course:start_mystery",
    "grade": "labkit.exercises.grading:grade_hand_ins",
    "offline": "labkit.cases.offline:fetch_for_class",
    "manifest": "labkit.own_files:print_manifest",
}
# These may fetch a large tool, as may `test` if it is given a case.
_MAY_FETCH = ("case", "check", "watch", "grade", "offline", "matrix")


def main(commands: dict[str, str] = COMMANDS, unavailable_status: int = 2) -> int:
    name, *arguments = sys.argv[1:] or [""]
    if name not in commands:
        return _fail("this script is the Makefile's helper; `make help` lists the commands", 2)
    if name in _MAY_FETCH or (name == "test" and arguments):
        os.environ["LAB_ASKED"] = "1"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        command = pkgutil.resolve_name(commands[name])
        if name in _ABOUT_A_CASE and arguments:
            return command(find_case(arguments[0]), *arguments[1:]) or 0
        if name in _ABOUT_AN_EXERCISE and arguments:
            find_exercise = pkgutil.resolve_name("labkit.exercises.order:find_exercise")
            return command(find_exercise(arguments[0])) or 0
        return command(*arguments) or 0
    except Unavailable as error:
        demand = "REQUIRE_GPU" if isinstance(error, NoGpu) else "REQUIRE_TOOLS"
        if switched_on(demand):
            return _fail(f"{error}, and {demand}=1 forbids skipping", 1)
        return _fail(str(error), unavailable_status)
    except Mismatch as error:
        return _fail(str(error), 1)
    except UnknownCase as error:
        return _fail(f"{error}, and `make list` shows them", 2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader of the list, such as `head`, has seen enough. Other commands had more to do.
        return 0 if name == "listing" else 141
    except (LabError, OSError) as error:
        return _fail(str(error), 2)
    except KeyboardInterrupt:
        return 130


def _fail(message: str, status: int) -> int:
    sys.stdout.flush()
    print(f"error: {message}", file=sys.stderr)
    return status
