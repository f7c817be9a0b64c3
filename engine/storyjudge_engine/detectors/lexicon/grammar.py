"""Shows text as the grammar of `events` sees it. Nothing else here knows how that grammar works."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.extractor import Extractor
from storyjudge_engine.detectors.events.grammar.groups import build_groups, members
from storyjudge_engine.detectors.events.grammar.pack import Pack
from storyjudge_engine.detectors.events.grammar.roles import fill_roles
from storyjudge_engine.detectors.events.grammar.sentences import Sentence, classify, sentences
from storyjudge_engine.detectors.events.grammar.units import Unit
from storyjudge_engine.detectors.events.taxonomy import PEOPLE, TYPES
from storyjudge_engine.detectors.lexicon.proposals import Span
from storyjudge_engine.records import Article, Candidate

SINGULAR, PLURAL = "one", "many"
_SENTENCES = 8
_LONGEST = 3000  # Code points.
_GROUPS = ("people", "targets", "weapons")
_PUNCTUATION = ("comma", "colon", "dash")


class Term(NamedTuple):
    """A word, or a phrase that the pack lists."""

    text: str
    span: Span
    is_capital: bool | None  # Unknown at the start of a sentence, and where most words have capitals.


class Piece(NamedTuple):
    """What one element of a pattern matches."""

    element: str  # Empty if no proposed pattern may hold it.
    span: Span
    is_content: bool  # Able to trigger a pattern, as "the" and "was" are not.
    group: str = ""  # For a noun phrase: people, targets or weapons.
    number: int | None = None
    text: str = ""
    roles: frozenset[str] = frozenset()  # Those that the pack gives it already.
    is_used: bool = False  # For a word: whether it stands in a match of the pack's.


class Grammar:
    """A language pack with the project's lexicon."""

    def __init__(self, pack: Pack, lexicon: Sequence[Candidate]) -> None:
        self._pack, self._lexicon, self.lang = pack, lexicon, pack.lang
        self.people = {"person", *PEOPLE.parents}
        self.types = set(TYPES.parents)
        self.categories = pack.word_classes | self.people | self.types
        self._content = (pack.word_classes & pack.triggers) | {"weapon", "target"}
        self.open_categories = self._content | self.people | self.types

    def with_entry(self, entry: Candidate) -> "Grammar":
        """The grammar as `events` would load it, were this entry accepted."""
        lexicon = [*self._lexicon, entry]
        sample = Article("", lang=self.lang)
        return Grammar(Extractor([sample], Context(named={"lexicon": lexicon})).pack_of(sample) or self._pack, lexicon)

    def normal(self, phrase: str) -> str:
        return " ".join(word for sentence in sentences(phrase, self._pack) for word in sentence.words)

    def classes(self, term: str) -> set[str]:
        """The lists that hold a term and, for a noun of people, its number."""
        found: set[str] = set()
        words = term.split(" ")  # A stray soft hyphen is a token whose normal spelling is empty.
        for lexicon in (self._pack.words, self._pack.signals):
            _, end, classes = next(lexicon.scan(words))
            for kind, _, name in (one.rpartition("=") for one in classes if end == len(words) and one[0] != "="):
                if kind in ("concept", "type", "hint") or (not kind and name.replace("_", " ") not in self.people):
                    found.add(name)
        return found

    def terms(self, article: Article) -> Iterator[list[Term]]:
        """Sentence by sentence."""
        for field, text, (words, spans) in self._sentences(article):
            has_case = sum(text[start].islower() for start, _ in spans) * 2 > len(spans)
            yield [
                Term(
                    "0" if words[first][:1].isdecimal() else " ".join(words[first:last]),
                    Span(article.id, field, spans[first][0], spans[last - 1][1]),
                    text[spans[first][0]].isupper() if has_case and first else None,
                )
                for first, last, _ in self._pack.words.scan(words)
            ]

    def pieces(self, article: Article, wanted: Collection[Span] | None = None) -> Iterator[list[Piece]]:
        """Each sentence that has a noun phrase or, if some are `wanted`, one of those."""
        for field, text, sentence in self._sentences(article):
            whole = Span(article.id, field, sentence.spans[0][0], sentence.spans[-1][1])
            if wanted is not None and not any(map(whole.holds, wanted)):
                continue
            units = build_groups(classify(sentence, text, self._pack), self._pack)
            if all(unit.classes.isdisjoint(_GROUPS) for unit in units):
                continue
            filled = list(fill_roles(units, self._pack))
            yield [
                self._piece(
                    unit,
                    text[unit.start : unit.end],
                    Span(article.id, field, unit.start, unit.end),
                    frozenset(one.role for one in filled if one.group is unit),
                )._replace(is_used=any(one.span[0] <= unit.start < one.span[1] for one in filled))
                for unit in units
            ]

    def _piece(self, unit: Unit, text: str, span: Span, roles: frozenset[str]) -> Piece:
        if group := next((name for name in _GROUPS if name in unit.classes), ""):
            numbers = [member.number for member in members(unit, self._pack)] if group == "people" else [None]
            # A bare name is as often a place as one person.
            is_name = all("name" in leaf.classes for leaf in unit.leaves())
            number = None if is_name or None in numbers else sum(filter(None, numbers))
            return Piece(f"@{group}", span, False, group, number, text, roles)
        listed = sorted(unit.classes & self._pack.word_classes)
        content = [name for name in listed if name in self._content]
        word = self._pack.spelling.normal(text)
        if "be" in listed and not content:
            return Piece("@be", span, False)
        if word.isalpha() and not unit.parts and unit.value is None and "name" not in unit.classes:
            return Piece(word, span, bool(content) or "word" in unit.classes)
        # A listed phrase can be matched only by its class.
        names = [*content, *listed, *(name for name in _PUNCTUATION if name in unit.classes)]
        return Piece(f"@{names[0]}" if names else "", span, bool(content))

    def _sentences(self, article: Article) -> Iterator[tuple[str, str, Sentence]]:
        for field, text in (("title", article.title), ("text", article.text)):
            for sentence in islice(sentences(text[:_LONGEST], self._pack), _SENTENCES):
                yield field, text, sentence


def by_language(articles: Sequence[Article], context: Context) -> Iterable[tuple[Grammar, list[Article]]]:
    """The articles of each language that has a pack."""
    extractor = Extractor(articles, context)
    extractor.require_a_pack()
    if extractor.unread:
        context.findings.setdefault("notes", []).append(f"Articles with no language pack: {extractor.unread_text()}.")
    found: dict[Pack, list[Article]] = {}
    for article in articles:
        if pack := extractor.pack_of(article):
            found.setdefault(pack, []).append(article)
    return [(Grammar(pack, context.named.get("lexicon", ())), written) for pack, written in found.items()]
