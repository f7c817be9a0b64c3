"""Writing a file so that it is whole or absent."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4
from xml.etree.ElementTree import Element, tostring

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.text.tokens import MARKS

# On Windows these name devices, with any extension.
_DEVICE = re.compile(r"^(con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?= *(?:\.|$))", re.IGNORECASE)
_LONGEST_NAME = 200  # Bytes. Most systems allow 255, and an extension follows.


def sync(path: Path) -> None:
    """Put a file, or a folder's list of names, on the disk, so that a power cut cannot leave it empty."""
    if path.is_dir():
        with suppress(OSError):  # Windows and many shares cannot sync a folder.
            _sync(path, os.O_RDONLY)
    else:
        _sync(path, os.O_RDWR)


def _sync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
        if sys.platform == "darwin":
            import fcntl

            with suppress(OSError):  # There, fsync stops at the drive's cache. Shares have nothing more.
                fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path, *, make_folder: bool = False) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` if the block succeeds."""
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
            sync(path.parent.parent)
        try:
            yield draft
            sync(draft)
            draft.replace(path)
            sync(path.parent)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StoryjudgeError(f"{path} cannot be written: {error.strerror or error}.") from error


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding=encoding, newline="")


def write_xml(path: Path, root: Element) -> None:
    """Without the control characters that XML cannot hold."""
    text = re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "", tostring(root, encoding="unicode"))
    write_text(path, f'<?xml version="1.0" encoding="UTF-8"?>\n{text}')


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Yield a draft to fill, which becomes `path` if the block succeeds. Nothing that is there is replaced."""
    try:
        if path.is_file() or (path.exists() and any(path.iterdir())):
            raise StoryjudgeError(f"{path} exists, and is not an empty folder.")
        with TemporaryDirectory(dir=path.parent, prefix=".") as scratch:
            (draft := Path(scratch, "draft")).mkdir()
            yield draft
            for inner in (*draft.rglob("*"), draft):
                sync(inner)
            if path.exists():
                path.rmdir()
            draft.rename(path)
            sync(path.parent)
    except OSError as error:
        raise StoryjudgeError(f"{path} cannot be written: {error.strerror or error}.") from error


def file_names(names: Iterable[str]) -> list[str]:
    """For each, a name that every system allows, and no two that some system takes for the same."""
    taken: dict[str, str] = {}
    for number, name in enumerate(names, 1):
        safe = re.sub(rf"[^\w{MARKS} .@~-]+", "-", unicodedata.normalize("NFC", name))[:80]
        safe = safe.encode()[:_LONGEST_NAME].decode(errors="ignore").strip(" .") or "-"
        safe = _DEVICE.sub(r"\1_", safe)
        while safe.casefold() in taken:
            safe += f"-{number}"
        taken[safe.casefold()] = safe
    return list(taken.values())
