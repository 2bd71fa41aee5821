"""Makes ready what a test needs, or raises Unavailable."""

import os

from labkit.toolchain import tools
from labkit.toolchain.config import current_toolchain
from labkit.toolchain.needs import require


def need(*needs: str) -> None:
    for each in needs:
        require(each, current_toolchain())


def print_pythonpath(name: str) -> None:
    print(*tools.python_packages(name), sep=os.pathsep)
