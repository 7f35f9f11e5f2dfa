"""The operating system's walls around student code: Landlock for files, seccomp for the rest."""

import ctypes
import errno
import functools
import os
import site
import sys
import sysconfig
from pathlib import Path
from typing import Any

from olslab.execution import limits
from olslab.locations import DATA, PACKAGE

_SYSTEM_FOLDERS = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo /etc/ld.so.cache
    /sys/devices/system/cpu /sys/fs/cgroup /proc/cpuinfo /proc/meminfo /dev/urandom
"""
# Every other call fails. So there are no new sockets or processes, signals to others, shared
# memory that outlives the process, or changes to a file's owner, mode or times.
_SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 close lseek dup dup2 dup3 pipe pipe2 sendto recvfrom
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync fdatasync umask poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait
    epoll_pwait brk mmap munmap mremap mprotect madvise mbind futex set_robust_list rseq
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause alarm setitimer
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    getpid gettid getppid getuid geteuid getgid getegid getrandom getrlimit uname sysinfo getcpu
    sched_getaffinity sched_yield exit exit_group
"""
_PR_SET_NO_NEW_PRIVS = 38


@functools.cache
def readable_paths() -> list[Path]:
    """Python, its libraries, our package and the public data."""
    paths: list[str | Path] = [
        *_SYSTEM_FOLDERS.split(),
        *(sysconfig.get_path(part) for part in ("stdlib", "platstdlib", "purelib", "platlib")),
        *site.getsitepackages(),
        *([site.getusersitepackages()] if site.ENABLE_USER_SITE else []),
        Path(sys.base_prefix, "lib"),
        PACKAGE,
        DATA,
    ]
    return list({Path(path).resolve() for path in paths if os.path.exists(path)})


def prepare() -> None:
    """Do the slow part once, before any fork."""
    import py_landlock

    py_landlock.get_abi_version()
    readable_paths()
    _system_call_rules()


def contain(scratch: Path) -> None:
    """Confine this process for good. It must have only one thread."""
    import resource

    limit_memory()
    _lower(resource.RLIMIT_FSIZE, limits.SCRATCH_MB * 2**20)
    _lower(resource.RLIMIT_NOFILE, 1024)
    _lower(resource.RLIMIT_CORE, 0)
    _restrict_files(scratch)
    _system_call_rules().load()


def limit_memory() -> None:
    """The watchdog enforces the memory limit. This stops what grows faster than it looks."""
    import resource

    import psutil

    _lower(resource.RLIMIT_AS, psutil.Process().memory_info().vms + 2 * limits.MEMORY_MB * 2**20)


def _lower(kind: int, most: int) -> None:
    import resource

    hard = resource.getrlimit(kind)[1]
    resource.setrlimit(kind, (most if hard == resource.RLIM_INFINITY else min(most, hard),) * 2)


def _restrict_files(scratch: Path) -> None:
    """Asks only for what Landlock's first version has, so every kernel gets the same rules."""
    import py_landlock as landlock
    from py_landlock import AccessFs

    everything = AccessFs(2 * AccessFs.MAKE_SYM - 1)
    reading = AccessFs.READ_FILE | AccessFs.READ_DIR
    making = AccessFs.MAKE_REG | AccessFs.MAKE_DIR | AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR
    allowed = {path: reading if path.is_dir() else AccessFs.READ_FILE for path in readable_paths()}
    allowed[Path(os.devnull)] = AccessFs.READ_FILE | AccessFs.WRITE_FILE
    allowed[scratch] = reading | making | AccessFs.WRITE_FILE

    rules = landlock.create_ruleset(landlock.RulesetAttr(handled_access_fs=everything))
    for path, access in allowed.items():
        opened = os.open(path, os.O_PATH)
        landlock.add_rule(rules, landlock.PathBeneathAttr(allowed_access=access, parent_fd=opened))
        os.close(opened)
    ctypes.CDLL(None).prctl(_PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    landlock.restrict_self(rules, None)
    os.close(rules)


@functools.cache
def _system_call_rules() -> Any:
    import fcntl
    import termios

    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for call in _SYSTEM_CALLS.split():
        rules.add_rule(seccomp.ALLOW, call)
    # Landlock's first version lets O_TRUNC empty a file that is not opened for writing.
    for call, flags in (("open", 1), ("openat", 2)):
        rules.add_rule(seccomp.ALLOW, call, seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            is_writing = seccomp.Arg(flags, seccomp.MASKED_EQ, os.O_ACCMODE, mode)
            rules.add_rule(seccomp.ALLOW, call, is_writing)
    # A filter cannot read clone3's flags. ENOSYS makes the C library start threads with clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    clone_thread = 0x10000
    is_thread = seccomp.Arg(0, seccomp.MASKED_EQ, clone_thread, clone_thread)
    rules.add_rule(seccomp.ALLOW, "clone", is_thread)
    rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # reading only
    rules.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.LE, fcntl.F_SETFL))
    rules.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, fcntl.F_DUPFD_CLOEXEC))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        rules.add_rule(seccomp.ALLOW, "ioctl", seccomp.Arg(1, seccomp.EQ, request))
    return rules
