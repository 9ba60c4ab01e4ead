"""Facts about this computer."""

import ctypes
import os
import platform
import re
import shutil
import sys
from pathlib import Path

import psutil
from numpy._core._multiarray_umath import __cpu_features__ as CPU_FEATURES

# What the portable llama.cpp is compiled for. Every processor with these also has the rest of its baseline.
INSTRUCTIONS = ("AVX2", "FMA3", "F16C")
NETWORK_SYSTEMS = re.compile(
    r"nfs4?|cifs|smb3|smbfs|afs|ceph|9p|davfs|lustre|vboxsf|fuse\.(sshfs|gvfsd-fuse|kio-fuse|rclone|s3fs|glusterfs)"
)
_DRIVE_REMOTE = 4


def missing_instructions() -> list[str]:
    if platform.machine().lower() not in {"x86_64", "amd64"}:
        return []
    return [name for name in INSTRUCTIONS if not CPU_FEATURES.get(name)]


def memory() -> int:
    return psutil.virtual_memory().total


def free_space(folder: Path) -> int:
    return shutil.disk_usage(_nearest(folder)).free


def is_writable(folder: Path) -> bool:
    nearest = _nearest(folder)
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def network_share(folder: Path) -> str | None:
    """The kind of share that the folder is on, or would be on once made."""
    folder = folder.resolve()
    if sys.platform == "win32":
        return "SMB" if ctypes.windll.kernel32.GetDriveTypeW(folder.anchor) == _DRIVE_REMOTE else None
    systems = {Path(each.mountpoint): each.fstype for each in psutil.disk_partitions(all=True)}
    system = next((systems[place] for place in (folder, *folder.parents) if place in systems), "")
    return system if NETWORK_SYSTEMS.fullmatch(system) else None


def load_error(library: str) -> str | None:
    """The loader's own words, which name the library or the dependency that it lacks."""
    try:
        ctypes.CDLL(library)
    except OSError as error:
        return str(error)
    return None


def _nearest(folder: Path) -> Path:
    folder = folder.absolute()
    return next(place for place in (folder, *folder.parents) if os.access(place, os.F_OK))
