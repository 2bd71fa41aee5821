"""Findings and files as plain text and as JSON."""

import json
import os
import shlex
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from linklab.binaries.dynamic import Loadable
from linklab.diagnosis import Diagnosis
from linklab.engine.loading import module_maps
from linklab.findings import Clue, Finding
from linklab.model.binary import Binary, Kind
from linklab.model.log import BuildSystem
from linklab.symbols import demangle, demangle_all, module_name
from linklab.text import printable

_MOST_FILES = 40
_MOST_NAMES = 4
_HOST_ONLY = (Kind.HOST_OBJECT, Kind.SHARED_LIBRARY, Kind.EXECUTABLE)
_ASKABLE = (BuildSystem.PLAIN, BuildSystem.CMAKE)
_UNDECIDED = (
    "The log alone cannot decide. The candidates follow, likeliest first; "
    'the command after "test:" will tell.'
)
_LOG_ALONE = (
    "The log has no error in words that linklab knows, but none of its files was there to read. "
    "To check what was built, run `linklab inspect` on the build's folder."
)


def _wrap(text: str, width: int, first: str) -> list[str]:
    return textwrap.wrap(
        printable(text),
        width,
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _clue_lines(clues: Sequence[Clue], width: int) -> Iterator[str]:
    """Set subjects and remarks in two columns, or stack them if the subjects are too wide."""
    subjects = [printable(clue.subject) for clue in clues]
    column = max(map(len, subjects), default=0)
    for subject, clue in zip(subjects, clues, strict=True):
        if not subject:
            yield from _wrap(clue.remark, width, "  ")
        elif column > width * 0.55:
            yield f"  {subject}"
            yield from _wrap(clue.remark, width, "      ")
        else:
            yield from _wrap(clue.remark, width, f"  {subject:{column}}  ")


def _fix_lines(finding: Finding, width: int) -> Iterator[str]:
    """Code, which is any line that starts with a blank, is never wrapped."""
    label = "  fix:  "
    for line in finding.fix.splitlines():
        if line.startswith("\t"):
            yield f"\t{printable(line[1:].expandtabs())}"
        elif line.startswith(" "):
            yield label + printable(line if label.isspace() else line.lstrip())
        else:
            yield from _wrap(line, width, label)
        label = " " * len(label)
    # A fix that gives no edit names its lines here.
    if places := [p for p in finding.where if f"in {p.file}," not in finding.fix]:
        yield from _wrap(", ".join(f"{p.file}:{p.line}" for p in places), width, "  at:   ")
    # A command of many lines carries the patch, which the fix has just spelled out.
    for number, command in enumerate(c for c in finding.commands if "\n" not in c):
        yield f"  {'     ' if number else 'then:'} {printable(command)}"


def render_finding(finding: Finding, width: int = 80) -> str:
    """Return one finding as plain text, without a final newline."""
    tag = f"[{finding.confidence}]"
    lines = _wrap(finding.headline, width - len(tag) - 2, "")
    lines[0] = f"{lines[0]:{width - len(tag) - 2}}  {tag}"
    evidence = list(_clue_lines(finding.clues, width))
    if finding.more:
        evidence.append(f"  and {finding.more} more like it")
    lines += ["", *evidence, ""] if evidence else [""]
    lines += _fix_lines(finding, width)
    if finding.check:
        lines.append(f"  test: {printable(finding.check)}")
    lines.append(f"  more: linklab explain {finding.cause}")
    return "\n".join(lines)


def run_command(diagnosis: Diagnosis, *options: str) -> str:
    """How to run the build that was only read, as far as its command can be guessed."""
    project, build = diagnosis.project, ["make"]
    if project.source:
        tool = ["cmake", "--build"] if project.system is BuildSystem.CMAKE else ["ninja", "-C"]
        build = [*tool, os.path.relpath(project.folder)]
    return shlex.join(["linklab", "run", *options, "--", *build])


def render_verdict(diagnosis: Diagnosis, width: int, patch_file: str = "", status: int = 0) -> str:
    """Return the findings, and what they leave open. `status` is the build's."""
    findings, unexplained = diagnosis.findings, diagnosis.unexplained

    def say(text: str, *code: str) -> str:
        return "\n".join([*_wrap(text, width, ""), *(f"  {printable(line)}" for line in code)])

    blocks = [render_finding(finding, width) for finding in findings]
    if findings and findings[0].check:
        blocks.insert(0, say(_UNDECIDED))
    patch, project = diagnosis.patch, diagnosis.project
    if patch_file:
        lead = "A copy of the project builds with these edits. To make them"
        if any("\n" not in command for finding in findings for command in finding.commands):
            lead += ', run this and then the "then:" commands'
        blocks.append(say(f"{lead}:", f"{patch.command} <{shlex.quote(patch_file)}"))
    elif patch.doubt:
        blocks.append(say(f"There is no patch: {patch.doubt}."))
    elif (
        any(f.actions or f.check for f in findings)
        and not project.environment
        and project.system in _ASKABLE
    ):
        lead = (
            "To learn the line to change, and for a patch, put `linklab run --` before your build"
        )
        blocks.append(say(f"{lead} command, as in:", run_command(diagnosis)))
    if diagnosis.ignored:
        blocks.append(say(f"Left out by --ignore: {', '.join(diagnosis.ignored)}."))
    if unexplained:
        what = "an error" if len(unexplained) == 1 else f"{len(unexplained)} errors"
        first = ":" if len(unexplained) == 1 else ". The first is:"
        lead = "The build also has" if findings else "The build failed, with"
        blocks.append(say(f"{lead} {what} that linklab cannot explain{first}", unexplained[0]))
    elif status and not findings and not diagnosis.ignored:
        blocks.append(say(f"The build failed with status {status}, and linklab cannot tell why."))
    if diagnosis.incomplete:
        more = len(diagnosis.problems) - 1
        rest = f" Standard error lists {more} more." if more else ""
        blocks.append(say(f"The check is incomplete: {diagnosis.problems[0].rstrip('.')}.{rest}"))
    if not blocks:
        blocks.append("No CUDA link problem found." if diagnosis.units else say(_LOG_ALONE))
    return "\n\n".join(blocks)


def _symbols(unit: Binary) -> dict[str, list[str]]:
    return {
        "covers": sorted(map(module_name, unit.covers)),
        "defines": sorted(unit.device_defined) if unit.kind is Kind.RELOCATABLE else [],
        "wants": sorted(unit.device_wanted),
    }


def _brief(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    return ", ".join(map(demangle, names[:_MOST_NAMES])) + more


def render_files(diagnosis: Diagnosis, width: int) -> str:
    """Say what each file with device code is."""
    units = [
        unit for unit in diagnosis.units if unit.kind not in _HOST_ONLY or unit.has_device_code
    ]
    facts = {unit: _symbols(unit) for unit in units[:_MOST_FILES]}
    demangle_all(n for rows in facts.values() for row in rows.values() for n in row[:_MOST_NAMES])
    lines = []
    for unit, rows in facts.items():
        kind = ", ".join([unit.kind.value, *unit.targets])
        lines.append(printable(f"{diagnosis.scene.name(unit)}: {kind}"))
        for label, names in rows.items():
            lines += _wrap(_brief(names), width, f"  {label:8} ")
    if len(units) > _MOST_FILES:
        lines.append(f"and {len(units) - _MOST_FILES} more; --json lists them all")
    if plain := len(diagnosis.units) - len(units):
        lines.append(f"{plain} without device code")
    for target, modules in _processes(diagnosis):
        # The lines above have said it all for a file that holds and links its own modules.
        if any(row["held_by"] + row["device_links"] != [target] * 2 for row in modules):
            lines += ["", printable(f"{target} loads these relocatable modules:")]
            lines += _clue_lines([*map(_coverage, modules[:_MOST_FILES])], width)
            if len(modules) > _MOST_FILES:
                lines.append(f"  and {len(modules) - _MOST_FILES} more; --json lists them all")
    return "\n".join(lines)


def _processes(diagnosis: Diagnosis) -> Iterator[tuple[str, list[dict[str, Any]]]]:
    def names(files: Iterable[Loadable]) -> list[str]:
        return [printable(diagnosis.scene.name(file.path)) for file in files]

    for target, modules, is_assumed in module_maps(diagnosis.scene):
        if modules and not is_assumed:
            rows = [
                {
                    "source": module_name(module.id),
                    "held_by": names(module.holders),
                    "device_links": names(module.links),
                }
                for module in sorted(modules, key=lambda module: module_name(module.id))
            ]
            yield names([target])[0], rows


def _coverage(module: dict[str, Any]) -> Clue:
    links = module["device_links"]
    count = f"{len(links)} device links" if links[1:] else f"{'one' if links else 'no'} device link"
    where = f", in {' and '.join(links)}" if links else ""
    holders = " and ".join(module["held_by"]) or "no file that was found"
    return Clue(module["source"], f"is in {holders}; {count}{where}")


def render_empty_json(problems: list[str]) -> str:
    """Return the JSON for a build of which nothing was judged."""
    document = {"version": 1, "findings": [], "problems": problems}
    return json.dumps(document | {"unexplained": [], "ignored": []}, indent=2)


def render_json(diagnosis: Diagnosis, with_files: bool, graph: str = "") -> str:
    """Return the whole diagnosis as JSON."""
    document: dict[str, object] = {
        "version": 1,
        "findings": [
            {
                "cause": finding.cause,
                "case": finding.case,
                "confidence": finding.confidence,
                "evidence": [printable(sentence) for sentence in finding.evidence],
                "fix": "\n".join(map(printable, finding.fix.expandtabs().splitlines())),
                "check": printable(finding.check) or None,
                "where": [{"file": place.file, "line": place.line} for place in finding.where],
                "patch": finding.patch or None,
                "commands": finding.commands,
            }
            for finding in diagnosis.findings
        ],
        "problems": [printable(problem) for problem in diagnosis.problems],
        "unexplained": [printable(line) for line in diagnosis.unexplained],
        "ignored": diagnosis.ignored,
    }
    if with_files:
        document["files"] = [
            {
                "name": printable(diagnosis.scene.name(unit)),
                "kind": unit.kind.value,
                "architectures": unit.targets,
                **_symbols(unit),
            }
            for unit in diagnosis.units
        ]
        document["processes"] = [{"name": n, "modules": rows} for n, rows in _processes(diagnosis)]
    if graph:
        document["graph"] = graph
    return json.dumps(document, indent=2)
