"""`descent export`: from the gradebook to feedback pages, results/ and the LMS's own sheets."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from autograder.course import Course
from autograder.errors import Refusal
from autograder.handin import Submission
from autograder.lms import fill_canvas, fill_moodle
from autograder.reports import feedback_page, write_feedback, write_results
from autograder.results import StudentResult
from autograder.standing import standings
from autograder.tasks import kit_digest


def publish(course: Course, submissions: Sequence[Submission]) -> list[StudentResult]:
    """Bring the feedback pages and results/ up to date with the gradebook."""
    course.book.apply_penalties()
    results = standings(course, submissions)
    folders = {s.student.id: {h.assignment: h.folder for h in s.handins} for s in submissions}
    layout, settings = course.layout, course.settings
    for result in results:
        id_ = result.student.id
        # Where a hand-in has been cleared away, autograded/ still has its time and its secret.
        theirs = {
            n.assignment: layout.folder(layout.autograded, id_, n.assignment)
            for n in result.notebooks
        }
        write_feedback(
            layout, result, settings.language, theirs | folders.get(id_, {}), kit_digest()
        )
    title = course.directory.course_id or course.root.name
    write_results(layout, results, title, settings.simulated)
    return results


def export(
    course: Course,
    stages: Sequence[str] = (),
    moodle: Path | None = None,
    canvas: Path | None = None,
    column: str | None = None,
) -> tuple[list[StudentResult], list[str]]:
    """The results, and what there is to say about each sheet."""
    names = list(dict.fromkeys(assignment for assignment, _ in course.masters))
    if unknown := [stage for stage in stages if stage not in names]:
        raise Refusal(f"there is no stage {unknown[0]!r}; the stages are {', '.join(names)}")
    entries = course.book.entries(marks=False).values()
    if entries and not any(entry.basis for entry in entries):
        raise Refusal("only nbgrader has graded this course so far: run `descent grade` first")
    results = publish(course, course.submissions())
    remarks: list[str] = []
    if moodle or canvas:
        stages = _stages(results, stages)
    if moodle:
        language = course.settings.language
        remarks += fill_moodle(
            course.layout, results, stages, moodle, partial(feedback_page, language=language)
        )
    if canvas:
        remarks += fill_canvas(course.layout, results, stages, canvas, column)
    return results, remarks


def _stages(results: Sequence[StudentResult], asked: Sequence[str]) -> list[str]:
    handed_in = sorted({n.assignment for each in results for n in each.notebooks if n.submitted})
    if empty := [stage for stage in asked if stage not in handed_in]:
        raise Refusal(f"nobody has handed in {empty[0]}")
    if not asked and not handed_in:
        raise Refusal("nothing is graded yet: run `descent grade` first")
    if not asked and len(handed_in) > 1:
        raise Refusal(
            f"say with --stage what this grade covers: {', '.join(handed_in)} have hand-ins"
        )
    return list(dict.fromkeys(asked)) or handed_in
