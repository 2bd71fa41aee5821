"""Builds a copy of a variant with make, and records each command with what it printed."""

import errno
import os
import pickle
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import chain
from pathlib import Path
from typing import IO, cast

from labkit.cases.expectation import Edit, Expectation
from labkit.environment import capture, clean_environment
from labkit.failures import LabError
from labkit.folders import ROOT, put_aside, write_atomically
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import shell_variables
from linklab.catalogue import Case

VARIANTS = ("broken", "fixed")
_COPIES = ".copies"
"""Where mk/copy-sources lists what it copied, with a checksum of each file."""
# Stamps and tool look-ups are common.mk's housekeeping, and no part of the lesson.
_HOUSEKEEPING = re.compile(r">\S*\.(compilers|linker)$|^LAB_NVCC=|cmake'? --version|^MAKEFLAGS= ")


@dataclass(frozen=True)
class TracedCommand:
    command: str
    output: str


Watcher = Callable[[TracedCommand], None]
"""Called with each command as it starts, and again with its output alone when it ends."""


def ignore(step: TracedCommand) -> None:
    """The watcher of a build that is not shown."""


@dataclass(frozen=True)
class Build:
    directory: Path
    """Where make ran: the copy of the sources."""
    products: Path
    """The same folder, unless the Makefile builds into $(O)/."""
    steps: list[TracedCommand]
    succeeded: bool

    @property
    def log(self) -> str:
        return "".join(f"{step.command}\n{step.output}" for step in self.steps)

    @property
    def log_directory(self) -> Path:
        """What the paths in the log are relative to."""
        caches = (folder / "CMakeCache.txt" for folder in (self.products, self.products / "build"))
        return next((cache.parent for cache in caches if cache.exists()), self.directory)

    @property
    def output(self) -> str:
        return "".join(step.output for step in self.steps)

    @property
    def failed_target(self) -> str:
        """The file name of the first target that make gave up on."""
        match = re.search(r"make(?:\[\d+\])?: \*\*\* \[(?:.*?:\d+: )?(.*)\] Error", self.output)
        return Path(match[1]).name if match else ""

    def complaints(self) -> Iterator[TracedCommand]:
        """The steps that printed more than CMake's and make's own news."""
        news = r"(?m)^(-- |\[ *\d+%\] |make(\[\d+\])?: \*\*\* (\[|Waiting)).*"
        return (step for step in self.steps if re.sub(news, "", step.output).strip())

    def save(self) -> None:
        """Writes VARIANT.log for people and VARIANT.pickle for `load`, beside the folder."""
        write_atomically(self.directory.with_suffix(".log"), self.log)
        write_atomically(self.directory.with_suffix(".pickle"), pickle.dumps(self))

    @staticmethod
    def load(folder: Path) -> "Build":
        return cast(Build, pickle.loads(folder.with_suffix(".pickle").read_bytes()))


def variant_files(case: Case, variant: str) -> dict[str, Path]:
    """Every source of a variant by name: the shared ones, then its own."""
    paths = [path for part in ("src", variant) for path in sorted(case.directory.glob(f"{part}/*"))]
    built = re.compile(r"\..*|app|.*\.(o|a|so)")
    return {path.name: path for path in paths if path.is_file() and not built.fullmatch(path.name)}


def changed_files(case: Case) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each file that the fix changes, adds or removes: its name, its old lines and its new."""
    broken, fixed = (
        {name: path.read_text("utf-8").splitlines() for name, path in files.items()}
        for files in (variant_files(case, variant) for variant in VARIANTS)
    )
    for name in sorted(broken | fixed):
        if (old := broken.get(name, [])) != (new := fixed.get(name, [])):
            yield name, old, new


def copy_variant(files: dict[str, Path], folder: Path, home: Path) -> None:
    """A variant's files in a new folder, with a Makefile that includes HOME/common.mk."""
    folder.mkdir(parents=True)
    for name, path in files.items():
        shutil.copyfile(path, folder / name)
    makefile = folder / "Makefile"
    include = f"include {os.path.relpath(home, folder)}/common.mk".encode()
    makefile.write_bytes(re.sub(rb"include .*common\.mk", lambda _: include, makefile.read_bytes()))


def copy_sources(source: Path, folder: Path, *left_out: str) -> None:
    """Brings a copy that builds by itself up to date, as `make -C source` does."""
    result = capture([ROOT / "mk" / "copy-sources", source, folder, *left_out])
    if result.returncode:
        raise LabError(result.stdout.strip().removeprefix("error: "))


def clear_copy(folder: Path) -> None:
    """Removes a copy. One in which someone has edited a source is renamed instead."""
    check = ["sha256sum", "--check", "--ignore-missing", _COPIES]
    if (folder / _COPIES).exists() and "FAILED" in capture(check, cwd=folder).stdout:
        kept = os.path.relpath(put_aside(folder, "edited"))
        print(f"The copy that you edited is kept in {kept}/.", file=sys.stderr)
    shutil.rmtree(folder, ignore_errors=True)


def build_variant(
    case: Case,
    variant: str,
    toolchain: Toolchain,
    expected: Expectation,
    root: Path,
    *arguments: str,
) -> Build:
    """Builds from nothing in ROOT/NN-name/VARIANT, so that every message is a fresh one."""
    folder = root / case.directory.name / variant
    clear_copy(folder)
    copy_sources(case.directory / variant, folder)
    build = make_case(folder, toolchain, expected.edit, *arguments)
    build.save()
    return build


def make_case(
    folder: Path,
    toolchain: Toolchain,
    edit: Edit | None,
    *arguments: str,
    watch: Watcher = ignore,
) -> Build:
    """Runs make in a copy. Given an edit, it then changes that source and runs make again."""
    first = run_make(folder, toolchain, arguments, watch)
    if not edit or not first.succeeded:
        return first
    source = folder / edit.file
    if not source.exists() or edit.old.encode() not in source.read_bytes():
        raise LabError(f"{edit.file} must keep `{edit.old}`, which is edited between two builds")
    # Even where file times are coarse, the edit must be newer than the first build.
    for path in folder.rglob("*"):
        modified = path.lstat().st_mtime_ns - 2_000_000_000
        os.utime(path, ns=(modified, modified), follow_symlinks=False)
    old = source.read_bytes()
    new = old.replace(edit.old.encode(), edit.new.encode())
    source.write_bytes(new)
    # This edit is not the user's, so a later copy may replace it.
    copies = folder / _COPIES
    copies.write_text(copies.read_text().replace(sha256(old).hexdigest(), sha256(new).hexdigest()))
    change = f"`{edit.old}` becomes `{edit.new}`"
    note = TracedCommand(f"# edit {edit.file}: {change}, then make again", "")
    watch(note)
    second = run_make(folder, toolchain, arguments, watch)
    return replace(second, steps=[*first.steps, note, *second.steps])


def names_output_folder(makefile: Path) -> bool:
    """Whether it writes $(O)/ before each product, as stored attempts do (mk/prefixed.mk)."""
    return b"$(O)/app" in makefile.read_bytes()


def run_make(
    folder: Path,
    toolchain: Toolchain,
    arguments: Sequence[str] = (),
    watch: Watcher = ignore,
) -> Build:
    """Runs make in a copy. The arguments are further options, variables or goals."""
    products = "out" if names_output_folder(folder / "Makefile") else "."
    traced = os.path.relpath(ROOT / "mk" / "traced.mk", folder)
    command = ["make", "-f", "Makefile", "-f", traced, f"O={products}", *arguments]
    return replace(run_traced(command, folder, toolchain, watch), products=folder / products)


def run_traced(command: Sequence[str], folder: Path, toolchain: Toolchain, watch: Watcher) -> Build:
    """Runs a command whose makes have mk/traced-sh as their shell."""
    with subprocess.Popen(
        command,
        cwd=folder,
        env=clean_environment() | shell_variables(toolchain) | {"PWD": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as make:
        assert make.stdout
        steps = list(_steps(make.stdout, watch))
    build = Build(folder, folder, steps, make.returncode == 0)
    if not build.succeeded and (
        os.strerror(errno.ENOSPC) in build.output or shutil.disk_usage(folder).free < 1 << 20
    ):
        raise LabError("the disk is full, so the build could not finish; make room and try again")
    return build


def _steps(lines: IO[str], watch: Watcher) -> Iterator[TracedCommand]:
    """Splits make's output at the marks of mk/traced-sh."""
    command, output = "", ""
    for line in chain(lines, ["\x1e"]):
        printed, mark, started = line.partition("\x1e")
        output += printed
        if not mark:
            continue
        if output:
            watch(TracedCommand("", output))
        if command or output:
            yield TracedCommand(command, output)
        while started.endswith("\\\n"):
            started = f"{started[:-2].rstrip()} {lines.readline().lstrip()}"
        command, output = "" if _HOUSEKEEPING.search(started.strip()) else started.strip(), ""
        if command:
            watch(TracedCommand(command, ""))
