"""Which macros a search of a header takes to change a struct's layout."""

import pytest

from linklab.binaries.sources import structs


@pytest.mark.parametrize(
    ("body", "matters"),
    [
        ("#ifdef M\n  int tag;\n#endif", True),
        ("#if defined(M)\n  void f() { g(); }\n  long tag = 0;\n#endif", True),
        ("  float data[M];", True),
        ("#ifdef M\n  void print() const { int n; }\n#endif", False),
        ("#ifdef M\n  S& operator=(const S&);\n  static int made;\n#endif", False),
        ("  void f() {\n#ifdef M\n    int n;\n#endif\n  }", False),
        ("  int level = M;", False),
    ],
)
def test_only_data_members_count(body, matters):
    found = dict(structs(f"namespace n {{\nstruct API S : Base {{\n{body}\n  int last;\n}};\n}}"))
    assert ("M" in found["S"]) == matters
