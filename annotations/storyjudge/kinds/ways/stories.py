"""A verdict on a story, after unticking the articles that do not belong."""

from collections.abc import Hashable, Iterator, Sequence

from storyjudge.kinds.base import Kind, ReadArticles
from storyjudge.kinds.ways.entries import Answers, BuiltGold, Entry, SettledItem
from storyjudge.kinds.ways.links import Links
from storyjudge.kinds.ways.task import Headlines, Task
from storyjudge.model.answers import NO_ANSWER, Answer
from storyjudge.model.choice_fields import YesNo
from storyjudge.model.coverage import Coverage
from storyjudge.model.fields import Field, Record, Value
from storyjudge.model.items import Item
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
        """Only what was said is known: a story's articles are together, and apart from those unticked from it.

        Accepted stories that overlap become one, except where a ruling or a judge has put their articles apart.
        """
        links, reasons = Links(), dict[str, str]()
        # By the question as it was made, whatever its words have become.
        asks_for_one_story = self.setup.plan.get("first_question", self.questions[0].text) == self.kind.question
        for ruled in (True, False):
            stories = [(one, self._kept(one)) for one in settled if one.is_ruled == ruled]
            for one, kept in stories:
                if not one.accepted and asks_for_one_story:
                    links.separate(one.item.article_ids)  # To this question, No means that no two are one story.
                unticked = [str(entry.entry.key) for entry in one.entries if entry.is_there is False]
                if unticked:
                    links.join(kept)
                for article in unticked if kept else ():
                    links.separate([kept[0], article])
                alone = f"unticked; story {one.how}" if kept else f"story rejected, {one.how}"
                for article in one.item.article_ids:
                    links.root(article)
                    reasons.setdefault(article, alone)
            for one, kept in sorted(stories, key=lambda story: -len(story[1])):
                links.join(kept)
                reasons.update(dict.fromkeys(kept, one.how))
        explanations = {
            article: {"explanation": one.labels["explanation"]}
            for one in settled
            if "explanation" in one.labels
            for article in one.item.article_ids
        }
        for story in links.groups():
            how = "; ".join(sorted({reasons[article] for article in story}))
            explained = next((explanations[article] for article in story if article in explanations), {})
            gold.candidates.append(Candidate(story, details={"decided": how, **explained}))
        gold.coverage = Coverage(judged=sorted(one.item.id for one in settled), apart=links.apart)

    def keep_open(self, gold: BuiltGold, items: Sequence[Item]) -> None:
        """Every article stays, with nothing known of it."""
        placed = {article for story in gold.candidates for article in story.article_ids}
        for article in sorted({article for item in items for article in item.article_ids} - placed):
            gold.candidates.append(Candidate((article,), details={"decided": "in dispute"}))

    @staticmethod
    def _kept(one: SettledItem) -> list[str]:
        return [str(entry.entry.key) for entry in one.entries if entry.is_there]
