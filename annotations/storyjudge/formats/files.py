"""Writing a file so that it is whole or absent."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from storyjudge_engine.errors import StoryjudgeError


@contextmanager
def replacing(path: Path, *, make_folder: bool = False) -> Iterator[Path]:
    """Yield a draft to write, which takes the place of `path` if the block succeeds."""
    draft = path.with_name(f".{uuid4().hex}.part")
    try:
        if make_folder:
            path.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise StoryjudgeError(f"{path} cannot be written: {error.strerror or error}.") from error


def write_text(path: Path, text: str, encoding: str = "utf-8") -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding=encoding, newline="")
