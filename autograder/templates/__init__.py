"""The text files that the kit writes into a course."""

from pathlib import Path

import jinja2

_ENVIRONMENT = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent),
    undefined=jinja2.StrictUndefined,
    keep_trailing_newline=True,
)


def render(name: str, **values: object) -> str:
    return _ENVIRONMENT.get_template(f"{name}.j2").render(values)
