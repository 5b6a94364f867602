"""results/: the class report, and the grades as JSON and CSV."""

import base64
import hashlib
import os
import tomllib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from statistics import median
from urllib.parse import quote

from autograder.disk import write_whole
from autograder.layout import Layout
from autograder.reports import overview, pages
from autograder.reports.tables import grades_csv, results_json
from autograder.results import StudentResult
from course_lib import diagnosis


def _link(layout: Layout, student: str) -> str:
    path = Path(os.path.relpath(pages.index_page(layout, student), layout.results))
    return quote(os.fsencode(path.as_posix()))


def _report(layout: Layout, results: Sequence[StudentResult], title: str, simulated: bool) -> str:
    here = files("autograder.reports")
    script = (here / "templates" / "sort.js").read_text(encoding="utf-8")
    percentages = {result.student.id: overview.percentage(result) for result in results}
    known = [value for value in percentages.values() if value is not None]
    return (
        pages.templates()
        .get_template("report.html")
        .render(
            title=title,
            simulated=simulated,
            results=results,
            links={result.student.id: _link(layout, result.student.id) for result in results},
            attention=overview.attention(results),
            percentages=percentages,
            median=median(known) if known else None,
            distribution=overview.distribution(known),
            tallies=overview.tallies(results),
            mistakes=overview.common_mistakes(results),
            mistake_title=diagnosis.mistake_title,
            teaching=tomllib.loads((here / "teaching.toml").read_text(encoding="utf-8")),
            title_of=pages.notebook_title,
            label_of=pages.notebook_label,
            has_no_mark_yet=pages.has_no_mark_yet,
            points=lambda value: f"{round(value, 2) + 0.0:g}",
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


def write_results(
    layout: Layout, results: Sequence[StudentResult], title: str, simulated: bool = False
) -> None:
    """Write results.json, grades.csv and report.html."""
    write_whole(layout.results / "results.json", results_json(results))
    write_whole(layout.results / "grades.csv", grades_csv(results))
    write_whole(layout.results / "report.html", _report(layout, results, title, simulated))
