"""Edits the words of one command in a Makefile.

Each edit is a guess that is then checked: the edited Makefile is read again, and the edit
stands only if the command has become the wanted one and no other has changed unasked.
"""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from linklab.fixes.draft import Span
from linklab.fixes.flow import Flow, Unplaceable
from linklab.fixes.make_steps import MakeBuild
from linklab.fixes.make_words import (
    Word,
)
from linklab.model import actions as do
from linklab.model.command import Action, Command

Edit = Sequence[tuple[Span, str]]
Sharing = Callable[[Path], bool]
"""Tells which other steps may change along with the one that is edited."""
_MOST_GUESSES = 40
_MOST_WORK = 200_000


class MakeEditor:
    """Holds the build as edited so far."""

    def __init__(self, build: MakeBuild) -> None:
        self.build = build
        self._work = 0

    @property
    def flow(self) -> Flow:
        return self.build.flow

    def output_of(self, step: do.Step) -> Path:
        if not (output := self.flow.output_of(step)):
            raise Unplaceable
        return output

    def kin(self, output: Path) -> Sharing:
        """The steps that serve no product but those that this step serves."""
        flow, products = self.flow, self.flow.products(output)
        return lambda other: flow.products(other) <= products

    def twins(self, output: Path) -> Sharing:
        """The other programs that this link's own recipe line links."""
        recipes = self.build.recipes
        is_link = self.flow.is_made_by(output, Action.LINK)
        # The lines that `$(eval ...)` makes from one `define` have no place to tell them apart.
        return lambda other: (
            is_link
            and self.flow.is_made_by(other, Action.LINK)
            and recipes[other].makefile is recipes[output].makefile
            and recipes[other].line.span == recipes[output].line.span
        )

    def settle(
        self,
        output: Path,
        goal: Callable[[Command, MakeBuild], bool],
        guesses: Iterable[Edit],
        shared: Sharing = lambda _: False,
    ) -> None:
        """Take the first guess that reaches the goal and spares the other steps."""
        old = self.build
        if goal(old.flow.makers[output], old):
            return
        for edit in itertools.islice(filter(None, guesses), _MOST_GUESSES):
            new = MakeBuild(old.runs, old.draft.replacing(*edit))
            self._work += new.work
            if self._work > _MOST_WORK:
                break
            changed = old.flow.changed_from(new.flow)
            lost = old.by_default - new.by_default
            if (
                output in new.recipes
                and goal(new.flow.makers[output], new)
                and all(each == output or shared(each) for each in [*changed, *lost])
            ):
                self.build = new
                return
        raise Unplaceable

    def removal(self, word: Word) -> tuple[Span, str]:
        """Take a word away, with the blanks or the continued line before it."""
        file, start, end = word.span.file, word.span.start, word.span.end
        before = self.build.draft.text(file)[max(start - 200, 0) : start]
        gap = re.search(r"[ \t]*(?:\\\r?\n[ \t]*)?\Z", before)
        return Span(file, start - len(gap[0] if gap else ""), end), ""

    def without(self, words: Iterable[Word], unwanted: Callable[[str], bool]) -> Edit:
        """Take away the words that are all unwanted, and filter those that are so in part."""
        edit = []
        for word in words:
            if hits := [value for value in word.values if unwanted(value)]:
                whole = len(hits) == len(word.values)
                filtered = f"$(filter-out {' '.join(dict.fromkeys(hits))},{word.text})"
                edit.append(self.removal(word) if whole else (word.span, filtered))
        return edit
