"""Splits a cell into top-level statements, saving what it can of one that does not parse."""

import ast
import re
from collections.abc import Callable

# Cell magics whose body is Python that runs in the notebook's namespace.
WRAPPER = re.compile(r"\A(\s*)%%(time|timeit|capture|prun)\b.*")
MOST_PARSES = 100


def statements(
    source: str, name: str, translate: Callable[[str], str]
) -> tuple[list[ast.stmt], SyntaxError | None]:
    """`translate` turns IPython's syntax into Python. Line numbers stay those of the cell."""
    while WRAPPER.match(source):
        source = WRAPPER.sub(r"\1", source)
    try:
        return ast.parse(source, name).body, None
    except SyntaxError:
        source = translate(source)
    try:
        return ast.parse(source, name).body, None
    except SyntaxError as error:
        lines = source.split("\n")
        offending = lines[min(error.lineno or 1, len(lines)) - 1]
        return ([] if offending[:1].isspace() else _parts_that_parse(lines, name)), error


def _parts_that_parse(lines: list[str], name: str) -> list[ast.stmt]:
    starts = [n for n, line in enumerate(lines) if line[:1].strip() and line[0] not in "#)]}"]
    found: list[ast.stmt] = []
    first, last = 0, len(lines)
    for _ in range(MOST_PARSES):
        try:
            found += ast.parse("\n" * first + "\n".join(lines[first:last]), name).body
        except SyntaxError as error:
            # Try again, stopping before the statement that holds the error.
            before = min(error.lineno or last, last)
            last = max((n for n in starts if first <= n < before), default=first)
            continue
        first, last = next((n for n in starts if n > last), len(lines)), len(lines)
        if first == last:
            break
    return found
