"""The system calls that student code may make. One that is not named here does not exist for it."""

import errno
import mmap
import os
import socket
from contextlib import suppress

from seccompy import Action, ArgCmp, CmpOp, Filter, FilterFlag, syscall_nr

# Landlock rules on the paths that these take.
FILES = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek close close_range
    open openat creat stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2
    getdents getdents64 getcwd chdir fchdir readlink readlinkat mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 link linkat symlink symlinkat ftruncate fsync fdatasync flock umask
    fadvise64 sendfile dup dup2 dup3 pipe pipe2 execve
"""
MEMORY = "brk mmap munmap mremap mprotect madvise msync membarrier"
WAITING = """
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    epoll_pwait2 eventfd eventfd2 futex nanosleep clock_nanosleep pause wait4 waitid sched_yield
    restart_syscall
"""
SOCKET_PAIRS = "sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt"
ITSELF = """
    exit exit_group rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend
    rt_sigtimedwait sigaltstack alarm setitimer getitimer arch_prctl set_tid_address set_robust_list
    rseq getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    capget getrlimit setrlimit getrusage times sched_getaffinity getcpu
"""
MACHINE = "clock_gettime clock_getres gettimeofday time getrandom uname sysinfo"

# The grader's gate decides on these, and on new processes.
SIGNALLING = ("kill", "tkill", "tgkill")

# Landlock does not see these (truncate only since Linux 6.2), so they are refused everywhere.
METADATA = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes utimensat futimesat
    truncate
"""
ATTRIBUTES = """
    setxattr lsetxattr fsetxattr getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr
    removexattr lremovexattr fremovexattr fallocate
"""
NETWORK = "socket socketpair connect bind listen accept accept4"

HARMLESS_IOCTLS = (0x541B, 0x5421, 0x5450, 0x5451)  # FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
# Duplicates, flags and locks. The others send signals (F_SETOWN, leases) or pin memory.
HARMLESS_FCNTLS = (0, 1, 2, 3, 4, 5, 6, 7, 36, 37, 38, 1030)
# CLONE_PARENT, CLONE_UNTRACED and each kind of namespace.
ODD_CLONES = 0x8000 | 0x800000 | 0x7E020000
GET_NOTIF_SIZES = 3
SHARED_ANONYMOUS = mmap.MAP_SHARED | mmap.MAP_ANONYMOUS


def student_filter() -> Filter:
    """For each call, the first rule that matches wins."""
    rules = Filter(Action.ERRNO | errno.ENOSYS, flags=FilterFlag.NEW_LISTENER)

    for name, flags in (("open", 1), ("openat", 2)):
        for call in _native(name):
            # Old Landlock lets a file be emptied by opening it for anything but writing.
            for mode in (os.O_RDONLY, os.O_ACCMODE):
                emptying = _bits(flags, mode | os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC)
                rules.errno(call, errno.EACCES, args=[emptying])
    # Such memory can be held where no limit counts it.
    rules.errno("mmap", errno.ENOMEM, args=[_bits(3, SHARED_ANONYMOUS, SHARED_ANONYMOUS)])
    for call in _native(FILES, MEMORY, WAITING, SOCKET_PAIRS, ITSELF, MACHINE):
        rules.allow(call)

    for request in HARMLESS_IOCTLS:
        rules.allow("ioctl", args=[_bits(1, request)])
    rules.errno("ioctl", errno.ENOTTY)
    for command in HARMLESS_FCNTLS:
        rules.allow("fcntl", args=[_bits(1, command)])
    rules.allow("prlimit64", args=[_bits(0, 0)])
    rules.allow("seccomp", args=[_bits(0, GET_NOTIF_SIZES)])  # asked while the filter is loaded
    # One end of a datagram pair could still write to any address.
    rules.allow("socketpair", args=[_bits(0, socket.AF_UNIX), _bits(1, socket.SOCK_STREAM, 0xF)])

    rules.notify("clone", args=[_bits(0, 0, ODD_CLONES)])
    for call in _native(*SIGNALLING, "fork vfork"):
        rules.notify(call)
    # These succeed and do nothing: nothing leaves the process group, which is killed as one.
    for call in _native("setsid setpgid"):
        rules.errno(call, 0)
    for call in _native(METADATA, NETWORK, "fcntl prlimit64 clone"):
        rules.errno(call, errno.EPERM)
    for call in _native(ATTRIBUTES):
        rules.errno(call, errno.ENOTSUP)
    return rules


def _bits(argument: int, value: int, mask: int = 0xFFFFFFFF) -> ArgCmp:
    return ArgCmp(argument, CmpOp.MASKED_EQ, value, mask)


def _native(*groups: str) -> list[int]:
    """ARM lacks the older calls."""
    numbers = []
    for name in " ".join(groups).split():
        with suppress(ValueError):
            numbers.append(syscall_nr(name))
    return numbers
