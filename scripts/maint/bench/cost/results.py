"""The figures of one run, and their form as JSON."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from maint.bench.cost.subjects import WHOLE, Ceiling, Kernel, Way


@dataclass(frozen=True)
class Summary:
    median: float
    spread: float
    """Half the distance between the quartiles."""
    samples: int

    @staticmethod
    def of(values: Sequence[float]) -> "Summary":
        if len(values) == 1:
            return Summary(round(values[0], 5), 0, 1)
        low, median, high = statistics.quantiles(values, method="inclusive")
        return Summary(round(median, 5), round((high - low) / 2, 5), len(values))


@dataclass(frozen=True)
class Timing:
    work: int
    """The flops or bytes of one launch."""
    ms: Summary

    @property
    def rate(self) -> float:
        """In TFLOP/s or TB/s."""
        return self.work / self.ms.median / 1e9


@dataclass(frozen=True)
class BuildCost:
    program_bytes: int
    clean_seconds: Summary
    rebuild_seconds: Summary
    registers: dict[str, int]


@dataclass(frozen=True)
class StartupTime:
    process_ms: Summary
    """From the start of the process to the end of its first kernel."""
    first_launch_ms: Summary
    cache_bytes: int
    """What the JIT cache holds afterwards."""


@dataclass(frozen=True)
class Results:
    machine: str
    left_out: list[str]
    builds: dict[str, BuildCost]
    """By way."""
    timings: dict[str, dict[str, Timing]]
    """By program, then kernel."""
    ceilings: dict[str, Timing]
    """By probe."""
    startups: dict[str, dict[str, StartupTime]]
    """By program, then the state of the JIT cache."""

    def timing(self, way: Way, kernel: Kernel) -> Timing:
        return self.timings[way.program][kernel.key]

    def ratio(self, way: Way, kernel: Kernel) -> float:
        return self.timing(way, kernel).ms.median / self.timing(WHOLE, kernel).ms.median

    def best_rate(self, ceiling: Ceiling) -> float:
        return max(self.ceilings[probe].rate for probe in ceiling.probes)

    def to_json(self) -> str:
        return json.dumps(asdict(self), indent=1) + "\n"

    @staticmethod
    def from_json(text: str) -> "Results":
        results: Results = json.loads(text, object_hook=_revive)
        return results


def _revive(fields: dict[str, Any]) -> object:
    """The record that has exactly these fields, if there is one."""
    for record in (Summary, Timing, BuildCost, StartupTime, Results):
        if fields.keys() == record.__annotations__.keys():
            return record(**fields)
    return fields
