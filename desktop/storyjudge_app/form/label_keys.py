"""Which digits choose which label."""

from collections.abc import Sequence

from storyjudge_app.keys import key_of

MOST_KEYED = 27  # Longer lists are quicker to search than to read.


class LabelKeys:
    """The keys are 1 to 9, then 01 to 09, then 001 to 009. None begins another, so none needs Return after it.

    Labels that are numbers are their own keys, with a 0 in front where they differ in length.
    """

    def __init__(self, labels: Sequence[str]) -> None:
        if all(label.isascii() and label.isdigit() for label in labels):
            longest = max(map(len, labels))
            self._codes = [label.zfill(longest) for label in labels]
        else:
            self._codes = ["0" * (at // 9) + str(at % 9 + 1) for at in range(len(labels))]
        self._typed = ""

    def caption(self, at: int) -> str:
        return "".join(key_of(f"answer-{digit}") for digit in self._codes[at])

    def type_digit(self, digit: int) -> int | None:
        """The position of the label that this digit completes."""
        typed, self._typed = f"{self._typed}{digit}", ""
        if typed in self._codes:
            return self._codes.index(typed)
        if any(code.startswith(typed) for code in self._codes):
            self._typed = typed
        return None

    def forget(self) -> None:
        self._typed = ""
