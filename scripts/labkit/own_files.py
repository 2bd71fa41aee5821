"""Tells the project's own files from those that someone has left among them.

Whatever is made to be handed on (the tarball, an export, the site) takes only these.
"""

import re
import sys
from pathlib import Path

from labkit.environment import capture
from labkit.failures import LabError
from labkit.folders import ROOT

# A copy with no list of its files is taken to own these, but for hidden and built files.
_FOLDERS = "bench capstone cases docs expected include mk recipes scripts tests"
_FILES = """.ci/run .clang-format .gitattributes .gitignore .importlinter .shellcheckrc LICENSE
    README.md CHANGELOG.md CONTRIBUTING.md Makefile common.mk mypy.ini pyproject.toml ruff.toml"""
_HIDDEN_OR_BUILT = re.compile(
    r"/\.(?!progress\.json$)|/(build|__pycache__)/|\.egg-info/|(/app|\.[oa]|\.so[.\d]*)$"
)
NOT_OWN = "is not among the project's files; add it with `git add`, or to a tarball's MANIFEST"


def own_files(root: Path = ROOT) -> set[Path]:
    """What git tracks or, in an unpacked tarball, what its MANIFEST lists. Paths are absolute."""
    if (root / ".git").exists():
        tracked = capture(["git", "ls-files", "-z"], cwd=root)
        if tracked.returncode:
            raise LabError(f"git cannot list the project's files: {tracked.stdout.strip()}")
        names = tracked.stdout.split("\0")
    elif (root / "MANIFEST").exists():
        names = (root / "MANIFEST").read_text(encoding="utf-8").splitlines()
    else:
        print(
            "warning: this copy has neither .git nor a MANIFEST, so a file of yours among the "
            "project's sources may be taken for one of them",
            file=sys.stderr,
        )
        paths = [path for folder in _FOLDERS.split() for path in (root / folder).rglob("*")]
        found = [str(path.relative_to(root)) for path in paths]
        names = _FILES.split() + [name for name in found if not _HIDDEN_OR_BUILT.search(name)]
    return {root / name for name in names if (root / name).is_file() or (root / name).is_symlink()}


def print_manifest() -> None:
    print(*sorted(str(path.relative_to(ROOT)) for path in own_files()), sep="\n")
