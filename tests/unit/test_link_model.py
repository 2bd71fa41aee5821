"""Compares the model of a link with the real linkers, on seeded random links.

LINKS, LINKS_SEED and LINKS_SOURCES choose how many links, which ones, and from how many CUDA
files. `make bench-links` runs 1,000 and prints the agreement.

It needs nvcc, g++ and cuobjdump, and tries whichever of GNU ld, gold and lld are installed. It
compiles one pool of objects, and makes each link's archives from that. The model gets what the
diagnoser would get: the command as text, and the files. A link agrees if both report the same
duplicate symbols or, where there are none, the same undefined ones; for nvlink, the same
registered modules and the same inputs without code too. nvlink stops at the first input with a
duplicate, so there the model may list more.
"""

import os
import random
import re
import shlex
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from linklab.binaries.build_files import BuildFiles
from linklab.link import assembly
from linklab.link.chain import LinkChain
from linklab.model.link import Flaw
from linklab.model.log import Log, Stage
from linklab.observe import commands
from linklab.symbols import WRAPPER, is_device_runtime

ARCH = "-arch=sm_80"
OTHER_ARCH = "-gencode=arch=compute_90,code=sm_90"
DUPLICATE = re.compile(r"(?:ultiple definition of|duplicate symbol:) [`']?(\w+)")
UNDEFINED = re.compile(r"ndefined (?:reference to|reference due to [^:]*:|symbol:) [`']?(\w+)")


@dataclass(frozen=True)
class Report:
    """What a linker, or the model, says of one link."""

    duplicated: frozenset[str]
    undefined: frozenset[str]
    modules: frozenset[str] = frozenset()
    left_out: frozenset[str] = frozenset()


def run(*words: str) -> str:
    return subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    ).stdout


def must(words: Sequence[str]) -> None:
    subprocess.run(words, check=True, capture_output=True)


class ObjectPool:
    """Small objects in the current folder, each defining a few of one set of functions."""

    def __init__(self, chance: random.Random, sources: int) -> None:
        self.chance = chance
        self.host = [f"h{number}.o" for number in range(24)]
        self.cuda = [f"d{number}.o" for number in range(sources)]
        self.twins: list[str] = []
        compiles = [self._host_object(number) for number in range(len(self.host))]
        compiles += [self._cuda_object(number) for number in range(sources)]
        with ThreadPoolExecutor(os.cpu_count()) as workers:
            list(workers.map(must, compiles))
        self.shared = [f"./libh{number}.so" for number in range(4)]
        for library, source in zip(self.shared, chance.sample(self.host, 4), strict=True):
            must(["gcc", "-shared", "-nostdlib", source, "-o", library])
        self.extras = ["early.o", "./libd.so", self.host[0]]
        must(["nvcc", ARCH, "-dlink", "d0.o", "-o", "early.o"])
        must(["gcc", "-shared", "d1.o", "-o", "libd.so"])
        Path("main.c").write_text("int main(void) { return 0; }\n")
        must(["gcc", "-c", "main.c"])
        self.archives = 0
        (folder,) = re.findall(r"_HERE_=(.*)", run("nvcc", "--dryrun", "-c", "d0.cu"))
        self.nvlink = f"{folder}/nvlink"

    def _calls(self, names: Sequence[str], most: int) -> str:
        return "".join(
            f" + {n}(x)" for n in self.chance.sample(names, self.chance.randint(0, most))
        )

    def _host_object(self, number: int) -> list[str]:
        names = [f"h{each}" for each in range(len(self.host))]
        own = dict.fromkeys([names[number], *self.chance.sample(names, self.chance.random() < 0.3)])
        lines = [f"int {name}(int);" for name in names]
        for name in own:
            weak = "__attribute__((weak)) " * (self.chance.random() < 0.2)
            lines.append(f"{weak}int {name}(int x) {{ return x{self._calls(names, 2)}; }}")
        Path(f"h{number}.c").write_text("\n".join(lines))
        return ["gcc", "-fPIC", "-c", f"h{number}.c"]

    def _cuda_object(self, number: int) -> list[str]:
        """Functions call only earlier ones, so nothing recurses and the first two stand alone."""
        earlier = [f"d{each}" for each in range(number)]
        style = (
            "-dc" if number < 2 else self.chance.choice(["-dc"] * 7 + ["whole", "other", "twin"])
        )
        callees = [] if style == "whole" else earlier
        most = min(len(callees), 1)
        name = self.chance.choice(earlier) if style == "twin" else f"d{number}"
        self.twins += [f"d{number}.o"] * (style == "twin")
        lines = [f"__device__ int {each}(int);" for each in earlier]
        body = "" if style == "twin" else self._calls(callees, most)
        lines.append(f"__device__ int {name}(int x) {{ return x{body}; }}")
        if self.chance.random() < 0.4:
            unused = self._calls(callees, most)
            lines.append(f"__device__ int unused{number}(int x) {{ return x{unused}; }}")
        if self.chance.random() < 0.6:
            work = self._calls([name, *callees], most + 1)
            lines.append(f"__global__ void k{number}(int *p, int x) {{ *p = x{work}; }}")
        Path(f"d{number}.cu").write_text("\n".join(lines))
        options = [OTHER_ARCH if style == "other" else ARCH, "-c" if style == "whole" else "-dc"]
        return ["nvcc", *options, "-Xcompiler=-fPIC", f"d{number}.cu"]

    def inputs(self, objects: Sequence[str], loose: float) -> list[str]:
        """Most of some objects in a random order: loose, or in archives that may come twice."""
        chosen = self.chance.sample(objects, int(len(objects) * self.chance.uniform(0.5, 1) + 0.5))
        inputs = []
        while chosen:
            if self.chance.random() < loose:
                inputs.append(chosen.pop())
                continue
            self.archives += 1
            inputs.append(f"lib{self.archives}.a")
            count = self.chance.randint(1, 6)
            must(["ar", "rcs", inputs[-1], *chosen[-count:]])
            del chosen[-count:]
        archives = [name for name in inputs if name.endswith(".a")]
        return inputs + self.chance.sample(archives, bool(archives) and self.chance.random() < 0.3)


def modelled(files: BuildFiles, *lines: Sequence[str]) -> LinkChain:
    """The model's view of the last of some commands."""
    read = [command for words in lines for command in commands.read(shlex.join(words), "")]
    build = BuildFiles(Log(commands=tuple(read)), Path())
    build.reader = files.reader
    chain = assembly.from_command(build, read[-1])
    assert chain
    return chain


def said(output: str) -> Report:
    return Report(frozenset(DUPLICATE.findall(output)), frozenset(UNDEFINED.findall(output)))


def host_link(pool: ObjectPool, files: BuildFiles, linker: str) -> tuple[str, Report, Report]:
    """Objects, archives and shared libraries, with groups, whole archives and --as-needed."""
    chance = pool.chance
    words = pool.inputs(pool.host, loose=0.4)
    for library in chance.sample(pool.shared, chance.choice([0, 0, 1, 2])):
        words.insert(chance.randint(0, len(words)), library)
    for start, end, odds in (("start-group", "end-group", 0.3), ("whole-archive", "", 0.15)):
        if chance.random() < odds:
            first, last = sorted(chance.randint(0, len(words)) for _ in range(2))
            words[first:last] = [
                f"-Wl,--{start}",
                *words[first:last],
                f"-Wl,--{end or 'no-' + start}",
            ]
    needed = chance.choice(["-Wl,--as-needed", "-Wl,--no-as-needed"])
    # Linkers differ in whether they report what a shared library lacks, so that is left out.
    options = [f"-fuse-ld={linker}", "-nostdlib", "-Wl,-e,main,--allow-shlib-undefined", needed]
    command = ["gcc", *options, *["-Wl,--error-limit=0"] * (linker == "lld"), "main.o", *words]
    outcome = modelled(files, command).host_outcome
    objects = [binary for binary in outcome.taken if not binary.is_linked]
    undefined = frozenset(s for s in outcome.undefined if any(s in b.wanted for b in objects))
    return (
        shlex.join(command),
        said(run(*command)),
        Report(frozenset(outcome.duplicated), undefined),
    )


def device_link(pool: ObjectPool, files: BuildFiles) -> tuple[str, Report, Report]:
    """nvlink by itself, with inputs that it skips among the others."""
    extras = [name for name in pool.extras if pool.chance.random() < 0.15]
    # Duplicates hide every other fault, so most links do without the objects that cause them.
    avoided = pool.twins if pool.chance.random() < 0.8 else []
    first = pool.cuda[: pool.chance.randint(2, len(pool.cuda))]
    objects = [name for name in first if name not in avoided]
    words = pool.inputs(objects + [name for name in extras if name.endswith(".o")], loose=0.6)
    words += [name for name in extras if name.endswith(".so")]
    Path("modules.c").write_text("")
    options = ["--register-link-binaries=modules.c", "-o", "out.cubin"]
    output = run(pool.nvlink, ARCH, *options, *words)
    real = replace(
        said(output),
        modules=frozenset(re.findall(r"FUNC\(_(\w+)\)", Path("modules.c").read_text())),
        left_out=frozenset(re.findall(r"not found in '(\w+\.o)'", output)),
    )
    command = ["nvcc", ARCH, "-dlink", *words]
    chain = modelled(files, command)
    (outcome,) = chain.device_outcomes.values()
    model = Report(
        frozenset(name for name in outcome.duplicated if not name.startswith(WRAPPER)),
        frozenset(outcome.undefined),
        frozenset(module for module in outcome.covers if not is_device_runtime(module)),
        frozenset(f.binaries[0].path.name for f in chain.faults if f.flaw is Flaw.LEFT_OUT),
    )
    # nvlink stops at the first input that repeats a definition.
    if real.duplicated and real.duplicated <= model.duplicated:
        real = model
    return shlex.join(command), real, model


def both_links(pool: ObjectPool, files: BuildFiles) -> tuple[str, Report, Report]:
    """A whole program: nvcc -dlink and then g++ in a random order, or nvcc for both."""
    chance = pool.chance
    words = pool.inputs(pool.cuda[: chance.randint(2, 6)], loose=0.5)
    words += ["early.o"] * (chance.random() < 0.2)
    lines = [["nvcc", ARCH, "main.o", *words, "-Xlinker=--no-demangle", "-o", "app"]]
    if chance.random() < 0.7:
        linked = f"link{pool.archives}-{chance.getrandbits(32)}.o"
        inputs = chance.sample([*words, linked], len(words) + 1)
        runtimes = [*["-lcudadevrt"] * (chance.random() < 0.7), "-lcudart"]
        lines = [
            ["nvcc", ARCH, "-dlink", *words[chance.random() < 0.2 :], "main.o"],
            ["g++", "main.o", *inputs, *runtimes, "-Wl,--no-demangle,--no-as-needed"],
        ]
        lines[0] += ["-o", linked]
    # The model goes first, so that it has to foresee what the device link will make.
    chain = modelled(files, *lines)
    faults = [fault for fault in chain.faults if fault.flaw is not Flaw.LEFT_OUT]
    faults = [fault for fault in faults if fault.stage is Stage.DEVICE_LINK] or faults
    model = Report(
        _alike(fault.symbol for fault in faults if fault.flaw is Flaw.DUPLICATED),
        _alike(fault.symbol for fault in faults if fault.flaw is Flaw.UNDEFINED),
    )
    output = run(*lines[0])
    if len(lines) > 1 and Path(lines[0][-1]).exists():
        output = run(*lines[1])
    real = Report(_alike(DUPLICATE.findall(output)), _alike(UNDEFINED.findall(output)))
    if "nvlink error" in output and real.duplicated and real.duplicated <= model.duplicated:
        real = model
    return " && ".join(map(shlex.join, lines)), real, model


def _alike(symbols: Iterable[str]) -> frozenset[str]:
    """The model does not read libcudadevrt, so it does not know the id of that module."""
    return frozenset("libcudadevrt" if is_device_runtime(name) else name for name in symbols)


def agree(real: Report, model: Report) -> bool:
    return real.duplicated == model.duplicated and (bool(real.duplicated) or real == model)


def trials(pool: ObjectPool, links: int) -> Iterator[tuple[str, str, Report, Report]]:
    """In every 20 links: 4 for each host linker, 7 for nvlink, and 1 whole program."""
    files = BuildFiles(Log(), Path())
    linkers = [name for name in ("bfd", "gold", "lld") if shutil.which(f"ld.{name}")]
    kinds = ["both links", *["nvlink"] * 7, *linkers * 4]
    for number in range(links):
        kind = kinds[number * 11 % len(kinds)]
        if kind in linkers:
            yield kind, *host_link(pool, files, kind)
        else:
            yield kind, *(device_link if kind == "nvlink" else both_links)(pool, files)


@pytest.mark.skipif(not shutil.which("nvcc"), reason="the real linkers need nvcc on PATH")
def test_the_model_agrees_with_the_real_linkers(tmp_path, monkeypatch):
    links = int(os.environ.get("LINKS", 40))
    chance = random.Random(int(os.environ.get("LINKS_SEED", 8)))
    monkeypatch.chdir(tmp_path)
    pool = ObjectPool(chance, int(os.environ.get("LINKS_SOURCES", 6)))
    tried, duplicates, undefined, agreed = (Counter() for _ in range(4))
    for kind, command, real, model in trials(pool, links):
        tried[kind] += 1
        duplicates[kind] += bool(real.duplicated)
        undefined[kind] += bool(real.undefined and not real.duplicated)
        agreed[kind] += agree(real, model)
        if not agree(real, model):
            print(f"{command}\n  real:  {real}\n  model: {model}")
    columns = (tried, duplicates, undefined, agreed)
    print("| linker | links | with duplicates | with undefined symbols | the model agrees |")
    print("|---|---|---|---|---|")
    for kind in sorted(tried):
        print(f"| {kind} |", *(f"{column[kind]} |" for column in columns))
    print("| all |", *(f"{column.total()} |" for column in columns))
    # One link in a hundred may differ, or two of a small sample.
    assert links - agreed.total() <= max(2, links // 100)
