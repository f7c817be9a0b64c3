"""Extracts from each article with the pack for its language, and caches the results between runs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from functools import partial
from hashlib import blake2b
from itertools import islice
from typing import NamedTuple, TypeVar

import orjson

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.extraction import LEAD, Extraction, extract, has_trigger, lead_length
from storyjudge_engine.detectors.events.grammar.pack import Addition, Pack, load_pack, pack_languages
from storyjudge_engine.detectors.events.grammar.sentences import tokenize
from storyjudge_engine.detectors.events.settings import EVENTS
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.language.identify import UNKNOWN, language_code, languages_of
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article, Candidate

T = TypeVar("T")

_CACHE_BATCH = 1000
_LONGEST_TITLE = 300
_HARM_CUES = ("cue=death", "cue=injury")
_SECONDS_A_TRIGGER, _SECONDS_A_SENTENCE, _SECONDS_A_JOB = 0.0003, 0.0003, 0.15


class Report(NamedTuple):
    """An article with what it says."""

    article: Article
    extraction: Extraction


class Extractor:
    def __init__(self, articles: Sequence[Article], context: Context) -> None:
        self._context = context
        self._additions = _additions(context.named.get("lexicon", ()))
        self.languages = context.memoize("languages", None, lambda: _languages(articles, context))
        for lang in self._additions:
            self._pack(lang)  # A bad entry is reported even if no article is in its language.
        self.unread = Counter(lang for lang in self.languages.values() if lang not in (*pack_languages(), UNKNOWN))

    def require_a_pack(self) -> None:
        if self.unread and set(self.languages.values()).isdisjoint(pack_languages()):
            raise StoryjudgeError(
                f"Events cannot be read in these articles' languages: {self.unread_text()}. "
                f"There are language packs for: {', '.join(pack_languages())}."
            )

    def unread_text(self) -> str:
        return ", ".join(f"{count:,} in {lang}" for lang, count in self.unread.most_common())

    def pack_of(self, article: Article) -> Pack | None:
        lang = self.languages[article.id]
        return self._pack(lang) if lang in pack_languages() else None

    def triggered(self, articles: Sequence[Article]) -> list[Article]:
        """Those whose title or lead has a word that makes them worth reading."""
        readable = list(filter(self.pack_of, articles))
        with closing(self.each(_is_triggered, readable, "Looking for crises", _SECONDS_A_TRIGGER)) as found:
            return [article for article, triggers in zip(readable, found, strict=True) if triggers]

    def reports(
        self, articles: Sequence[Article], depth: int | None, stage: str = "Reading reports"
    ) -> dict[str, Report]:
        """Each article down to `depth` sentences or, without a depth, its lead."""
        progress, cache = self._context.progress, self._context.cache
        keys = {a.id: _key(a, pack, depth) for a in paced(articles, stage, progress) if (pack := self.pack_of(a))}
        readable, wanted, stored = [one for one in articles if one.id in keys], list(keys.values()), dict[str, bytes]()
        for start in paced(range(0, len(wanted), _CACHE_BATCH), stage, progress, every=1):
            stored |= cache.get(wanted[start : start + _CACHE_BATCH])
        missing = {key: article for article in readable if (key := keys[article.id]) not in stored}
        seconds = _SECONDS_A_SENTENCE * (depth or LEAD)
        extractions = self.each(partial(_packed_extraction, depth), list(missing.values()), stage, seconds)
        with closing(extractions):
            pairs = zip(missing, extractions, strict=True)
            while new := dict(islice(pairs, _CACHE_BATCH)):
                cache.put(new)
                stored |= new
        return {
            article.id: Report(article, Extraction.from_lists(orjson.loads(stored[keys[article.id]])))
            for article in paced(readable, stage, progress)
        }

    def each(
        self, step: Callable[[Article, Pack], T], articles: Sequence[Article], stage: str, seconds: float
    ) -> Generator[T, None, None]:
        """`step` of each article, on the workers. It takes about `seconds` for a full one, and less for a headline."""
        if not articles:
            return
        total = seconds * sum(min(1, 0.1 + len(article.text) / 1000) for article in articles)
        size, done = max(1, round(len(articles) * _SECONDS_A_JOB / total)), 0
        jobs = (
            [(article, self.languages[article.id]) for article in articles[start : start + size]]
            for start in range(0, len(articles), size)
        )

        def tick() -> None:
            self._context.progress(stage, done, len(articles))

        with closing(self._context.workers.map(partial(_on_each, step, self._additions), jobs, tick, total)) as batches:
            for batch in batches:
                done += len(batch)
                yield from batch

    def _pack(self, lang: str) -> Pack:
        return load_pack(lang, self._additions.get(lang, ()))


def _on_each(
    step: Callable[[Article, Pack], T],
    additions: Mapping[str, tuple[Addition, ...]],
    articles: Sequence[tuple[Article, str]],
) -> list[T]:
    return [step(article, load_pack(lang, additions.get(lang, ()))) for article, lang in articles]


def _is_triggered(article: Article, pack: Pack) -> bool:
    """In a title, even a word that only hints at a type will do."""
    words = tokenize(article.title, pack, 0, _LONGEST_TITLE).words
    hints = (name for _, _, classes in pack.signals.scan(words) for name in classes)
    return any(name.startswith("hint=") or name in _HARM_CUES for name in hints) or has_trigger(article, pack)


def _packed_extraction(depth: int | None, article: Article, pack: Pack) -> bytes:
    return orjson.dumps(extract(article, pack, depth or lead_length(article)).as_lists())


def _languages(articles: Sequence[Article], context: Context) -> dict[str, str]:
    return {one.id: lang for one, lang in zip(articles, languages_of(articles, context.progress), strict=True)}


def _additions(lexicon: Sequence[Candidate]) -> dict[str, tuple[Addition, ...]]:
    by_language = defaultdict(list)
    for candidate in lexicon:
        lang, category, entry = (str(candidate.fields.get(name) or "") for name in ("lang", "category", "entry"))
        if (code := language_code(lang)) not in pack_languages():
            raise StoryjudgeError(
                f"The lexicon entry {entry!r} cannot be used: there is no pack for the language {lang!r}. "
                f"Choose from: {', '.join(pack_languages())}."
            )
        by_language[code].append(Addition(category.strip().lower(), entry))
    return {lang: tuple(sorted(added)) for lang, added in by_language.items()}


def _key(article: Article, pack: Pack, depth: int | None) -> str:
    content = f"{article.published}\0{article.title}\0{article.text}".encode(errors="surrogatepass")
    return f"events/{EVENTS.version}/{pack.fingerprint}/{depth}/{blake2b(content, digest_size=12).hexdigest()}"
