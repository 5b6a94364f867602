"""Reads what the gradebook holds about each student's notebooks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any

import msgspec
import sqlalchemy as sql

from autograder.gradebook.tables import (
    ASSIGNMENTS,
    CELLS,
    COMMENTS,
    COPIES,
    GRADES,
    NOTEBOOKS,
    SUBMISSIONS,
    VERDICTS,
    of_students,
)
from autograder.verdict import Verdict


@dataclass
class Entry:
    """One student's copy of one notebook, as stored. Rows are by grade id."""

    id: str
    timestamp: datetime | None
    late_penalty: float
    basis: str
    fingerprint: str
    stored: bytes | None
    grades: dict[str, sql.Row[Any]] = field(default_factory=dict)
    comments: dict[str, sql.Row[Any]] = field(default_factory=dict)

    @cached_property
    def verdict(self) -> Verdict | None:
        return msgspec.msgpack.decode(self.stored, type=Verdict) if self.stored else None


def read_entries(
    db: sql.Connection, students: Sequence[str] | None, marks: bool = True
) -> dict[tuple[str, str, str], Entry]:
    query = (
        sql.select(SUBMISSIONS.c.student_id, ASSIGNMENTS.c.name, NOTEBOOKS.c.name, COPIES.c.id)
        .add_columns(SUBMISSIONS.c.timestamp, COPIES.c.late_submission_penalty)
        .add_columns(
            *VERDICTS.c["basis", "fingerprint"], VERDICTS.c.verdict if marks else sql.null()
        )
        .join_from(COPIES, SUBMISSIONS)
        .join(ASSIGNMENTS, ASSIGNMENTS.c.id == SUBMISSIONS.c.assignment_id)
        .join(NOTEBOOKS, NOTEBOOKS.c.id == COPIES.c.notebook_id)
        .outerjoin(VERDICTS, VERDICTS.c.submitted_notebook_id == COPIES.c.id)
    )
    entries = {
        tuple(key): Entry(copy, timestamp, penalty or 0.0, basis or "", fingerprint or "", stored)
        for *key, copy, timestamp, penalty, basis, fingerprint, stored in db.execute(
            of_students(students, query)
        )
    }
    by_id = {entry.id: entry for entry in entries.values()}
    for table in (GRADES, COMMENTS) if marks else ():
        rows = sql.select(table, CELLS.c.name).join_from(table, CELLS)
        rows = rows.join(COPIES, COPIES.c.id == table.c.notebook_id).join(SUBMISSIONS)
        for row in db.execute(of_students(students, rows)):
            if entry := by_id.get(row.notebook_id):
                (entry.grades if table is GRADES else entry.comments)[row.name] = row
    return entries
