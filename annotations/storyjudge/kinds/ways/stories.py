"""A verdict on a story, after unticking the articles that do not belong."""

from collections.abc import Hashable, Iterator, Sequence

from storyjudge.kinds.base import Kind, ReadArticles
from storyjudge.kinds.ways.entries import Answers, BuiltGold, Entry, SettledItem
from storyjudge.kinds.ways.regions import joined
from storyjudge.kinds.ways.task import Headlines, Task
from storyjudge.model.answers import NO_ANSWER, Answer
from storyjudge.model.choice_fields import YesNo
from storyjudge.model.fields import Field, Record, Value
from storyjudge.model.items import Item
from storyjudge.model.provenance import Coverage
from storyjudge_engine.records import Candidate


class StoryVerdictTask(Task):
    guide = "stories"

    @classmethod
    def suits(cls, kind: Kind) -> bool:
        return kind.has_members

    def proposal(self, item: Item) -> Answer:
        return Answer(members=item.article_ids)

    def _details(self, item: Item, given: Answer, read: ReadArticles | None) -> Answer:
        if self.rejects(given):
            return NO_ANSWER
        kept = set(item.article_ids if given.members is None else given.members)
        if not kept or not kept <= set(item.article_ids):
            raise ValueError("a story needs at least one of its own articles. If there is no story, answer No")
        return Answer(members=tuple(article for article in item.article_ids if article in kept))

    def _details_in_words(self, item: Item | None, answer: Answer, headlines: Headlines) -> Iterator[str]:
        if item and answer.members and (out := [one for one in item.article_ids if one not in answer.members]):
            yield f"without {headlines(out)}"

    def table_rows(self, item: Item, answer: Answer) -> Iterator[Record]:
        if answer.members:
            yield {"unticked": [article for article in item.article_ids if article not in answer.members]}

    def entries(self, item: Item, answers: Answers) -> list[Entry]:
        kept = {judge: set(answer.members) for judge, answer in answers.items() if answer.members is not None}
        entries = []
        for article in item.article_ids if kept else ():
            said: dict[str, Record | None] = {judge: {} if article in ids else None for judge, ids in kept.items()}
            entries.append(Entry(article, said, words=("belongs", "unticked"), article=article))
        return entries

    def from_entries(self, kept: Sequence[tuple[Entry, Record]]) -> Answer:
        return Answer(members=tuple(entry.article for entry, _ in kept if entry.article))

    @property
    def presence_field(self) -> Field:
        return YesNo("members", "Does the article belong?")

    def presence(self, item: Item, answers: Answers) -> Iterator[tuple[Hashable, str, Value]]:
        for entry in self.entries(item, answers):
            yield from ((entry.key, judge, said is not None) for judge, said in entry.said.items())

    def add_to_gold(self, gold: BuiltGold, settled: Sequence[SettledItem]) -> None:
        """Accepted stories that overlap become one. Unticked articles, and those of rejected stories, stand alone."""
        groups: list[list[str]] = []
        reasons: dict[str, str] = {}
        for one in settled:
            belongs = {str(entry.entry.key): entry.is_there for entry in one.entries} if one.accepted else {}
            kept = [article for article, is_there in belongs.items() if is_there]
            known = [article for article in one.item.article_ids if belongs.get(article, False) is not None]
            groups += [kept, *([article] for article in known)]
            for article in known:
                reasons.setdefault(article, f"unticked; story {one.how}" if kept else f"story rejected, {one.how}")
            reasons |= dict.fromkeys(kept, one.how)
        for group in sorted(joined(groups), key=len, reverse=True):
            how = "; ".join(sorted({reasons[article] for article in group}))
            gold.candidates.append(Candidate(tuple(group), details={"decided": how}))
        gold.coverage = Coverage(judged=sorted(one.item.id for one in settled))
