import json
import math
import os
import statistics
import subprocess
import sys
import sysconfig
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")

VIRANTS = str(Path(sysconfig.get_path("scripts"), "virants"))
VIRUS_BOT = str(Path(sysconfig.get_path("scripts"), "virus-bot"))


@dataclass(frozen=True)
class Options:
    seed: int
    boards: int


def say(text: str) -> None:
    print(f"  {text}", flush=True)


def timed(work: Callable[..., T], *arguments: Any, **keywords: Any) -> tuple[T, float]:
    start = time.perf_counter()
    result = work(*arguments, **keywords)
    return result, time.perf_counter() - start


def run_json(command: Sequence[object], text: str = "", **variables: str) -> Any:
    words, env = [*map(str, command)], {**os.environ, **variables}
    return json.loads(subprocess.check_output(words, input=text, text=True, env=env))


def in_a_fresh_process(setup: str, work: str) -> tuple[Any, float, float]:
    """The value of the expression `work`, its seconds, and the MiB that it added to the peak."""
    code = f"""
import json, re, time
from virants import ants, virus
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
{setup}
before, start = peak(), time.perf_counter()
print(json.dumps([{work}, time.perf_counter() - start, peak() - before]))
"""
    value, seconds, growth = run_json([sys.executable, "-c", code])
    return value, seconds, growth


def ratio(slower: Sequence[float], faster: Sequence[float]) -> str:
    """The geometric mean of paired ratios, with about a 95% interval."""
    logs = [math.log(one / other) for one, other in zip(slower, faster, strict=True)]
    mean, half = statistics.fmean(logs), 2 * statistics.stdev(logs) / len(logs) ** 0.5
    return f"{math.exp(mean):.2f}x ({math.exp(mean - half):.2f} to {math.exp(mean + half):.2f})"
