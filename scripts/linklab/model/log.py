"""What a log says, free of any tool's wording."""

import enum
import posixpath
import re
from dataclasses import dataclass, field
from typing import Literal

from linklab.model.command import Command

_CUDA_OBJECT = re.compile(
    r"\.cuh?\.o(?:bj)?$|\.cuh?$|\.cu_o$|\.cuo$|_generated_|tmpxft_|cudafe1"
    r"|device[-_]link|intermediate_link|dlink|[._]link\.o|link\.stub"
)
_TEMPORARY = re.compile(r"(?:\btmpxft_|^(?:\w:)?/.*/cc\w{6}\.)[^/]*$")
_SOURCE = re.compile(r"\.(?:cuh?|cpp|cc|cxx|c|h|hpp)$")
_CMAKE_TARGET = re.compile(r"CMakeFiles/([^/]+)\.dir/")
_SHARED_LIBRARY = re.compile(r"\.(?:so(?:\.\d+)*|dll|dylib|pyd)$")


@dataclass(frozen=True)
class FileName:
    """A file, or a member of an archive, as a log spells it."""

    path: str
    member: str = ""
    from_nvcc: bool = field(default=False, compare=False)
    """The message shows that nvcc compiled it, whatever its name."""

    @property
    def leaf(self) -> str:
        """The object's own name, without folder or archive."""
        return posixpath.basename(self.member or self.path)

    @property
    def is_temporary(self) -> bool:
        """Whether it is what nvcc or g++ makes of a source on a link, and then deletes."""
        return bool(_TEMPORARY.search(self.path))

    @property
    def looks_like_cuda(self) -> bool:
        """Whether the log alone suggests that nvcc made this file."""
        return self.from_nvcc or bool(_CUDA_OBJECT.search(self.leaf))

    @property
    def is_binary(self) -> bool:
        """False for a source file, and for the temporary objects of a one-step build."""
        return not (_SOURCE.search(self.path) or self.is_temporary or _TEMPORARY.match(self.leaf))

    @property
    def cmake_target(self) -> str:
        """The target in whose folder CMake put this file, if it did."""
        found = _CMAKE_TARGET.search(self.path)
        return found[1] if found else ""

    @property
    def is_shared_library(self) -> bool:
        """Whether the name is that of a shared library."""
        return bool(_SHARED_LIBRARY.search(self.path))


class Stage(enum.Enum):
    """The step that printed a message."""

    COMPILE = "compile"
    DEVICE_LINK = "device link"
    HOST_LINK = "host link"
    LOAD = "load"


class Topic:
    """What a line of a log is about, and the wordings that say so.

    A wording is a regular expression that means the same to Python and to JavaScript. `<name>` is
    a field in any quotes or none, and `(?P<name>…)` a field of a given form; the names are those
    of `Notice`. A wording is looked for by its longest plain text outside groups, so give each
    phrasing its own. A line has one topic: `order` is -1 for a special case of another topic's
    words, and 1 for words so loose that every other cause comes first.

    `files` says where the line's files are named, if no field has them. `headline` is for a topic
    whose causes can only be guessed, and a topic that `is_remark` tells of no fault.
    """

    def __init__(
        self,
        *wordings: str,
        order: Literal[-1, 0, 1] = 0,
        files: Literal["source", "object", "two objects", "importer"] = "source",
        headline: str = "",
        is_remark: bool = False,
    ) -> None:
        self.wordings = wordings
        self.order = order
        self.files = files
        self.headline = headline
        self.is_remark = is_remark


@dataclass(frozen=True)
class Undefined:
    """A symbol that a step could not find."""

    stage: Stage
    symbol: str
    wanted_by: FileName | None = None
    architecture: str = ""
    hidden: bool = False
    version: str = ""
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Duplicate:
    """A symbol that a step found twice."""

    stage: Stage
    symbol: str
    first: FileName | None = None
    second: FileName | None = None
    is_code: bool = False
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Notice:
    """Any other message. `found` and `allowed` are the two sides of a mismatch or a limit."""

    topic: Topic
    symbol: str = ""
    other_symbol: str = ""
    file: FileName | None = None
    other_file: FileName | None = None
    found: str = ""
    allowed: str = ""
    line: int = field(default=0, compare=False)


Message = Undefined | Duplicate | Notice


@dataclass(frozen=True)
class ErrorLine:
    """A line that reports an error, and the message that was read from it, if one was."""

    text: str
    message: Message | None = None
    is_summary: bool = False
    """It only passes on a failure, as `collect2: error` and `make: ***` do."""
    line: int = field(default=0, compare=False)


class BuildSystem(enum.Enum):
    """The tool for which a fix is worded."""

    PLAIN = "Make or a script"
    CMAKE = "CMake"
    MSBUILD = "Visual Studio"
    MESON = "Meson"
    SETUPTOOLS = "setuptools"
    TORCH_EXTENSION = "PyTorch's cpp_extension"


@dataclass(frozen=True)
class FailedStep:
    """A step that make or Ninja reports as failed: `[Makefile:10: app]`, `FAILED: app`."""

    product: str
    makefile: str = ""
    makefile_line: int = 0
    """The line of the recipe that failed; make before 4.2 and Ninja give none."""
    cmake_target: str = ""
    folder: str = ""
    """The folder that make had entered; `product` and `makefile` are relative to it."""
    line: int = field(default=0, compare=False)


@dataclass(frozen=True)
class Log:
    """Everything that was read from one log."""

    messages: tuple[Message, ...] = ()
    commands: tuple[Command, ...] = ()
    folders: tuple[str, ...] = ()
    """Folders that the build says it worked in."""
    build_system: BuildSystem = BuildSystem.PLAIN
    mentions_cuda: bool = False
    other_platform: bool = False
    """The log is from HIP or SYCL, which borrow CUDA's words, and shows no sign of nvcc."""
    on_windows: bool = False
    failed_steps: tuple[FailedStep, ...] = ()
    """Innermost first, as make prints them."""
    errors: tuple[ErrorLine, ...] = ()

    def undefined(self, *stages: Stage) -> list[Undefined]:
        """The symbols that the given steps could not find."""
        return [m for m in self.messages if isinstance(m, Undefined) and m.stage in stages]

    def duplicates(self, stage: Stage) -> list[Duplicate]:
        """The symbols that a step found twice."""
        return [m for m in self.messages if isinstance(m, Duplicate) and m.stage is stage]

    def notices(self, *topics: Topic) -> list[Notice]:
        """The notices on the given topics."""
        return [m for m in self.messages if isinstance(m, Notice) and m.topic in topics]


def files_of(message: Message) -> list[FileName]:
    """The files that a message names."""
    if isinstance(message, Undefined):
        names = [message.wanted_by]
    elif isinstance(message, Duplicate):
        names = [message.first, message.second]
    else:
        names = [message.file, message.other_file]
    return [name for name in names if name]
