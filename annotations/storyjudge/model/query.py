"""A search as it was typed, and as a tree. NOT binds most tightly, then AND (or a space), then OR."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from storyjudge.model.folding import folded_words
from storyjudge_engine.errors import StoryjudgeError

MAX_DEPTH = 10
MAX_CHARACTERS = 10_000
_OPERATORS = ("AND", "OR", "NOT")
_TOKEN = re.compile(r'"[^"]*"\*?|[()]|[^\s"()]+')
_AS_ASCII = str.maketrans("“”„«»（）\0", '"""""() ')


@dataclass(frozen=True)
class Term:
    """A word or a phrase. A final * makes it a prefix."""

    text: str


@dataclass(frozen=True)
class Not:
    part: "Query"


@dataclass(frozen=True)
class And:
    parts: tuple["Query", ...]


@dataclass(frozen=True)
class Or:
    parts: tuple["Query", ...]


Query = Term | Not | And | Or


def parse(search: str) -> Query | None:
    """None for an empty search."""
    if len(search) > MAX_CHARACTERS:
        raise StoryjudgeError(f"A search may have at most {MAX_CHARACTERS:,} characters.")
    if not search.strip():
        return None
    # Punctuation that stands alone, as in a pasted headline, is passed over.
    typed = _TOKEN.findall(search.translate(_AS_ASCII))
    tokens = deque(token for token in typed if token in ("(", ")") or folded_words(token))
    if not tokens:
        raise StoryjudgeError("The search has no letter, digit or emoji to look for.")
    query = _alternatives(tokens, "", 0)
    if tokens:
        raise StoryjudgeError("The search has a ) with no ( before it.")
    return query


def _alternatives(tokens: deque[str], after: str, depth: int) -> Query:
    parts = [_requirements(tokens, after, depth)]
    while tokens and tokens[0] == "OR":
        parts.append(_requirements(tokens, tokens.popleft(), depth))
    return Or(tuple(parts)) if len(parts) > 1 else parts[0]


def _requirements(tokens: deque[str], after: str, depth: int) -> Query:
    parts = [_operand(tokens, after, depth)]
    while tokens and tokens[0] not in ("OR", ")"):
        parts.append(_operand(tokens, tokens.popleft() if tokens[0] == "AND" else "", depth))
    return And(tuple(parts)) if len(parts) > 1 else parts[0]


def _operand(tokens: deque[str], after: str, depth: int) -> Query:
    if depth > MAX_DEPTH:
        raise StoryjudgeError(f"Brackets and NOTs in a search may be nested at most {MAX_DEPTH} deep.")
    token = tokens.popleft() if tokens else ""
    if token in ("", ")", "AND", "OR"):
        place, sign = ("after", after) if after else ("before", token)
        advice = f" To find the word itself, write {sign.lower()}." if sign in _OPERATORS else ""
        raise StoryjudgeError(f"The search needs a word {place} {sign}.{advice}")
    if token == "NOT":
        return Not(_operand(tokens, token, depth + 1))
    if token == "(":
        inner = _alternatives(tokens, token, depth + 1)
        if not tokens:
            raise StoryjudgeError("The search has a ( that is never closed.")
        tokens.popleft()
        return inner
    return Term(token.replace('"', ""))


def wanted_terms(query: Query) -> list[str]:
    """All but those under a NOT."""
    if isinstance(query, Term):
        return [query.text]
    return [] if isinstance(query, Not) else [term for part in query.parts for term in wanted_terms(part)]


def matches(query: Query, name: str) -> bool:
    """For a short name that is not in the index. Part of a word is enough."""
    match query:
        case Term(text):
            return " ".join(folded_words(text)) in " ".join(folded_words(name))
        case Not(part):
            return not matches(part, name)
        case And(parts):
            return all(matches(part, name) for part in parts)
        case Or(parts):
            return any(matches(part, name) for part in parts)


def quoted(phrases: Iterable[str]) -> list[str]:
    """Each as a search for that phrase, whatever signs it has. One with no words is left out."""
    return list(dict.fromkeys(f'"{words}"' for phrase in phrases if (words := " ".join(folded_words(phrase)))))
