"""Disputes about groupings, as few questions about two articles each.

Each article stands for all those that no judge parts it from. A ruling carries over to other pairs: if A is with B, and
B is not with C, nobody need be asked about A and C.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from storyjudge.kinds.base import ReadArticles
from storyjudge.kinds.ways.consensus import Consensus, Opinion, by_rule
from storyjudge.kinds.ways.disputes import Dispute, Docket
from storyjudge.kinds.ways.links import Links
from storyjudge.kinds.ways.task import Task
from storyjudge.measures.rules import Rule
from storyjudge.model.answers import Answer
from storyjudge.model.items import Item
from storyjudge.model.judgments import Judgment
from storyjudge_engine.records import Candidate


class PairDocket(Docket):
    def __init__(
        self,
        task: Task,
        opinions: Mapping[str, Opinion],
        read: ReadArticles,
        rulings: Sequence[Judgment],
        noted: Sequence[Judgment],
    ) -> None:
        """`noted` has the judges' steps that carry a note."""
        self._task, self._opinions = task, opinions
        self._notes: dict[str, dict[str, str]] = {}  # By article, then by judge.
        for row in noted:
            for article in (*row.answer.step.pair, *row.answer.step.articles) if row.answer.step else ():
                self._notes.setdefault(article, {})[row.judge] = row.note
        self._agreed = Consensus(list(opinions.values()), [], by_rule(Rule("unanimous")))
        self._shared = self._agreed.shared_groups()
        ruled = {row.item: tuple(chain(*row.answer.groups or ())) for row in rulings}
        wanted = sorted({article for articles in (*self._shared, *ruled.values()) for article in articles})
        self._headlines = {article.id: article.headline for article in read(wanted)}
        self._by_id = {id_: self._dispute(id_, articles) for id_, articles in ruled.items()}
        self._by_pair: dict[tuple[str, str], Dispute] = {}
        super().__init__(self._by_id.values())
        self.take(rulings)

    def take(self, rulings: Sequence[Judgment]) -> None:
        super().take(rulings)
        self._ruled, root = Links(), self._agreed.links.root
        for row in reversed(rulings):
            self._ruled.follow([list(map(root, group)) for group in row.answer.groups or ()])
        asked, self._open = Links(), []
        for dispute in sorted(map(self._about, self._unsettled_pairs()), key=lambda dispute: -dispute.severity):
            sides = list(map(self._ruled.root, dispute.item.article_ids))
            if not asked.same(*sides):  # Else the answers to weightier questions may settle it.
                asked.join(sides)
                self._open.append(dispute)
                if dispute.item.id not in self._by_id:
                    self._by_id[dispute.item.id] = dispute
                    self.append(dispute)

    def _unsettled_pairs(self) -> Iterator[tuple[str, str]]:
        """Within each judge's group, every part is held against the largest that it may still belong with."""
        for parts in self._shared:
            leaders: list[str] = []
            for part in parts:
                known = [self._ruled.same(leader, part) for leader in leaders]
                if True in known:
                    continue
                if None in known:
                    yield leaders[known.index(None)], part
                else:
                    leaders.append(part)

    def _about(self, pair: tuple[str, str]) -> Dispute:
        if pair not in self._by_pair:
            id_ = self._task.kind.candidate_id(Candidate(pair))
            self._by_pair[pair] = self._by_id.get(id_) or self._dispute(id_, pair)
        return self._by_pair[pair]

    def _dispute(self, id_: str, articles: tuple[str, ...]) -> Dispute:
        """Its severity is the number of links that hang on it, times the share of the judges in the minority."""
        heading = " / ".join(self._headlines.get(article, article) for article in articles[:2])
        item = Item(id_, articles, heading=heading)
        if len(articles) != 2 or not all(map(self._agreed.knows, articles)):  # A ruling of format 1, on a whole region.
            groups = {judge: opinion.groups_within(articles) for judge, opinion in self._opinions.items()}
            return Dispute(
                self._task, item, {judge: Answer(groups=tuple(own)) for judge, own in groups.items() if own}, {}, 0
            )
        votes = zip(self._opinions, self._agreed.votes(*articles), strict=True)
        same = {judge: vote > 0.5 for judge, vote in votes if vote is not None}
        answers = {judge: _answer(articles, together) for judge, together in same.items()}
        sizes = [len(self._agreed.links.members(article)) for article in articles]
        ayes = sum(same.values())
        minority = max(0.5, min(ayes, len(same) - ayes)) / max(1, len(same))
        item = replace(item, fields={"sizes": sizes})
        sides = chain(*map(self._agreed.links.members, articles)) if self._notes else ()
        notes = {judge: note for article in sides for judge, note in self._notes.get(article, {}).items()}
        return Dispute(self._task, item, answers, notes, math.prod(sizes) * minority)

    def ruling(self, dispute: Dispute) -> Answer | None:
        """Its own, or what follows from the others."""
        articles = dispute.item.article_ids
        if (own := super().ruling(dispute)) or len(articles) != 2:
            return own
        same = self._ruled.same(*map(self._agreed.links.root, articles))
        return None if same is None else _answer(articles, same)

    def open(self) -> list[Dispute]:
        return list(self._open)


def _answer(pair: tuple[str, ...], same: bool) -> Answer:
    return Answer(groups=(pair,) if same else tuple((article,) for article in pair))
