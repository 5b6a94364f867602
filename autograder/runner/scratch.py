"""The folder that student code writes in. Whatever is found there may be hostile."""

import errno
import os
import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from uuid import uuid4

MOST_FILES = 10_000
LEAST_FREE_BYTES = 2**20


def fill(scratch: Path, files: Mapping[str, bytes]) -> None:
    # Otherwise a full disk would show as an error in the student's code.
    if shutil.disk_usage(scratch).free < LEAST_FREE_BYTES:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(scratch))
    for name, content in files.items():
        relative = PurePosixPath(name)
        if relative.is_absolute() or ".." in relative.parts:
            raise ValueError(f"{name} is not a path inside the scratch folder")
        path = scratch / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)


def exceeds(scratch: Path, most_bytes: int, most_files: int) -> bool:
    """A folder that cannot be measured (locked, or nested too deep) counts as too large."""
    folders = [str(scratch)]
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    most_files -= 1
                    most_bytes -= _size(entry)
                    if most_files < 0 or most_bytes < 0:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError:
            return True
    return False


def _size(entry: os.DirEntry[str]) -> int:
    try:
        return entry.stat(follow_symlinks=False).st_size
    except FileNotFoundError:
        return 0


def empty(scratch: Path) -> None:
    """Unlike shutil.rmtree, this copes with any depth and any mode: it hoists folders to the top.

    No process may still be writing there.
    """
    folders = [scratch]
    while folders:
        folder = folders.pop()
        with os.scandir(folder) as listing:
            entries = list(listing)
        for entry in entries:
            path = Path(entry.path)
            if entry.is_dir(follow_symlinks=False):
                path.chmod(0o700)
                folders.append(path.rename(scratch / uuid4().hex))
            else:
                path.unlink()
        if folder != scratch:
            folder.rmdir()
