"""What the benchmarks measure beside. None shares code with the package."""

import functools
import subprocess
import sys
from pathlib import Path

_SOURCES = Path(__file__).parent
_BUILDS = _SOURCES.parents[2] / "target" / "baselines"


@functools.cache
def compiled(name: str) -> list[str]:
    """The command line of a C++ baseline, which is built for this very processor."""
    _BUILDS.mkdir(parents=True, exist_ok=True)
    flags = ["-O3", "-march=native", "-std=c++20", "-Wno-psabi"]
    subprocess.check_call(["g++", *flags, _SOURCES / f"{name}.cpp", "-o", _BUILDS / name])
    return [str(_BUILDS / name)]


def script(name: str) -> list[str]:
    """That of one in Python."""
    return [sys.executable, str(_SOURCES / f"{name}.py")]
