"""The course's pictures."""

from course_lib.pictures.descents import descent_picture, paths_picture

__all__ = ["descent_picture", "paths_picture"]
