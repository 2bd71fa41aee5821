"""Notes each make that a build starts, and then asks that make for its commands."""

import os
import re
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from linklab.errors import InputError
from linklab.model.command import Origin
from linklab.observe import recipes
from linklab.observe.flow import real_path
from linklab.observe.recipes import Invocation
from linklab.observe.scratch import Scratch

# Every make reads the files in $MAKEFILES first. CMake's own Makefiles need no asking.
_NOTING = """\
MAKEFILE_LIST :=
ifeq ($(wildcard CMakeFiles),)
$(shell exec 2>/dev/null; at='{0}'/$$PPID; pwd -P >"$$at.folder"; \\
  cat /proc/$$PPID/environ >"$$at.environment"; cat /proc/$$PPID/cmdline >"$$at.words")
endif
"""
# Even `make -n` runs the recipes that have `+` or $(MAKE), and those of included files. So its
# shell gets this script to run instead. Only $(shell ...), whose output is a pipe, gets through.
_GUARD = 'if [ -p /dev/fd/1 ]; then eval "$1"; elif [ ! -e {0} ]; then env -0 >{0}; fi\n'
# This include starts the guard at least once, which so learns what a sub-make would inherit.
_ASKING = "MAKEFILE_LIST :=\n-include {0}/never\n{0}/never: ; @true\n"
_QUESTION = ("-nBkp", "-j1", "--trace")
_TRACE = re.compile(
    r"^(?:(.+):(\d+)|<builtin>): (?:update )?target '(.*)' (?:due to: .*|does not exist)\n",
    re.MULTILINE,
)
_TARGET = re.compile(r"^(?<!# Not a target:\n)([^#\s.-][^\s:=%]*)::?(?: [^=\n]*)?$", re.MULTILINE)
_DIRECTORY = re.compile(r"(-[a-zBR]*?)(?<![fjlo])C(.*)|(-)-directory(?:=(.*))?")
_MOST_RUNS = 2000


@dataclass(frozen=True)
class MakeRun:
    """One start of make. `folder` is where its -C options, which `words` lack, have led."""

    words: tuple[str, ...]
    folder: Path
    environment: Mapping[str, str] = field(compare=False)


@dataclass
class MakeAnswer:
    """What make would run to build its goals from nothing."""

    invocations: list[Invocation] = field(default_factory=list)
    makefiles: dict[Path, None] = field(default_factory=dict)
    environment: dict[str, str] = field(default_factory=dict)
    """What the recipes get, with the variables that the Makefiles export."""


def noting(notes: Path, environment: Mapping[str, str]) -> dict[str, str]:
    """An environment in which each make leaves its arguments in the folder `notes`."""
    if sys.platform == "linux":
        (notes / "note.mk").write_text(_NOTING.format(notes))
    return _reading_first(notes / "note.mk", environment)


def _reading_first(makefile: Path, environment: Mapping[str, str]) -> dict[str, str]:
    others = [
        name
        for name in environment.get("MAKEFILES", "").split()
        if not name.endswith(("/note.mk", "/ask.mk"))
    ]
    return {**environment, "MAKEFILES": " ".join([str(makefile), *others])}


def noted(notes: Path) -> list[MakeRun]:
    """The makes that ran, in the order in which they started."""
    runs = []
    for file in sorted(notes.glob("*.words"), key=lambda f: (f.stat().st_mtime, int(f.stem))):
        words = os.fsdecode(file.read_bytes()).split("\0")[:-1]
        folder = Path(os.fsdecode(file.with_suffix(".folder").read_bytes()).removesuffix("\n"))
        environment = _environment(os.fsdecode(file.with_suffix(".environment").read_bytes()))
        if words and folder.is_dir():
            runs.append(replace(_run_of(words, folder, environment), folder=folder))
    return runs


def _environment(text: str) -> dict[str, str]:
    pairs = (entry.partition("=") for entry in text.split("\0"))
    return {name: value for name, _, value in pairs if name and name != "MAKE_RESTARTS"}


def _run_of(words: Sequence[str], folder: Path, environment: Mapping[str, str]) -> MakeRun:
    kept = []
    remaining = iter(words)
    for word in remaining:
        if found := _DIRECTORY.fullmatch(word):
            folder /= found[2] or found[4] or next(remaining, "")
            word = found[1] or "-"
        if word != "-" or not found:
            kept.append(word)
    return MakeRun(tuple(kept), real_path(folder), environment)


def ask(runs: Sequence[MakeRun], scratch: Scratch, every_target: bool = False) -> MakeAnswer:
    """Ask each make, and each that its recipes would start. No recipe runs."""
    answer = MakeAnswer()
    asked: set[MakeRun] = set()

    def follow(run: MakeRun) -> None:
        if run in asked or not run.folder.is_dir():
            return
        asked.add(run)
        if len(asked) > _MOST_RUNS:
            raise InputError(f"the build starts make over {_MOST_RUNS:,} times")
        trace, database, exported = _dry_run(run, scratch)
        answer.environment |= exported
        if every_target:
            targets = _TARGET.findall(database.partition("\n# Files\n")[2])
            trace, _, _ = _dry_run(replace(run, words=(*run.words, *targets)), scratch)
        for names in re.findall(r"^MAKEFILE_LIST :?= (.*)", database, re.MULTILINE):
            answer.makefiles |= dict.fromkeys(
                real_path(run.folder / name) for name in names.split()
            )
        for each in _invocations(trace, run):
            if re.fullmatch(r"(?:.*/)?g?make", each.words[0]):
                inner = _run_of(each.words, Path(each.folder), exported)
                if not (inner.folder / "CMakeFiles").is_dir():
                    follow(inner)
            else:
                answer.invocations.append(each)

    for run in runs:
        follow(run)
    return answer


def _dry_run(run: MakeRun, scratch: Scratch) -> tuple[str, str, dict[str, str]]:
    """Return make's trace, its data base, and the environment that it gives to recipes."""
    with tempfile.TemporaryDirectory(prefix="linklab-") as folder:
        guard, asking, dump = (Path(folder, name) for name in ("guard", "ask.mk", "environment"))
        if not re.fullmatch(r"[\w/.+-]+", folder):
            raise InputError(f"make cannot use the temporary folder {folder}; set TMPDIR")
        guard.write_text(_GUARD.format(dump))
        asking.write_text(_ASKING.format(folder))
        words = [*map(scratch.inward, run.words), *_QUESTION, f".SHELLFLAGS={guard}"]
        _, output = scratch.call(words, run.folder, _reading_first(asking, run.environment))
        exported = os.fsdecode(dump.read_bytes()) if dump.exists() else ""
    trace, _, database = scratch.outward(output).rpartition("# GNU Make ")
    return trace, database, _environment(scratch.outward(exported)) or dict(run.environment)


def _invocations(trace: str, run: MakeRun) -> Iterator[Invocation]:
    parts = _TRACE.split(trace)[1:]
    for start in range(0, len(parts), 4):
        file, number, target, recipe = parts[start : start + 4]
        origin = Origin(target, real_path(run.folder / file) if file else None, int(number or 0))
        for line in recipe.replace("\\\n", " ").splitlines():
            yield from recipes.invocations(line, str(run.folder), origin)
