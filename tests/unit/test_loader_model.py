"""The model of the dynamic loader, against the real one, on seeded random layouts.

LOADER_LAYOUTS=1000 runs more of them.
"""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest

from linklab.binaries import installations
from linklab.link.loader import Process

FOLDERS = ("one", "two", "three", "one/deep")
AARCH64 = (183).to_bytes(2, "little")
SOURCES = {
    "app": 'void upper(void); void _start(void) { upper(); asm("syscall" :: "a"(60), "D"(0)); }',
    "upper": "void recent(void); void upper(void) { recent(); }",
    "new": "void first(void) {} void recent(void) {}",
    "old": "void first(void) {}",
}
SCRIPTS = {
    "new": "V1 { first; }; V2 { recent; } V1;",
    "old": "V1 { first; };",
    "hollow": "V1 { first; }; V2 { } V1;",
    "moved": "V1 { first; recent; };",
}


@pytest.fixture(scope="module")
def parts(tmp_path_factory):
    """Objects, and the copies of the lower library: right, too old in three ways, and unusable."""
    folder = tmp_path_factory.mktemp("parts")
    for name, source in SOURCES.items():
        command = ["gcc", "-fPIC", "-c", "-x", "c", "-", "-o", folder / f"{name}.o"]
        subprocess.run(command, input=source, text=True, check=True)
    for name, script in SCRIPTS.items():
        (folder / "map").write_text(script)
        code = folder / ("new.o" if "recent" in script else "old.o")
        options = ["-soname=liblower.so.1", "--version-script", folder / "map"]
        link("-shared", *options, code, "-o", folder / f"{name}.so")
    right = (folder / "new.so").read_bytes()
    (folder / "foreign.so").write_bytes(right[:18] + AARCH64 + right[20:])
    (folder / "text.so").write_text("liblower.so.1.0")
    return folder


def link(*arguments):
    subprocess.run(["ld", "--allow-shlib-undefined", *arguments], check=True)


def search_options(chance, root, home):
    folders = [root / name for name in chance.sample(FOLDERS, chance.randint(0, 3))]
    origin = chance.choice(("$ORIGIN", "${ORIGIN}"))
    spellings = [chance.choice((f, f"{origin}/{os.path.relpath(f, home)}")) for f in folders]
    tag = chance.choice(("--enable-new-dtags", "--disable-new-dtags"))
    return [tag, *(f"-rpath={spelling}" for spelling in spellings)]


def lay_out(chance, root, parts):
    """A program needs libupper, which needs liblower. Each folder may have a copy of either."""
    upper = [parts / "upper.o", parts / "new.so", "-shared", "-soname=libupper.so.1"]
    link(*upper, "-o", root / "upper.so")
    for folder in (root / name for name in FOLDERS):
        folder.mkdir()
        if copy := chance.choice((*SCRIPTS, "new", "new", "new", "foreign", "text", "", "")):
            (folder / "liblower.so.1").write_bytes((parts / f"{copy}.so").read_bytes())
        if chance.random() < 0.8:
            # Through a symbolic link, $ORIGIN is still the folder of the link.
            file = chance.choice((folder / "libupper.so.1", root / f"upper-{folder.name}.so"))
            link(*upper, *search_options(chance, root, folder), "-o", file)
            if file.parent != folder:
                (folder / "libupper.so.1").symlink_to(file)
    libraries = [root / "upper.so", parts / "new.so"][: chance.randint(1, 2)]
    options = [*search_options(chance, root, root), "-dynamic-linker=/lib64/ld-linux-x86-64.so.2"]
    link(parts / "app.o", *libraries, *options, f"-rpath-link={parts}", "-o", root / "app")


@pytest.mark.parametrize("seed", range(int(os.environ.get("LOADER_LAYOUTS", 30))))
def test_the_model_takes_the_same_copies_and_fails_when_the_loader_does(
    seed, parts, tmp_path, monkeypatch
):
    chance, app = random.Random(seed), tmp_path / "app"
    lay_out(chance, tmp_path, parts)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("LD_LIBRARY_PATH", ":".join(chance.sample(FOLDERS, chance.randint(0, 2))))

    process = Process(installations.library_path(), {})
    process.load(app)
    imports = [wanted for user in process.files for wanted in user.file.imports]
    unbound = [wanted for wanted in imports if not process.binds(wanted)]

    real = subprocess.run([app], capture_output=True, text=True, check=False)
    if missing := re.search(r"libraries: (\S+): (cannot open|file too short)", real.stderr):
        assert process.not_found[0].name == Path(missing[1]).name
        assert bool(process.not_found[0].obstacle) == (missing[2] == "file too short")
        return
    assert not process.not_found
    assert bool(unbound) == bool(real.returncode), real.stderr
    tracing = os.environ | {"LD_TRACE_LOADED_OBJECTS": "1"}
    listing = subprocess.run([app], env=tracing, capture_output=True, text=True, check=False).stdout
    taken = [Path(path).resolve() for path in re.findall(r"\tlib\S+ => (.+) \(", listing)]
    assert [loaded.file.path for loaded in process.files[1:]] == taken
