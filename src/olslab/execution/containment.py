"""The operating system's walls around student code: Landlock for files, seccomp for the rest."""

import errno
import os
import site
import sys
import sysconfig
from pathlib import Path

from olslab.execution import limits
from olslab.locations import DATA, PACKAGE

# Linux 6.2, the first whose Landlock also guards against truncating a file.
_MIN_LANDLOCK_ABI = 3

_SYSTEM_FOLDERS = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/share/fonts /usr/share/zoneinfo /etc/ld.so.cache
    /sys/devices/system/cpu /sys/fs/cgroup /proc/cpuinfo /proc/meminfo /dev/urandom
"""
# Every other call fails. So there are no sockets, new processes, signals to others, shared
# memory that outlives the process, or changes to a file's owner, mode or times.
_SYSTEM_CALLS = """
    read readv pread64 write writev pwrite64 open openat close lseek dup dup2 dup3 pipe pipe2
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync fdatasync umask poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait
    epoll_pwait brk mmap munmap mremap mprotect madvise mbind futex set_robust_list rseq
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause alarm setitimer
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    getpid gettid getppid getuid geteuid getgid getegid getrandom getrlimit uname sysinfo getcpu
    sched_getaffinity sched_yield exit exit_group
"""


def why_unavailable() -> str | None:
    if sys.platform != "linux":
        return "it needs Linux"
    import py_landlock

    try:
        if py_landlock.get_abi_version() < _MIN_LANDLOCK_ABI:
            return "it needs Linux 6.2 or later"
    except py_landlock.LandlockError as error:
        return f"this kernel's Landlock is missing or switched off ({error})"
    try:
        import pyseccomp  # noqa: F401
    except (OSError, RuntimeError):
        return "the system library libseccomp is not installed"
    return None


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
    return [Path(path).resolve() for path in paths if os.path.exists(path)]


def contain(scratch: Path) -> None:
    """Confine this process for good. It must have only one thread."""
    import resource

    import psutil

    # The watchdog enforces the memory limit. This stops what grows faster than it looks.
    address_space = psutil.Process().memory_info().vms + 2 * limits.MEMORY_MB * 2**20
    for kind, most in (
        (resource.RLIMIT_AS, address_space),
        (resource.RLIMIT_FSIZE, limits.SCRATCH_MB * 2**20),
        (resource.RLIMIT_CORE, 0),
    ):
        hard = resource.getrlimit(kind)[1]
        resource.setrlimit(kind, (most if hard == resource.RLIM_INFINITY else min(most, hard),) * 2)
    _restrict_files(scratch)
    _restrict_system_calls()


def _restrict_files(scratch: Path) -> None:
    from py_landlock import AccessFs, Landlock

    # Not strict: what only newer kernels' Landlock covers, seccomp covers as well.
    rules = Landlock(strict=False).allow_read_write(scratch)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    for path in readable_paths():
        listing = AccessFs.READ_DIR if path.is_dir() else AccessFs(0)
        rules.add_path_rule(path, access=AccessFs.READ_FILE | listing)
    rules.apply()


def _restrict_system_calls() -> None:
    import fcntl
    import termios

    import pyseccomp as seccomp

    clone_thread = 0x10000
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for call in _SYSTEM_CALLS.split():
        rules.add_rule(seccomp.ALLOW, call)
    # A filter cannot read clone3's flags. ENOSYS makes the C library start threads with clone.
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")
    is_thread = seccomp.Arg(0, seccomp.MASKED_EQ, clone_thread, clone_thread)
    rules.add_rule(seccomp.ALLOW, "clone", is_thread)
    rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # reading only
    rules.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.LE, fcntl.F_SETFL))
    rules.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, fcntl.F_DUPFD_CLOEXEC))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        rules.add_rule(seccomp.ALLOW, "ioctl", seccomp.Arg(1, seccomp.EQ, request))
    rules.load()
