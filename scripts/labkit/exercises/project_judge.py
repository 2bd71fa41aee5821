"""Builds a learner's copy of the renderer, and holds it against a healthy one."""

import os
import shutil
import zlib
from dataclasses import dataclass, replace
from pathlib import Path

from labkit.capstone.building import build_project
from labkit.capstone.faults import CAPSTONE, Files, healthy, write_files
from labkit.capstone.mystery import Mystery
from labkit.cases.build import Build, TracedCommand, Watcher, clear_copy, copy_sources
from labkit.cases.verdict import NO_GPU_STATUS, run_program
from labkit.environment import capture, switched_on
from labkit.exercises.dry_run import DryRun, dry_run
from labkit.exercises.judge import LINKER_WARNING, Judgement, hiding
from labkit.exercises.likeness import difference
from labkit.failures import LabError, Mismatch
from labkit.folders import BUILD
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.needs import lacking, require
from linklab.findings import Severity

WORKSHOP = BUILD / "check" / "capstone"
PRODUCTS = ("build", "*.png", "*.d", "CMakeFiles", "CMakeCache.txt", "GNUmakefile")
"""What a copy of an attempt leaves out, besides objects, libraries and app."""
_TOLERANCE = 0.5  # That of the program's own check.
_WOULD_FAIL = "It builds, but what it built has a fault that a GPU would show."


@dataclass
class ProjectJudge:
    toolchain: Toolchain
    layout: str
    plugin: bool
    mystery: Mystery | None = None

    def check(self, attempt: Path, watch: Watcher) -> Judgement:
        if switched_on("REQUIRE_GPU"):
            require("gpu", self.toolchain)
        if not any((attempt / name).is_file() for name in ("Makefile", "CMakeLists.txt")):
            return Judgement("started", "There is neither a Makefile nor a CMakeLists.txt.")
        clear_copy(WORKSHOP / "attempt")
        copy_sources(attempt, WORKSHOP / "attempt", *PRODUCTS)
        watch(TracedCommand("# building a copy; the first time, that takes about a minute", ""))
        build = build_project(WORKSHOP / "attempt", self.toolchain)
        build.save()
        for step in build.complaints():
            watch(step)
        if not build.succeeded:
            return Judgement("started", "It does not build.")
        if not (build.products / "app").is_file():
            return Judgement("started", "The build must make a program called app or build/app.")
        try:
            return self._judge(build, watch)
        except Mismatch as error:
            return Judgement("started", f"It builds, but {error}.")

    def _judge(self, build: Build, watch: Watcher) -> Judgement:
        from linklab.diagnosis import inspect  # It is slow to load, and a hint does not need it.

        dry = self._dry_run(build)
        run = run_program(build.products / "app", *self._options)
        watch(TracedCommand(" ".join(["./app", *self._options]), run.output))
        gpu = self.toolchain.gpu.name
        if run.status != (0 if gpu else NO_GPU_STATUS):
            raise Mismatch(f"it ends with status {run.status}")
        # CMake keeps each link's command in a file.
        links = (path.read_text("utf-8", "replace") for path in build.directory.rglob("link.txt"))
        if hidden := hiding([*build.steps, *(TracedCommand(link, "") for link in links)]):
            return Judgement("started", hidden)
        if LINKER_WARNING.search(build.output):
            raise Mismatch("a linker warns")
        check = [f"{CAPSTONE}/stages/check-layout", str(build.directory), self.layout]
        if (unmet := capture(check + ["plugin"] * self.plugin, build.products)).returncode:
            raise Mismatch(f"the task asks that {unmet.stdout.strip()}")

        names = ["check-host.png", *["check-gpu.png"] * bool(gpu)]
        pictures = {name: _levels(build.products / name) for name in names}
        files = healthy("make", "static")
        picture, right = self._known(self.mystery.with_own_scene(files) if self.mystery else files)
        for name, levels in pictures.items():
            difference = sum(abs(a - b) for a, b in zip(levels, picture, strict=False))
            if len(levels) != len(picture) or difference > _TOLERANCE * len(picture):
                raise Mismatch(f"{name} is not the picture that the healthy renderer makes")

        if not (dry.obstacle or dry.fault) and len(dry.launches) < len(right.launches):
            raise Mismatch("it launches fewer kernels than the healthy renderer")
        found = inspect([build.products], self.toolchain.arch).findings
        doubts = [each for each in found if each.severity is not Severity.HARMLESS]
        if sure := [each for each in doubts if each.confidence != "possible"]:
            plainly = f"It builds, but {sure[0].headline}."
            return Judgement("started", _WOULD_FAIL if self.mystery else plainly)
        if gpu:
            return Judgement("solved", f"It builds cleanly, and its picture on the {gpu} is right.")
        return self._without_a_gpu(dry, right, doubts[0].headline if doubts else "")

    def _without_a_gpu(self, dry: DryRun, right: DryRun, doubt: str) -> Judgement:
        arch = self.toolchain.arch
        if dry.fault or any(each.code and not each.code.runs_on(arch) for each in dry.launches):
            return Judgement("started", _WOULD_FAIL)
        unlike = _unlike(dry, right)
        if not unlike and not doubt:
            return Judgement(
                "solved",
                "It builds cleanly, and its host's picture, its device code and its launches are "
                "those of the healthy renderer. There is no GPU here, so no kernel was run.",
            )
        if self.mystery:
            fault, slip = self.mystery.slips().popitem()  # Only the last can take a GPU.
            if fault.needs_gpu and not _unlike(dry, self._known(self.mystery.files(slip))[1]):
                return Judgement("started", _WOULD_FAIL)
        blind = lacking("cuobjdump", self.toolchain) or dry.obstacle
        # The diagnoser's words could give a mystery away.
        doubt = "the diagnoser has a doubt" + ("" if self.mystery else f": {doubt}")
        why = blind or (f"unlike in the healthy renderer, {unlike}" if unlike else doubt)
        return Judgement("unverified", f"It builds cleanly, but {why}.")

    def _known(self, files: Files) -> tuple[bytes, DryRun]:
        """The host's picture and the dry run of a project of ours."""
        shutil.rmtree(WORKSHOP / "known", ignore_errors=True)
        write_files(files, WORKSHOP / "known")
        build = build_project(WORKSHOP / "known", self.toolchain)
        if not build.succeeded:
            raise LabError("the renderer itself does not build here; try `make capstone`")
        run_program(build.products / "app", *self._options)
        return _levels(build.products / "check-host.png"), self._dry_run(build)

    def _dry_run(self, build: Build) -> DryRun:
        cuobjdump = "" if lacking("cuobjdump", self.toolchain) else os.environ["CUOBJDUMP"]
        dry = dry_run(build.products / "app", self.toolchain, cuobjdump, *self._options)
        (build.products / "check-gpu.png").unlink(missing_ok=True)  # The stand-in made it up.
        return dry

    @property
    def _options(self) -> list[str]:
        return ["--check-only", *["--no-filter"] * (not self.plugin)]


def _levels(png: Path) -> bytes:
    """The renderer writes one chunk of data, after a header of 41 bytes."""
    try:
        return zlib.decompressobj().decompress(png.read_bytes()[41:])
    except (OSError, zlib.error) as error:
        raise Mismatch(f"it does not write {png.name} as it should") from error


def _unlike(mine: DryRun, known: DryRun) -> str:
    """Thrust's arguments have padding, whose bytes differ from build to build."""

    def steady(run: DryRun) -> DryRun:
        launches = (replace(e, arguments=()) if "cub" in e.kernel else e for e in run.launches)
        return DryRun(tuple(launches))

    return difference(steady(mine), steady(known)) if known.launches else "nothing was launched"
