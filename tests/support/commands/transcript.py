"""Checks what a page quotes against what the tools print now."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from labkit.cases.expectation import holds
from labkit.environment import capture
from labkit.failures import Mismatch
from labkit.folders import ROOT
from labkit.markdown import Block, blocks
from labkit.toolchain.choice import Toolchain
from labkit.toolchain.config import current_toolchain, shell_variables


def applicable(found: Iterable[Block], toolchain: Toolchain, tags: set[str]) -> list[Block]:
    """Blocks with one of `tags` and, if "" is among those, blocks whose condition holds."""
    return [
        block
        for block in found
        if block.tag in tags
        or ("" in tags and re.search("[<=]", block.tag) and holds(block.tag, toolchain.platform))
    ]


def check_quote(quote: str, output: str, source: str) -> None:
    """Each quoted line is part of the output, in order. `…` stands for anything in a line."""
    text = "\n".join(" ".join(line.split()) for line in output.splitlines())
    position = 0
    for line in quote.splitlines():
        pattern = ".*?".join(re.escape(part) for part in " ".join(line.split()).split("…"))
        match = re.compile(pattern).search(text, position)
        if not match:
            raise Mismatch(f"the page quotes\n  {line}\nbut {source} prints\n{output}")
        position = match.end()


def check_transcript(console: list[Block], toolchain: Toolchain, build: Path) -> None:
    """Runs every `$ command` in one shell, in a stand-in for the checkout's root.

    A command must succeed unless the page shows it reporting an error.
    """
    text = "".join(block.text for block in console)
    entries = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE)
    if not entries:
        raise Mismatch("the page has no commands to run")
    script = "".join(f"{command}\nprintf '\\036%d\\037' $?\n" for command, _ in entries)
    with tempfile.TemporaryDirectory() as scratch:
        for folder in ("cases", "docs", "include"):
            Path(scratch, folder).symlink_to(ROOT / folder)
        Path(scratch, "build").symlink_to(build)
        output = capture(["bash", "-c", script], Path(scratch), shell_variables(toolchain)).stdout
    results = re.findall(r"(.*?)\x1e(\d+)\x1f", output, re.DOTALL)
    if len(results) != len(entries):
        raise Mismatch(f"the shell stopped at `{entries[len(results)][0]}`:\n{output}")
    for (command, quote), (printed, status) in zip(entries, results, strict=True):
        check_quote(quote, printed, f"`{command}`")
        if status != "0" and not re.search(r"(?i)error|fatal|undefined|multiple|WRONG|^0$", quote):
            raise Mismatch(f"`{command}` exits with {status}:\n{printed}")


def check_page(page: str, scratch: str, *tags: str) -> None:
    """Runs a page's console blocks: the untagged ones, and those with one of the tags."""
    toolchain = current_toolchain()
    console = blocks(Path(page).read_text(encoding="utf-8"), "console")
    check_transcript(applicable(console, toolchain, {"", *tags}), toolchain, Path(scratch))
