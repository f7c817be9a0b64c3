"""Which item, and whose work, each of another tool's annotations is."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any

from storyjudge.exchange.judge_names import Work, is_anonymous, judge_names
from storyjudge.exchange.texts import HEADING_GAP, TextIndex
from storyjudge.formats.annotation import Annotation
from storyjudge.model.imports import ImportReport
from storyjudge.model.paths import stem_of
from storyjudge.model.problems import Refusal
from storyjudge.model.wording import tidy
from storyjudge.store.articles import ArticleStore
from storyjudge_engine.records import Article


def with_articles(
    annotations: Sequence[Annotation], articles: ArticleStore, report: ImportReport[Any], *, for_spans: bool
) -> tuple[list[tuple[Annotation, Article]], list[Article]]:
    """Each annotation with its article, and those of the articles that are new. Two tasks are never one item."""
    annotations = _without_shared_ids(annotations)
    stored = {article.id: article for article in articles.get([found.article_id for found in annotations])}
    unplaced = [found for found in annotations if found.article_id not in stored and not found.item]
    telling = set() if for_spans else _telling_fields(unplaced)
    wholes = [found.text if for_spans else _whole_text(found, telling) for found in unplaced]
    index = TextIndex(articles, {*wholes, *(found.text for found in unplaced)}, exact=for_spans)
    records: dict[tuple[str, str], dict[str, Annotation]] = {}  # For each file and text, the tasks that have it.
    tasks = Counter((path, text) for path, text, _ in {(found.path, found.text, found.record) for found in unplaced})
    shared = {text for (_, text), count in tasks.items() if count > 1}
    placed = []
    for found in annotations:
        if found.item or found.article_id in stored:
            article = stored.get(found.article_id) or Article(found.article_id, text=found.text)
        else:
            text = found.text if for_spans or _is_one_article(found, index, shared) else _whole_text(found, telling)
            same = records.setdefault((found.path, text), {})
            if same and found.record not in same and not found.article_id:
                first, here = (Refusal("", one.where, "").where for one in (next(iter(same.values())), found))
                report.note(found.file, f"one text is there twice ({first} and {here}), and each is an item of its own")
            same.setdefault(found.record, found)
            if not found.judge:
                continue
            article = index.article(text, list(same).index(found.record), found.article_id)
        if found.judge:
            placed.append((found, article))
    return placed, list(index.new.values())


def _without_shared_ids(annotations: Sequence[Annotation]) -> list[Annotation]:
    """An id that several tasks of a file have, as sentences have their article's, is no item's."""
    tasks = {(found.path, found.record, found.item, found.article_id) for found in annotations}
    uses = Counter((path, item, article) for path, _, item, article in tasks if item or article)
    shared = {key[1:] for key, times in uses.items() if times > 1}
    return [
        replace(found, item="", article_id="") if (found.item, found.article_id) in shared else found
        for found in annotations
    ]


def _telling_fields(annotations: Sequence[Annotation]) -> set[str]:
    """Those that judges read besides the text, such as the other half of a pair."""
    telling = {name for found in annotations for name, value in found.data.items() if len(value.split()) > 2}
    first: dict[tuple[str, str], Annotation] = {}
    for found in annotations:
        other = first.setdefault((found.path, found.text), found)
        telling.update(name for name, value in found.data.items() if other.data.get(name) != value)
    return telling


def _whole_text(found: Annotation, telling: set[str]) -> str:
    return HEADING_GAP.join([found.text, *(found.data[name] for name in sorted(telling & found.data.keys()))])


def _is_one_article(found: Annotation, index: TextIndex, shared: Container[str]) -> bool:
    """Whether the task is about an article of the project, and its other fields only describe that article."""
    matches = index.matches(found.text)
    parts = {tidy(str(part)) for article in matches for part in article}
    others = [value for value in found.data.values() if len(value.split()) > 2 and tidy(value) not in parts]
    return bool(matches) and found.text not in shared and all(len(value) * 2 < len(found.text) for value in others)


def with_judges(placed: Sequence[tuple[Annotation, Article]], judge: str) -> set[str]:
    """Name the judges of files that are one person's. Returns the names that may yet be someone else's too."""
    by_file: dict[str, list[tuple[Annotation, Article]]] = {}
    for found, article in placed:
        by_file.setdefault(found.path, []).append((found, article))
    works, files = [], []
    for path, work in by_file.items():
        first = work[0][0]
        is_one_persons = all(found.judge == first.judge for found, _ in work)
        if is_one_persons and (is_anonymous(first.judge) or first.judge == stem_of(PurePath(path))):
            items = {found.item or article.id for found, article in work}
            works.append(Work(PurePath(path), first.judge, items, is_in_folder="/" in first.file))
            files.append(work)
    names = judge_names(works)
    for name, work in zip(names, files, strict=True):
        for found, _ in work:
            found.judge = name
    return set() if judge else set(filter(is_anonymous, names))
