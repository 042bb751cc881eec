"""Writes a .tar.xz in pieces, and compresses only those that have changed since the last time.

xz reads streams that follow each other as one, so each piece is a stream of whole tar members.
"""

import hashlib
import io
import lzma
import subprocess
import tarfile
from collections.abc import Callable
from pathlib import Path

END_OF_TAR = bytes(2 * tarfile.BLOCKSIZE)


def members_of(files: list[Path], root: Path) -> bytes:
    """The same files always give the same bytes."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for path in files:
            info = tar.gettarinfo(path, str(path.relative_to(root.parent)))
            info.mtime = info.uid = info.gid = 0
            info.uname = info.gname = ""
            tar.addfile(info, io.BytesIO(path.read_bytes()) if info.isfile() else None)
        return buffer.getvalue()


def compressed(data: bytes, name: str, cache: Path, level: int) -> bytes:
    kept = cache / f"{name}.{level}.{hashlib.sha256(data).hexdigest()}.xz"
    if not kept.exists():
        command = ["xz", "--threads=0", "--x86", f"--lzma2=preset={level}"]
        stream = subprocess.run(command, input=data, stdout=subprocess.PIPE, check=True).stdout
        cache.mkdir(parents=True, exist_ok=True)
        for stale in cache.glob(f"{name}.{level}.*"):
            stale.unlink()
        draft = kept.with_suffix(".draft")
        draft.write_bytes(stream)
        draft.rename(kept)
    return kept.read_bytes()


def write(
    target: Path, root: Path, piece_of: Callable[[Path], str], cache: Path, level: int
) -> None:
    """Packs the folder `root`. `piece_of` is given each file's path within it."""
    pieces: dict[str, list[Path]] = {}
    for path in sorted(root.rglob("*")):
        if path.is_symlink() or path.is_file():
            pieces.setdefault(piece_of(path.relative_to(root)), []).append(path)
    streams = [
        compressed(members_of(files, root), f"{target.name}.{name}", cache, level)
        for name, files in pieces.items()
    ]
    target.write_bytes(b"".join(streams) + lzma.compress(END_OF_TAR))
