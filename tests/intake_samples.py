"""A small course in the kit's shape, and hand-ins for it."""

import json

from lms_samples import zipped

from autograder.intake import survey, take_in
from autograder.layout import Layout
from autograder.master import Master

STAGES = {
    "01_cost": ("predict", "cost"),
    "02_derivative_a": ("derivative_a",),
    "04_update_loop": ("step", "gradient_descent"),
}


def cell(source, grade_id=None, kind="code", id=None, **settings):
    metadata = {"nbgrader": {"grade_id": grade_id, **settings}} if grade_id else {}
    return {"cell_type": kind, "id": id or grade_id or "", "metadata": metadata, "source": source}


def cells_of(stage, answer=None, language="en"):
    body = "raise NotImplementedError()" if answer is None else f"return {answer}"
    cells = [
        cell(f'start("{stage}", "{language}")', "setup", locked=True),
        cell(f"# {stage} ({language})", kind="markdown", id=f"{stage}-title"),
    ]
    for name in STAGES[stage]:
        cells += [
            cell(f'def {name}(x):\n    """{language}"""\n    {body}', name, solution=True),
            cell(f'check("{name}")', f"{name}_check", grade=True, points=1),
        ]
    return cells


def saved(cells):
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4}, indent=1).encode()


def notebook(stage="01_cost", answer=1, language="en"):
    """With `answer` None, the untouched notebook."""
    return saved(cells_of(stage, answer, language))


MASTERS = [
    Master.of(
        stage,
        stage,
        json.loads(notebook(stage, None)),
        {f"{name}_check": f'hidden_test("{name}")' for name in names},
        {"penguins.csv": b"mass\n"},
    )
    for stage, names in STAGES.items()
]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def snapshot(folder):
    return {
        path.relative_to(folder).as_posix(): (path.read_bytes(), path.stat().st_ino)
        for path in folder.rglob("*")
        if path.is_file()
    }


def looks(submission):
    notes = [*submission.notes, *(note for handin in submission.handins for note in handin.notes)]
    return [note.text for note in notes if note.look]


class Course:
    def __init__(self, folder, masters=MASTERS, **layout):
        self.folder, self.masters, self.downloads = folder, masters, 0
        self.layout = Layout(folder / "course", **layout)
        self.layout.root.mkdir()

    def take(self, files, worksheet=None, as_zip=True):
        self.downloads += 1
        source = self.folder / f"download{self.downloads}"
        if as_zip:
            source = source.with_suffix(".zip")
            source.write_bytes(zipped(files))
        else:
            write(source, files)
        return take_in(self.layout, self.masters, source, worksheet)

    def submit(self, files):
        """Straight into submitted/, as nbgrader collects."""
        write(self.layout.root / "submitted", files)

    def survey(self, only=None):
        return {found.student.id: found for found in survey(self.layout, self.masters, only)}

    def chosen(self):
        """Each hand-in's bytes, or else its problem, by student and assignment."""
        return {
            (id, handin.assignment): handin.problem or handin.path.read_bytes()
            for id, submission in self.survey().items()
            for handin in submission.handins
        }
