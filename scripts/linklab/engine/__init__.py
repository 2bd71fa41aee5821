"""The machinery that puts a log and its files to the causes, and what every cause needs of it.

A file of `causes/` declares a `Cause`, and marks each of its rules. Nothing else lists it.

- `on_notice` gives a rule each line that has one of its wordings.
- `on_log` and `on_files` give it the whole log, or the built files.
- `registry.on_files_behind` gives it the files, to settle an error that has several causes.
- `guessing.on_guess` asks it for a weight, where a message fits several causes.
- `link_fault.on_fault` and `on_skip` ask it to repair a fault of the modelled link.
"""

from linklab.engine.evidence import Evidence
from linklab.engine.registry import on_files, on_log, on_notice
from linklab.findings import Clue, Finding, Severity
from linklab.model.cause import Cause

__all__ = ["Cause", "Clue", "Evidence", "Finding", "Severity", "on_files", "on_log", "on_notice"]
