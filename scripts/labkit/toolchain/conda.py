"""Installs one entry of CONDA_PACKAGES with py-rattler, in a process of its own.

Usage: python3 -m labkit.toolchain.conda NAME FOLDER. Progress goes to standard error; the reason
for a failure goes to standard output.
"""

import asyncio
import math
import os
import re
import sys
from pathlib import Path

import rattler

from labkit.folders import TOOLCHAIN
from labkit.toolchain.fetch import RETRIES, timeout_seconds
from labkit.toolchain.packages import CONDA_PACKAGES

_SECONDS_PER_MEGABYTE = 5


def _client(megabytes: int) -> rattler.Client:
    """The time-out covers a whole request, so a download is also given time to arrive."""
    seconds = timeout_seconds() + _SECONDS_PER_MEGABYTE * megabytes
    return rattler.Client.default_client(max_retries=RETRIES, timeout=seconds)


async def install(name: str, folder: Path) -> None:
    cache = TOOLCHAIN / "cache"
    # Told of a driver, the solver refuses every newer toolkit. Building needs no driver.
    machine = [package.into_generic() for package in rattler.VirtualPackage.detect()]
    without_driver = [each for each in machine if not each.name.normalized.startswith("__cuda")]
    records = await rattler.solve(
        [os.environ.get("CONDA_FORGE_MIRROR") or "conda-forge"],
        CONDA_PACKAGES[name],
        gateway=rattler.Gateway(cache_dir=cache / "index", client=_client(0)),
        virtual_packages=without_driver,
    )
    megabytes = math.ceil(sum(record.size or 0 for record in records) / 1e6)
    print(
        f"Fetching {name} from conda-forge ({megabytes} MB) into .toolchain/{name}",
        file=sys.stderr,
    )
    await rattler.install(
        records,
        target_prefix=folder,
        alternative_target_prefix=TOOLCHAIN / name,
        cache_dir=cache / "packages",
        client=_client(megabytes),
        show_progress=sys.stderr.isatty(),
    )
    # GCC's specs file now names the final folder, and splits words at any bare space.
    home = str(TOOLCHAIN / name)
    for specs in folder.glob("lib/gcc/*/*/specs"):
        specs.write_text(specs.read_text().replace(home, home.replace(" ", "\\ ")))


if __name__ == "__main__":
    status = 0
    try:
        asyncio.run(install(sys.argv[1], Path(sys.argv[2])))
    except (Exception, KeyboardInterrupt) as error:  # rattler's errors share no narrower class.
        print(re.sub(r"[\s│├└─]+", " ", str(error)))
        status = 1
    sys.stdout.flush()
    # rattler's threads may still call into Python, and would crash an orderly shutdown.
    os._exit(status)
