"""Taking articles out of a project. Those that anyone has judged stay."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import get_args

from storyjudge.kinds.ways.task import Task
from storyjudge.model.items import Item
from storyjudge.model.provenance import Role
from storyjudge.model.wording import counted
from storyjudge.store.articles import ArticleStore
from storyjudge.store.backups import BEFORE_REMOVING, Backups
from storyjudge.store.collections import CollectionStore
from storyjudge.store.database import Store
from storyjudge.store.judgments import JudgmentStore
from storyjudge.store.tasks import TaskStore
from storyjudge_engine.progress import Progress


@dataclass
class Removal:
    """What removing some articles would do."""

    chosen: int
    keys: list[int] = field(default_factory=list)  # Of those that go.
    judged: Counter[str] = field(default_factory=Counter)  # How many stay, by the task that keeps them.
    items: list[tuple[Task, list[str]]] = field(default_factory=list)  # The unanswered items that go too.
    citing: Counter[str] = field(default_factory=Counter)  # The runs and golds that name some that go.
    backup: Path | None = None

    def __str__(self) -> str:
        verb = "Removed" if self.backup else "This removes"
        said = [f"{verb} {len(self.keys):,} of the {counted(self.chosen, 'article')} chosen."]
        said += [f"{count:,} stay, as they have been judged in “{task}”." for task, count in self.judged.items()]
        for task, ids in self.items:
            lost = (
                f"articles of {counted(len(ids), 'event')}"
                if task.is_register
                else counted(len(ids), "unanswered item")
            )
            said.append(f"“{task.name}” loses {lost}.")
        said += [f"The {name} stays as it is, and names {count:,} of them." for name, count in self.citing.items()]
        if self.backup:
            said.append(f"The project as it was is in {self.backup}.")
        return "\n".join(said)


def plan_removal(store: Store, keys: Sequence[int]) -> Removal:
    articles, tasks = ArticleStore(store), TaskStore(store)
    going = dict(zip(articles.ids_at(keys), keys, strict=True))
    removal, chosen = Removal(len(going)), set(going)
    open_items: dict[str, list[Item]] = {}
    for task in tasks.all():
        worked_on = JudgmentStore(store).items_worked_on(task)
        judged: set[str] = set()
        for item in tasks.items(task):
            # Any step of a grouping may bear on any of its articles.
            if item.id in worked_on or (worked_on and not task.is_item_by_item):
                judged.update(chosen.intersection(item.article_ids))
            elif not chosen.isdisjoint(item.article_ids):
                open_items.setdefault(task.id, []).append(item)
        if judged:
            removal.judged[task.name] = len(judged)
        for article in judged:
            going.pop(article, None)
    removal.keys = sorted(going.values())
    for task in tasks.all():
        if ids := [item.id for item in open_items.get(task.id, ()) if not going.keys().isdisjoint(item.article_ids)]:
            removal.items.append((task, ids))
    for role in get_args(Role):
        collections = CollectionStore(store, role)
        for one in collections.all():
            cited = {article for found in collections.candidates(one.reference) for article in found.article_ids}
            if count := len(cited & going.keys()):
                removal.citing[f"{role} “{one.reference}”"] = count
    return removal


def remove_articles(store: Store, keys: Sequence[int], progress: Progress) -> Removal:
    if not (removal := plan_removal(store, keys)).keys:
        return removal
    backup = Backups(store).copy(BEFORE_REMOVING, progress)
    removal = plan_removal(store, keys)  # Afresh, since a judge may have answered meanwhile.
    gone = set(ArticleStore(store).ids_at(removal.keys))
    for task, items in removal.items:
        remnants = (task.remnant(item, gone) for item in TaskStore(store).items(task, items))
        TaskStore(store).add_items(task, list(filter(None, remnants)))
        TaskStore(store).remove_unanswered(task, items)
    ArticleStore(store).remove_at(removal.keys, progress)
    removal.backup = backup
    return removal
