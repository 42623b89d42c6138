"""The arguments with which bubblewrap gives an entrant its own files and nothing else."""

import glob
import importlib.util
import os
import sys
from functools import cache
from pathlib import Path

from holdem_agents.user_code import OUR_PACKAGES
from holdem_arena.sandbox.rights import MEGABYTE, Rights
from holdem_env.kernels import cache_root

SCRATCH, SHARED_MEMORY = "/tmp", "/dev/shm"
_SHARED_MEGABYTES = 16  # enough for the locks of `multiprocessing`
# Not all of /usr and /etc: containers keep their project in the first, and keys in the second.
_SYSTEM = """/bin /sbin /lib* /usr/bin /usr/sbin /usr/lib* /usr/share /usr/local/bin /usr/local/lib*
/usr/local/share /etc/alternatives /etc/ld.so.cache /etc/localtime /etc/java*"""
_FOR_THE_INTERNET = """/etc/hosts /etc/resolv.conf /etc/nsswitch.conf /etc/ssl/certs
/etc/pki/tls/certs /etc/pki/ca-trust"""
_IN_A_PREFIX = "bin", "lib", "lib64", "libexec", "ssl", "pyvenv.cfg"


def _existing(patterns: str) -> list[str]:
    return [path for pattern in patterns.split() for path in glob.glob(pattern)]


@cache
def installed_paths() -> tuple[str, ...]:
    """The system's programs and libraries, this Python with its packages, and ours."""
    prefixes = sys.prefix, sys.base_prefix, Path(sys.executable).resolve().parents[1]
    paths = [os.path.join(prefix, name) for prefix in prefixes for name in _IN_A_PREFIX]
    paths += [path for path in sys.path if Path(path).name in ("site-packages", "dist-packages")]
    for spec in filter(None, map(importlib.util.find_spec, OUR_PACKAGES)):
        paths += spec.submodule_search_locations or ()
    return tuple(filter(os.path.exists, sorted({*_existing(_SYSTEM), *paths})))


def _mounts(rights: Rights, folder: str) -> list[str]:
    """`folder` is there to work in, with only what may be read in it."""
    shown = {*installed_paths(), *rights.readable, *_existing(_FOR_THE_INTERNET * rights.internet)}
    sources = {Path(path): Path(path).resolve() for path in shown}
    if root := cache_root():
        sources[Path(SCRATCH, ".cache", root.name)] = root
    mounts, emptied = dict[Path, list[str]](), set[Path]()
    hidden = [Path(path).resolve() for path in rights.hidden if os.path.exists(path)]
    for place, source in sources.items():
        if any(parent in sources for parent in place.parents):
            continue
        mounts[place] = ["--ro-bind-try", str(source)]
        for path in (path for path in hidden if source in path.parents):
            if path.is_dir():
                emptied.add(place / path.relative_to(source))
            else:
                mounts[place / path.relative_to(source)] = ["--ro-bind", os.devnull]
    mounts = {path: mounts[path] for path in mounts if emptied.isdisjoint(path.parents)}
    for place, source in sources.items():  # a grant reaches into what is otherwise hidden
        if not emptied.isdisjoint((place, *place.parents)):
            mounts[place] = ["--ro-bind-try", str(source)]
    if folder not in ("/", SCRATCH) and sources.keys().isdisjoint(Path(folder, "any").parents):
        emptied.add(Path(folder))
    emptied -= mounts.keys()
    mounts |= {path: ["--tmpfs"] for path in emptied}
    words = [word for path in sorted(mounts) for word in (*mounts[path], str(path))]
    return words + [word for path in sorted(emptied) for word in ("--remount-ro", str(path))]


def arguments(rights: Rights, folder: str) -> list[str]:
    """All but the command. Only the scratch folder and shared memory can be written to."""
    return [
        *("--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"),
        *["--share-net"] * rights.internet,
        *("--proc", "/proc", "--dev", "/dev"),
        *("--size", str(_SHARED_MEGABYTES * MEGABYTE), "--tmpfs", SHARED_MEMORY),
        *("--size", str(rights.limits.disk * MEGABYTE), "--tmpfs", SCRATCH),
        *_mounts(rights, folder),
        *("--remount-ro", "/proc", "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", folder),
    ]
