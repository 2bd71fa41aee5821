"""A link as the model sees it: its inputs, its outcome and its faults."""

import enum
from dataclasses import dataclass, field

from linklab.model.actions import Step
from linklab.model.binary import Binary
from linklab.model.command import Operand
from linklab.model.log import Stage


@dataclass(frozen=True)
class LinkInput:
    """One file on a link. It has no binaries if it was not read."""

    operand: Operand
    binaries: tuple[Binary, ...] = ()

    @property
    def spelling(self) -> str:
        return self.operand.spelling

    @property
    def is_library(self) -> bool:
        if self.binaries:
            return bool(self.binaries[0].member) or self.binaries[0].is_linked
        return self.spelling.startswith("-l") or self.spelling.endswith((".a", ".so"))


@dataclass(frozen=True)
class LinkStep:
    """A device link or a host link, and its inputs in order."""

    inputs: tuple[LinkInput, ...]
    step: Step = Step()
    architectures: tuple[str, ...] = ()
    """What nvlink links for."""
    is_guess: bool = False
    """Nothing showed the architectures, so they are taken to be those of the inputs."""
    shared: bool = False
    linker: str = ""

    @property
    def binaries(self) -> list[Binary]:
        return [binary for each in self.inputs for binary in each.binaries]

    def input_of(self, binary: Binary) -> LinkInput | None:
        """The last input that is the file of a binary."""
        files = (each for each in reversed(self.inputs) if each.binaries)
        return next((each for each in files if each.binaries[0].path == binary.path), None)


class Skip(enum.Enum):
    """Why a linker does not use a definition."""

    NOT_GIVEN = "its file is not on the link"
    NOT_YET_NEEDED = "the host linker passed its library when nothing needed it"
    HOST_LINKER_ONLY = "it is named in a form, or lies in a folder, that does not reach nvlink"
    SHARED_LIBRARY = "nvlink reads no shared library"
    NO_DEVICE_CODE = "nvcc did not compile it as CUDA"
    WHOLE_PROGRAM = "it was compiled without -dc"
    SEALED = "a device-link object among the inputs covers it already"
    NO_IMAGE = "it has no code for the architecture of the link"
    MERGED = "`ld -r` put it after another object, and nvlink reads only the first"
    HOST_FUNCTION = "nvlink takes its object, which defines it for the host alone"


@dataclass
class Outcome:
    """What one run of a linker does."""

    taken: list[Binary] = field(default_factory=list)
    skipped: dict[Binary, Skip] = field(default_factory=dict)
    undefined: dict[str, Binary] = field(default_factory=dict)
    """Each symbol that stays undefined, and the first binary that wants it."""
    duplicated: dict[str, tuple[Binary, Binary]] = field(default_factory=dict)
    covers: set[str] = field(default_factory=set)
    """The modules that nvlink registers, those that it has no code for included."""


class Flaw(enum.Enum):
    """The ways in which a link goes wrong."""

    UNDEFINED = enum.auto()
    DUPLICATED = enum.auto()
    LEFT_OUT = enum.auto()
    """nvlink succeeds without the code of an input. The symbol is that input's module id."""


@dataclass(frozen=True)
class Fault:
    """One thing that is wrong with a link."""

    stage: Stage
    flaw: Flaw
    symbol: str
    binaries: tuple[Binary, ...] = field(compare=False)
    """The one that wants the symbol, the two that define it, or the one that is left out."""
    architecture: str = field(default="", compare=False)
