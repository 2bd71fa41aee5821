"""A walk over a graph, be it of build steps, of calls or of #include lines."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

_Node = TypeVar("_Node")


def reached(starts: Iterable[_Node], after: Callable[[_Node], Iterable[_Node]]) -> Iterator[_Node]:
    """Yield the starts and all that they lead to, each once and the nearest first."""
    found = list(seen := dict.fromkeys(starts))
    for node in found:
        yield node
        new = dict.fromkeys(each for each in after(node) if each not in seen)
        seen |= new
        found += new
