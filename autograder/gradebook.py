"""nbgrader's gradebook, read and written a class at a time, and our verdicts within it.

nbgrader's own API commits row by row. Here a notebook's scores and its verdict land in one
transaction, so that a run can stop at any moment.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

import msgspec
import sqlalchemy as sql
from nbgrader import api

from autograder.master import Master
from autograder.results import Student
from autograder.verdict import Verdict

FORMAT = 1
VERDICTS = sql.Table(
    "descent_verdict",
    sql.MetaData(),
    sql.Column("submitted_notebook_id", sql.String(32), primary_key=True),
    sql.Column("format", sql.Integer, nullable=False),
    # The hand-in that it is about, and that together with the tests and the kit.
    sql.Column("handin", sql.String(64), nullable=False),
    sql.Column("fingerprint", sql.String(64), nullable=False),
    sql.Column("verdict", sql.LargeBinary(2**31 - 1), nullable=False),
)
_TABLES = api.Base.metadata.tables
STUDENTS, ASSIGNMENTS, NOTEBOOKS = (_TABLES[name] for name in ("student", "assignment", "notebook"))
CELLS, GRADES, COMMENTS = (_TABLES[name] for name in ("base_cell", "grade", "comment"))
SUBMISSIONS, COPIES = _TABLES["submitted_assignment"], _TABLES["submitted_notebook"]
# The formgrader puts names into its pages as they are.
_HARMLESS = str.maketrans('<>"&', "‹›”＆")


@dataclass
class Entry:
    """One student's copy of one notebook, as stored. Rows are by grade id."""

    id: str
    timestamp: datetime | None
    late_penalty: float
    handin: str
    fingerprint: str
    stored: bytes | None
    grades: dict[str, sql.Row[Any]] = field(default_factory=dict)
    comments: dict[str, sql.Row[Any]] = field(default_factory=dict)

    @cached_property
    def verdict(self) -> Verdict | None:
        return msgspec.msgpack.decode(self.stored, type=Verdict) if self.stored else None


@dataclass(frozen=True)
class Posting:
    """A verdict on its way into the gradebook."""

    student: Student
    master: Master
    timestamp: datetime | None
    handin: str
    fingerprint: str
    verdict: Verdict


class Book:
    def __init__(self, url: str, penalty: Callable[[str, float, float], float | None]) -> None:
        # No pool: a connection kept open would be inherited by the workers.
        busy = {"timeout": 60} if url.startswith("sqlite") else {}
        self._engine = sql.create_engine(url, poolclass=sql.NullPool, connect_args=busy)
        self._penalty = penalty
        VERDICTS.create(self._engine, checkfirst=True)

    def source_cells(self) -> dict[tuple[str, str], dict[str, dict[str, Any]]]:
        """The source and points of each cell, by assignment and notebook, then by grade id."""
        cells = _TABLES["source_cell"]
        found: dict[tuple[str, str], dict[str, dict[str, Any]]] = defaultdict(dict)
        with self._engine.connect() as db:
            points = {
                (row.notebook_id, row.name): row.max_score
                for table in (_TABLES["grade_cells"], _TABLES["task_cells"])
                for row in db.execute(sql.select(CELLS, table.c.max_score).join(table))
            }
            names = ASSIGNMENTS.c.name.label("assignment"), NOTEBOOKS.c.name.label("notebook")
            for row in db.execute(
                sql.select(cells, *names).join_from(cells, NOTEBOOKS).join(ASSIGNMENTS)
            ):
                cell = {"source": row.source, "points": points.get((row.notebook_id, row.name))}
                found[row.assignment, row.notebook][row.name] = cell
        return found

    def students(self) -> list[Student]:
        with self._engine.connect() as db:
            return [
                Student(
                    row.id, f"{row.first_name or ''} {row.last_name or ''}".strip(), row.email or ""
                )
                for row in db.execute(sql.select(STUDENTS))
            ]

    def entries(
        self, students: Sequence[str] | None = None, marks: bool = True
    ) -> dict[tuple[str, str, str], Entry]:
        """By student, assignment and notebook. Without `marks`, only what was graded and when."""
        with self._engine.connect() as db:
            return _entries(db, students, marks)

    def withdraw(self, outdated: Iterable[Entry], to_redo: Iterable[Entry]) -> None:
        """Before a run: drop the scores of replaced hand-ins, and mark what it has to grade."""
        ours, cleared = VERDICTS.c.submitted_notebook_id, [{"copy": entry.id} for entry in outdated]
        with self._engine.begin() as db:
            scores = GRADES.update().where(GRADES.c.notebook_id == sql.bindparam("copy"))
            verdicts = VERDICTS.update().where(ours == sql.bindparam("copy"))
            _many(db, scores.values(auto_score=None), cleared)
            unmarked = scores.where(GRADES.c.manual_score.is_(None))
            _many(db, unmarked.values(needs_manual_grade=True), cleared)
            _many(db, verdicts.values(handin="withdrawn"), cleared)
            _many(db, verdicts.values(fingerprint=""), [{"copy": entry.id} for entry in to_redo])

    def post(self, postings: Sequence[Posting]) -> None:
        students = {posting.student.id: posting.student for posting in postings}
        with self._engine.begin() as db:
            _enrol(db, students)
            _open_rows(db, postings)
            entries = _entries(db, list(students))
            changes: dict[sql.Table, list[dict[str, Any]]] = defaultdict(list)
            for posting in postings:
                _fill(changes, entries[posting.student.id, *posting.master.key], posting)
            ids = [row["submitted_notebook_id"] for row in changes[VERDICTS]]
            db.execute(VERDICTS.delete().where(VERDICTS.c.submitted_notebook_id.in_(ids)))
            _many(db, VERDICTS.insert(), changes.pop(VERDICTS))
            for table, rows in changes.items():
                _update(db, table, rows)
            self._apply_penalties(db, list(students))

    def apply_penalties(self) -> None:
        """Again for everyone, since due dates, extensions and manual marks may have changed."""
        with self._engine.begin() as db:
            self._apply_penalties(db, None)

    def _apply_penalties(self, db: sql.Connection, students: Sequence[str] | None) -> None:
        query = sql.select(
            COPIES, *SUBMISSIONS.c["student_id", "timestamp", "extension"], ASSIGNMENTS.c.duedate
        )
        copies = db.execute(
            _of(students, query.join_from(COPIES, SUBMISSIONS).join(ASSIGNMENTS))
        ).all()
        late = {
            row.id: (row.timestamp - row.duedate - (row.extension or timedelta())).total_seconds()
            for row in copies
            if row.timestamp and row.duedate
        }
        totals = sql.select(GRADES.c.notebook_id, sql.func.sum(api.Grade.score))
        totals = _of(students, totals.join_from(GRADES, COPIES).join(SUBMISSIONS))
        summed = db.execute(totals.group_by(GRADES.c.notebook_id)) if late else ()
        scores = {row[0]: row[1] for row in summed}
        changes = []
        for row in copies:
            penalty, score = None, scores.get(row.id, 0.0)
            if late.get(row.id, 0) > 0:
                penalty = self._penalty(row.student_id, score, late[row.id])
            penalty = None if penalty is None else min(max(penalty, 0), score)
            if penalty != row.late_submission_penalty:
                changes.append({"row": row.id, "late_submission_penalty": penalty})
        _update(db, COPIES, changes)


def _many(db: sql.Connection, statement: sql.Executable, rows: Sequence[dict[str, Any]]) -> None:
    if rows:
        db.execute(statement, rows)


def _update(db: sql.Connection, table: sql.Table, rows: Sequence[dict[str, Any]]) -> None:
    _many(db, table.update().where(table.c.id == sql.bindparam("row")), rows)


def _of(students: Sequence[str] | None, query: Any) -> Any:
    return query if students is None else query.where(SUBMISSIONS.c.student_id.in_(students))


def _entries(
    db: sql.Connection, students: Sequence[str] | None, marks: bool = True
) -> dict[tuple[str, str, str], Entry]:
    query = (
        sql.select(SUBMISSIONS.c.student_id, ASSIGNMENTS.c.name, NOTEBOOKS.c.name, COPIES.c.id)
        .add_columns(SUBMISSIONS.c.timestamp, COPIES.c.late_submission_penalty)
        .add_columns(
            *VERDICTS.c["handin", "fingerprint"], VERDICTS.c.verdict if marks else sql.null()
        )
        .join_from(COPIES, SUBMISSIONS)
        .join(ASSIGNMENTS, ASSIGNMENTS.c.id == SUBMISSIONS.c.assignment_id)
        .join(NOTEBOOKS, NOTEBOOKS.c.id == COPIES.c.notebook_id)
        .outerjoin(VERDICTS, VERDICTS.c.submitted_notebook_id == COPIES.c.id)
    )
    entries = {
        tuple(key): Entry(copy, timestamp, penalty or 0.0, handin or "", fingerprint or "", stored)
        for *key, copy, timestamp, penalty, handin, fingerprint, stored in db.execute(
            _of(students, query)
        )
    }
    by_id = {entry.id: entry for entry in entries.values()}
    for table in (GRADES, COMMENTS) if marks else ():
        rows = sql.select(table, CELLS.c.name).join_from(table, CELLS)
        rows = rows.join(COPIES, COPIES.c.id == table.c.notebook_id).join(SUBMISSIONS)
        for row in db.execute(_of(students, rows)):
            if entry := by_id.get(row.notebook_id):
                (entry.grades if table is GRADES else entry.comments)[row.name] = row
    return entries


def _enrol(db: sql.Connection, students: dict[str, Student]) -> None:
    """Add new students, and fill in only what the instructor has left empty."""
    known = {
        row.id: row for row in db.execute(sql.select(STUDENTS).where(STUDENTS.c.id.in_(students)))
    }
    for student in students.values():
        row, given = known.get(student.id), {}
        if student.name and not (row and (row.first_name or row.last_name)):
            first, _, last = student.name.translate(_HARMLESS)[:128].rpartition(" ")
            given = {"first_name": first, "last_name": last}
        if student.email and not (row and row.email):
            given["email"] = student.email.translate(_HARMLESS)[:128]
        if not row:
            db.execute(STUDENTS.insert(), {"id": student.id, **given})
        elif given:
            _update(db, STUDENTS, [{"row": student.id, **given}])


def _open_rows(db: sql.Connection, postings: Sequence[Posting]) -> None:
    """Make the rows that nbgrader's add_submission would, where they are missing."""
    students = list({posting.student.id for posting in postings})
    assignments = {row.name: row.id for row in db.execute(sql.select(ASSIGNMENTS))}
    notebooks, cells = defaultdict(list), defaultdict(list)
    for row in db.execute(sql.select(NOTEBOOKS)):
        notebooks[row.assignment_id].append(row.id)
    for row in db.execute(sql.select(CELLS)):
        for table, other in ((GRADES, "SolutionCell"), (COMMENTS, "GradeCell")):
            if row.type != other:
                cells[table, row.notebook_id].append(row.id)

    def ensure(table: sql.Table, path: Any, **columns: Sequence[str]) -> list[str]:
        """The ids of the rows with these values, column by column."""
        query = sql.select(table.c.id, *table.c[tuple(columns)]).select_from(path)
        ids = {tuple(row[1:]): row[0] for row in db.execute(_of(students, query))}
        wanted = list(zip(*columns.values(), strict=True))
        new = {values: api.new_uuid() for values in wanted if values not in ids}
        rows = [
            {"id": id_, **dict(zip(columns, values, strict=True))} for values, id_ in new.items()
        ]
        _many(db, table.insert(), rows)
        return [ids.get(values) or new[values] for values in wanted]

    theirs = [assignments[posting.master.assignment] for posting in postings]
    owners = [posting.student.id for posting in postings]
    submissions = ensure(SUBMISSIONS, SUBMISSIONS, assignment_id=theirs, student_id=owners)
    stamps = {id_: p.timestamp for id_, p in zip(submissions, postings, strict=True)}
    _update(db, SUBMISSIONS, [{"row": id_, "timestamp": at} for id_, at in stamps.items()])
    pairs = [
        (s, notebook) for s, a in zip(submissions, theirs, strict=True) for notebook in notebooks[a]
    ]
    parents, originals = zip(*pairs, strict=True)
    copies = ensure(COPIES, COPIES.join(SUBMISSIONS), assignment_id=parents, notebook_id=originals)
    for table in (GRADES, COMMENTS):
        pairs = [
            (c, cell) for c, n in zip(copies, originals, strict=True) for cell in cells[table, n]
        ]
        path = table.join(COPIES).join(SUBMISSIONS)
        ensure(table, path, notebook_id=[c for c, _ in pairs], cell_id=[cell for _, cell in pairs])


def _fill(changes: dict[sql.Table, list[dict[str, Any]]], entry: Entry, posting: Posting) -> None:
    """Automatic scores and comments are replaced. The instructor's own are never touched."""
    verdict, earlier, changed = posting.verdict, entry.verdict, []
    for name, marking in verdict.exercises.items():
        grades = [entry.grades[grade_id] for grade_id in marking.scores]
        comments = [entry.comments[cell.grade_id] for cell in posting.master.answers[name]]
        marked = any(grade.manual_score is not None or grade.extra_credit for grade in grades)
        if earlier and (marked or any(comment.manual_comment for comment in comments)):
            before = earlier.exercises.get(name, marking)
            unresolved = name in earlier.changed and any(row.needs_manual_grade for row in grades)
            if unresolved or (before.answer, before.scores) != (marking.answer, marking.scores):
                changed.append(name)
        for grade, score in zip(grades, marking.scores.values(), strict=True):
            needed = name in changed or (score is None and grade.manual_score is None)
            changes[GRADES].append(
                {"row": grade.id, "auto_score": score, "needs_manual_grade": needed}
            )
    for grade_id, comment in entry.comments.items():
        text = "No response." if grade_id in verdict.blank else None
        changes[COMMENTS].append({"row": comment.id, "auto_comment": text})
    changes[VERDICTS].append(
        {
            "submitted_notebook_id": entry.id,
            "format": FORMAT,
            "handin": posting.handin,
            "fingerprint": "" if verdict.provisional else posting.fingerprint,
            "verdict": msgspec.msgpack.encode(replace(verdict, changed=changed)),
        }
    )
