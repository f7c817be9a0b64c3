"""Long lists in little memory."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import orjson

T = TypeVar("T")


def pack(value: object) -> bytes:
    # The copy gives back the spare room that orjson leaves after a short value.
    return bytes(memoryview(orjson.dumps(value)))


@dataclass(frozen=True)
class Packed(Sequence[T]):
    """Each value is held as JSON, in a fraction of the room, and is built when it is asked for."""

    packs: Sequence[bytes]
    build: Callable[[Any], T]

    def __len__(self) -> int:
        return len(self.packs)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return Packed(self.packs[index], self.build)
        return self.build(orjson.loads(self.packs[index]))

    def __iter__(self) -> Iterator[T]:
        return map(self.build, map(orjson.loads, self.packs))
