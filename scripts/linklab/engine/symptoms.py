"""Sorts the messages that fit several causes, and says what their names and commands suggest."""

import enum
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from linklab import symbols
from linklab.engine.evidence import Evidence
from linklab.model.actions import Step
from linklab.model.command import Action, Command
from linklab.model.log import Duplicate, FileName, Message, Notice, Stage, Topic, files_of
from linklab.model.releases import nvidia_library
from linklab.observe.logs.wordings import LIBRARY_NOT_ON_LINE
from linklab.symbols import HANDSHAKE, Role, base_name, demangle, library_of, name_words, role

_MOST_SYMBOLS = 40
_SYSTEM_LIBRARY = re.compile(r"-l(?:cuda(?:rt\w*|devrt)?|dl|rt|m|pthread|stdc\+\+)$|libcuda")
# An undefined symbol of these is a matter of installed versions, whatever words it holds.
_OTHER_PROJECTS = ("at::", "c10::", "caffe2::", "torch::", "cv::", "tensorflow::", "std::", "TH")
_IN_EVERY_RELEASE = re.compile(
    r"__cuda|cuda(?:Malloc|Free|Memcpy|Memset|[GS]etDevice|Get(?:Last)?Error|DeviceSynchronize"
    r"|Stream(?:Create|Sync|Destroy|Wait)|Event|HostAlloc)|\w+(?:Create|Destroy)(?:_v2)?$|cuInit"
)
_IN_SOME_RELEASES = re.compile(
    r"__cuda(?:P(?:ush|op)CallConfiguration|RegisterFatBinaryEnd|GetKernel|LaunchKernel)"
    r"|cuda(?:\w+_v\d|LaunchKernelExC|GetDriverEntryPoint|Graph[A-Z]|MemPool|(?:Malloc|Free)Async"
    r"|Library|UserObject|Stream\w*Capture|GetFuncBySymbol)|__nvJitLink"
)
_REMOVED = frozenset({"cudaSetupArgument", "cudaConfigureCall", "cudaLaunch"})


class Symptom(enum.Enum):
    """A kind of message about a symbol."""

    IN_ONE_FILE = "ptxas lacks a function"
    ON_DEVICE = "nvlink lacks a symbol of the project"
    DEVICE_RUNTIME = "nvlink lacks a function of the CUDA runtime"
    TWICE_ON_DEVICE = "nvlink has a symbol twice"
    TWICE_ON_HOST = "the host linker has a symbol twice"
    OF_A_MODULE = "the host lacks an object that a device link covers"
    OF_A_LIBRARY = "the host lacks a function of one of NVIDIA's libraries"
    OF_THE_SYSTEM = "the host lacks a function of libstdc++, libdl, librt or libpthread"
    OF_THE_PROJECT = "the host lacks any other symbol"


def sightings(evidence: Evidence) -> Iterator["Sighting"]:
    """Group the symbols of one library together, and the project's own one by one."""
    groups: dict[Symptom | Topic, dict[str, list[Message]]] = defaultdict(lambda: defaultdict(list))
    for message in evidence.log.messages:
        symptom = _symptom(message)
        if symptom and not (isinstance(message, Notice) and evidence.log.other_platform):
            own = demangle(symbols.kernel_of_stub(message.symbol))
            has_room = len(groups[symptom]) < _MOST_SYMBOLS
            groups[symptom][library_of(message.symbol) or (own if has_room else "")].append(message)
    for symptom, by_key in groups.items():
        for key in sorted(by_key, key=lambda key: key != "cudart"):
            yield Sighting(evidence, symptom, by_key[key])


def _symptom(message: Message) -> Symptom | Topic | None:
    """None for what the message alone decides."""
    if isinstance(message, Notice):
        return message.topic if message.topic.headline else None
    kind, library = role(message.symbol), library_of(message.symbol)
    if isinstance(message, Duplicate):
        on_host = None if kind in HANDSHAKE else Symptom.TWICE_ON_HOST
        return Symptom.TWICE_ON_DEVICE if message.stage is Stage.DEVICE_LINK else on_host
    if message.stage is Stage.COMPILE:
        return Symptom.IN_ONE_FILE
    if message.stage is Stage.DEVICE_LINK:
        return Symptom.DEVICE_RUNTIME if library in ("cudart", "cudadevrt") else Symptom.ON_DEVICE
    if kind in HANDSHAKE:
        is_module = kind is Role.WRAPPER and not symbols.is_device_runtime(message.symbol)
        return Symptom.OF_A_MODULE if is_module else None
    if library in ("stdc++", "dl", "rt", "pthread"):
        return Symptom.OF_THE_SYSTEM
    return Symptom.OF_A_LIBRARY if library else Symptom.OF_THE_PROJECT


class Sighting:
    """All the messages about one symbol, or about the symbols of one library."""

    def __init__(self, evidence: Evidence, symptom: Symptom | Topic, messages: Sequence[Message]):
        self.evidence = evidence
        self.log = evidence.log
        self.symptom = symptom
        self.messages = messages
        self.first = messages[0]
        self.symbol = self.first.symbol
        self.symbols = list(dict.fromkeys(message.symbol for message in messages))
        self.name = demangle(symbols.kernel_of_stub(self.symbol))
        self.files = files_of(self.first)
        self.file = self.files[0] if self.files else FileName("")
        self.stage: Stage | None = getattr(self.first, "stage", None)
        self.at_load = self.stage is Stage.LOAD
        self.version: str = getattr(self.first, "version", "")
        self.library = "cudadevrt" if symptom is Symptom.DEVICE_RUNTIME else library_of(self.symbol)
        self.from_cuda_file = any(map(evidence.is_cuda, self.files))
        self.is_void_template = symbols.could_be_template_kernel(self.symbol)

    @cached_property
    def user(self) -> str:
        """The name of the file that wants the symbol."""
        if self.stage is Stage.COMPILE and (step := self.evidence.failed_compile(self.first)):
            return FileName(step.inputs[0]).leaf
        return self.evidence.name(self.file) if self.files else "a file"

    @cached_property
    def headline(self) -> str:
        """What the messages say, whatever their cause."""
        if isinstance(self.symptom, Topic):
            return self.symptom.headline
        if isinstance(self.first, Duplicate):
            both = " and ".join(map(self.evidence.name, self.files))
            return f"{self.name} is defined {f'in both {both}' if self.files[1:] else 'twice'}"
        if self.stage in (Stage.COMPILE, Stage.DEVICE_LINK):
            return f"{self.user} needs device code for {self.name}"
        if self.symptom is Symptom.OF_A_MODULE:
            source = symbols.module_source(symbols.module_id(self.symbol))
            return f"{self.user} needs the object made from {source}"
        names = list(map(demangle, self.symbols)) if self.library else [self.name]
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        return f"{self.user} needs {', '.join(names[:3])}{more}"

    @cached_property
    def link(self) -> Command | None:
        """The command that printed the messages."""
        if self.stage is Stage.DEVICE_LINK:
            return self.evidence.failed_link(self.first, Action.DEVICE_LINK, Action.LINK)
        is_host = self.stage is Stage.HOST_LINK
        return self.evidence.failed_link(self.first, Action.LINK) if is_host else None

    @property
    def step(self) -> Step:
        """That command, as the subject of a fix."""
        return Step(self.link.output, command=self.link) if self.link else Step()

    @property
    def own_inputs(self) -> list[str]:
        """The inputs of the link, but for those that every CUDA program has."""
        return [s for s in self.link.inputs if not _SYSTEM_LIBRARY.search(s)] if self.link else []

    @cached_property
    def feeding(self) -> dict[FileName, Command]:
        """The link's inputs and the members of its archives, each with the command that made it."""
        link = self.link
        makers = {c.output: c for c in self.evidence.files.commands if link and c is not link}
        fed = {FileName(o): c for o, c in makers.items() if link and link.position(o) is not None}
        for archive in [command for command in fed.values() if command.action is Action.ARCHIVE]:
            fed |= {FileName(archive.output, m): makers[m] for m in archive.inputs if m in makers}
        return fed

    @cached_property
    def place_of_library(self) -> int | None:
        """The last place at which the link names the library that has the symbol."""
        names = (f"lib{self.library}{end}" for end in (".a", ".so", "_static.a"))
        places = [self.link.position(name) for name in names] if self.link else []
        return max((place for place in places if place is not None), default=None)

    @property
    def is_library_given(self) -> bool:
        """Whether the link names that library, or nvcc adds it."""
        by_itself = self.link and self.link.by_nvcc and self.library == "cudart"
        return bool(by_itself) or self.place_of_library is not None

    @property
    def is_library_left_out(self) -> bool:
        """Whether the whole link is known, and lacks that library."""
        return bool(self.link and self.link.complete) and not self.is_library_given

    @property
    def passed_over(self) -> list[FileName]:
        """The shared libraries in which the linker saw a symbol, and that it would not take."""
        return [notice.file for notice in self.log.notices(LIBRARY_NOT_ON_LINE) if notice.file]

    @property
    def is_of_some_releases(self) -> bool:
        """Whether each symbol is one that older or newer releases of its library lack."""
        gone = _REMOVED if self.at_load else ()
        return all(_IN_SOME_RELEASES.match(name) or name in gone for name in self.symbols)

    @property
    def is_few_and_unusual(self) -> bool:
        """Whether a library of another release could have served all but these symbols."""
        return len(self.symbols) <= 3 and not any(map(_IN_EVERY_RELEASE.match, self.symbols))

    @property
    def by_nvidia_library(self) -> bool:
        """NVIDIA's shared libraries name all that they need, so no -l is missing for them."""
        return self.file.is_shared_library and bool(nvidia_library(self.file.leaf))

    @property
    def by_toolkit_archive(self) -> bool:
        """Whether the reference comes from inside one of NVIDIA's static libraries."""
        name = FileName(self.file.path).leaf
        return bool(re.search(r"(?:_static\w*|culibos)\.(?:a|lib)$", name) and nvidia_library(name))

    @property
    def is_versioned(self) -> bool:
        """The reference names the library, so whatever has it was linked with that library."""
        return bool(self.version) and not self.version.startswith("@")

    @property
    def is_named_kernel(self) -> bool:
        """Whether the function is called a kernel, and not a kernel's launcher."""
        words = name_words(base_name(self.symbol))
        return "kernel" in words and words.isdisjoint({"launch", "launcher", "wrapper"})

    @property
    def is_template_kernel(self) -> bool:
        """A void template is named so, or CUDA code wants it and it takes what a kernel can."""
        from_cuda = self.from_cuda_file or "kernel" in self.file.path.lower()
        is_launched = from_cuda and not re.search(r"&|\bstd::|\) const$", self.name)
        return self.is_void_template and (self.is_named_kernel or is_launched)

    @cached_property
    def is_device_work(self) -> bool:
        """Whether something ties an undefined host symbol to a CUDA file. Most are not tied."""
        scope, name = symbols.qualified_name(self.symbol), base_name(self.symbol)
        if role(self.symbol) is Role.KERNEL_STUB:
            return True
        if scope.startswith((*_OTHER_PROJECTS, "nv")) or self.version or self.log.other_platform:
            return False
        others = (m.symbol for m in self.log.undefined(Stage.HOST_LINK, Stage.LOAD))
        by_nvidia = self.by_nvidia_library or self.by_toolkit_archive
        if by_nvidia or self.passed_over or any(map(library_of, others)):
            return False
        words = name_words(name)
        is_launcher = len(words & {"kernel", "launcher"}) + self.log.mentions_cuda >= 2
        is_named = is_launcher or any(word.endswith(("cuda", "gpu")) for word in words)
        if self.is_template_kernel or "::" in scope:
            return self.is_template_kernel or (is_named and not self.at_load)
        sources = (path for c in self.evidence.commands_before(self.first) for path in c.inputs)
        has_source = name != "main" and any(FileName(p).leaf == f"{name}.cu" for p in sources)
        takes_tensors = self.at_load and re.search(r"\(.*at::Tensor|^_Z\d.*N2at6Tensor", self.name)
        takes_stream = re.search(r"\b(?:CUstream_st|dim3)\b", self.name)
        return bool(is_named or has_source or takes_tensors or takes_stream)
