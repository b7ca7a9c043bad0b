"""Runs a native job here, or on any `concurrent.futures.Executor`."""

import os
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future, wait
from typing import Any

from virants._core import Bulk, natural
from virants._files import StrPath
from virants._progress import Progress
from virants.errors import ArgumentError

# A chunk this long hides a scheduler's overhead, and little is lost with it in a crash.
_CHUNK_SECONDS = 0.2
_MAX_CHUNK = 20_000


def run_job(
    open_job: Callable[..., Bulk],
    arguments: tuple[Any, ...],
    *,
    unit: str,
    workers: int | None,
    out: StrPath | None,
    executor: Executor | None,
    progress: bool | None,
) -> Any:
    """Returns the report of `open_job(*arguments, out)`. With an executor, both must pickle."""
    if workers is not None and natural(workers) == 0:
        raise ArgumentError("workers must be at least 1")
    # Dask's Client has a `submit` of its own, but its futures are not the standard ones.
    executor = getattr(executor, "get_executor", lambda: executor)()
    if executor is not None and not isinstance(executor, Executor):
        raise ArgumentError(f"expected a concurrent.futures.Executor, not {executor!r}")
    job = open_job(*arguments, out)
    try:
        with Progress(unit, job.remaining()[1], progress) as bar:
            if executor is None:
                job.run(workers, bar)
            else:
                width = workers or 4 * max(os.cpu_count() or 1, 8)
                _distribute(job, (open_job, arguments), executor, width, bar)
        return job.report()
    finally:
        job.close()


def _distribute(
    job: Bulk, recipe: tuple[Any, Any], executor: Executor, width: int, bar: Progress
) -> None:
    (done, end), size = job.remaining(), 1
    sent = done
    pending: deque[Future[tuple[bytes, float]]] = deque()
    try:
        while done < end:
            while len(pending) < width and sent < end:
                stop = min(sent + size, end)
                pending.append(executor.submit(_run_chunk, *recipe, sent, stop))
                sent = stop
            if wait([pending[0]], timeout=0.05).done:
                lines, seconds_each = pending.popleft().result()
                job.accept(lines)
                done, end = job.remaining()
                fitting = min(_CHUNK_SECONDS / seconds_each, (end - sent) / width)
                size = max(1, int(min(fitting, 2 * size, _MAX_CHUNK)))
            bar(done)
    finally:
        for future in pending:
            future.cancel()


def _run_chunk(
    open_job: Callable[..., Bulk], arguments: tuple[Any, ...], start: int, stop: int
) -> tuple[bytes, float]:
    job = open_job(*arguments, None)
    began = time.perf_counter()
    lines = job.run_for_another(start, stop)
    return lines, (time.perf_counter() - began + 1e-6) / (stop - start)
