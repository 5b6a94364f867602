"""Timing whole commands, with the memory of everything that they start."""

import compileall
import os
import subprocess
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[2]


@dataclass
class Timing:
    seconds: float
    megabytes: float = 0


def prepare():
    """Both sides get their bytecode, and are found by name."""
    for folder in (sysconfig.get_path("purelib"), ROOT / "autograder", ROOT / "course_lib"):
        compileall.compile_dir(folder, quiet=2, workers=0)
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])


def timed(command, *folders, one_core=False, memory=False):
    """Runs the command in each folder, side by side."""
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))] if one_core else []
    peak, began = 0, time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        processes = [
            psutil.Popen(
                [*pin, *map(str, command)], cwd=folder, stdout=log, stderr=subprocess.STDOUT
            )
            for folder in folders
        ]
        while memory and processes[0].poll() is None:
            with suppress(psutil.Error):
                family = [processes[0], *processes[0].children(recursive=True)]
                peak = max(peak, sum(each.memory_full_info().pss for each in family))
            with suppress(psutil.TimeoutExpired):
                processes[0].wait(0.5)
        failed = [process.wait() for process in processes]
        log.seek(0)
        assert not any(failed), log.read()
    return Timing(time.perf_counter() - began, peak / 1e6)


def row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
