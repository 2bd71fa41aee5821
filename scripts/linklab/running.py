"""Runs the user's own build command, and shows what it prints while linklab reads along."""

import errno
import io
import os
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Any

_PIPE_SIZE = 1 << 20
_SIGNALLED = 128
_STOPS = (signal.SIGINT, signal.SIGTERM)
# A file's time comes from a coarser clock than time.time().
_CLOCK_STEP = 0.02


class Build(io.RawIOBase):
    """A running command, as the stream of its output. Whatever is read from it is shown too.

    Both of its streams share one pipe, so that a message stays beside the command that caused it.
    """

    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str], shown: IO[bytes]
    ) -> None:
        self.started = time.time() - _CLOCK_STEP
        self.interrupted = False
        self._shown = shown
        self._unread = b""
        self._has_ended = False
        self._end_mark = os.urandom(16)
        self._output, self._input = os.pipe()
        early: list[int] = []
        self._handlers = [signal.signal(n, lambda number, _: early.append(number)) for n in _STOPS]
        self._process = _start(command, environment, self._input)
        for number in _STOPS:
            signal.signal(number, self._pass_on)
        for received in early:
            self._pass_on(received, None)
        threading.Thread(target=self._mark_the_end, daemon=True).start()

    def _pass_on(self, number: int, _: object) -> None:
        self.interrupted = True
        if os.name != "nt":
            self._process.send_signal(number)

    def _mark_the_end(self) -> None:
        """The pipe itself stays open for as long as anything that the build started runs."""
        self._process.wait()
        os.write(self._input, self._end_mark)
        os.close(self._input)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if not self._unread and not self._has_ended:
            before, mark, after = os.read(self._output, _PIPE_SIZE).partition(self._end_mark)
            self._unread, self._has_ended = before + after, bool(mark)
            with suppress(OSError):
                self._shown.write(self._unread)
                self._shown.flush()
        size = min(len(buffer), len(self._unread))
        buffer[:size], self._unread = self._unread[:size], self._unread[size:]
        return size

    def finish(self) -> int:
        """Show the rest of the output, and return the status as a shell would report it."""
        while self.read(_PIPE_SIZE):
            pass
        for number, handler in zip(_STOPS, self._handlers, strict=True):
            signal.signal(number, handler)
        # What the build left running in the background would die of a pipe with no reader.
        with suppress(OSError):
            subprocess.Popen(["cat"], stdin=self._output, stdout=self._shown, stderr=self._shown)
        status = self._process.returncode
        self.interrupted |= -status in _STOPS
        return status if status >= 0 else _SIGNALLED - status

    def end_as_it_did(self) -> None:
        """A shell leaves its loop or script only if the command itself died of the signal."""
        if -self._process.returncode in _STOPS:
            signal.raise_signal(-self._process.returncode)


@contextmanager
def interruptible() -> Iterator[None]:
    """Turn a request to stop into `KeyboardInterrupt`, so that temporary files are removed."""
    handlers = [signal.signal(number, signal.default_int_handler) for number in _STOPS]
    try:
        yield
    finally:
        for number, handler in zip(_STOPS, handlers, strict=True):
            signal.signal(number, handler)


def _start(
    command: Sequence[str], environment: Mapping[str, str], output: int
) -> "subprocess.Popen[bytes]":
    # which() also finds the .bat and .cmd files of Windows.
    words = [shutil.which(command[0]) or command[0], *command[1:]]
    try:
        # An outer make passes its job server down in open files.
        return subprocess.Popen(
            words, env=environment, stdout=output, stderr=output, close_fds=os.name == "nt"
        )
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise
        # Like a shell, take a file with no #! line for a script.
        return _start(["sh", *words], environment, output)
