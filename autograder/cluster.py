"""Spreads the per-student job over a Dask cluster, which needs no file of the course."""

import pickle
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from autograder.errors import Refusal
from autograder.job import Graded, Rules, grade_notebook
from autograder.runner import Runner, why_unconfinable
from autograder.tasks import kit_digest
from autograder.workers import Workers, require_confinement

# On a worker: a runner for each grading run and each of its threads.
_runners: dict[tuple[str, int], Runner] = {}


@contextmanager
def cluster_workers(rules: Rules, address: str) -> Iterator[Workers]:
    try:
        from distributed import Client
    except ImportError as error:
        raise Refusal("--scheduler needs the kit's dask extra: pip install '.[dask]'") from error
    try:
        client = Client(address, timeout=15, set_as_default=False)
    except (OSError, ValueError) as error:
        raise Refusal(f"no Dask scheduler answers at {address}: {error}") from error
    with client:
        reports = client.run(_report, on_error="return")
        if not reports:
            raise Refusal(f"the scheduler at {address} has no workers")
        for worker, report in reports.items():
            if not isinstance(report, tuple | list) or report[0] != kit_digest():
                raise Refusal(f"the worker {worker} does not have this version of descent-kit")
            require_confinement(f"the worker {worker}", report[1] if rules.confined else None)
        run = uuid.uuid4().hex
        # Bytes, which Dask does not search for futures. A task and not scattered data, so that
        # the scheduler makes it again if the workers that hold it die.
        shared = client.submit(bytes, pickle.dumps(rules), pure=False)
        executor = client.get_executor(pure=False)
        try:
            yield Workers(
                sum(client.nthreads().values()),
                lambda works: executor.submit(_grade, run, shared, pickle.dumps(works)),
            )
        finally:
            client.run(_close_runners, run, on_error="ignore")


def _report() -> tuple[str, str | None]:
    return kit_digest(), why_unconfinable()


_rules = lru_cache(maxsize=1)(pickle.loads)


def _grade(run: str, shared: bytes, works: bytes) -> list[Graded]:
    rules, key = _rules(shared), (run, threading.get_ident())
    if key not in _runners:
        _runners[key] = rules.runner()
    return [grade_notebook(_runners[key], rules, work) for work in pickle.loads(works)]


def _close_runners(run: str) -> None:
    for key in [key for key in _runners if key[0] == run]:
        _runners.pop(key).close()
