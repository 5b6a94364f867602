"""The instructor's side of the kit.

This module imports nothing else: the process that student code is forked from loads it too.
"""
