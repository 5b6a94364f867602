"""What a lesson imports: data, pictures, self-checks and working versions of earlier stages."""

from course_lib.data import penguins, three_points
from course_lib.provided import (
    cost,
    derivative_a,
    derivative_b,
    gradient_descent,
    has_diverged,
    predict,
    step,
)

__all__ = [
    "cost",
    "derivative_a",
    "derivative_b",
    "gradient_descent",
    "has_diverged",
    "penguins",
    "predict",
    "step",
    "three_points",
]
