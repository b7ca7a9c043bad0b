"""Runs a native job here, or on any `concurrent.futures.Executor`."""

import atexit
import os
import pickle
import shutil
import tempfile
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future, wait
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from virants._core import Bulk, Chunk, natural, wind_down
from virants._files import StrPath
from virants._parcel import seal
from virants._progress import Progress
from virants.errors import ArgumentError

atexit.register(wind_down)

_Report = TypeVar("_Report")

# A chunk this long hides a scheduler's overhead, and little is lost with it in a crash.
_CHUNK_SECONDS = 0.2
# Near the end chunks shrink, so that the workers finish together, but not below this.
_SHORTEST_CHUNK_SECONDS = 0.04
_MAX_CHUNK = 20_000
_SECONDS_BETWEEN_LOOKS = 0.02


class _ThreadsErrand(threading.local):
    stop: Path | None = None
    next_look = 0.0


_errand = _ThreadsErrand()


class Out(NamedTuple):
    """The journal that a job is given."""

    path: StrPath
    resume: bool


def journal(out: StrPath | None, resume: bool) -> Out | None:
    if not isinstance(resume, bool):
        raise ArgumentError(f"resume is True or False, not {resume!r}")
    if resume and out is None:
        raise ArgumentError("resume=True needs out=, the journal to go on from")
    return None if out is None else Out(out, resume)


def run_job(
    open_job: Callable[[], Bulk[_Report]],
    *,
    unit: str,
    workers: int | None,
    executor: Executor | None,
    progress: bool | None,
) -> _Report:
    """Returns the job's report."""
    if workers is not None and (workers := natural(workers)) == 0:
        raise ArgumentError("workers must be at least 1")
    # Dask's Client has a `submit` of its own, but its futures are not the standard ones.
    executor = getattr(executor, "get_executor", lambda: executor)()
    if executor is not None and not isinstance(executor, Executor):
        raise ArgumentError(f"expected a concurrent.futures.Executor, not {executor!r}")
    job = open_job()
    try:
        with Progress(unit, job.total, progress) as bar:
            if executor is None:
                job.run(workers, bar)
            else:
                _distribute(job, executor, workers or 4 * max(os.cpu_count() or 1, 8), bar)
        return job.report()
    finally:
        job.close()


def _token() -> str:
    return os.urandom(16).hex()


@dataclass(frozen=True)
class _Errand:
    """A chunk, and the file by which its job is called off wherever that file can be seen."""

    chunk: Chunk | bytes
    count: int
    stop: Path
    folder: Path | None
    """For large bots, if the workers are on this machine."""
    token: str = field(default_factory=_token)

    def __reduce__(self) -> tuple[Any, ...]:
        # Only the worker may open it. A scheduler that did would send the user's code on by name.
        sealed = self.chunk if isinstance(self.chunk, bytes) else seal(self.chunk, self.folder)
        return _Errand, (sealed, self.count, self.stop, self.folder, self.token)

    def __dask_tokenize__(self) -> str:
        # Dask would otherwise hash the chunk, and run two that look alike only once.
        return self.token


@dataclass(frozen=True)
class _Delivery:
    results: bytes | None
    """None if the job was called off."""
    seconds_each: float


class _CalledOff(KeyboardInterrupt):
    """It must not leave its chunk: a KeyboardInterrupt in a task ends a worker of Dask's."""


def _run_errand(errand: _Errand) -> _Delivery:
    chunk = pickle.loads(errand.chunk) if isinstance(errand.chunk, bytes) else errand.chunk
    began = time.perf_counter()
    _errand.stop = errand.stop
    try:
        results = chunk.run(errand.stop)
    except _CalledOff:
        results = None
    except KeyboardInterrupt:
        # Ctrl-C reaches a pool's processes too, and this one is about to take its next chunk.
        _call_off(errand.stop)
        raise
    finally:
        _errand.stop = None
    return _Delivery(results, (time.perf_counter() - began + 1e-6) / errand.count)


def stop_if_called_off() -> None:
    """Ends a user's long run in a worker, which may not hear Ctrl-C, once its job has ended."""
    if _errand.stop is not None and time.monotonic() >= _errand.next_look:
        _errand.next_look = time.monotonic() + _SECONDS_BETWEEN_LOOKS
        if _errand.stop.exists():
            raise _CalledOff


def _call_off(stop: Path) -> None:
    with suppress(OSError):
        stop.touch()


def _distribute(job: Bulk[_Report], executor: Executor, width: int, bar: Progress) -> None:
    from concurrent.futures import ProcessPoolExecutor  # it is slow to load

    stop = Path(tempfile.gettempdir(), f"virants-stop-{_token()}")
    pending: deque[Future[_Delivery]] = deque()
    is_here = isinstance(executor, ProcessPoolExecutor)
    folder = Path(tempfile.mkdtemp(prefix="virants-bots-")) if is_here else None
    sent = job.done
    size = 1
    try:
        while job.done < job.total:
            while len(pending) < width and sent < job.total:
                count = min(size, job.total - sent)
                errand = _Errand(job.chunk(sent, sent + count), count, stop, folder)
                pending.append(executor.submit(_run_errand, errand))
                sent += count
            wait([pending[0]], timeout=0.05)
            if pending[0].done():  # which `wait` does not report of one that was cancelled
                delivery = pending.popleft().result()
                if delivery.results is None:
                    raise KeyboardInterrupt
                job.accept(delivery.results)
                fair_share = (job.total - sent) / width * delivery.seconds_each
                seconds = min(max(fair_share, _SHORTEST_CHUNK_SECONDS), _CHUNK_SECONDS)
                size = max(1, int(min(seconds / delivery.seconds_each, 2 * size, _MAX_CHUNK)))
            bar(job.done)
    finally:
        if job.done < job.total or pending:
            # A pool cannot take back what it has begun or queued, and may be slow to get to it.
            _call_off(stop)
            atexit.register(stop.unlink, missing_ok=True)
        for future in pending:
            future.cancel()
        if folder is not None:
            shutil.rmtree(folder, ignore_errors=True)
