"""Runs student code in confined forks of a warm interpreter. See docs/confinement.md.

The template loads this package, so it imports nothing else of autograder but the limits.
"""

from autograder.runner.host import RunnerFault, why_unconfinable
from autograder.runner.runner import Runner
from autograder.runner.session import CellRun, Session

__all__ = ["CellRun", "Runner", "RunnerFault", "Session", "why_unconfinable"]
