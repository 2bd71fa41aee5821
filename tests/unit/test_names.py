"""Symbols, module ids, architectures and PTX."""

import pytest

from linklab import symbols
from linklab.binaries import ptx
from linklab.model.binary import Form, Image, serves
from linklab.model.log import FileName

PTX = """
.const .align 4 .b8 table[8] = {1, 2};
.global .align 4 .b8 input[8];
.global .align 4 .b8 output[8];
.visible .entry step()
{
mov.u64 %rd1, input;
add.s64 %rd2, %rd1, 4;
ld.global.f32 %f1, [%rd2];
mov.u64 %rd3, output;
st.global.f32 [%rd3+4], %f1;
}
"""


@pytest.mark.parametrize(
    ("module", "source"),
    [
        ("1a2b3c4d_12_heat_flow_cu_5e6f7a8b_4711", "heat_flow.cu"),
        ("1a2b3c4d_8_grid_cpp__Z4stepv", "grid.cpp"),
        ("44_tmpxft_00001a2b_00000000_6_heat_flow_cpp1_ii_5e6f7a8b", "heat_flow.cu"),
        ("50_tmpxft_00001a2b_00000000_9_grid_compute_70_cpp1_ii_5e6f7a8b", "grid.cu"),
    ],
)
def test_a_module_id_gives_its_source(module, source):
    assert symbols.module_source(module) == source


@pytest.mark.parametrize(
    ("path", "is_temporary"),
    [
        ("/tmp/ccAb12Cd.o", True),
        ("/tmp/ccAb12Cd.ltrans0.ltrans.o", True),
        ("/tmp/tmpxft_00001a2b_00000000-11_grid.o", True),
        ("C:/Temp/tmpxft_00001a2b_00000000-11_grid.obj", True),
        ("occupancy.o", False),
        ("/src/build/accessors.cu.o", False),
        ("CMakeFiles/labels.dir/ccl_core.cu.o", False),
        ("/src/occupancy.d/grid.o", False),
    ],
)
def test_only_a_compilers_own_object_is_temporary(path, is_temporary):
    assert FileName(path).is_temporary == is_temporary
    assert FileName(path).is_binary != is_temporary


def test_a_name_loses_its_type_and_arguments():
    assert symbols.qualified_name("_ZN3air4dragIfEET_S1_") == "air::drag"
    assert symbols.base_name("void a::b<c<int> >(float*)") == "b"


def test_a_name_that_cannot_be_demangled_still_gives_its_start():
    assert symbols.qualified_name("_ZN3air4dragIf") == "air::drag"
    assert symbols.is_template("_ZN3air4dragIf")


def test_an_operator_is_no_template():
    assert not symbols.is_template("operator<(Vec, Vec)")
    assert symbols.is_template("Box<int>::size() const")


def test_a_private_symbol_loses_its_module():
    assert symbols.private_name("__nv_static_14__1a2b3c4d_a_cu_wind") == "wind"
    assert symbols.private_name("_ZN23_INTERNAL_1a2b3c4d_a_cu3air4windE") == "_ZN3air4windE"


@pytest.mark.parametrize(
    ("target", "architecture", "expected"),
    [
        ("sm_80", "sm_86", True),
        ("sm_86", "sm_80", False),
        ("sm_80", "sm_90", False),
        ("compute_80", "sm_120", True),
        ("compute_90", "sm_80", False),
        ("compute_90a", "sm_100", False),
        ("sm_100f", "sm_103", True),
        ("compute_100f", "sm_120", False),
        ("sm_86", "sm_89", True),
        ("sm_80", "sm_87", False),
        ("sm_86", "sm_88", False),
        ("sm_87", "sm_88", False),
        ("sm_87", "sm_89", False),
        ("compute_80", "sm_87", True),
        ("compute_90a", "sm_90", False),
        ("sm_90a", "sm_90", True),
    ],
)
def test_what_serves_what(target, architecture, expected):
    assert serves(target, architecture) == expected


def test_a_gpu_has_the_features_of_its_own_architecture():
    assert Image(Form.PTX, "sm_90a").runs_on("sm_90")
    assert not Image(Form.PTX, "sm_90a").runs_on("sm_100")


def variables(text, monkeypatch):
    monkeypatch.setattr(ptx, "_text", lambda _: text)
    return ptx.variables(object())


def test_the_header_that_cuobjdump_prints_is_no_use_of_a_variable(monkeypatch):
    dump = "Fatbin ptx code:\ncompressed\nptxasOptions =\n\n.version 8.0\n.const .b8 unused[8];\n"
    assert variables(dump, monkeypatch) == (set(), set(), set())


def test_an_address_is_followed_through_registers(monkeypatch):
    assert variables(PTX, monkeypatch) == ({"table"}, {"input"}, {"output"})
