"""The `linklab` command."""

import argparse
import io
import os
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from linklab import __version__, diagnosis, running
from linklab.engine import registry
from linklab.errors import InputError
from linklab.inquiry import Inquiry
from linklab.observe import make
from linklab.observe.logs import source
from linklab.output import graph, report
from linklab.output.explain import explain
from linklab.text import printable

NO_FINDING, FINDINGS, BAD_INPUT = 0, 1, 2
CANNOT_RUN, NOT_FOUND = 126, 127
_WIDEST = 100
_SECONDS_FOR_A_PERSON, _SECONDS_FOR_A_PROGRAM = 60, 1800
_MESSAGE = re.compile(r"\n|: |(?:\S+ ){3}|(?i:undefined|unresolved|multiple) ")


def _architecture(text: str) -> str:
    found = re.fullmatch(r"(?:sm_)?(\d+)\.?(\d[af]?)", text)
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not an architecture such as sm_90 or 9.0")
    return f"sm_{found[1]}{found[2]}"


def _cause(name: str) -> str:
    if name not in registry.causes():
        raise argparse.ArgumentTypeError(f"no cause is called {name!r}")
    return name


def _add_shared_options(command: argparse.ArgumentParser) -> None:
    formats = command.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON")
    only = "print only the patch, for patch -p1; only `run` can check one"
    formats.add_argument("--diff", action="store_true", help=only)
    leave = "leave this cause out of the findings; may be repeated"
    command.add_argument(
        "--ignore", action="append", default=[], type=_cause, metavar="CAUSE", help=leave
    )


def _add_directory(command: argparse.ArgumentParser) -> None:
    where = "the build's folder, if linklab does not find it"
    command.add_argument("-C", dest="directory", type=Path, metavar="BUILD_DIR", help=where)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="linklab",
        description="Find the cause of a CUDA link error, and its fix.",
        epilog="Exit status: 0 no finding, 1 findings, 2 bad usage or an incomplete check. "
        "`run` exits with the status of its command.",
    )
    parser.add_argument("--version", action="version", version=f"linklab {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser(
        "run",
        help="run a build, then diagnose it",
        usage="%(prog)s [-h] [--json | --diff] [--ignore CAUSE] [-C BUILD_DIR] -- COMMAND...",
    )
    _add_shared_options(command)
    _add_directory(command)
    command.add_argument("command", nargs=argparse.REMAINDER, help="such as: make -j8")
    command.set_defaults(run=_run)

    command = commands.add_parser("diagnose", help="read a build log, and the files that it names")
    _add_shared_options(command)
    _add_directory(command)
    command.add_argument("log", metavar="LOG", help="a file, or - for standard input")
    command.set_defaults(run=_diagnose)

    command = commands.add_parser("inspect", help="read objects, libraries and build folders")
    _add_shared_options(command)
    command.add_argument("--graph", action="store_true", help="draw the links as Mermaid")
    command.add_argument(
        "--gpu", type=_architecture, metavar="sm_NN", help="check that this GPU can run the files"
    )
    command.add_argument("paths", type=Path, nargs="+", metavar="PATH")
    command.set_defaults(run=_inspect)

    command = commands.add_parser("explain", help="print the lesson for a case or a cause")
    command.add_argument("key", metavar="N|NAME")
    command.set_defaults(run=_explain)
    return parser


def _width() -> int:
    return max(40, min(shutil.get_terminal_size().columns, _WIDEST))


def _complain(problem: str) -> None:
    print(f"linklab: {printable(problem)}", file=sys.stderr)


def _print_patch(result: diagnosis.Diagnosis) -> None:
    """Print its very bytes, and on standard error whatever else the fixes need."""
    patch = result.patch
    sys.stdout.buffer.write(patch.text.encode(errors="surrogateescape"))
    if not result.project.environment:
        _complain(f"only `run` can check a patch, so use: {report.run_command(result, '--diff')}")
    elif not patch.text:
        _complain(f"there is no patch: {patch.doubt or 'without --diff, it says what it found'}")
    elif patch.folder != ".":
        _complain(f"the files lie outside this folder, so apply this with: {patch.command}")
    for command in (c for finding in result.findings for c in finding.commands if "\n" not in c):
        _complain(f"before the next build, run: {command}")
    for cause in result.ignored:
        _complain(f"left out by --ignore: {cause}")


def _saved(patch: str) -> str:
    """Keep a patch in a new temporary file, so that applying it needs no second build."""
    with tempfile.NamedTemporaryFile(prefix="linklab-", suffix=".patch", delete=False) as file:
        file.write(patch.encode(errors="surrogateescape"))
    return file.name


def _report(result: diagnosis.Diagnosis, options: argparse.Namespace, status: int = 0) -> int:
    """Print the verdict in the form that was asked for, and return the exit status for it."""
    if options.json:
        print(report.render_json(result, with_files=False))
    elif options.diff:
        _print_patch(result)
    else:
        saved = _saved(result.patch.text) if result.patch.text else ""
        print(report.render_verdict(result, _width(), saved, status))
    return _ending(result)


def _ending(result: diagnosis.Diagnosis) -> int:
    for problem in result.problems:
        _complain(problem)
    if result.findings:
        return FINDINGS
    return BAD_INPUT if result.incomplete else NO_FINDING


@contextmanager
def _bearing_failure() -> Iterator[list[str]]:
    """Whatever goes wrong in linklab, the build finishes and `run` ends as it did."""
    problems: list[str] = []
    try:
        yield problems
    except (Exception, KeyboardInterrupt) as error:
        problems.append(f"the check is incomplete: {str(error) or type(error).__name__}")
        with suppress(OSError):
            _complain(problems[-1])
        if isinstance(error, KeyboardInterrupt):
            raise


def _run(options: argparse.Namespace) -> int:
    command = options.command[options.command[:1] == ["--"] :]
    if not command:
        raise InputError("run needs a command, as in: linklab run -- make")
    is_for_a_program = options.json or options.diff
    with ExitStack() as cleanup:
        environment, notes = dict(os.environ), None
        with _bearing_failure():
            folder = tempfile.TemporaryDirectory(prefix="linklab-", ignore_cleanup_errors=True)
            notes = Path(cleanup.enter_context(folder))
            environment = make.noting(notes, environment)
        try:
            shown = sys.stderr if is_for_a_program else sys.stdout
            build = running.Build(command, environment, shown.buffer)
        except OSError as error:
            missing = isinstance(error, FileNotFoundError)
            _complain(f"{command[0]}: {'command not found' if missing else error.strerror}")
            return NOT_FOUND if missing else CANNOT_RUN
        with _bearing_failure() as unread:
            output = source.excerpt(
                io.BufferedReader(build), "the build's output", registry.topics()
            )
        status, result = build.finish(), None
        with _bearing_failure() as problems, running.interruptible():
            if not unread and not build.interrupted:
                seconds = _SECONDS_FOR_A_PROGRAM if is_for_a_program else _SECONDS_FOR_A_PERSON
                makes = make.noted(notes) if notes else []
                asked = options.directory, options.ignore, seconds, options.diff
                result = Inquiry(command, build.started, status, makes, *asked).diagnose(output)
    build.end_as_it_did()
    with _bearing_failure():
        if result:
            print(end="" if is_for_a_program else "\n")
            _report(result, options, status)
        elif options.json:
            print(report.render_empty_json(unread + problems))
        # Python would try once more to write what is left, and change the status if it could not.
        sys.stdout.close()
    return status


def _diagnose(options: argparse.Namespace) -> int:
    if options.directory and not os.path.isdir(options.directory):
        raise InputError(f"{options.directory}: not a folder")
    name = "standard input" if options.log == "-" else options.log
    if _MESSAGE.search(options.log) and not os.path.lexists(options.log):
        raise InputError(
            "LOG is the name of a file, and this looks like a message. Run `linklab diagnose -`, "
            "paste it, and end with Ctrl-D (on Windows, Ctrl-Z and Enter)"
        )
    try:
        with open(0 if options.log == "-" else options.log, "rb") as stream:
            source.refuse_if_too_large(os.fstat(stream.fileno()).st_size, name)
            directory = options.directory or Path()
            search = bool(options.directory)
            result = diagnosis.diagnose(stream, name, directory, search, ignore=options.ignore)
    except OSError as error:
        raise InputError(f"{error.filename or name}: {error.strerror}") from error
    return _report(result, options)


def _inspect(options: argparse.Namespace) -> int:
    result = diagnosis.inspect(options.paths, options.gpu or "", ignore=options.ignore)
    if not result.units and not result.problems:
        raise InputError(f"no object, library or executable in {options.paths[0]}")
    drawing = graph.draw(result.scene, result.findings) if options.graph else ""
    if options.json:
        print(report.render_json(result, with_files=True, graph=drawing))
    elif options.diff:
        _print_patch(result)
    elif options.graph:
        print(drawing, end="")
    elif result.units:
        print(report.render_files(result, _width()), end="\n\n")
        print(report.render_verdict(result, _width()))
    return _ending(result)


def _explain(options: argparse.Namespace) -> int:
    print(explain(options.key, _width()))
    return NO_FINDING


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command and return its exit status."""
    # A stream that was closed before Python started is None.
    sys.stdout = sys.stdout or open(os.devnull, "w")  # noqa: SIM115
    sys.stderr = sys.stderr or open(os.devnull, "w")  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    for name in ("SIGPIPE", "SIGINT"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), signal.SIG_DFL)
    options = _parser().parse_args(arguments)
    try:
        status: int = options.run(options)
        if not sys.stdout.closed:
            sys.stdout.flush()
    except InputError as error:
        _complain(str(error))
        return BAD_INPUT
    except KeyboardInterrupt:
        signal.raise_signal(signal.SIGINT)
    except OSError as error:
        _complain(f"{error.filename or 'cannot write the output'}: {error.strerror}")
        # Python would try to write it once more as it exits.
        with suppress(OSError):
            sys.stdout.close()
        return BAD_INPUT
    return status
