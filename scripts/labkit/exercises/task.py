"""Reads expected/NN-name/task.ini, whose keys CONTRIBUTING.md describes."""

import configparser
from dataclasses import dataclass, field, fields
from typing import Any

from labkit.failures import LabError
from labkit.folders import ROOT
from linklab.catalogue import Case

# The same sources, compiled as one file, give the code that moving functions into headers does.
_IN_ONE_FILE = r"""
for file in *.cu *.cpp; do [ ! -e "$file" ] || echo "#include \"$file\""; done >all.inc
sed -i '/^include/q' Makefile
printf 'app: all.inc\n\t$(NVCC) $(NVCCFLAGS) -x cu -rdc=true $< -o $@\n' >>Makefile
"""


@dataclass(frozen=True)
class Constraints:
    """What an exercise's task tells the learner to keep."""

    static_libraries: int = 0
    shared_libraries: int = 0
    function_in_library: bool = False
    child_launches: int = 0
    launches: int = 0
    """Where a right fix may launch and upload less than the lesson's: the fewest launches."""
    device_files: int = 0
    in_another_file: str = field(default="", metadata={"choices": ("function", "variable")})
    inlined: bool = False
    machine_code: bool = False
    runs_on_other_arch: bool = False
    same_command_for: tuple[str, ...] = ()
    unchanged_files: tuple[str, ...] = ()


@dataclass(frozen=True)
class Task:
    constraints: Constraints = Constraints()
    other_fixes: dict[str, str] = field(default_factory=dict)
    """By name: a shell script that turns the lesson's fix into another right one."""
    checks: dict[str, str] = field(default_factory=dict)
    """By what it demands, in words: a shell script that succeeds if the attempt complies."""


def read_task(case: Case) -> Task:
    path = ROOT / "expected" / case.directory.name / "task.ini"
    return parse_task(path.read_text(encoding="utf-8") if path.exists() else "", str(path))


def parse_task(text: str, name: str) -> Task:
    ini = configparser.ConfigParser(interpolation=None, comment_prefixes=("# ",))
    ini.optionxform = str  # type: ignore[assignment, method-assign]  # A check's key is a sentence.
    try:
        ini.read_string(text, name)
        sections = {section: dict(ini[section]) for section in ini.sections()}
        constraints = {key: _typed(ini, key) for key in sections.pop("constraints", {})}
        other_fixes = sections.pop("other fixes", {})
        if other_fixes.pop("in_one_file", "") and ini.getboolean("other fixes", "in_one_file"):
            other_fixes["in_one_file"] = _IN_ONE_FILE
        checks = sections.pop("checks", {})
        if sections:
            raise ValueError(f"[{next(iter(sections))}] is not a known section")
    except (configparser.Error, ValueError) as error:
        raise LabError(f"{name}: {error}") from error
    return Task(Constraints(**constraints), other_fixes, checks)


def _typed(ini: configparser.ConfigParser, key: str) -> Any:
    known = next((each for each in fields(Constraints) if each.name == key), None)
    if not known:
        raise ValueError(f"{key} is not a known constraint")
    text = ini["constraints"][key]
    if text not in known.metadata.get("choices", [text]):
        raise ValueError(f"{key} must be one of {', '.join(known.metadata['choices'])}")
    if known.type is bool:
        return ini.getboolean("constraints", key)
    return int(text) if known.type is int else text if known.type is str else tuple(text.split())
