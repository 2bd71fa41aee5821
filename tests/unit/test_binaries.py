"""The readers of binaries: against binutils, and on seeded mutations of what they parse."""

import random
import subprocess
from contextlib import suppress

import pytest
from layouts import build, versioned

from linklab.binaries import device, elf, host, ptx, subprocesses
from linklab.binaries.code import Cubin
from linklab.binaries.dynamic import Loadable
from linklab.binaries.reader import Reader
from linklab.errors import InputError
from linklab.model.binary import Binary, Kind

SOURCE = """
#include <stdlib.h>
__attribute__((section(".nv_fatbin"))) const char fatbin[] = "code";
__attribute__((weak)) int spare(void) { return 0; }
void stand_in(void) { exit(1); }
"""
DUMP = """
Fatbin elf code:
====
arch = sm_90
STT_FUNC         STB_GLOBAL STO_ENTRY      step
STT_FUNC         STB_GLOBAL STV_DEFAULT  U drag
Fatbin ptx code:
====
arch = sm_90
code version = [9,0]
.version 9.0
.extern .func (.param .b32 func_retval0) lift
.extern .shared .align 4 .b8 tile[];
.visible .global .attribute(.managed) .align 4 .b8 wind[8];
.visible .entry step()
{
ld.global.f32 %f1, [wind];
}
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    member = build(folder / "a name that is too long for a header.o", SOURCE, "-c")
    member.with_name("odd.txt").write_text("odd")
    subprocess.run(["ar", "rcs", "lib.a", "odd.txt", member.name], cwd=folder, check=True)
    subprocess.run(["ar", "rcsT", "thin.a", member.name], cwd=folder, check=True)
    versioned(folder / "lib.so", SOURCE)
    return {path.name: path for path in folder.iterdir()} | {"object": member}


def mutations(data, count):
    chance = random.Random(1)
    places = [at for at, byte in enumerate(data) if byte]
    for _ in range(count):
        copy = bytearray(data)
        for at in chance.sample(places, 12):
            copy[at - chance.randrange(4)] = chance.choice((0, 10, 255, chance.randrange(256)))
        yield bytes(copy if chance.random() < 0.9 else copy[: chance.randrange(len(copy))])


@pytest.mark.parametrize("name", ["object", "lib.a", "thin.a", "lib.so"])
def test_the_symbols_are_those_that_nm_lists(built, name, monkeypatch):
    monkeypatch.setenv("CUOBJDUMP", "absent")
    (unit,) = Reader().read([built[name]])
    listing = subprocess.run(["nm", "-gP", built[name]], capture_output=True, text=True).stdout
    rows = [line.split() for line in listing.splitlines() if not line.endswith(":")]
    for letters, symbols in (("TRA", unit.strong), ("W", unit.weak), ("U", unit.wanted)):
        assert symbols == {row[0].partition("@")[0] for row in rows if row[1] in letters}
    assert unit.member == (built["object"].name if name.endswith(".a") else "")
    assert host.is_placeholder(unit, "stand_in") != unit.is_linked


@pytest.mark.parametrize("name", ["object", "lib.a", "lib.so"])
def test_a_damaged_file_is_read_or_complained_of(built, name, tmp_path, monkeypatch):
    monkeypatch.setenv("CUOBJDUMP", "absent")
    path, read = tmp_path / "unit.1.sm_90.cubin", 0
    for data in mutations(built[name].read_bytes(), 200):
        path.write_bytes(data)
        reader = Reader()
        units = reader.read([path])
        assert units or reader.problems or name == "lib.a"
        read += sum(host.is_placeholder(unit, "stand_in") or unit.is_linked for unit in units)
        with suppress(InputError):
            assert Cubin(path).architecture == "sm_90"
            assert all(isinstance(each.version, str) for each in Loadable(path).imports)
    assert read > 20


def dumped(dump, built, monkeypatch):
    monkeypatch.setattr(subprocesses, "output", lambda *_, **__: dump)
    path, none = built["object"], frozenset()
    unit = Binary(path, "", Kind.WHOLE_PROGRAM, 1, none, none, none, none, (), True)
    return next(device.with_symbols([unit]))


def test_machine_code_and_ptx_both_list_symbols(built, monkeypatch):
    machine, text = dumped(DUMP, built, monkeypatch).images
    assert (machine.kernels, machine.wanted) == ({"step"}, {"drag"})
    assert (text.kernels, text.strong, text.wanted) == ({"step"}, {"step", "wind"}, {"lift"})


def test_a_damaged_dump_gives_only_names_that_it_holds(built, monkeypatch):
    for data in mutations(DUMP.encode(), 300):
        dump = data.decode(errors="replace")
        unit = dumped(dump, built, monkeypatch)
        assert all(name in dump for name in unit.device_defined.union(*ptx.variables(unit)))


def test_a_file_of_another_class_has_no_symbols(built, tmp_path):
    data = built["object"].read_bytes()
    (tmp_path / "other.o").write_bytes(data[:4] + b"\1" + data[5:])
    assert elf.Elf(elf.whole(tmp_path / "other.o")).symbols() == []
