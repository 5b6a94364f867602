"""Collect from nbgrader's exchange only what belongs to the student that it is named after.

Stock nbgrader copies as the instructor and follows links, so a link to a solution or to a
classmate's work would be graded, and shown in the feedback. It also takes a hand-in made under
another student's name, with a warning.
"""

import os
import pwd
import shutil
import stat
from datetime import datetime
from pathlib import Path
from typing import Any

from nbgrader.exchange import ExchangeError
from nbgrader.exchange.default import ExchangeCollect
from nbgrader.utils import ignore_patterns


class CollectOwnFiles(ExchangeCollect):  # type: ignore[misc]
    def _path_to_record(self, path: str) -> dict[str, Any]:
        try:
            record: dict[str, Any] = super()._path_to_record(path)
            if os.lstat(path).st_uid == _uid(path) and not Path(path).is_symlink():
                return record
        except (ExchangeError, KeyError, OverflowError, ValueError):
            pass
        self.log.warning("Left out %r: it was not submitted by the account that it names.", path)
        return {"username": "", "timestamp": datetime.min}

    def copy_files(self) -> None:
        self.src_records: list[dict[str, Any]] = [r for r in self.src_records if r["username"]]
        super().copy_files()

    def do_copy(self, src: str, dest: str, log: object = None) -> None:
        rules, student = self.coursedir, _uid(src)
        ignored = ignore_patterns(rules.ignore, rules.include, rules.max_file_size, self.log)
        room = 1000 * rules.max_dir_size
        Path(dest).mkdir()
        for folder, folders, files in os.walk(src):
            unwanted = ignored(folder, folders + files)
            folders[:] = [name for name in folders if name not in unwanted]
            for path in (Path(folder, name) for name in files if name not in unwanted):
                try:
                    room -= _copy(path, Path(dest, path.relative_to(src)), student, room)
                except OSError as error:
                    self.log.warning("Left out %r: %s.", str(path), error.strerror or error)


def _uid(submission: str) -> int:
    return pwd.getpwnam(Path(submission).name.rsplit("+", 3)[0]).pw_uid


def _copy(source: Path, target: Path, owner: int, room: int) -> int:
    # Checked once it is open: until then the student could put something else in its place.
    with open(
        source, "rb", opener=lambda path, flags: os.open(path, flags | os.O_NONBLOCK)
    ) as file:
        status = os.fstat(file.fileno())
        if status.st_uid != owner or not stat.S_ISREG(status.st_mode):
            raise OSError("it is not a file of the student's own")
        if status.st_size > room:
            raise OSError("the hand-in is larger than CourseDirectory.max_dir_size")
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as copy:
            shutil.copyfileobj(file, copy)
    return status.st_size
