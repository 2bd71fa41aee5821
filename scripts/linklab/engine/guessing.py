"""Ranks the causes of a message that no rule has settled, by the weights that they give it.

The weights add up for each cause. Causes above zero are listed, heaviest first, and the first is
`likely` from `LIKELY` up. A guess is never `certain`.
"""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from linklab.engine.evidence import Evidence
from linklab.engine.registry import Mark
from linklab.engine.symptoms import Sighting, Symptom, sightings
from linklab.findings import Clue, Finding
from linklab.model.actions import FixAction
from linklab.model.cause import Cause
from linklab.symbols import base_name

__all__ = ["Guess", "Sighting", "Symptom", "guesses", "on_guess"]

LIKELY = 6


@dataclass(frozen=True)
class Guess:
    """One sign for a cause, or with a negative weight against it. The heaviest reason is shown."""

    cause: Cause
    weight: float
    reason: str | Clue = ""
    fix: str = ""
    actions: tuple[FixAction, ...] = ()
    """They take the place of `fix` if the cause is likely."""


on_guess = Mark[Callable[[Sighting], Iterator[Guess]]]()
"""Marks a rule that weighs its cause for a `Symptom`, or for a `Topic` that has a headline."""


def guesses(evidence: Evidence) -> Iterator[Finding]:
    """Yield the candidates for each message, likeliest first."""
    for seen in sightings(evidence):
        signs: dict[str, list[Guess]] = defaultdict(list)
        for guess in (guess for rule in on_guess.rules(seen.symptom) for guess in rule(seen)):
            signs[guess.cause.name].append(guess)
        totals = {name: sum(guess.weight for guess in signs[name]) for name in signs}
        ranked = sorted((name for name in totals if totals[name] > 0), key=lambda n: -totals[n])
        for name in ranked:
            is_likely = name == ranked[0] and totals[name] >= LIKELY
            yield _finding(seen, signs[name], is_likely, has_rivals=len(ranked) > 1)


def _finding(seen: Sighting, signs: list[Guess], is_likely: bool, has_rivals: bool) -> Finding:
    signs.sort(key=lambda guess: -guess.weight)
    cause, reason = signs[0].cause, next(guess.reason for guess in signs if guess.reason)
    actions = tuple(action for guess in signs for action in guess.actions) if is_likely else ()
    test = cause.test.replace("NAME", shlex.quote(base_name(seen.name)) if seen.name else "NAME")
    return Finding(
        cause.name,
        "likely" if is_likely else "possible",
        seen.headline,
        (reason if isinstance(reason, Clue) else Clue("", reason),),
        "" if actions else next((guess.fix for guess in signs if guess.fix), ""),
        test if has_rivals or not is_likely else "",
        actions=actions,
        explains=tuple(seen.messages),
    )
