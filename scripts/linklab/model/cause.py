"""A cause: what is known of it before any log or file is read."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from linklab.model.log import BuildSystem


@dataclass(frozen=True)
class Cause:
    """One cause. The file of `causes/` that declares it also holds its wordings and its rules."""

    name: str
    fix: str
    """The fix in words, for when the evidence gives nothing more exact."""
    fix_in: Mapping[BuildSystem, str] = field(default_factory=dict)
    """The same, for each build system that needs its own words."""
    note: str = ""
    """With the first of `fires`, it stands in for the lesson of a cause without a case."""
    test: str = ""
    """A command that tells this cause from its rivals. `NAME` stands for the symbol."""
    fires: Sequence[str] = ()
    """Logs for which this cause is the first answer, or else one of the guesses."""
    silent: Sequence[str] = ()
    """Logs that look alike, and for which it is not named."""

    def fix_for(self, system: BuildSystem) -> str:
        """The fix in words that suit a build system. PyTorch's is a kind of setuptools."""
        kin = BuildSystem.SETUPTOOLS if system is BuildSystem.TORCH_EXTENSION else system
        return self.fix_in.get(system) or self.fix_in.get(kin, self.fix)
