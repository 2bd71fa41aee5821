"""Edits to C++ text, and where they are made."""

import pytest
from projects import apply, tried, write

from linklab.fixes import phrases
from linklab.model import actions as do

MAKEFILE = "app: a.o\n\tnvcc a.o -o app\na.o: a.cu\n\tnvcc -I inc -dc a.cu -o a.o\n"
INCLUDE = '#include "a.h"\n'


def fix(folder, kind, symbol, source, header=""):
    write(folder, {"Makefile": MAKEFILE, "a.cu": source, "inc/a.h": header, "a.o": ""})
    return tried(folder, kind(do.Step(str(folder / "a.o")), symbol))


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("#pragma once\n// int f(int) {}\n{}__noinline__ int f(int x) {{ return x; }}", "inline "),
        ("int f(int, int) {{ return 1; }}\n{}int\nf(int x)\n{{ return f(x, x); }}", "inline "),
        ("template <> {}int f<int>(int x) {{ return x; }}", "inline "),
    ],
)
def test_a_header_function_is_marked_inline(header, expected, tmp_path):
    header = header.replace("{}\n", "{{}}\n")
    finding = fix(tmp_path, do.MarkInline, "f(int)", INCLUDE, header.format(""))
    apply(tmp_path, finding.patch)
    assert (tmp_path / "inc/a.h").read_text() == header.format(expected)
    assert finding.commands == ("rm -f a.o",)


@pytest.mark.parametrize(
    ("kind", "symbol", "source", "expected"),
    [
        (
            do.MarkDevice,
            "f(float)",
            "float f(float x) { return sqrtf(x); }",
            "__host__ __device__ float f(float x) { return sqrtf(x); }",
        ),
        (do.AddCLinkage, "f", "void f(int) {}", 'extern "C" void f(int) {}'),
        (
            do.Instantiate,
            "void n::k<float>(float*)",
            "namespace n { template <class T> __global__ void k(T*) {} }",
            "\ntemplate __global__ void n::k<float>(float*);\n",
        ),
        (
            do.Instantiate,
            "Box<int>::get() const",
            "template <class T> __device__ T Box<T>::get() const { return v; }\n",
            "\ntemplate class Box<int>;\n",
        ),
    ],
)
def test_a_source_is_edited(kind, symbol, source, expected, tmp_path):
    apply(tmp_path, fix(tmp_path, kind, symbol, source).patch)
    assert (tmp_path / "a.cu").read_text().endswith(expected)


def test_a_definition_is_found_among_the_sources_of_a_product(tmp_path):
    write(tmp_path, {"Makefile": MAKEFILE, "a.cu": INCLUDE + "void f() {}", "inc/a.h": "void f();"})
    apply(tmp_path, tried(tmp_path, do.AddCLinkage(do.Step(str(tmp_path / "app")), "f")).patch)
    assert (tmp_path / "inc/a.h").read_text() == 'extern "C" void f();'


def test_overloads_that_cannot_be_told_apart_are_left_alone(tmp_path):
    source = "int f(int x) { return x; }\nint f(long x) { return 1; }\n"
    assert fix(tmp_path, do.MarkDevice, "f(int)", source).patch == ""


def test_every_action_has_plain_words():
    kinds = {*do.FixAction.__subclasses__(), *do.SourceEdit.__subclasses__()} - {do.SourceEdit}
    assert kinds == phrases.PLAIN.keys()
