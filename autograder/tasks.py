"""Which notebooks there are to grade, and how each goes from submitted/ to the gradebook."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path

import msgspec

import course_lib
from autograder.course import Course
from autograder.disk import write_whole
from autograder.gradebook import Entry, Posting
from autograder.handin import HandIn, Submission
from autograder.job import Graded, Rules, Work
from autograder.job.marking import answer_of
from autograder.master import Master
from autograder.notebook import Unreadable, read_notebook
from autograder.results import Student
from autograder.stamps import copy_stamps
from autograder.verdict import Verdict


@dataclass(frozen=True)
class Task:
    student: Student
    master: Master
    # None when the assignment came without this notebook.
    handin: HandIn | None
    # One of the assignment's hand-ins, which gives its time and its folder.
    receipt: HandIn | None
    tests: str
    # What the gradebook holds for it so far.
    entry: Entry | None

    @property
    def taken_over(self) -> bool:
        """nbgrader has graded it before, and the kit has not."""
        return bool(self.entry and not self.entry.basis)

    @property
    def basis(self) -> str:
        return self.master.basis(self.handin.digest if self.handin else "absent")

    @property
    def timestamp(self) -> datetime | None:
        return self.receipt.timestamp if self.receipt else None

    @property
    def fingerprint(self) -> str:
        return _digest((self.basis, self.timestamp, self.tests))

    def autograded(self, course: Course) -> Path:
        folder = course.layout.folder(
            course.layout.autograded, self.student.id, self.master.assignment
        )
        return folder / f"{self.master.notebook}.ipynb"

    def is_done(self, course: Course) -> bool:
        current = bool(self.entry and self.entry.fingerprint == self.fingerprint)
        return current and self.autograded(course).is_file()

    def work(self) -> Work:
        handin = self.handin
        if not handin or handin.problem:
            return Work(self.master.key, None, problem=handin.problem if handin else "")
        files = {name: path.read_bytes() for name, path in handin.files.items()}
        return Work(self.master.key, handin.path.read_bytes(), files)

    def save(self, course: Course, graded: Graded) -> Posting:
        """Write the files. They count once the posting is in the gradebook."""
        path = self.autograded(course)
        inherited = (
            _inherited(self.master, graded.verdict, path) if self.taken_over else Verdict({})
        )
        write_whole(path, graded.notebook)
        for name, content in self.master.files.items():  # the formgrader shows the lesson's images
            write_whole(path.parent / name, content)
        copy_stamps(self.receipt.folder if self.receipt else None, path.parent)
        return Posting(
            self.student,
            self.master,
            self.timestamp,
            self.basis,
            self.fingerprint,
            graded.verdict,
            inherited,
        )


def _inherited(master: Master, verdict: Verdict, autograded: Path) -> Verdict:
    """The new verdict, with the answers of nbgrader's graded notebook in place of its own."""
    try:
        sources = {cell.grade_id: cell.source for cell in read_notebook(autograded.read_bytes())}
    except (OSError, Unreadable):
        return verdict
    exercises = {
        name: replace(marking, answer=answer_of(master, name, sources))
        for name, marking in verdict.exercises.items()
    }
    return replace(verdict, exercises=exercises)


def tasks_of(
    course: Course,
    submission: Submission,
    tests: Mapping[tuple[str, str], str],
    entries: Mapping[tuple[str, str, str], Entry],
) -> Iterator[Task]:
    student, layout = submission.student, course.layout
    handins = {(each.assignment, each.notebook): each for each in submission.handins}
    receipts = {each.assignment: each for each in submission.handins}
    for key, master in course.masters.items():
        entry = entries.get((student.id, *key))
        # A new folder without the notebook replaces the old score; no folder at all leaves it.
        if master.assignment in receipts or (
            entry and layout.folder(layout.submitted, student.id, master.assignment).exists()
        ):
            receipt = receipts.get(master.assignment)
            yield Task(student, master, handins.get(key), receipt, tests[key], entry)


def tests_digests(rules: Rules) -> dict[tuple[str, str], str]:
    """For each notebook, all that its grade depends on apart from the hand-in."""
    libraries = [version(name) for name in ("numpy", "pandas", "matplotlib")]
    common = kit_digest(), libraries, rules.limits, rules.harmless_stderr
    return {
        key: _digest((common, master, [rules.suites[name] for name in master.exercises]))
        for key, master in rules.masters.items()
    }


@cache
def kit_digest() -> str:
    """Changes with any of the kit's code or wording."""
    files = [
        path.read_bytes()
        for package in (Path(__file__).parent, Path(course_lib.__file__).parent)
        for path in sorted(package.rglob("*"))
        if path.suffix in (".py", ".toml", ".j2", ".html", ".css")
        and path.parent.name != "solutions"
    ]
    return _digest(files)


def _digest(value: object) -> str:
    return hashlib.sha256(msgspec.msgpack.encode(value)).hexdigest()
