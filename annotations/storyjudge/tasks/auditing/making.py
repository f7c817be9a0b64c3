"""An audit's items, for a new task or to top one up."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from storyjudge.kinds.ways.audit import AuditBallots
from storyjudge.kinds.ways.task import Task
from storyjudge.model.audit_chains import Chain
from storyjudge.model.items import Item
from storyjudge.store.articles import ArticleStore
from storyjudge.store.collections import CollectionStore
from storyjudge.store.database import Store
from storyjudge.store.tasks import TaskStore
from storyjudge.tasks.assignment import assign
from storyjudge.tasks.auditing.drawing import Population, Stories, draw_chains, with_mates_of
from storyjudge.tasks.auditing.ranking import MateRanker
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article, Candidate


def audit_items(
    articles: ArticleStore,
    task: Task,
    runs: Sequence[Sequence[Candidate]],
    blocks: range,
    progress: Progress,
    earlier: Sequence[Chain] = (),
) -> list[Item]:
    """The items of new blocks, which are drawn for the first run, and of the `earlier` chains. All serve every run."""
    population = Population(task.setup.audited, task.seed)
    stories, chains = [Stories(population, run) for run in runs], list(earlier)
    if blocks:
        read = {article.id: article for article in articles.get(population.ids)}
        ranker = MateRanker([read.get(id_, Article(id_, "")) for id_ in population.ids], stories[0].labels, progress)
        chains += draw_chains(population, stories[0], ranker, blocks, progress)
    for run in stories:
        chains = [with_mates_of(run, chain) for chain in chains]
    items = [item for chain in chains for item in chain.items()]
    shown = articles.get(sorted({id_ for item in items for id_ in item.article_ids}))
    headlines = {article.id: article.headline for article in shown}
    return [replace(item, heading=" | ".join(headlines.get(id_, id_) for id_ in item.article_ids)) for item in items]


def audit_ballots(store: Store, name: str, with_models: bool = False) -> AuditBallots:
    tasks = TaskStore(store)
    task = tasks.get(name)
    if not task.estimates_scores:
        raise StoryjudgeError(f"{task.name!r} is not an audit. Make one with --way audit, or under Evaluate.")
    if not task.setup.audited:
        raise StoryjudgeError(f"This copy of {task.name!r} lacks its sample. Use the project in which it was made.")
    ballots = tasks.ballots(task, with_models=with_models)
    assert isinstance(ballots, AuditBallots)
    return ballots


def stories_of(store: Store, run: str) -> Sequence[Candidate]:
    runs = CollectionStore(store, "run")
    if not runs.get(run).kind.has_members:
        raise StoryjudgeError(f"An audit scores stories, and {run!r} has {runs.get(run).kind.plural}.")
    return runs.candidates(run)


def top_up(store: Store, ballots: AuditBallots, runs: Sequence[str], blocks: int, progress: Progress) -> int:
    """Add what these runs need, and grow the sample to so many blocks. Returns the number of items added."""
    task, first_new = ballots.task, max(ballots.blocks) + 1
    earlier = [chain for chains in ballots.blocks.values() for chain in chains]
    new_blocks, stories = range(first_new, blocks), [stories_of(store, run) for run in runs]
    items = audit_items(ArticleStore(store), task, stories, new_blocks, progress, earlier)
    teams = {str(block): team for block, team in ballots.teams.items()}
    if team := ballots.teams[first_new - 1]:
        teams |= assign(list(map(str, new_blocks)), task.judges, len(team), Random(task.seed + first_new), {})
    new = [replace(item, judges=teams.get(task.bundle_of(item))) for item in items if item.id not in ballots.items]
    TaskStore(store).add_items(task, new)
    return len(new)
