"""`make fetch`: everything that a class needs, so that the folder then works offline."""

import shutil
import sys
from pathlib import Path

from labkit.cases.expectation import read_expectation
from labkit.failures import CannotFetch, Unavailable
from labkit.folders import TOOLCHAIN
from labkit.toolchain.choice import choose_toolchain
from labkit.toolchain.config import current_toolchain
from labkit.toolchain.fetch import fetch
from labkit.toolchain.fit import DEFAULT_CUDA, best_toolkit
from labkit.toolchain.needs import require
from linklab.catalogue import cases

# The machines that get the folder may lack these, whatever this one has.
_ALWAYS = ("gcc", "cmake", "bats", "pytest", "cuobjdump-12", "cuobjdump-13")


def fetch_for_class() -> None:
    chosen = current_toolchain()
    needs = {need for case in cases() for need in read_expectation(case, chosen.platform).needs}
    for name in _ALWAYS:
        fetch(name)
    # A whole toolkit, for a machine with no nvcc or with one that cannot do LTO.
    own = TOOLCHAIN not in Path(chosen.toolkit.nvcc).parents
    spare = [choose_toolchain(best_toolkit(chosen.gpu) or DEFAULT_CUDA)] if own else []
    for toolchain in [chosen, *spare]:
        for need in sorted(needs):
            try:
                require(need, toolchain)
            except CannotFetch:
                raise
            except Unavailable as error:
                print(f"With CUDA {toolchain.toolkit.version}: {error}", file=sys.stderr)
    # The downloads themselves would double the size of a copy.
    shutil.rmtree(TOOLCHAIN / "cache", ignore_errors=True)
    toolkits = ", ".join(sorted(path.name[5:] for path in TOOLCHAIN.glob("cuda-*")))
    print(f"This folder now works with no network, copied or moved. It has CUDA {toolkits}.")
