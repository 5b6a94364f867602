"""Keeps a student's text from steering a terminal or a table."""

import re

# Control characters, overrides of the writing direction, and halves of surrogate pairs.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def one_line(text: str, stand_in: str = " ") -> str:
    return _UNPRINTABLE.sub(stand_in, text)
