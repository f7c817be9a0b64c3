"""Small pieces of English that messages share."""

from collections.abc import Iterable


def counted(number: int, noun: str, plural: str = "") -> str:
    """ "1 article", "2,870 articles"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def choices(names: Iterable[str]) -> str:
    """The end of a message about an unknown name."""
    known = list(names)
    if not known:
        return "There are none yet."
    return f"Choose from: {', '.join(known[:20])}{', …' if len(known) > 20 else '.'}"


def tidy(text: str) -> str:
    return " ".join(text.split())
