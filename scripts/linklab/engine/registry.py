"""Finds the causes, and the rules that detect them, in the modules of this package.

A module declares a `Cause` at its top level and marks each of its rules with a decorator from
here. Nothing else has to list it.
"""

import importlib
import pkgutil
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

from linklab.engine.evidence import Evidence
from linklab.engine.problem import Problem
from linklab.findings import Finding
from linklab.link.definers import Definer
from linklab.model.cause import Cause
from linklab.model.link import Flaw, Skip
from linklab.model.log import Stage

Rule = Callable[[Evidence], Iterator[Finding]]
SkipRule = Callable[[Problem, Definer], Finding | None]
FaultRule = Callable[[Problem], Iterator[Finding]]

_skip_rules: dict[SkipRule, Skip] = {}
_fault_rules: dict[FaultRule, Flaw] = {}
_log_rules: dict[Rule, tuple[int, bool]] = {}
_guesses: list[Rule] = []
_file_rules: list[Rule] = []


def on_skip(reason: Skip) -> Callable[[SkipRule], SkipRule]:
    """Mark a rule that proposes a repair when the model's linker skips a definition."""

    def mark(rule: SkipRule) -> SkipRule:
        _skip_rules[rule] = reason
        return rule

    return mark


def on_fault(flaw: Flaw) -> Callable[[FaultRule], FaultRule]:
    """Mark a rule that proposes repairs for a fault of the model that no skip accounts for."""

    def mark(rule: FaultRule) -> FaultRule:
        _fault_rules[rule] = flaw
        return rule

    return mark


def on_log(stage: Stage, first: bool = False) -> Callable[[Rule], Rule]:
    """Mark a rule that reads the messages of one stage of a build.

    Rules are heard after the model, stage by stage, and within a stage `first` ones first.
    A finding is dropped if earlier ones have settled all the messages that it explains.
    """

    def mark(rule: Rule) -> Rule:
        _log_rules[rule] = list(Stage).index(stage), not first
        return rule

    return mark


def guess(rule: Rule) -> Rule:
    """Mark a rule that ranks candidates. It is heard only on messages that no other explains."""
    _guesses.append(rule)
    return rule


def on_files(rule: Rule) -> Rule:
    """Mark a rule that finds in built files a fault that no tool reports."""
    _file_rules.append(rule)
    return rule


@cache
def causes() -> dict[str, Cause]:
    """Every cause, by name."""
    names = (
        module.name for module in pkgutil.iter_modules([str(Path(__file__).parents[1] / "causes")])
    )
    modules = [importlib.import_module(f"linklab.causes.{name}") for name in names]
    values = (value for module in modules for value in vars(module).values())
    return {value.name: value for value in values if isinstance(value, Cause)}


def skip_rules(reason: Skip) -> list[SkipRule]:
    """The rules marked `on_skip` for a reason."""
    causes()
    return sorted((rule for rule in _skip_rules if _skip_rules[rule] is reason), key=_module)


def fault_rules(flaw: Flaw) -> list[FaultRule]:
    """The rules marked `on_fault` for a flaw."""
    causes()
    return sorted((rule for rule in _fault_rules if _fault_rules[rule] is flaw), key=_module)


def log_rules() -> list[Rule]:
    """The rules marked `on_log`, in the order of a build."""
    causes()
    return sorted(_log_rules, key=lambda rule: (_log_rules[rule], rule.__module__))


def guesses() -> list[Rule]:
    """The rules marked `guess`."""
    causes()
    return sorted(_guesses, key=_module)


def file_rules() -> list[Rule]:
    """The rules marked `on_files`."""
    causes()
    return sorted(_file_rules, key=_module)


def _module(rule: object) -> str:
    """Rules are registered in the order of imports, on which no result should depend."""
    return rule.__module__
