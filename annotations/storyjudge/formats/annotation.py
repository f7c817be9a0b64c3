"""What the tools' files have in common."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from storyjudge.model.problems import Where
from storyjudge.model.wording import tidy

LABEL = "label"  # The name of a question that has no other.


class LabelledSpan(NamedTuple):
    start: int
    end: int
    label: str


@dataclass
class Annotation:
    """One person's work on one text. With no judge, it only holds the place of a task that nobody did."""

    text: str
    judge: str
    item: str = ""  # Our own id, if the file came from here.
    article_id: str = ""
    choices: dict[str, str] = field(default_factory=dict)  # By question.
    spans: list[LabelledSpan] | None = None
    skipped: bool = False
    seconds: float | None = None
    note: str = ""
    where: Where = ""
    record: str = ""  # Which of the file's tasks it is for, where two of them may have the same text.
    data: Mapping[str, str] = field(default_factory=dict)  # What else the task shows.
    predicted: bool = False  # Whether it is a model's, and the judge is that model.
    score: float | None = None
    file: str = ""  # As the user knows it. This and the next are filled in after reading.
    path: str = ""

    def ids(self) -> dict[str, str]:
        return {name: value for name, value in (("item", self.item), ("article_id", self.article_id)) if value}

    def metadata(self) -> dict[str, str]:
        """For tools that have one nameless question."""
        question = next(iter(self.choices), LABEL)
        return self.ids() | ({"question": question} if question != LABEL else {})


def ids_in(data: Mapping[str, Any]) -> dict[str, Any]:
    return {name: str(data[name]) for name in ("item", "article_id") if data.get(name) is not None}


def one_label(labels: list[Any]) -> str:
    return " + ".join(sorted(map(str, labels)))


def code_point_offsets(text: str, *, wide: bool = True, folded: bool = False) -> dict[int, int]:
    """Our offset for each of a tool's, which counts UTF-16 units if `wide`, and CRLF as one if `folded`."""
    position, index_at = 0, dict[int, int]()
    for index, character in enumerate(text):
        index_at.setdefault(position, index)
        position += 0 if folded and text.startswith("\r\n", index) else 1 + (wide and character > "\uffff")
    index_at[position] = len(text)
    return index_at


def utf16_length(text: str) -> int:
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def checked_span(text: str, start: int, end: int, label: object, quote: str | None = None) -> LabelledSpan:
    """Tools count code points or UTF-16 units, and CRLF as one or two. The quoted text shows which."""
    if type(start) is not int or type(end) is not int or not 0 <= start < end:
        raise ValueError(f"{start}-{end} is not a span")
    if end <= len(text) and (quote is None or tidy(text[start:end]) == tidy(quote)):
        return LabelledSpan(start, end, str(label))
    for wide, folded in ((True, False), (False, True), (True, True)) if quote else ():
        index_at = code_point_offsets(text, wide=wide, folded=folded)
        if start in index_at and end in index_at and tidy(text[index_at[start] : index_at[end]]) == tidy(quote or ""):
            return LabelledSpan(index_at[start], index_at[end], str(label))
    raise ValueError(
        f"the span {start}-{end} {f'is not at the words {quote!r}' if quote else 'runs past the end of the text'}"
    )
