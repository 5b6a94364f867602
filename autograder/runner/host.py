"""Whether this machine can confine, and the error for when it lets us down."""

import platform
import sys
from concurrent.futures import ThreadPoolExecutor


class RunnerFault(Exception):
    """The grader or its machine failed. It says nothing about the hand-in."""


def why_unconfinable() -> str | None:
    """None where student code can be confined, else a clause that says why not."""
    if sys.platform != "linux":
        system = {"darwin": "macOS", "win32": "Windows"}.get(sys.platform, sys.platform)
        return f"confinement needs Linux, and this is {system}"
    if platform.machine() not in ("x86_64", "aarch64") or sys.maxsize < 2**32:
        return "confinement needs a 64-bit Python on an x86 or ARM processor"
    # Both mechanisms bind only the thread that asks, so a throwaway one can try them for real.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(_try_mechanisms).result()


def _try_mechanisms() -> str | None:
    import landlockpy
    import seccompy

    try:
        if listener := seccompy.Filter(flags=seccompy.FilterFlag.NEW_LISTENER).load():
            listener.close()
    except OSError as error:
        return f"this kernel or container refuses a supervised seccomp filter ({error.strerror})"
    try:
        with landlockpy.Ruleset() as rules:
            rules.restrict()
    except OSError:
        return (
            f"Landlock is missing, switched off or forbidden on this kernel ({platform.release()}; "
            "it came with Linux 5.13)"
        )
    return None
