"""Reads PTX as a graph of definitions, so that it can be compared whatever their names are."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from linklab.model.reach import reached

# Versions and line numbers say nothing about what the code does.
_NOT_CODE = re.compile(r"^\s*\.(?:version|target|address_size|file|loc)\b.*|//.*", re.MULTILINE)
_TOKEN = re.compile(r"[.%$\w]+|\S")
_LINKAGES = (".visible", ".weak", ".extern", ".common")
_BITS = re.compile(r"\.[busf](\d+) \S+(?: \[ (\d+) \])? [,)]")


@dataclass(frozen=True)
class PtxDefinition:
    """A kernel, a function or a variable."""

    name: str
    module: int
    linkage: str
    tokens: tuple[str, ...]

    @property
    def is_function(self) -> bool:
        return self.tokens[0] in (".func", ".entry")

    @property
    def parameters(self) -> tuple[int, ...]:
        """The size in bytes of each of a kernel's parameters."""
        head = " ".join(self.tokens[: self.tokens.index(")") + 1])
        plain = re.sub(r" \.(?:ptr|global|align \d+)", "", head)
        return tuple(int(bits) // 8 * int(count or 1) for bits, count in _BITS.findall(plain))


@dataclass(frozen=True)
class Reach:
    """All that a kernel can reach."""

    definitions: list[PtxDefinition]
    text: str
    """The definitions, with a number in place of each name that the programmer chose."""


class PtxProgram:
    """The modules of one device link, or the only module of a whole program."""

    def __init__(self, modules: Sequence[str]) -> None:
        self._defined: dict[str, list[PtxDefinition]] = {}
        self._declared: set[str] = set()
        for number, module in enumerate(modules):
            for tokens in _statements(module):
                self._add(number, tokens)

    def reach(self, roots: Sequence[str], written: Mapping[str, str]) -> Reach | None:
        """None if a root is missing, or if the linker had a choice of definitions that differ.

        `written` says what the host has copied into each variable.
        """
        found = [self._resolve(root, None) for root in roots]
        lines = []
        for definition in found:  # The list grows as names are met.
            if not definition:
                return None
            words = _number_local_names(definition, self._declared)
            for place, word in enumerate(words):
                if word in self._defined:
                    if (target := self._resolve(word, definition.module)) not in found:
                        found.append(target)
                    words[place] = f"#{found.index(target)}"
            lines.append(" ".join([*words, written.get(definition.name, "")]))
        return Reach([each for each in found if each], "\n".join(lines))

    def _add(self, module: int, tokens: list[str]) -> None:
        linkage = tokens.pop(0) if tokens[0] in _LINKAGES else ""
        outside_brackets = re.sub(r"\( [^)]*\)", "", " ".join(tokens[:40])).split()
        name = next((word for word in outside_brackets if re.match(r"[A-Za-z_$]", word)), "")
        self._declared.add(name)
        is_prototype = tokens[0] in (".func", ".entry") and tokens[-1] == ";"
        if not is_prototype and (linkage != ".extern" or tokens[0] == ".shared"):
            definition = PtxDefinition(name, module, linkage, tuple(tokens))
            self._defined.setdefault(name, []).append(definition)

    def _resolve(self, name: str, module: int | None) -> PtxDefinition | None:
        """The definition that a module gets, or with no module, the one that the host gets."""
        every = self._defined.get(name, [])
        own = [each for each in every if each.module == module and each.linkage != ".weak"]
        strong = [each for each in every if each.linkage == ".visible"]
        candidates = own or strong or [each for each in every if each.linkage or module is None]
        if len(candidates) == 1:
            return candidates[0]
        bodies = {self._with_private_parts(each) for each in candidates}
        return candidates[0] if len(bodies) == 1 else None

    def _with_private_parts(self, definition: PtxDefinition) -> tuple[str, ...]:
        """Two copies with one text still differ if what they use in their own modules does."""

        def private(part: PtxDefinition) -> Iterator[PtxDefinition]:
            used = (each for word in part.tokens for each in self._defined.get(word, ()))
            return (each for each in used if each.module == part.module and not each.linkage)

        parts = reached([definition], private)
        return tuple(word for part in parts for word in _number_local_names(part, self._declared))


def _statements(module: str) -> Iterator[list[str]]:
    tokens: list[str] = []
    depth = 0
    for token in _TOKEN.findall(_NOT_CODE.sub("", module)):
        tokens.append(token)
        depth += (token == "{") - (token == "}")
        if depth == 0 and token in ";}":
            if len(tokens) > 2 and tokens[0] != ".section":  # Those are for a debugger.
                yield tokens
            tokens = []


def _number_local_names(definition: PtxDefinition, declared: set[str]) -> list[str]:
    """Numbers its parameters, labels and arrays, whose names depend on the code around it."""
    numbers: dict[str, int] = {}
    local = ("_", "$", "prototype_", f"{definition.name}_param_")
    return [
        f"@{numbers.setdefault(word, len(numbers))}"
        if word.startswith(local) and word not in declared
        else word
        for word in definition.tokens
    ]
