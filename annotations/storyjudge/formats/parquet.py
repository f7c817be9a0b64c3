"""The rows of a Parquet file, as JSON would give them."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any

import orjson

from storyjudge.formats.columns import Row
from storyjudge.model.problems import Where, bad_line, check_expansion
from storyjudge_engine.errors import StoryjudgeError

_MAGIC = b"PAR1"
_ROWS_AT_ONCE = 256


def parquet_records(path: Path) -> Iterator[tuple[Where, Row]]:
    number, size = 0, 0
    for lines in _batches(path):
        check_expansion(path, size := size + len(lines))
        for line in lines.splitlines():
            number += 1
            yield f"row {number}", {name: _whole(value) for name, value in orjson.loads(line).items()}


def _whole(value: Any) -> Any:
    """pandas stores a column of whole numbers as floats if one is missing."""
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**53 else value


def _is_whole_file(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(len(_MAGIC))
        file.seek(max(len(_MAGIC), path.stat().st_size - len(_MAGIC)))
        return start == file.read() == _MAGIC


def _with_text(batch: Any) -> Any:
    """Older writers store text as bytes, which would come out as hexadecimal."""
    from arro3.core import DataType

    for at, name in enumerate(batch.column_names):
        column = batch.column(at)
        if DataType.is_binary(column.type) or DataType.is_large_binary(column.type):
            text = column.cast(DataType.large_string())
            if text.null_count == column.null_count:  # Else some of it is not text.
                batch = batch.set_column(at, name, text)
    return batch


def _batches(path: Path) -> Iterator[bytes]:
    """As JSON Lines, in which times, decimals and nested values have their usual spelling."""
    from arro3.io import read_parquet, write_ndjson

    try:
        if not _is_whole_file(path):
            raise ValueError("it is not Parquet, or is cut short")
        for batch in read_parquet(path, batch_size=_ROWS_AT_ONCE):
            write_ndjson(_with_text(batch), lines := BytesIO(), explicit_nulls=True)
            yield lines.getvalue()
    except OSError as error:
        raise StoryjudgeError(f"{path} cannot be read: {error.strerror or error}.") from None
    except (GeneratorExit, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A damaged file makes the library's Rust panic, which is not an Exception.
        raise bad_line(path, "", error) from None
