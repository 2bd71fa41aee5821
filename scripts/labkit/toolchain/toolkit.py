"""Examines one nvcc: its version, its folders, and a host compiler that it accepts."""

import hashlib
import json
import re
import shlex
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from labkit.environment import capture, setting, which
from labkit.failures import LabError
from labkit.folders import TOOLCHAIN, write_atomically
from labkit.toolchain.fetch import fetch
from labkit.toolchain.packages import TOOLKITS


@dataclass(frozen=True)
class Toolkit:
    nvcc: str
    cxx: str
    version: str
    """Major and minor: `12.4`."""
    archs: list[str]
    bin: str
    include: str
    lib: str
    has_lto: bool
    identity: str
    """Changes when either compiler does."""

    @property
    def command(self) -> str:
        return shlex.join([self.nvcc, "-ccbin", self.cxx])


def version_key(text: str) -> tuple[int, ...]:
    """Orders versions and architectures: `12.4` is (12, 4), and `sm_90` is (90,)."""
    return tuple(int(number) for number in re.findall(r"\d+", text))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def fetched_toolkit(version: str) -> Toolkit:
    if version not in TOOLKITS:
        raise LabError(f"CUDA={version} cannot be fetched; choose one of {', '.join(TOOLKITS)}")
    return examine(fetch(f"cuda-{version}") / "bin" / "nvcc")


def examine(nvcc: Path) -> Toolkit:
    """The answer takes a trial compile, so it is kept until a compiler changes."""
    cxx = which(setting("CXX") or "g++")
    if not cxx:
        raise LabError(f"cannot find {setting('CXX') or 'g++'}; install it, or name one with CXX=")
    identity = _identity(nvcc, cxx)
    record = TOOLCHAIN / "examined" / f"{identity}.json"
    if record.exists():
        known = Toolkit(**json.loads(record.read_text()))
        # nvcc may be a wrapper script, so the real one is watched too.
        watched = _identity(Path(known.bin, "nvcc"), Path(known.cxx))
        if watched == known.identity and not (setting("CXX") and known.cxx != str(cxx)):
            return known
    toolkit = _examine(nvcc, cxx)
    write_atomically(record, json.dumps(asdict(toolkit)))
    return toolkit


def _identity(*programs: Path) -> str:
    return digest([(str(path), path.exists() and path.stat().st_mtime_ns) for path in programs])


def _examine(nvcc: Path, cxx: Path) -> Toolkit:
    banner = capture([nvcc, "--version"]).stdout
    release = re.search(r"Cuda compilation tools, release (\d+\.\d+)", banner)
    if not release:
        raise LabError(f"{nvcc} is not nvcc; correct NVCC=, or fetch a toolkit with CUDA=13.0")
    version = release[1]
    if version_key(version) < (12, 0):
        raise LabError(f"{nvcc} is CUDA {version}, and the cases need 12.0 or later; add CUDA=12.0")

    cxx, settings = _accepted_compiler(nvcc, version, cxx)
    here = Path(settings["_HERE_"]).resolve()
    top = Path(settings.get("TOP", here.parent)).resolve()
    nvvm = [top / "nvvm" / "lib64", here.parent / "nvvm" / "lib64"]
    return Toolkit(
        nvcc=str(nvcc),
        cxx=str(cxx),
        version=version,
        archs=capture([nvcc, "--list-gpu-code"]).stdout.split(),
        bin=str(here),
        include=_folder_with("cuda_runtime.h", settings.get("INCLUDES", ""), top / "include"),
        lib=_folder_with("libcudadevrt.a", settings.get("LIBRARIES", ""), top / "lib"),
        has_lto=any(any(folder.glob("libnvvm.so*")) for folder in nvvm),
        identity=_identity(here / "nvcc", cxx),
    )


def _accepted_compiler(nvcc: Path, version: str, cxx: Path) -> tuple[Path, dict[str, str]]:
    """The user's g++ if nvcc can work with it, else a fetched one; and nvcc's settings."""
    complaint, settings = _trial_compile(nvcc, cxx)
    if complaint and setting("CXX"):
        raise LabError(f"CUDA {version} cannot use CXX={cxx} ({complaint}); leave CXX unset")
    if complaint:
        print(f"CUDA {version} cannot use {cxx}, so it gets GCC 12.", file=sys.stderr)
        cxx = fetch("gcc") / "bin" / "g++"
        complaint, settings = _trial_compile(nvcc, cxx)
    if complaint:
        raise LabError(f"{nvcc} cannot compile ({complaint}); fetch a toolkit with CUDA=13.0")
    return cxx, settings


def _trial_compile(nvcc: Path, cxx: Path) -> tuple[str, dict[str, str]]:
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "trial.cu").write_text("#include <cmath>\n__global__ void trial() {}\n")
        command = [str(nvcc), "-v", "-ccbin", str(cxx), "-std=c++17", "-c", "trial.cu"]
        result = capture(command, cwd=Path(scratch))
    settings = dict(re.findall(r"^#\$ (\w+)=(.*)$", result.stdout, re.MULTILINE))
    if result.returncode == 0:
        return "", settings
    errors = re.findall(r"^(?!#).*?(?:error|fatal)\W+(.*)", result.stdout, re.MULTILINE)
    return (errors[0][:100] if errors else "the trial compile failed"), settings


def _folder_with(file: str, flags: str, default: Path) -> str:
    """Which of nvcc's -I or -L folders holds a file."""
    folders = [Path(flag[2:]) for flag in shlex.split(flags)]
    return str(next((folder for folder in folders if (folder / file).exists()), default).resolve())
