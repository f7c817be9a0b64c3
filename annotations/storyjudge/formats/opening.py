"""Getting at the text or bytes of a file, gzipped or not, and at the files in folders and archives."""

import gzip
import json
import zlib
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO, TextIOWrapper
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

from storyjudge.model import problems
from storyjudge.model.problems import Refusal, WrongEncoding, bad_line, check_expansion
from storyjudge_engine.errors import StoryjudgeError


@contextmanager
def _binary(path: Path, encoding: str | None = None) -> Iterator[Any]:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            yield file
    except UnicodeError:
        raise WrongEncoding(
            f"{path.name} is not {encoding or 'UTF-8'} text. Name its encoding (--encoding), such as cp1252 for "
            "a Western Windows file, or save it as UTF-8."
        ) from None
    except (OSError, EOFError, zlib.error) as error:
        raise StoryjudgeError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def _decoded(file: Any, encoding: str | None) -> TextIOWrapper:
    """UTF-8, or the kind of Unicode that the file's byte-order mark says, unless another encoding is named."""
    start = file.read(4)
    file.seek(0)
    try:
        return TextIOWrapper(file, encoding or json.detect_encoding(start), newline="")
    except LookupError:
        raise WrongEncoding(f"No encoding is called {encoding!r}. Try utf-8, utf-16 or cp1252.") from None


def read_lines(path: Path, encoding: str | None) -> Iterator[str]:
    most, total, blanks = problems.MAX_ROW_CHARACTERS, 0, 0
    with _binary(path, encoding) as raw, _decoded(raw, encoding) as file:
        check_expansion(path, _declared_size(path))
        for number, line in enumerate(iter(partial(file.readline, most + 1), ""), 1):
            if len(line) > most:
                raise bad_line(path, number, f"a row may have at most {most:,} characters")
            if (total := total + len(line)) > problems.EXPANSION_ALLOWANCE_BYTES:
                check_expansion(path, total)
            blanks += 1 if line.isspace() else -1
            if blanks > problems.MAX_BLANK_LINES:
                raise bad_line(path, number, f"there are over {problems.MAX_BLANK_LINES:,} blank lines. Remove them")
            yield line


def _declared_size(path: Path) -> int:
    """What a .gz says that it unpacks to, in its last four bytes. It may say too little, so reading checks too."""
    if path.suffix.lower() != ".gz":
        return 0
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 4))
        size = int.from_bytes(file.read(), "little")
    # In a file that was cut short, those bytes are noise. Deflate packs 1,032 to 1 at best.
    return size if size <= 1032 * path.stat().st_size else 0


def read_bytes(path: Path) -> bytes:
    with _binary(path) as file:
        size, most = path.stat().st_size, problems.MAX_WHOLE_FILE_BYTES
        enough = min(most, max(problems.EXPANSION_ALLOWANCE_BYTES, problems.MAX_EXPANSION * size)) + 1
        data: bytes = b"" if size > most else file.read(enough if path.suffix.lower() == ".gz" else -1)
    if max(size, len(data)) > most:
        raise bad_line(
            path, "", f"a file of this format may have at most {most // 10**6} MB. Split it, or use JSON Lines"
        )
    check_expansion(path, len(data))
    return data


def read_start(path: Path, encoding: str | None) -> str:
    """Enough to tell what a file is."""
    with _binary(path, encoding) as raw, _decoded(raw, encoding) as file:
        return file.read(4000)


def read_text(path: Path, encoding: str | None) -> str:
    """With its line ends as they are."""
    data = read_bytes(path)
    with _binary(path, encoding), _decoded(BytesIO(data), encoding) as file:
        return file.read()


def read_xml(data: bytes, name: str) -> bytes:
    """Entities are refused outright, so that no parser can be made to expand them."""
    if b"<!ENTITY" in data.replace(b"\0", b""):
        raise Refusal(name, "", "it declares XML entities, which are not read")
    return data


def parse_xml(data: bytes, name: str) -> Any:
    from lxml import etree

    try:
        return etree.fromstring(read_xml(data, name))
    except etree.XMLSyntaxError as error:
        raise Refusal(name, error.lineno or "", f"its XML is broken ({error.msg})") from None


@contextmanager
def open_archive(path: Path) -> Iterator[ZipFile]:
    """A zip file, or a workbook or document, which are zip files too. It cannot unpack to more than it declares."""
    try:
        with ZipFile(path) as archive:
            if len(archive.infolist()) > problems.MAX_ARCHIVE_FILES:
                raise bad_line(path, "", f"an archive may hold at most {problems.MAX_ARCHIVE_FILES:,} files")
            check_expansion(path, sum(member.file_size for member in archive.infolist()))
            yield archive
    except (BadZipFile, OSError, EOFError, zlib.error, RuntimeError, KeyError) as error:
        raise StoryjudgeError(f"{path} cannot be read: {getattr(error, 'strerror', None) or error}.") from None


def _visible(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        # Browsers keep a saved page's pictures and frames in NAME_files.
        is_page_parts = path.name.endswith("_files") and any(
            Path(f"{str(path)[:-6]}{end}").exists() for end in (".html", ".htm")
        )
        if path.name.startswith((".", "~$", "__MACOSX")) or is_page_parts:
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():
            yield from _visible(path)


def files_in(path: Path) -> Generator[tuple[Path, str], None, None]:
    """The file itself, or each one in a folder or a zip archive, with the name by which the user knows it."""
    if path.is_dir():
        for inner in _visible(path):
            folder = inner.parent.relative_to(path.parent).as_posix()
            yield from ((file, f"{folder}/{name}") for file, name in files_in(inner))
    elif path.suffix.lower() == ".zip":
        with TemporaryDirectory() as scratch:
            unpacked = Path(scratch, path.stem)
            unpacked.mkdir()
            with open_archive(path) as archive:
                archive.extractall(unpacked)
            yield from ((file, f"{path.name}/{file.relative_to(unpacked).as_posix()}") for file in _visible(unpacked))
    else:
        yield path, path.name
