"""Exercises: the kit's own, and what an instructor needs to declare more."""

import runpy
import traceback
from pathlib import Path

from autograder.errors import Refusal
from autograder.exercises import cost, derivatives, learning_rate, plots, real_data, update_loop
from autograder.exercises.declaration import AnyOf, Between, Exercise, Mistake, Panels
from autograder.exercises.samples import LINE_EXAMPLES, random_line, random_lines

__all__ = [
    "KIT",
    "LINE_EXAMPLES",
    "AnyOf",
    "Between",
    "Exercise",
    "Mistake",
    "Panels",
    "exercises_of",
    "random_line",
    "random_lines",
]

FOLDER = "exercises"


def _declared(namespace: dict[str, object]) -> dict[str, Exercise]:
    return {each.name: each for each in namespace.values() if isinstance(each, Exercise)}


KIT = {
    name: exercise
    for stage in (cost, derivatives, update_loop, plots, learning_rate, real_data)
    for name, exercise in _declared(vars(stage)).items()
}


def exercises_of(course: Path) -> dict[str, Exercise]:
    """The kit's exercises, with those of the course's exercises/ added or put in their place."""
    exercises = dict(KIT)
    for path in sorted((course / FOLDER).glob("*.py")):
        try:
            exercises |= _declared(runpy.run_path(str(path)))
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = "".join(
                f", line {each.lineno}" for each in frames if each.filename == str(path)
            )
            raise Refusal(
                f"{FOLDER}/{path.name}{lines}: {type(error).__name__}: {error}"
            ) from error
    return exercises
