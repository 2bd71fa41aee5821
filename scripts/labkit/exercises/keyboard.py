"""Reads single keys from the terminal, and leaves the terminal as it found it."""

import errno
import os
import select
import signal
import termios
import time
import tty
from contextlib import ExitStack, suppress
from typing import Any

_INPUT = 0


def read_key(seconds: float) -> str:
    """The key that is pressed within that time, or "". With no terminal, it only waits."""
    with suppress(OSError, termios.error), ExitStack() as undo:
        if _terminal_is_ours():
            # A signal that would end or suspend us waits until the terminal is restored.
            mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
            undo.callback(signal.pthread_sigmask, signal.SIG_SETMASK, mask)
            before = termios.tcgetattr(_INPUT)
            tty.setcbreak(_INPUT, termios.TCSANOW)
            undo.callback(_restore, before, termios.tcgetattr(_INPUT))
            if not select.select([_INPUT], [], [], seconds)[0]:
                return ""
            if key := os.read(_INPUT, 1):
                return key.decode("latin-1")
    time.sleep(seconds)
    return ""


def _terminal_is_ours() -> bool:
    """A job in the background must leave the terminal to the one in the foreground."""
    try:
        return os.tcgetpgrp(_INPUT) == os.getpgrp()
    except OSError as error:
        # A terminal that does not control this process has no foreground to respect.
        return error.errno == errno.ENOTTY and os.isatty(_INPUT)


def _restore(before: list[Any], ours: list[Any]) -> None:
    """Ctrl-Z stops make at once, so the shell may have chosen its own settings by now."""
    if termios.tcgetattr(_INPUT) == ours:
        termios.tcsetattr(_INPUT, termios.TCSANOW, before)
