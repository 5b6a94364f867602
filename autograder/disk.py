"""Writing that a kill or a full disk cannot leave half done."""

import os
from pathlib import Path


def write_whole(path: Path, content: str | bytes) -> None:
    """Afterwards `path` holds the new content or, on any failure, still the old."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        draft.write_bytes(
            content if isinstance(content, bytes) else content.encode(errors="replace")
        )
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
