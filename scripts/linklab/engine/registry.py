"""Finds the causes, their wordings and their rules in the files of `causes/`."""

import importlib
import pkgutil
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import cache, wraps
from typing import Generic, TypeVar

from linklab.engine.evidence import Evidence
from linklab.findings import Finding
from linklab.model.cause import Cause
from linklab.model.log import Notice, Stage, Topic

Rule = Callable[[Evidence], Iterator[Finding]]
NoticeRule = Callable[[Evidence, Notice], Iterator[Finding]]
_R = TypeVar("_R")


class Mark(Generic[_R]):
    """A decorator that files a rule under the occasions on which it is to be heard."""

    def __init__(self) -> None:
        self._rules: dict[Hashable, list[_R]] = defaultdict(list)

    def __call__(self, *occasions: Hashable) -> Callable[[_R], _R]:
        def mark(rule: _R) -> _R:
            for occasion in occasions:
                self._rules[occasion].append(rule)
            return rule

        return mark

    def rules(self, occasion: Hashable) -> list[_R]:
        """The rules for an occasion, in an order that does not depend on that of the imports."""
        _declarations()
        return sorted(self._rules[occasion], key=lambda rule: rule.__module__)


_on = Mark[Rule]()
_notice_topics: dict[Topic, str] = {}

on_files = _on("files")
"""Marks a rule that finds in built files a fault that no tool reports."""


def on_log(stage: Stage, first: bool = False) -> Callable[[Rule], Rule]:
    """Mark a rule that reads the messages of one stage of a build."""
    return _on((stage, first))


def on_notice(*wordings: str | Topic) -> Callable[[NoticeRule], Rule]:
    """Mark a rule for each line with one of these wordings. Its findings explain that line."""
    own = Topic(*(each for each in wordings if isinstance(each, str)))
    heard = [own, *(each for each in wordings if isinstance(each, Topic))]

    def mark(rule: NoticeRule) -> Rule:
        @wraps(rule)
        def on_each(evidence: Evidence) -> Iterator[Finding]:
            for notice in evidence.log.notices(*heard):
                for finding in rule(evidence, notice):
                    yield replace(finding, explains=(notice, *finding.explains))

        _notice_topics[own] = rule.__module__
        return _on("notices")(on_each)

    return mark


def on_files_behind(*topics: Topic) -> Callable[[Rule], Rule]:
    """Mark a rule as `on_files` does, for a fault that makes a program print one of these errors.

    Each error has several causes. If a log has one, the rule is heard before any guess is made.
    """

    def mark(rule: Rule) -> Rule:
        @on_log(Stage.LOAD)
        @wraps(rule)
        def after_error(evidence: Evidence) -> Iterator[Finding]:
            if errors := tuple(evidence.log.notices(*topics)):
                yield from (replace(finding, explains=errors) for finding in rule(evidence))

        return on_files(rule)

    return mark


def log_rules() -> list[Rule]:
    """The rules for notices, then the others stage by stage, with the `first` ones first."""
    occasions = ["notices", *((stage, first) for stage in Stage for first in (True, False))]
    return [rule for occasion in occasions for rule in _on.rules(occasion)]


def file_rules() -> list[Rule]:
    """The rules marked `on_files`."""
    return _on.rules("files")


@cache
def causes() -> dict[str, Cause]:
    """Every cause, by name."""
    return {each.name: each for each in _declarations() if isinstance(each, Cause)}


@cache
def topics() -> tuple[Topic, ...]:
    """The wordings of every cause, for the log reader."""
    named = [each for each in _declarations() if isinstance(each, Topic)]
    return (*named, *sorted(_notice_topics, key=_notice_topics.__getitem__))


@cache
def _declarations() -> list[object]:
    package = importlib.import_module("linklab.causes")
    names = (each.name for each in pkgutil.iter_modules(package.__path__, "linklab.causes."))
    return [value for name in names for value in vars(importlib.import_module(name)).values()]
