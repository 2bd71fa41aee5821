"""The tables of commands name their functions in strings, which no linter follows."""

import pkgutil

import pytest

from labkit import cli
from maint import __main__ as maint


@pytest.mark.parametrize("function", [*cli.COMMANDS.values(), *maint.COMMANDS.values()])
def test_every_command_names_a_function(function):
    assert callable(pkgutil.resolve_name(function))
