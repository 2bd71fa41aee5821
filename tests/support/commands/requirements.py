"""Makes ready what a test needs, or raises Unavailable."""

import os

from labkit.environment import which
from labkit.failures import Unavailable
from labkit.toolchain import tools
from labkit.toolchain.config import current_toolchain
from labkit.toolchain.needs import require


def need(*needs: str) -> None:
    """Each is a linker's name, or one of labkit's needs."""
    for each in needs:
        if each not in tools.LINKERS:
            require(each, current_toolchain())
        elif not which(f"ld.{each}"):
            raise Unavailable(f"ld.{each} is not installed")


def print_pythonpath(name: str) -> None:
    print(*tools.python_packages(name), sep=os.pathsep)
