"""spaCy Docs for many articles, parsed once and shared by all detectors."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from hashlib import blake2b
from typing import TYPE_CHECKING, NamedTuple

from storyjudge_engine.contract import Context
from storyjudge_engine.language.identify import languages_of
from storyjudge_engine.language.models import SERIES, MissingModel, Model, available
from storyjudge_engine.language.pipelines import Depth, Request, annotate, blank_pipeline, restore
from storyjudge_engine.records import Article

if TYPE_CHECKING:
    from spacy.tokens import Doc

_BATCH = 200  # Articles read from, or written to, the cache at once.
_JOB_CHARACTERS = 6_000  # A quarter of a second's parsing.
_CHARACTERS_A_SECOND = 100_000  # Far more than the truth, to allow for the seconds that a worker needs to load spaCy.
_SURROGATE = re.compile("[\ud800-\udfff]")


class Analysis(NamedTuple):
    """`token.idx`, `span.start_char` and `span.end_char` are offsets into the article's own title and text."""

    article: Article
    lang: str
    depth: Depth  # What was done, which is "tokens" for a language without a pipeline.
    title: "Doc"
    text: "Doc"


def analyse(
    articles: Sequence[Article],
    context: Context,
    depth: Depth = "tokens",
    *,
    limit: int | None = None,
    require_model: bool = False,
) -> Iterator[Analysis]:
    """Yield each article's title and first `limit` characters as Docs, in order. Keep only what you need of them.

    Where no pipeline is installed the Docs hold only tokens, unless `require_model` asks for `MissingModel` instead.
    """
    langs = languages_of(articles, context.progress)
    pipelines = {} if depth == "tokens" else _pipelines(set(langs), require_model)

    def request(position: int) -> Request:
        article = articles[position]
        # spaCy cannot store half a surrogate pair. One character in its place keeps the offsets.
        title, text = (_SURROGATE.sub("\ufffd", part) for part in (article.title, _opening(article.text, limit)))
        return Request(pipelines.get(langs[position]), depth, title, text)

    trained = sorted((at for at, lang in enumerate(langs) if lang in pipelines), key=langs.__getitem__)
    _fill_cache([request(position) for position in trained], context)
    for start in range(0, len(articles), _BATCH):
        requests = {at: request(at) for at in range(start, min(start + _BATCH, len(articles)))}
        keys = {at: _key(wanted) for at, wanted in requests.items() if wanted.model}
        stored = context.cache.get(list(keys.values())) if keys else {}
        for at, wanted in requests.items():
            context.progress("Reading articles", at, len(articles))
            if at in keys:
                yield Analysis(articles[at], langs[at], depth, *restore(stored[keys[at]], langs[at]))
            else:
                tokenize = blank_pipeline(langs[at]).tokenizer
                yield Analysis(articles[at], langs[at], "tokens", tokenize(wanted.title), tokenize(wanted.text))


def _pipelines(langs: set[str], required: bool) -> dict[str, Model]:
    wanted = [model for model in available() if model.lang in langs]
    for model in wanted:
        if required and not model.is_installed and model.lang != "xx":
            raise MissingModel(model.lang)
    return {model.lang: model for model in wanted if model.is_installed}


def _opening(text: str, limit: int | None) -> str:
    """Never ends within a word, where "200" could be left of "2000"."""
    if limit is None or len(text) <= limit:
        return text
    space = max(text.rfind(mark, 0, limit + 1) for mark in " \n")
    return text[: space if space > 0 else limit]


def _key(request: Request) -> str:
    assert request.model
    content = blake2b(f"{len(request.title)}:{request.title}{request.text}".encode(), digest_size=16)
    return f"docs/{request.model.name}-{SERIES}/{request.depth}/{content.hexdigest()}"


def _fill_cache(requests: Sequence[Request], context: Context) -> None:
    missing: dict[str, Request] = {}
    for start in range(0, len(requests), _BATCH):
        context.progress("Looking for earlier parses", start, len(requests))
        batch = {_key(request): request for request in requests[start : start + _BATCH]}
        stored = context.cache.get(list(batch))
        missing |= {key: request for key, request in batch.items() if key not in stored}
    if not missing:
        return
    seconds = sum(map(_size, missing.values())) / _CHARACTERS_A_SECOND
    keys, done, unsaved = iter(missing), 0, dict[str, bytes]()

    def tick() -> None:
        context.progress("Parsing articles", done, len(missing))

    with closing(context.workers.map(annotate, _jobs(list(missing.values())), tick, seconds)) as results:
        for parses in results:
            unsaved |= {next(keys): parse for parse in parses}
            done += len(parses)
            if len(unsaved) >= _BATCH or done == len(missing):
                context.cache.put(unsaved)
                unsaved = {}


def _size(request: Request) -> int:
    return len(request.title) + len(request.text) + 50  # Even an empty Doc has a cost.


def _jobs(requests: Sequence[Request]) -> Iterator[list[Request]]:
    job: list[Request] = []
    for request in requests:
        if job and (job[0].model != request.model or sum(map(_size, job)) + _size(request) > _JOB_CHARACTERS):
            yield job
            job = []
        job.append(request)
    if job:
        yield job
