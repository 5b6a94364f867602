"""feedback/STUDENT/, laid out as `nbgrader release_feedback` expects it."""

import glob
import hashlib
import json
import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import msgspec

from autograder.disk import write_whole
from autograder.layout import STAMPS, Layout
from autograder.reports.feedback import page, section
from autograder.reports.pages import index_page
from autograder.results import StudentResult
from autograder.stamps import copy_stamps, stamps_in

# Both are in the first bytes of a page: see the template.
_OURS = b'<meta name="generator" content="descent-kit">'
_HEAD = 400


def _head(path: Path) -> bytes:
    try:
        with path.open("rb", buffering=0) as file:
            return file.read(_HEAD)
    except OSError:
        return b""


def _remove_other_pages(layout: Layout, student: str, kept: set[Path]) -> None:
    literal = replace(layout, root=Path(glob.escape(str(layout.root))))
    pattern = literal.folder(glob.escape(layout.feedback), glob.escape(student), "*") / "*.html"
    for path in map(Path, glob.glob(str(pattern))):  # noqa: PTH207 (the pattern is absolute)
        if path not in kept and _OURS in _head(path):
            path.unlink()
            if not any(path.parent.glob("*.html")):
                for name in STAMPS:
                    path.with_name(name).unlink(missing_ok=True)


def write_feedback(
    layout: Layout,
    result: StudentResult,
    language: str,
    folders: Mapping[str, Path],
    version: str = "",
) -> None:
    """Write a page for each notebook handed in, and index.html with all of them.

    `folders` gives each assignment's folder in submitted/. Nothing is rendered while the files
    are there and neither what they show nor `version` has changed.
    """
    student, index = result.student, index_page(layout, result.student.id)
    submitted = [notebook for notebook in result.notebooks if notebook.submitted]
    homes = {
        n.assignment: layout.folder(layout.feedback, student.id, n.assignment) for n in submitted
    }
    stamps = {assignment: stamps_in(folders.get(assignment)) for assignment in homes}
    shown = [replace(n, notes=()) if n.notes else n for n in result.notebooks]
    # Through JSON, so that a record read back from disk gives the digest of a fresh one.
    inputs = msgspec.to_builtins((student, shown, language, version, stamps), order="sorted")
    digest = hashlib.sha256(json.dumps(inputs).encode()).hexdigest()
    if digest.encode() in _head(index) and all(
        os.access(f"{homes[notebook.assignment]}/{name}", os.F_OK)
        for notebook in submitted
        for name in (f"{notebook.notebook}.html", *stamps[notebook.assignment])
    ):
        return

    sections = [section(notebook, language) for notebook in result.notebooks]
    pages = {
        homes[each.notebook.assignment] / f"{each.notebook.notebook}.html": each
        for each in sections
        if each.notebook.submitted
    }
    # The index vouches for the other files, so it goes first and comes back last.
    index.unlink(missing_ok=True)
    _remove_other_pages(layout, student.id, set(pages))
    for path, each in pages.items():
        write_whole(path, page(student, [each], language))
    for assignment, home in homes.items():
        copy_stamps(folders.get(assignment), home)
    write_whole(index, page(student, sections, language, digest))
