"""Builds that exist only as facts, so that the model's rules can be tested without nvcc.

The facts have the shape that tests/cli/diagnoser/files.bats checks on real objects. Each file on
disk holds only the names of its symbols, which is all that the search for a definition reads.
"""

import json
from dataclasses import replace

from linklab import diagnosis
from linklab.binaries.reader import Reader
from linklab.model.binary import Binary, Form, Image, Kind
from linklab.symbols import REGISTRATION, WRAPPER

NONE = frozenset()
DRAG, LIFT, STEP, GLIDE = "_Z4dragf", "_Z4liftf", "_Z4stepPf", "_Z5glidev"
DEVICE_RUNTIME = "1a2b3c4d_22_cuda_device_runtime_cu_0a"


def module(stem, build="0a"):
    return f"1a2b3c4d_{len(stem) + 3}_{stem}_cu_{build}"


def nvlink_misses(symbol, file="step.o"):
    return f"nvlink error   : Undefined reference to '{symbol}' in '{file}'"


def ld_misses(symbol, file):
    return f"/usr/bin/ld: {file}:(.text+0x1): undefined reference to `{symbol}'"


def ld_repeats(symbol, second, first):
    return (
        f"/usr/bin/ld: {second}:(.text+0x1): multiple definition of `{symbol}'; "
        f"{first}:(.text+0x1): first defined here"
    )


class MadeUpBuild:
    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self.files = {}
        monkeypatch.chdir(folder)
        monkeypatch.setenv("CUOBJDUMP", "absent")
        monkeypatch.setattr(Reader, "read", self._read)

    def _read(self, paths):
        real = dict.fromkeys(path.resolve() for path in paths)
        return [binary for path in real for binary in self.files.get(path, ())]

    def _store(self, name, *binaries):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        names = [s for b in binaries for s in b.defined | b.wanted | b.device_defined]
        path.write_bytes(b"\x7fELF" + bytes(20) + " ".join(names).encode())
        self.files[path] = [replace(binary, path=path) for binary in binaries]
        return self.files[path][0]

    def _of(self, names):
        return [binary for name in names for binary in self.files[self.folder / name]]

    def host(self, name, defines=(), wants=()):
        """What g++ -c makes."""
        stem = name.rpartition("/")[2].partition(".")[0]
        symbols = frozenset(defines), NONE, frozenset(wants), frozenset({f"{stem}.cpp"})
        return self._store(name, Binary(self.folder, "", Kind.HOST_OBJECT, 1, *symbols, (), False))

    def cuda(self, name, device=(), calls=(), kernels=(), rdc=True, arch="sm_90", **host):
        """What nvcc -dc makes, or nvcc -c. Every device function has a host symbol too."""
        own = module(name.rpartition("/")[2].partition(".")[0], host.pop("build", "0a"))
        binary = self.host(name, **host)
        exported = frozenset(kernels) | frozenset(device if rdc else ())
        image = Image(Form.MACHINE, arch, exported, kernels=frozenset(kernels), is_listed=True)
        binary = replace(
            binary,
            kind=Kind.RELOCATABLE if rdc else Kind.WHOLE_PROGRAM,
            strong=binary.strong.union(device, kernels, [WRAPPER + own] * rdc),
            wanted=binary.wanted | {REGISTRATION + own if rdc else "__cudaRegisterFatBinary"},
            has_device_code=True,
            images=(replace(image, wanted=frozenset(calls)),),
        )
        return self._store(name, binary)

    def device_link(self, name, *inputs, also=()):
        covers = {module for binary in self._of(inputs) for module in binary.modules} | set(also)
        wants = [WRAPPER + module for module in covers] + ["__cudaRegisterFatBinary"]
        binary = self.host(name, [REGISTRATION + module for module in covers], wants)
        images = (Image(Form.MACHINE, "sm_90"),)
        self._store(
            name, replace(binary, kind=Kind.DEVICE_LINK, has_device_code=True, images=images)
        )

    def archive(self, name, *members):
        self._store(name, *(replace(b, member=b.path.name) for b in self._of(members)))

    def shared(self, name, member):
        (binary,) = self._of([member])
        strong = binary.strong | {REGISTRATION + module for module in binary.modules}
        self._store(name, replace(binary, kind=Kind.SHARED_LIBRARY, strong=strong, wanted=NONE))

    def change(self, name, **facts):
        self._store(name, replace(self._of([name])[0], **facts))

    def source(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text)

    def record(self, *lines):
        """Commands that the build has written down, and that need not have run."""
        entries = [{"directory": str(self.folder), "command": line} for line in lines]
        self.source("compile_commands.json", json.dumps(entries))

    def remove(self, *names):
        for name in names:
            (self.folder / name).unlink()

    def diagnose(self, *lines):
        return diagnosis.diagnose_text("\n".join(lines) + "\n", self.folder)

    def verdicts(self, *lines):
        """Each finding that is more than a guess, as its cause, confidence and actions."""
        return [self.summary(f) for f in self.diagnose(*lines) if f.confidence != "possible"]

    def inspected(self, *names, gpu=""):
        found = diagnosis.inspect([self.folder / name for name in names or ["."]], gpu).findings
        return list(map(self.summary, found))

    def summary(self, finding):
        return " | ".join(
            [f"{finding.cause} {finding.confidence}", *map(self._brief, finding.actions)]
        )

    def _brief(self, action):
        step = action.step
        words = [type(action).__name__, step.output + (f"({step.member})" if step.member else "")]
        for name in ("input", "after", "inputs", "source", "architectures", "flag"):
            value = getattr(action, name, ())
            words += [value] if isinstance(value, str) else value
        return " ".join(words).replace(f"{self.folder}/", "")
