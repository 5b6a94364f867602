"""nbgrader's gradebook, read and written a class at a time, and our verdicts within it.

nbgrader's own API commits row by row. Here a notebook's scores and its verdict land in one
transaction, so that a run can stop at any moment.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from datetime import timedelta
from typing import Any

import sqlalchemy as sql
from nbgrader import api

from autograder.gradebook.entries import Entry, read_entries
from autograder.gradebook.postings import Posting, write_postings
from autograder.gradebook.tables import (
    ASSIGNMENTS,
    CELLS,
    COPIES,
    GRADES,
    NOTEBOOKS,
    STUDENTS,
    SUBMISSIONS,
    TABLES,
    VERDICTS,
    of_students,
    run_for_each,
    update_rows,
)
from autograder.results import Student

__all__ = ["Book", "Entry", "Posting"]


class Book:
    def __init__(self, url: str, penalty: Callable[[str, float, float], float | None]) -> None:
        # No pool: a connection kept open would be inherited by the workers.
        busy = {"timeout": 60} if url.startswith("sqlite") else {}
        self._engine = sql.create_engine(url, poolclass=sql.NullPool, connect_args=busy)
        self._penalty = penalty
        VERDICTS.create(self._engine, checkfirst=True)

    def source_cells(self) -> dict[tuple[str, str], dict[str, dict[str, Any]]]:
        """The source and points of each cell, by assignment and notebook, then by grade id."""
        cells = TABLES["source_cell"]
        found: dict[tuple[str, str], dict[str, dict[str, Any]]] = defaultdict(dict)
        with self._engine.connect() as db:
            points = {
                (row.notebook_id, row.name): row.max_score
                for table in (TABLES["grade_cells"], TABLES["task_cells"])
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
            return read_entries(db, students, marks)

    def withdraw(self, outdated: Iterable[Entry], to_redo: Iterable[Entry]) -> None:
        """Before a run: drop the scores whose basis is gone, and mark what it has to grade."""
        ours, cleared = VERDICTS.c.submitted_notebook_id, [{"copy": entry.id} for entry in outdated]
        with self._engine.begin() as db:
            scores = GRADES.update().where(GRADES.c.notebook_id == sql.bindparam("copy"))
            verdicts = VERDICTS.update().where(ours == sql.bindparam("copy"))
            run_for_each(db, scores.values(auto_score=None), cleared)
            unmarked = scores.where(GRADES.c.manual_score.is_(None))
            run_for_each(db, unmarked.values(needs_manual_grade=True), cleared)
            run_for_each(db, verdicts.values(basis="withdrawn"), cleared)
            run_for_each(
                db, verdicts.values(fingerprint=""), [{"copy": entry.id} for entry in to_redo]
            )

    def post(self, postings: Sequence[Posting]) -> None:
        with self._engine.begin() as db:
            write_postings(db, postings)
            self._apply_penalties(db, list({posting.student.id for posting in postings}))

    def apply_penalties(self) -> None:
        """Again for everyone, since due dates, extensions and manual marks may have changed."""
        with self._engine.begin() as db:
            self._apply_penalties(db, None)

    def _apply_penalties(self, db: sql.Connection, students: Sequence[str] | None) -> None:
        query = sql.select(
            COPIES, *SUBMISSIONS.c["student_id", "timestamp", "extension"], ASSIGNMENTS.c.duedate
        )
        copies = db.execute(
            of_students(students, query.join_from(COPIES, SUBMISSIONS).join(ASSIGNMENTS))
        ).all()
        late = {
            row.id: (row.timestamp - row.duedate - (row.extension or timedelta())).total_seconds()
            for row in copies
            if row.timestamp and row.duedate
        }
        totals = sql.select(GRADES.c.notebook_id, sql.func.sum(api.Grade.score))
        totals = of_students(students, totals.join_from(GRADES, COPIES).join(SUBMISSIONS))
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
        update_rows(db, COPIES, changes)
