"""The commands of scripts/lab that hand a tool to a Makefile, a test or a shell."""

import os
import shlex
import subprocess
import sys
from contextlib import suppress

from labkit.environment import SCRUBBED, clean_environment
from labkit.failures import CannotFetch
from labkit.folders import ROOT
from labkit.toolchain import tools
from labkit.toolchain.config import cmake_flags, current_toolchain, shell_variables
from labkit.toolchain.fetch import fetch
from labkit.toolchain.needs import MAKE_VARIABLES, lacking, require


def fetched(name: str) -> None:
    print(fetch(name))


def need(name: str) -> None:
    require(name, current_toolchain())


def config() -> None:
    print(current_toolchain().id)


def tool(name: str) -> None:
    print(MAKE_VARIABLES[name](current_toolchain()))


def env() -> None:
    variables = _tools_for_a_shell() | {"LC_ALL": "C"}
    print("unset", *SCRUBBED)
    print("export", *(f"{name}={shlex.quote(value)}" for name, value in variables.items()))


def shell() -> None:
    print("nvcc, g++, cuobjdump, cmake and linklab are on PATH. `exit` leaves.", flush=True)
    variables = clean_environment() | _tools_for_a_shell()
    # A shell ends with the status of its last command, which make would report as an error.
    bash = ["bash", "--rcfile", f"{ROOT}/scripts/shell.bash", "-i"]
    subprocess.run(bash, env=variables, check=False)


def linklab(*arguments: str) -> int:
    from linklab.cli import main as diagnoser

    # A log needs no toolkit, so only `inspect` is worth a download.
    if not os.environ.get("CUOBJDUMP"):
        with suppress(CannotFetch):
            found = tools.cuobjdump_for_users_files(download=arguments[:1] == ("inspect",))
            os.environ["CUOBJDUMP"] = str(found or "")
    return diagnoser(list(arguments))


def cmake(*arguments: str) -> None:
    """CMake as `make shell` has it: a configure step defaults to the chosen compilers."""
    configures = any(argument.startswith(("-B", "-S")) for argument in arguments)
    defaults = cmake_flags(current_toolchain()) if configures else []
    program = str(tools.cmake())
    os.execv(program, [program, *defaults, *arguments])


def _tools_for_a_shell() -> dict[str, str]:
    toolchain = current_toolchain()
    if missing := lacking("cuobjdump", toolchain):
        print(f"There is no cuobjdump: {missing}", file=sys.stderr)
    return shell_variables(toolchain)
