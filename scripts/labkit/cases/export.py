"""`make export-N`: a case as a folder that needs nothing else of this project."""

import shutil
import tempfile
from pathlib import Path

from labkit.cases.build import VARIANTS, copy_variant, variant_files
from labkit.cases.expectation import STEPS, read_expectation
from labkit.environment import capture
from labkit.failures import LabError
from labkit.folders import DIST, ROOT
from labkit.markdown import first_paragraph, sections
from labkit.own_files import NOT_OWN, own_files
from linklab.catalogue import Case

_SHARED = "LICENSE common.mk mk/settings.mk mk/compilers.mk mk/extras.mk mk/goals.mk"
_SHARED += " mk/folder-with mk/scrubbed.txt"


def export_case(case: Case) -> None:
    """An earlier export may have been edited since, so it is never replaced."""
    folder = DIST / case.directory.name
    DIST.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".export-", dir=DIST) as scratch:
        fresh = Path(scratch, folder.name)
        _write(case, fresh)
        if not folder.exists():
            fresh.rename(folder)
        # With diff's "Only in" left aside, what was built there since is no difference.
        elif any(
            not line.startswith(f"Only in {folder}")
            for line in capture(["diff", "-rq", fresh, folder]).stdout.splitlines()
        ):
            name = folder.relative_to(ROOT)
            raise LabError(f"{name} differs from the case; move it away, and run this again")
    print(folder.relative_to(ROOT))


def _write(case: Case, folder: Path) -> None:
    own = own_files()
    for variant in VARIANTS:
        files = variant_files(case, variant)
        files = {name: path for name, path in files.items() if path.resolve() in own}
        if "Makefile" not in files:
            raise LabError(f"cases/{case.directory.name}/{variant}/Makefile {NOT_OWN}")
        copy_variant(files, folder / variant, home=folder)
        shutil.copyfile(ROOT / "include" / "lab.h", folder / variant / "lab.h")
    (folder / "mk").mkdir()
    for name in _SHARED.split():
        shutil.copy(ROOT / name, folder / name)
    (folder / "README.md").write_text(_readme(case), encoding="utf-8")


def _readme(case: Case) -> str:
    expected = read_expectation(case)
    paragraphs = [
        f"# CUDA Link Lab, case {case.number}: {case.title}",
        first_paragraph(sections(case.lesson)["The cause"]),
        f"It needs: {', '.join(['make', 'nvcc', 'g++', *expected.needs])}. It builds for your GPU, "
        "or for sm_90 if there is none. `ARCH=sm_86`, `NVCC=path` and `CXX=path` choose otherwise.",
        "```sh\n"
        f"make -C broken && broken/app    # {STEPS[expected.step].lower()}\n"
        "diff -u broken fixed            # the fix\n"
        "make -C fixed && fixed/app      # checks the GPU's answer against the host's\n```",
        f"What you should see: {expected.symptom}.",
    ]
    if edit := expected.edit:
        paragraphs.append(
            f"The fault shows on a second build. Change `{edit.old}` to `{edit.new}` in "
            f"`{edit.file}`, and run make and the program again."
        )
    return "\n\n".join(paragraphs) + "\n"
