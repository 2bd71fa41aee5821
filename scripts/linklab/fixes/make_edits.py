"""Proposes small edits to a Makefile for an action. Make is then asked what each one does."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from linklab.fixes.draft import Draft, Edit, Span
from linklab.fixes.goals import machine_code, subject
from linklab.fixes.make_lines import REFERENCE, WORD, MakeLines
from linklab.model import actions as do
from linklab.model.command import Action, Command
from linklab.observe.flow import real
from linklab.observe.project import Project

_NVCC = r"[\w/.$(){}-]*nvcc(?![\w.])|\$[({]\w*(?:NVCC|CUCC|CUDACC|CUDA_?CXX|CUDA_CC)[)}]"
_HOST_COMPILER = r"(?<![\w/.-])(?:[gc]\+\+|g?cc)(?=\s)|\$[({]\w*(?:CXX|CC|LD|LINK|LINKER)[)}]"
_ARCHITECTURE = rf"--?(?:arch|code|gencode|gpu-architecture|generate-code)[= ]\s*{WORD}"
_BEFORE_MODE = r"(?<=\s)(?=-(?:c|dc|dlink|o|shared)\s)"
_WHOLE_PROGRAM = r"""(?<![^\s=,@"'])-(?:c|dw)(?![^\s,;"'\\])"""
_ALWAYS_RIGHT = ("-fPIC", "-Xcompiler -fPIC")
_END = r"(?<=[^\s\\;&|])(?=[\s\\]*(?:;|&&|\|\||\Z))"


class MakeEdits:
    """The edits for one action, likeliest first."""

    def __init__(self, project: Project, draft: Draft, action: do.FixAction, output: Path) -> None:
        self._flow, self._draft, self._action = project.told, draft, action
        self._lines = MakeLines(draft, project.makefiles)
        self._output, self._command = output, project.told.makers[output]
        self._recipe = self._lines.recipe(self._command)
        self._variables = self._lines.variables(self._command)
        self._prerequisites = self._lines.prerequisites(self._command)
        self._flags = self._recipe + self._variables
        self._inputs = self._prerequisites + self._flags + self._lines.behind(self._prerequisites)

    def places(self) -> list[Span]:
        """Where the user would carry out the action by hand."""
        if isinstance(self._action, do.AddSource):
            archives = [f for f in self._flow.inputs(self._output) if f.suffix == ".a"]
            return self._lists([self._output, *archives]) or self._recipe[:1]
        # A rule of make's own has no line, but something has asked for its file.
        users = self._flow.users(self._output)
        return self._recipe[:1] or self._lists(users) + self._variables[:1]

    def _lists(self, outputs: list[Path]) -> list[Span]:
        """The lists of sources or objects that feed some steps."""
        steps = [self._flow.makers[file] for file in outputs if file in self._flow.makers]
        lines = [s for c in steps for s in self._lines.prerequisites(c) + self._lines.recipe(c)[:1]]
        lines += self._lines.behind(lines)
        listing = r"(?<![%=:\w.])[\w/*-]+\.(?:cu|o)\b|wildcard"
        return [line for line in lines if self._draft.matches(listing, line)]

    def spelling(self) -> dict[str, str]:
        """The user's own words for nvcc and the architectures, for a rule that they must write."""
        wanted = getattr(self._action, "architectures", ())
        words = {"nvcc": self._nvcc(), "arch": next(self._architectures(wanted), "")}
        return {key: text for key, text in words.items() if text}

    def __iter__(self) -> Iterator[Edit]:
        match action := self._action:
            case do.CompileRelocatable():
                yield from self._replacing(r"(?<=rdc.)false|(?<=device-code.)false", "true")
                yield from self._replacing(_WHOLE_PROGRAM, "-dc")
                yield from self._adding("-rdc=true")
            case do.CompileAsCuda() if self._command.by_nvcc:
                yield from self._adding("-x cu" if self._command.relocatable else "-x cu -rdc=true")
            case do.AddFlag(flag=flag):
                name, equals, _ = flag.partition("=")
                if equals and not flag.startswith("-X"):
                    yield from self._replacing(rf"-?{re.escape(name)}[= ]\w+", flag)
                if flag not in _ALWAYS_RIGHT:
                    yield from self._adding_to_this_configuration(self._for_this_tool(flag))
                yield from self._adding(self._for_this_tool(flag))
            case do.DropFlag(flag=flag):
                yield from self._dropping("-?" + re.escape(flag).replace("=", "[= ]"), self._flags)
                yield from self._moving_to_compiles(flag)
            case do.ReplaceFlag(flag=flag, by=by):
                yield from self._replacing_flag(flag, by)
            case do.SetArchitectures():
                yield from self._setting(action.architectures)
            case do.AddDeviceLink():
                yield from self._dropping("(?:-nodlink|--no-device-link)", self._flags)
                for spelling in self._architectures(action.architectures):
                    yield from self._replacing(_HOST_COMPILER, f"{self._nvcc()} {spelling}", True)
            case do.AddInput():
                yield from self._adding_input(action.input)
            case do.DropInput():
                stem = re.escape(Path(action.input).name.partition(".")[0])
                yield from self._dropping(rf"(?:\S*/)?{stem}(?:\.\w+)*|{REFERENCE}", self._inputs)
            case do.MoveInput():
                yield from self._moving(action.repeat)

    def _for_this_tool(self, flag: str) -> str:
        """make would take the dollar of `$ORIGIN` for its own."""
        flag = flag if self._command.by_nvcc else flag.removeprefix("-Xcompiler ")
        return flag.replace("$", "$$")

    def _replacing(self, pattern: str, new: str, in_recipe: bool = False) -> Iterator[Edit]:
        for line in self._recipe if in_recipe else self._flags:
            yield from ([(span, new)] for span in self._draft.matches(pattern, line))

    def _adding(self, flag: str) -> Iterator[Edit]:
        yield from self._replacing(_BEFORE_MODE, f"{flag} ")
        yield from self._replacing(_END, f" {flag}")

    def _adding_to_this_configuration(self, flag: str) -> Iterator[Edit]:
        """The recipe serves every configuration, and a flag such as -dlto may break another."""
        for value in filter(self._lines.is_one_of_several, self._variables):
            if self._draft.matches(r"(?<!\S)-\w", value):
                yield from ([(end, f" {flag}")] for end in self._draft.matches(_END, value))

    def _dropping(self, pattern: str, lines: Sequence[Span]) -> Iterator[Edit]:
        """Remove one word, with the option that forwards it."""
        whole = rf" ?(?<![^\s=])(?:-X(?:compiler|linker)[ =])?(?:{pattern})(?![^\s;\\])"
        for line in lines:
            yield from ([(span, "")] for span in reversed(self._draft.matches(whole, line)))

    def _moving_to_compiles(self, flag: str) -> Iterator[Edit]:
        """A flag that only compiles need leaves the variable that they share with a link."""
        objects = (f for f in self._flow.contents(self._output) if f in self._flow.makers)
        compiles = (self._flow.makers[f] for f in objects if self._flow.makers[f].as_cuda)
        lines = dict.fromkeys(line for c in compiles for line in self._lines.recipe(c)[:1])
        places = [span for line in lines for span in self._draft.matches(_BEFORE_MODE, line)[:1]]
        for removal in self._dropping(re.escape(flag), self._variables):
            yield removal + [(span, f"{flag} ") for span in places]

    def _replacing_flag(self, flag: str, by: str) -> Iterator[Edit]:
        """With no replacement, any change will do, to learn which line the flag comes from."""
        yield from self._replacing(re.escape(flag.replace("$", "$$")), by.replace("$", "$$"))
        if flag.startswith("-Wl,"):
            yield from self._replacing("-Wl,", "-Xlinker=")
        if not by and (number := re.search(r"\d\d+", flag)):
            for line in self._flags:
                yield [(s, "0") for s in self._draft.matches(rf"(?<!\d){number[0]}(?!\d)", line)]

    def _compiles(self) -> list[Command]:
        """The compiles by nvcc, those that go into this step first."""
        makers = self._flow.makers
        outputs = dict.fromkeys([*self._flow.upstream([self._output]), *makers])
        return [
            makers[f] for f in outputs if f in makers and makers[f].by_nvcc and makers[f].as_cuda
        ]

    def _nvcc(self) -> str:
        compiles = self._compiles()[:5]
        lines = (
            line for c in compiles for line in self._lines.recipe(c) + self._lines.variables(c)
        )
        spans = (span for line in lines for span in self._draft.matches(_NVCC, line))
        return next(map(self._draft.at, spans), "nvcc")

    def _architectures(self, wanted: Sequence[str]) -> Iterator[str]:
        """How the Makefiles ask for some architectures. A variable's value is never copied."""
        models = (c for c in self._compiles() if c is not self._command)
        model = next(
            (c for c in models if machine_code(c.architectures) == machine_code(wanted)), None
        )
        lines = self._lines.recipe(model)[:1] + self._lines.variables(model) if model else []
        spellings = []
        for line in lines:
            if options := " ".join(map(self._draft.at, self._draft.matches(_ARCHITECTURE, line))):
                name = "" if self._draft.matches(_NVCC, line) else self._lines.name_of(line)
                spellings += [f"$({name})"] if name else []
                spellings += [options] if "$" in options or not name else []
        return iter(dict.fromkeys(spellings))

    def _setting(self, wanted: Sequence[str]) -> Iterator[Edit]:
        is_chosen = re.search(_ARCHITECTURE, " ".join(self._command.words))
        options = (self._draft.matches(_ARCHITECTURE, line) for line in self._flags)
        own = list(filter(None, options)) if is_chosen else []
        for spelling in self._architectures(wanted):
            for first, *rest in own:
                yield [(first, spelling), *((span, "") for span in rest)]
            if not own:
                yield from self._adding(spelling)
        old, new = machine_code(self._command.architectures), machine_code(wanted)
        if own and len(old) == len(new) == 1:
            for line in self._flags:
                numbers = self._draft.matches(rf"(?<![^\W_]){min(old)}\b", line)
                yield [(span, min(new)) for span in numbers]

    def _adding_input(self, name: str) -> Iterator[Edit]:
        """A file that the build makes becomes a prerequisite too, or a parallel build races."""
        file = self._flow.file_of(self._command, name)
        if file not in self._flow.makers or not file:
            if not name.endswith(".o"):
                path = (
                    name if name.startswith("-l") else os.path.relpath(name, self._command.folder)
                )
                yield from self._replacing(_END, f" {path}") if re.fullmatch(WORD, path) else ()
            return
        listed = self._lines.listed(self._prerequisites)
        is_listed = file in (real(os.path.join(self._command.folder, word)) for word in listed)
        for word in self._names_of(file):
            lacking = [] if is_listed or word in listed else self._prerequisites
            needed = [(span.after, f" {word}") for span in lacking]
            yield needed
            yield from (needed + edit for edit in self._replacing(_END, f" {word}", True))

    def _names_of(self, file: Path) -> list[str]:
        """The words by which other rules may name a file, and last its path."""
        users = (self._flow.makers[user] for user in self._flow.users(file))
        lines = [span for user in users for span in self._lines.prerequisites(user)]
        lines += map(self._head, self._lines.prerequisites(self._flow.makers[file]))
        words = [self._draft.at(span) for line in lines for span in self._draft.matches(WORD, line)]
        words = [w for w in words if w.endswith(file.name) or re.fullmatch(REFERENCE, w)]
        path = os.path.relpath(file, self._command.folder)
        return list(dict.fromkeys(words or ([path] if re.fullmatch(r"[\w./+-]+", path) else [])))

    def _head(self, prerequisites: Span) -> Span:
        """The targets of a rule."""
        line = self._draft.line(prerequisites.file, self._draft.line_of(prerequisites))
        return Span(line.file, line.start, prerequisites.start - 1)

    def _moving(self, repeat: bool) -> Iterator[Edit]:
        """Move a library, or a variable that may hold one, to the end of its line."""
        library = rf"[ \t](?:-l\S+|\S+\.(?:a|so)|{REFERENCE})(?=\s)"
        for line in self._inputs:
            for span in self._draft.matches(library, line):
                ends = [end for end in self._draft.matches(_END, line) if end.start > span.end]
                removal = [] if repeat else [(span, "")]
                yield from ([*removal, (end, self._draft.at(span))] for end in ends[:1])


def for_action(project: Project, draft: Draft, action: do.FixAction) -> MakeEdits | None:
    """None if no rule makes the step's file."""
    flow = project.told
    output = subject(action, flow)
    if output and isinstance(action, do.DropDeviceLink):
        holder = action.step.output if action.step.member else action.link.output
        holders = [
            flow.output_of(do.Step(holder)),
            *flow.users(output, Action.ARCHIVE, Action.LINK),
        ]
        action, output = do.DropInput(do.Step(), str(output)), next(filter(None, holders), None)
    return MakeEdits(project, draft, action, output) if output else None
