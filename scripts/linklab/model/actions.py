"""The actions of which a fix is made. A build system words them and finds where they belong.

Paths are absolute where the file is known, and otherwise as the log spells them. A step that
an action changes must run again, so the build system also removes that step's output.
"""

from dataclasses import dataclass, field

from linklab.model.command import Command

PUBLIC_STUBS = "-static-global-template-stub=false"
"""The flag that lets other files launch a template kernel."""
EXPORT_THE_REST = "#pragma GCC visibility push(default)"
"""As the last line of a source, it exports only what nvcc appends: the module's wrapper."""


@dataclass(frozen=True)
class Step:
    """One step of a build, named by what it makes. `output` is empty if that is unknown."""

    output: str = ""
    member: str = ""
    """With this, `output` is an archive and the step is the one that made this member."""
    source: str = field(default="", compare=False)
    """For a compile: its source, by path if it was found, else by name."""
    command: Command | None = field(default=None, compare=False)
    occurrence: int = 1
    """Which of the archive's members of that name it is, as `ar dN` counts them."""


@dataclass(frozen=True)
class FixAction:
    """One change, to the step that it names."""

    step: Step


class CompileRelocatable(FixAction):
    """Compile with -dc."""


@dataclass(frozen=True)
class CompileAsCuda(FixAction):
    """Compile a C++ source with nvcc -x cu -dc."""

    architectures: tuple[str, ...] = ()


@dataclass(frozen=True)
class AddSource(FixAction):
    """Compile a source that the build leaves out, and give its object to a host link.

    A relocatable object goes to the device link that feeds it as well.
    """

    source: str
    architectures: tuple[str, ...] = ()
    relocatable: bool = False
    symbols: frozenset[str] = field(default=frozenset(), compare=False)
    """Those of the link's undefined symbols that it defines."""


@dataclass(frozen=True)
class AddDeviceLink(FixAction):
    """Device-link some inputs of a host link, and give it the output before its libraries."""

    inputs: tuple[str, ...] = ()
    architectures: tuple[str, ...] = ()
    position_independent: bool = False


@dataclass(frozen=True)
class DropDeviceLink(FixAction):
    """Keep the step's device-link object out of its archive, or off `link` if it is loose."""

    link: Step = Step()


@dataclass(frozen=True)
class AddInput(FixAction):
    """Give a link one more input, a path or `-lname`, after the project's other inputs."""

    input: str
    device: bool = False
    """It is for nvlink. The host link gets its own action if it is another step and lacks it."""
    symbols: frozenset[str] = field(default=frozenset(), compare=False)
    """For an input that is not built yet: those that it will define."""
    wanted_by: str = field(default="", compare=False)
    """The other input that needs it, if that is known."""


@dataclass(frozen=True)
class DropInput(FixAction):
    """Take an input off a link."""

    input: str
    keep_first: bool = False
    """It is named more than once, and only the repeats go."""


@dataclass(frozen=True)
class MoveInput(FixAction):
    """Name an input after another on a host link. Both are spelt as in `Command.inputs`."""

    input: str
    after: str
    repeat: bool = False
    """The two need each other, so it also stays where it is."""


@dataclass(frozen=True)
class SetArchitectures(FixAction):
    """Compile or link for these architectures, such as `sm_90`, in place of the present ones."""

    architectures: tuple[str, ...]


@dataclass(frozen=True)
class AddFlag(FixAction):
    """Add a flag, spelt for nvcc (`-Xcompiler -fPIC`)."""

    flag: str


@dataclass(frozen=True)
class DropFlag(FixAction):
    """Take a flag away."""

    flag: str


@dataclass(frozen=True)
class ReplaceFlag(FixAction):
    """Write something else for some text of the command, such as `sm_60` or `-Wl,-z,defs`."""

    flag: str
    by: str = ""
    """Empty if the user must choose."""


@dataclass(frozen=True)
class MakeStatic(FixAction):
    """Link an archive of the objects in place of a shared library or the output of `ld -r`."""

    link: Step = Step()
    """The device link that needs its code."""


class Rebuild(FixAction):
    """Make a file again, by the same command."""


@dataclass(frozen=True)
class SourceEdit(FixAction):
    """A change to a symbol, in the source of a compile or in a header that it includes."""

    symbol: str
    """Mangled, where the evidence has it so."""


class MarkInline(SourceEdit):
    """Make a header's definition inline."""


class DefineOnce(SourceEdit):
    """Keep one definition and remove or rename the others, such as this step's. No patch can."""


class DeclareOnce(SourceEdit):
    """Let every file see one declaration of a variable or function. No patch can."""


class MarkDevice(SourceEdit):
    """Make a host function `__host__ __device__`."""


class Instantiate(SourceEdit):
    """Instantiate a template explicitly, beside its body."""


class AddCLinkage(SourceEdit):
    """Put `extern "C"` on the declaration or definition that lacks it."""


class ExportModule(SourceEdit):
    """End a source with `EXPORT_THE_REST`."""
