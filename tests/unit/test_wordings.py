"""The table of wordings, and what is derived from it."""

import random
import re
import string

import pytest
import samples
from support import causes

from linklab.engine import registry
from linklab.model.log import Duplicate, FileName, Stage, Undefined
from linklab.observe.logs import wordings
from linklab.observe.logs.matching import first_hit, table
from linklab.observe.logs.parse import read_log
from linklab.observe.logs.scanner import KeyScanner
from linklab.symbols import module_source

ROWS = table(registry.topics())
# Other ways to say what a sample says. Where a line has a symbol, it is `wind`.
PHRASINGS = {
    wordings.UNDEFINED_ON_DEVICE: """
        Undefined reference to 'wind' in 'a.obj'
        Undefined reference to 'wind' (target: sm_80)
    """,
    wordings.DUPLICATE_ON_DEVICE: "a.o: link error: error: Linking globals named 'wind': symbol",
    wordings.MODULE_ID_REDEFINED: """
        a.reg.c(2): error C2374: 'def_module_id_str_wind': redefinition; multiple initialization
        a.reg.c(2): error C2084: function 'void __cudaRegisterLinkedBinary_wind(void)' already has
    """,
    wordings.UNDEFINED_AND_HIDDEN: """
        ld.lld: error: undefined hidden symbol: wind
        ld: a.o: relocation R_X86_64_PC32 against undefined hidden symbol `wind' can not be used
    """,
    wordings.UNDEFINED_ON_HOST: """
        ld.lld: error: liba.so: undefined reference to wind [--no-allow-shlib-undefined]
        ld : a.o: référence au symbole non défini « wind »
        a.c:(.text+0x9): Nicht definierter Verweis auf `wind'
        a.c:(.text+0x9): referencia a `wind' sin definir
        a.o: referencia sin definir al símbolo «wind»
        a.c:(.text+0x9): riferimento non definito a "wind"
        a.c:(.text+0x9): referência não definida para "wind"
        a.c:(.text+0x9): udefineret reference til "wind"
        a.c:(.text+0x9): referensi ke `wind' tidak terdefinisi
        a.c:(.text+0x9): `wind'ye tanımsız başvuru
        a.c:(.text+0x9): tham chiếu đến “wind” chưa xác định
        a.c:(.text+0x9): неопределена отпратка към 'wind'
        a.c:(.text+0x9): недефинисана упута ка „wind“
        a.c:(.text+0x9): невизначене посилання «wind»
        a.c:(.text+0x9): `wind' に対する定義されていない参照です
        a.c:(.text+0x9): 未定義參考到「wind」
        a.obj : error LNK2019: 无法解析的外部符号 wind，函数 main 中引用了该符号
    """,
    wordings.DUPLICATE_ON_HOST: """
        mold: error: duplicate symbol: b.o: a.o: wind
        b.c:(.text+0x0) : définitions multiples de « wind »
        b.c:(.text+0x0): Mehrfachdefinition von »wind«
        b.c:(.text+0x0): definiciones múltiples de `wind'
        b.c:(.text+0x0): definizione multipla di "wind"
        b.c:(.text+0x0): múltiplas definições de "wind"
        b.c:(.text+0x0): повторное определение «wind»
        b.c:(.text+0x0): повторне визначення «wind»
        b.c:(.text+0x0): `wind' が重複して定義されています
        b.c:(.text+0x0): wind 的多重定义
        b.obj : error LNK2005: wind already defined in a.obj
    """,
    wordings.UNDEFINED_AT_LOAD: """
        The procedure entry point wind could not be located in the dynamic link library a.dll
    """,
}
PHRASINGS_OF_CAUSES = {
    "launch-without-rdc": """
        a.cu:3:5: error: reference to __global__ function 'f' in __global__ function
        calling a __global__ function("f") from a __global__ function("g") is only allowed on
    """,
    "device-synchronize-removed": """
        a.cu(3): error: identifier "cudaDeviceSynchronize" is undefined in device code
        warning: Use of cudaDeviceSynchronize from device code is deprecated
        error: reference to __host__ function 'cudaDeviceSynchronize' in __device__ function
    """,
    "lto-mismatch": """
        nvcc fatal   : '-dlto' conflicts with '-gencode' to control
        nvlink warning : requested LTO but 'a.o' not built for LTO so doing partial LTO
        nvlink warning : Ignoring -dlto option because no LTO objects found
    """,
    "toolkit-mismatch": """
        nvlink fatal   : elfLink nvvm error
        nvlink fatal   : elfLink fatbinary error
        nvlink fatal   : Uncompress failed
        ptxas a.ptx, line 9; fatal   : Unsupported .version 8.8; current
    """,
    "empty-glibc-archive": """
        nvlink fatal : Could not open input file '/usr/lib/librt.a'
    """,
    "driver-too-old": """
        ptxas application ptx input, line 9; fatal   : Unsupported .version 8.8
    """,
    "fatbin-too-large": """
        ld.gold: error: relocation overflow: reference to local symbol 9
        ld: failed to convert GOTPCREL relocation; relink with --no-relax
        ld: PC-relative offset overflow in PLT entry
        LINK : fatal error LNK1248: image size exceeds maximum allowable size
    """,
    "missing-fpic": """
        ld.gold: error: a.cu.o: requires dynamic R_X86_64_PC32 reloc against 'f'; use -fPIC
        ld : a.cu.o : le réadressage R_X86_64_32 vers « f » est impossible ; recompilez avec -fPIC
    """,
    "missing-toolkit-library": """
        ld : ne peut pas trouver -lcufft
        ld: no se puede encontrar -lcufft
        ld: impossibile trovare -lcufft
        ld: невозможно найти -lcufft
        ld: 找不到 -lcufft
        ld: kann -lcufft nicht finden
        ld: -lcufft が見つかりません
        mold: fatal: library not found: cufft
        ld: cannot find /opt/libcufft.so: No such file or directory
        lld-link: error: could not open 'cufft.lib': no such file or directory
    """,
    "no-kernel-image": """
        launch: cudaErrorNoKernelImageForDevice
        cuModuleLoad: CUDA_ERROR_NO_BINARY_FOR_GPU
        cuModuleLoad failed: no binary for GPU
        A GPU with CUDA capability sm_120 is not compatible with the current installation
        This program was not compiled for SM 80
    """,
}


def name(chance):
    letters = chance.choices(string.ascii_lowercase + string.digits + "_", k=chance.randint(1, 20))
    return "z" + "".join(letters)


@pytest.mark.parametrize(
    ("topic", "line"),
    [
        (topic, line.strip())
        for topic, text in PHRASINGS.items()
        for line in text.strip().split("\n")
    ],
)
def test_a_phrasing_gives_its_topic_and_its_symbol(topic, line):
    hit = first_hit(line, ROWS)
    assert (hit.topic, hit.fields.get("symbol", "wind")) == (topic, "wind")
    assert ("symbol" in hit.fields) == ("wind" in line)


@pytest.mark.parametrize("cause", PHRASINGS_OF_CAUSES)
def test_a_phrasing_gives_its_cause(cause):
    for line in PHRASINGS_OF_CAUSES[cause].strip().split("\n"):
        assert causes(f"nvcc --version\n{line}")[:1] == [cause], line


def test_no_answer_depends_on_the_order_of_the_causes():
    for _, log in samples.ALL:
        assert read_log(log, registry.topics()) == read_log(log, registry.topics()[::-1])


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.key)
def test_a_row_can_be_searched_for_and_suits_javascript(row):
    assert len(row.key) >= 2
    assert KeyScanner([row.key]).lines(f"a\n>{row.key}<\nb".encode()) == [f">{row.key}<".encode()]
    assert not re.search(
        r"\(\?[aiLmsux>#(]|\(\?P=|\\[AZ]|[*+?}]\+(?!\])", row.source.replace("\\+", "")
    )
    assert {re.sub(r"_\d$", "", field) for field in row.regex.groupindex} <= {
        *("symbol", "other_symbol", "file", "other_file", "found", "allowed")
    }


def test_a_flood_of_compile_errors_holds_no_key_of_another_topic():
    line = "a.cpp:3:5: error: ‘wind’ is not a member of ‘air’, and the call failed"
    assert {row.topic for row in ROWS if row.key in line} == {wordings.OTHER_ERROR}


def test_every_linker_gives_the_same_fact():
    chance = random.Random(1)
    for _ in range(50):
        symbol, archive, member = name(chance), f"lib{name(chance)}.a", f"{name(chance)}.o"
        expected = Undefined(Stage.HOST_LINK, symbol, FileName(archive, member))
        for log in (
            samples.undefined(symbol, f"{archive}({member})"),
            f"{archive}({member}):x.c:function f: error: undefined reference to '{symbol}'",
            f"ld.lld: error: undefined symbol: {symbol}\n>>> referenced by x.c\n"
            f">>>               {member}:(f) in archive {archive}",
        ):
            assert read_log(log).messages == (expected,), log


def test_nvlink_names_both_files():
    chance = random.Random(2)
    for _ in range(50):
        first, archive, member = (f"{name(chance)} {name(chance)}.{end}" for end in "oao")
        expected = Duplicate(Stage.DEVICE_LINK, "wind", FileName(first), FileName(archive, member))
        log = samples.nvlink_duplicate(first, f"{archive}:{member}")
        assert read_log(log).messages == (expected,)


def test_a_module_id_gives_back_its_source():
    chance = random.Random(3)
    for _ in range(500):
        stem = name(chance)
        module = f"{chance.getrandbits(32):08x}_{len(stem) + 3}_{stem}_cu_{name(chance)}"
        assert module_source(module) == f"{stem}.cu"
