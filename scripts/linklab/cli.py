"""The `linklab` command."""

import argparse
import io
import os
import re
import shlex
import shutil
import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from linklab import __version__, diagnosis, running
from linklab.engine import registry
from linklab.errors import InputError
from linklab.observe.logs import source
from linklab.output import graph, report
from linklab.output.explain import explain
from linklab.text import printable

NO_FINDING, FINDINGS, BAD_INPUT = 0, 1, 2
CANNOT_RUN, NOT_FOUND = 126, 127
_WIDEST = 100
_MESSAGE = re.compile(r"\n|: |(?:\S+ ){3}|(?i:undefined|unresolved|multiple) ")


def _architecture(text: str) -> str:
    found = re.fullmatch(r"(?:sm_)?(\d+)\.?(\d[af]?)", text)
    if not found:
        raise argparse.ArgumentTypeError(f"{text!r} is not an architecture such as sm_90 or 9.0")
    return f"sm_{found[1]}{found[2]}"


def _add_formats(command: argparse.ArgumentParser) -> None:
    formats = command.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON")
    formats.add_argument("--diff", action="store_true", help="print only the patch, for patch -p1")


def _add_directory(command: argparse.ArgumentParser) -> None:
    where = "the build's folder, if linklab does not find it"
    command.add_argument("-C", dest="directory", type=Path, metavar="BUILD_DIR", help=where)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="linklab",
        description="Find the cause of a CUDA link error, and its fix.",
        epilog="Exit status: 0 no finding, 1 findings, 2 bad usage or unreadable input. "
        "`run` exits with the status of its command.",
    )
    parser.add_argument("--version", action="version", version=f"linklab {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    command = commands.add_parser(
        "run",
        help="run a build, then diagnose it",
        usage="%(prog)s [-h] [--diff] [-C BUILD_DIR] -- COMMAND...",
    )
    only = "print only the patch, and the build's output on standard error"
    command.add_argument("--diff", action="store_true", help=only)
    _add_directory(command)
    command.add_argument("command", nargs=argparse.REMAINDER, help="such as: make -j8")
    command.set_defaults(run=_run)

    command = commands.add_parser("diagnose", help="read a build log, and the files that it names")
    _add_formats(command)
    _add_directory(command)
    command.add_argument("log", metavar="LOG", help="a file, or - for standard input")
    command.set_defaults(run=_diagnose)

    command = commands.add_parser("inspect", help="read objects, libraries and build folders")
    _add_formats(command)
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


def _complain_of(result: diagnosis.Diagnosis) -> None:
    for problem in result.problems:
        _complain(problem)


def _print_patch(result: diagnosis.Diagnosis) -> None:
    """Print its very bytes, and on standard error whatever else the fixes need."""
    sys.stdout.buffer.write(result.patch.text.encode(errors="surrogateescape"))
    if not result.patch.text:
        _complain("there is no patch; without --diff, it says what it found")
    elif result.patch.folder != ".":
        _complain(f"the files lie outside this folder, so apply this with: {result.patch.command}")
    for command in (c for finding in result.findings for c in finding.commands if "\n" not in c):
        _complain(f"before the next build, run: {command}")


def _with_diff(options: argparse.Namespace, name: str, *operands: str) -> str:
    folder = ["-C", str(options.directory)] if options.directory else []
    return shlex.join(["linklab", name, "--diff", *folder, *operands])


def _run(options: argparse.Namespace) -> int:
    command = options.command[options.command[:1] == ["--"] :]
    if not command:
        raise InputError("run needs a command, as in: linklab run -- make")
    shown = sys.stderr if options.diff else sys.stdout
    try:
        build = running.Build(command, os.environ, shown.buffer)
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        _complain(f"{command[0]}: {'command not found' if missing else error.strerror}")
        return NOT_FOUND if missing else CANNOT_RUN
    output = None
    with _bearing_failure():
        output = source.excerpt(io.BufferedReader(build), "the build's output", registry.topics())
    status = build.finish()
    if output and not build.interrupted:
        with _bearing_failure():
            result = diagnosis.diagnose_run(
                output.text, options.directory, command, build.started, status
            )
            _report_run(result, options, command, status)
            sys.stdout.flush()
    # Python would try once more to write what is left, and change the status if it could not.
    with suppress(OSError):
        sys.stdout.close()
    return status


@contextmanager
def _bearing_failure() -> Iterator[None]:
    """Whatever goes wrong in linklab, the build finishes and `run` ends as it did."""
    try:
        yield
    except Exception as error:
        with suppress(OSError):
            _complain(f"the check is incomplete: {type(error).__name__}: {error}")


def _report_run(
    result: diagnosis.Diagnosis | None, options: argparse.Namespace, command: list[str], status: int
) -> None:
    if result and options.diff:
        _print_patch(result)
    elif result:
        again = _with_diff(options, "run", "--", *command)
        # A build that succeeded would have nothing to do, and so nothing to show, a second time.
        if not status and not result.scene.log.errors:
            folder = next(iter(result.scene.files.record.build_folders), result.folder)
            again = shlex.join(["linklab", "inspect", "--diff", os.path.relpath(folder)])
        print("", report.render_verdict(result, _width(), again, status), sep="\n")
    if result:
        _complain_of(result)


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
            result = diagnosis.diagnose(stream, name, directory, search=bool(options.directory))
    except OSError as error:
        raise InputError(f"{error.filename or name}: {error.strerror}") from error
    if options.json:
        print(report.render_json(result, with_files=False))
    elif options.diff:
        _print_patch(result)
    else:
        again = "" if options.log == "-" else _with_diff(options, "diagnose", options.log)
        print(report.render_verdict(result, _width(), again))
    _complain_of(result)
    return FINDINGS if result.findings else NO_FINDING


def _inspect(options: argparse.Namespace) -> int:
    result = diagnosis.inspect(options.paths, options.gpu or "")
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
        gpu = ["--gpu", options.gpu] if options.gpu else []
        again = shlex.join(["linklab", "inspect", "--diff", *gpu, *map(str, options.paths)])
        print(report.render_files(result, _width()), end="\n\n")
        print(report.render_verdict(result, _width(), again))
    _complain_of(result)
    if result.findings:
        return FINDINGS
    return BAD_INPUT if result.scene.files.reader.has_failed else NO_FINDING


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
    except OSError as error:
        _complain(f"{error.filename or 'cannot write the output'}: {error.strerror}")
        # Python would try to write it once more as it exits.
        with suppress(OSError):
            sys.stdout.close()
        return BAD_INPUT
    return status
