"""Reads articles with the pack for their language, and keeps the readings between runs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from hashlib import blake2b
from typing import NamedTuple

import orjson

from storyjudge_engine.contract import Context
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.events.grammar.pack import Addition, Pack, load_pack, pack_languages
from storyjudge_engine.events.reading import Reading, has_trigger, lead_length, read
from storyjudge_engine.events.settings import EVENTS
from storyjudge_engine.language.identify import UNKNOWN, language_code, language_of
from storyjudge_engine.progress import paced
from storyjudge_engine.records import Article, Candidate

_BATCH = 25
_SHELF_BATCH = 1000


class Report(NamedTuple):
    """An article with what it says."""

    article: Article
    reading: Reading


class Library:
    def __init__(self, articles: Sequence[Article], context: Context) -> None:
        self._context = context
        self._additions = _additions(context.named.get("lexicon", ()))
        self._languages = context.cached("languages", None, lambda: _languages(articles, context))
        for lang in self._additions:
            self._pack(lang)  # A bad entry is reported even if no article is in its language.
        self.unread = Counter(lang for lang in self._languages.values() if lang not in (*pack_languages(), UNKNOWN))

    def require_a_pack(self) -> None:
        if self.unread and set(self._languages.values()).isdisjoint(pack_languages()):
            raise StoryjudgeError(
                f"Events cannot be read in these articles' languages: {self.unread_text()}. "
                f"There are language packs for: {', '.join(pack_languages())}."
            )

    def unread_text(self) -> str:
        return ", ".join(f"{count:,} in {lang}" for lang, count in self.unread.most_common())

    def pack_of(self, article: Article) -> Pack | None:
        lang = self._languages[article.id]
        return self._pack(lang) if lang in pack_languages() else None

    def leads(self, articles: Sequence[Article]) -> dict[str, Report]:
        """The titles and leads of those articles that have a trigger there."""
        triggered = []
        for article in paced(articles, "Looking for crises", self._context.progress, every=200):
            if (pack := self.pack_of(article)) and has_trigger(article, pack):
                triggered.append(article)
        return self.reports(triggered, None, "Reading leads")

    def reports(
        self, articles: Sequence[Article], depth: int | None, stage: str = "Reading reports"
    ) -> dict[str, Report]:
        """Each article down to `depth` sentences or, without a depth, its lead."""
        readable = [(article, pack) for article in articles if (pack := self.pack_of(article))]
        found = {}
        for start in range(0, len(readable), _SHELF_BATCH):
            batch = readable[start : start + _SHELF_BATCH]
            keys = [_key(article, pack, depth) for article, pack in batch]
            kept, new = self._context.shelf.get(keys), {}
            for done, (key, (article, pack)) in enumerate(zip(keys, batch, strict=True), start):
                if done % _BATCH == 0:
                    self._context.progress(stage, done, len(readable))
                if key in kept:
                    reading = Reading.from_lists(orjson.loads(kept[key]))
                else:
                    reading = read(article, pack, depth or lead_length(article))
                    new[key] = orjson.dumps(reading.as_lists())
                found[article.id] = Report(article, reading)
            if new:
                self._context.shelf.put(new)
        return found

    def _pack(self, lang: str) -> Pack:
        return load_pack(lang, self._additions.get(lang, ()))


def _languages(articles: Sequence[Article], context: Context) -> dict[str, str]:
    return {article.id: language_of(article) for article in paced(articles, "Identifying languages", context.progress)}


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
