"""What course_lib remembers about the notebook that it runs in."""

from dataclasses import dataclass, field


@dataclass
class State:
    stage: str = ""
    language: str = "en"
    # Set by the batch grader: checks, hints and pictures then do nothing.
    grading: bool = False
    # True while the judge calls an answer: those runs are not the learner's own.
    judging: bool = False
    # The kit's functions that an answer called, for the `delegated` guard.
    borrowed: set[str] = field(default_factory=set)


current = State()
