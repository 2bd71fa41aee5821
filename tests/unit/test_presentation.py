"""What is cut from a command or its output is marked, and is never the error."""

from types import SimpleNamespace

import pytest

from labkit.cases import presentation
from labkit.cases.presentation import show_command, show_fix, show_output
from labkit.terminal import WIDTH, say
from linklab.catalogue import find_case

HOME = "/home/a student/toolkits/cuda-13.0"
SYMBOL = "_Z" + "long" * 40 + "end"


@pytest.fixture(autouse=True)
def toolkit(monkeypatch):
    toolkit = SimpleNamespace(lib=f"{HOME}/lib", include=f"{HOME}/include")
    monkeypatch.setattr(presentation, "current_toolchain", lambda: SimpleNamespace(toolkit=toolkit))
    monkeypatch.delenv("LAB_V", raising=False)


def test_a_long_symbol_is_left_whole_or_shortened_and_never_broken(capsys):
    say(f"undefined {SYMBOL} here")
    show_output(f"undefined {SYMBOL} here")
    assert capsys.readouterr().out.split() == ["undefined", SYMBOL, "here"] * 2
    show_output(SYMBOL, brief=True)
    [line] = capsys.readouterr().out.splitlines()
    head, tail = line.strip().split("…")
    assert SYMBOL.startswith(head) and SYMBOL.endswith(tail) and len(line) <= WIDTH


def test_the_toolkits_folders_are_shortened_and_a_mistyped_one_is_not(capsys):
    show_command(f"g++ -L'{HOME}/lib' -I'{HOME}/include' -L'{HOME}/lib65'")
    shown = capsys.readouterr().out
    assert "-L'…/lib'" in shown and "-I'…/include'" in shown and f"-L'{HOME}/lib65'" in shown


@pytest.mark.parametrize("key", ["", "remark 2$"])
def test_an_error_after_many_other_lines_is_shown(capsys, key):
    remarks = "".join(f"remark {number}\n" for number in range(40))
    show_output(f"{remarks}main.cu(3): error: expected a ;\n", key)
    *shown, last = capsys.readouterr().out.splitlines()
    assert "error: expected a ;" in shown[-1]
    assert last.strip() == f"… {41 - len(shown)} other lines"


def test_a_fix_folds_a_long_run_of_removed_lines_unless_v_is_given(capsys, monkeypatch):
    show_fix(find_case("size-mismatch"))
    folded = capsys.readouterr().out
    assert "  - struct Tariff {\n  - … 4 more lines\n" in folded and "+   int per_km;" in folded
    monkeypatch.setenv("LAB_V", "1")
    show_fix(find_case("size-mismatch"))
    assert "-   int per_minute;" in capsys.readouterr().out


def test_with_v_nothing_is_cut(capsys, monkeypatch):
    monkeypatch.setenv("LAB_V", "1")
    output = f"tmpxft_1.cpp:(.text+0x1): {SYMBOL} {HOME}/lib\n" * 30 + "make: *** [app] Error 1\n"
    show_output(output, brief=True)
    assert capsys.readouterr().out.split() == output.split()
