"""`python3 tests/support/commands COMMAND ARGUMENT...`: what the Bats helpers ask of Python."""

import sys
from pathlib import Path

SKIP_STATUS = 77
"""Tells Bats that this machine cannot do it."""
COMMANDS = {
    "verify": "checks:verify",
    "step": "checks:print_step",
    "judge": "own_builds:judge_own_builds",
    "mystery": "mysteries:try_kind",
    "transcript": "transcript:check_page",
    "need": "requirements:need",
    "pythonpath": "requirements:print_pythonpath",
}

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[3] / "scripts"))
    from labkit.cli import main

    sys.exit(main(COMMANDS, unavailable_status=SKIP_STATUS))
