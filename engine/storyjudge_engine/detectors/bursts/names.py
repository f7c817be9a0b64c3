"""Finds the names in articles, by their capitals or with a trained model."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from storyjudge_engine.contract import Context
from storyjudge_engine.language.analysis import analyse
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Article
from storyjudge_engine.text.wording import Opening, clauses, is_content
from storyjudge_engine.text.words import cased_words, lower

_FIGURES = frozenset(("DATE", "TIME", "PERCENT", "MONEY", "QUANTITY", "ORDINAL", "CARDINAL"))
_TITLE_CASE = 0.75  # The share of longer words with a capital above which capitals say nothing.
_MAIN_OWNER = 0.7


def names_by_capitals(openings: Sequence[Opening], progress: Progress) -> list[list[str]]:
    """Runs of capitalised words that the corpus also capitalises where nothing obliges it to."""
    leaning: Counter[str] = Counter()
    for opening in paced(openings, "Learning capitals", progress):
        for text in (opening.title, opening.text):
            capitals = [word[0].isupper() for word in cased_words(text)[1:] if len(word) > 3]
            if sum(capitals) < _TITLE_CASE * len(capitals):
                for word in (word for clause in clauses(text) for word in clause[1:]):
                    leaning[lower(word)] += 1 if word[0].isupper() else -1

    def names(opening: Opening) -> Iterator[str]:
        def is_name(word: str) -> bool:
            return word[0].isupper() and leaning[lower(word)] > 0 and is_content(lower(word), opening.lang)

        for clause in clauses(f"{opening.title}\n{opening.text}"):
            yield from (" ".join(run) for named, run in groupby(clause, is_name) if named)

    return [list(names(opening)) for opening in paced(openings, "Finding names", progress)]


def names_by_model(articles: Sequence[Article], openings: Sequence[Opening], context: Context) -> list[list[str]]:
    cut = [article._replace(**opening._asdict()) for article, opening in zip(articles, openings, strict=True)]
    found = []
    for parsed in analyse(cut, context, "entities", require_model=True):
        entities = (entity.text for entity in (*parsed.title.ents, *parsed.text.ents) if entity.label_ not in _FIGURES)
        found.append([name for entity in entities if (name := _trimmed(entity, parsed.lang))])
    return found


def short_forms(uses: Counter[str]) -> dict[str, str]:
    """Maps "ada lovelace" to "lovelace", if that is used alone and she is by far its commonest owner."""
    endings = {name: name.rpartition(" ")[2] for name in uses if " " in name}
    ending_uses: Counter[str] = Counter()
    for name, ending in endings.items():
        ending_uses[ending] += uses[name]
    return {
        name: ending
        for name, ending in endings.items()
        if uses[ending] and uses[name] >= _MAIN_OWNER * ending_uses[ending]
    }


def _trimmed(name: str, lang: str) -> str:
    """Without stop words at either end."""
    parts = cased_words(name)
    kept = [at for at, word in enumerate(parts) if is_content(lower(word), lang)]
    return " ".join(parts[kept[0] : kept[-1] + 1]) if kept else ""
