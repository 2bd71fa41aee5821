"""Messages that are judged together, with what the log's commands say about them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from linklab.engine.evidence import Evidence
from linklab.model.actions import Step
from linklab.model.command import Action, Command
from linklab.model.log import FileName, Message, Stage, Undefined, files_of
from linklab.symbols import demangle, kernel_of_stub, library_of

# In a parallel build, other commands may come between a compile and its message.
_JOBS = 16


class Sighting:
    """All the messages about one symbol, or about the symbols of one library."""

    def __init__(self, evidence: Evidence, messages: Sequence[Message]) -> None:
        self.evidence = evidence
        self.log = evidence.log
        self.messages = messages
        self.first = messages[0]
        self.symbol = self.first.symbol
        self.name = demangle(kernel_of_stub(self.symbol))
        self.files = files_of(self.first)
        self.file = next(iter(self.files), None)
        self.stage: Stage | None = getattr(self.first, "stage", None)
        self.version = self.first.version if isinstance(self.first, Undefined) else ""
        self.library = library_of(self.symbol)
        if self.library == "cudart" and self.stage is Stage.DEVICE_LINK:
            self.library = "cudadevrt"

    @cached_property
    def link(self) -> Command | None:
        """The command that printed the messages."""
        if self.stage is Stage.DEVICE_LINK:
            return self.evidence.failed_link(self.first, Action.DEVICE_LINK, Action.LINK)
        if self.stage is Stage.HOST_LINK:
            return self.evidence.failed_link(self.first, Action.LINK)
        return None

    @cached_property
    def compile(self) -> Command | None:
        """The whole-program compile that printed a message, if only one can have."""
        recent = self.evidence.commands_before(self.first)[:_JOBS]
        whole = [c for c in recent if c.as_cuda and not c.relocatable]
        is_clear = len(whole) == 1 or (whole and self.first.line - whole[0].line == 1)
        is_compile = self.stage is Stage.COMPILE and is_clear and len(whole[0].inputs) == 1
        return whole[0] if is_compile else None

    @property
    def step(self) -> Step:
        """That command, as the subject of a fix."""
        return Step(self.link.output, command=self.link) if self.link else Step()

    @cached_property
    def architectures(self) -> list[str]:
        """The architectures of the device link, as far as the log shows them."""
        if isinstance(self.first, Undefined) and self.first.architecture:
            return [self.first.architecture]
        return [a for a in self.link.architectures if a.startswith("sm_")] if self.link else []

    @cached_property
    def makers(self) -> dict[str, Command]:
        """The other commands, by their outputs."""
        return {c.output: c for c in self.evidence.files.commands if c is not self.link}

    @cached_property
    def feeding(self) -> list[Command]:
        """The commands that made the link's inputs, and the members of its archives."""
        link = self.link
        direct = [c for c in self.makers.values() if link and link.position(c.output) is not None]
        return direct + [maker for _, maker in self.members(direct)]

    def members(self, commands: Sequence[Command]) -> Iterator[tuple[FileName, Command]]:
        """The members that some of these commands put in archives, each with its own command."""
        for archive in (command for command in commands if command.action is Action.ARCHIVE):
            for member in filter(self.makers.__contains__, archive.inputs):
                yield FileName(archive.output, member), self.makers[member]

    @cached_property
    def place_of_library(self) -> int | None:
        """The last place at which the link names the library that has the symbol."""
        stems = (self.library, f"{self.library}_static") if self.library else ()
        names = (f"lib{stem}.{suffix}" for stem in stems for suffix in ("a", "so"))
        places = [self.link.position(name) for name in names] if self.link else []
        return max((place for place in places if place is not None), default=None)

    @cached_property
    def place_of_need(self) -> int | None:
        """Where on a host link the symbol is first wanted, if order matters on that link."""
        if not self.link or self.link.any_order or self.stage is not Stage.HOST_LINK:
            return None
        if self.file and (place := self.link.position(self.file.path)) is not None:
            return place
        inputs = enumerate(self.link.inputs)
        return max((i for i, name in inputs if name.endswith((".o", ".cpp", ".c"))), default=None)

    @cached_property
    def early_library(self) -> str:
        """The library that the link names before the file in need: the right one, or a suspect."""
        need, place = self.place_of_need, self.place_of_library
        if not self.link or need is None:
            return ""
        if self.library:
            return self.link.inputs[place] if place is not None and place < need else ""
        before = (name for name in self.link.inputs[:need] if "cuda" not in name[-14:])
        return next((n for n in reversed(list(before)) if n[:2] == "-l" or n[-2:] == ".a"), "")
