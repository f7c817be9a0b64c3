import random
from itertools import combinations

import numpy as np
import pytest

from storyjudge.judging.queue import PairQueue
from storyjudge.judging.queue.history import retrace
from storyjudge_engine.errors import Cancelled
from storyjudge_engine.records import Article

DAY = 86400


def made_up_news(seed, stories=12, own_words=6):
    """Shuffled articles and their stories. Each story has its own words, among words that all use."""
    chance = random.Random(seed)

    def vocabulary(size):
        return ["".join(chance.choices("abcdefghilmnoprstu", k=6)) for _ in range(size)]

    common, written = vocabulary(60), []
    for story in range(stories):
        own = vocabulary(9)
        for _ in range(1 + story % 4):
            text = chance.sample(own, own_words) + chance.sample(common, 12)
            written.append((" ".join(text[:4]), " ".join(text), story))
    chance.shuffle(written)
    articles = [Article(str(i), title, text, time=story * DAY) for i, (title, text, story) in enumerate(written)]
    return articles, [story for _, _, story in written]


class Judge:
    """Answers a queue and keeps the state that `restore` takes."""

    def __init__(self, articles):
        self.queue = PairQueue(articles)
        self.groups, self.apart, self.skipped = list(range(len(articles))), [], []

    def tell(self, left, right, same):
        self.queue.tell(left, right, same)
        if same:
            self.groups = [self.groups[left] if group == self.groups[right] else group for group in self.groups]
        else:
            (self.skipped if same is None else self.apart).append((left, right))

    def answer(self, gold, most=10_000):
        answers = []
        while len(answers) < most and (offer := self.queue.next()):
            answers.append(gold[offer.left] == gold[offer.right])
            self.tell(offer.left, offer.right, answers[-1])
        return answers

    def restore(self):
        self.queue.restore(self.groups, self.apart, self.skipped)


def together(groups):
    return {(a, b) for a, b in combinations(range(len(groups)), 2) if groups[a] == groups[b]}


@pytest.mark.parametrize("seed", range(6))
def test_no_implied_or_skipped_question_is_asked(seed):
    chance = random.Random(seed)
    articles, _ = made_up_news(seed, own_words=3)
    judge = Judge(articles)
    while offer := judge.queue.next():
        asked = {judge.groups[offer.left], judge.groups[offer.right]}
        assert len(asked) == 2
        assert all({judge.groups[a], judge.groups[b]} != asked for a, b in judge.apart + judge.skipped)
        assert 0 <= offer.probability <= 1
        judge.tell(offer.left, offer.right, chance.choices([True, False, None], [1, 6, 1])[0])
        if chance.random() < 0.1:  # A move on the board, which may contradict earlier answers.
            judge.groups[chance.randrange(len(articles))] = chance.choice([*judge.groups, -7, 10**12])
            judge.restore()
    assert judge.queue.remaining_links() == 0


def test_the_true_links_come_first():
    articles, gold = made_up_news(0)
    judge = Judge(articles)
    judge.answer(gold, most=len(gold) - len(set(gold)) + 2)
    assert together(judge.groups) == together(gold)


def test_the_estimate_follows_the_links_that_are_left():
    articles, gold = made_up_news(1, stories=40)
    links = len(gold) - len(set(gold))
    judge = Judge(articles)
    assert links / 2 < judge.queue.remaining_links() < links * 2
    assert sum(judge.answer(gold, most=links + 30)) == links
    assert judge.queue.remaining_links() < links / 10


@pytest.mark.parametrize("restored", [False, True])
def test_it_learns_what_this_judge_means_by_a_story(restored):
    """Every text appears twice, from one source or from two. One judge joins only the first kind, one the second."""
    texts = [article.text for article in made_up_news(2, stories=40, own_words=1)[0]]
    articles = [
        Article(f"{i}-{copy}", text=text, source=f"paper {i} {copy * (i % 2)}")
        for i, text in enumerate(texts)
        for copy in range(2)
    ]
    for kind in range(2):
        gold = [i // 2 if i // 2 % 2 == kind else -1 - i for i in range(len(articles))]
        judge = Judge(articles)
        for i in range(0, 80, 2):
            judge.tell(i, i + 1, gold[i] == gold[i + 1])
        if restored:
            judge.restore()
        assert all(judge.answer(gold, most=15))


def test_asking_changes_nothing_and_runs_repeat():
    articles, gold = made_up_news(3, own_words=2)
    one, other = Judge(articles), Judge(articles)
    for _ in range(30):
        one.queue.remaining_links()
        one.queue.neighbours([0], 3)
        assert one.queue.next() == one.queue.next() == other.queue.next()
        assert one.answer(gold, most=1) == other.answer(gold, most=1)


def test_restore_forgets_all_but_the_given_state():
    articles, gold = made_up_news(4)
    judge = Judge(articles)
    first, estimate = judge.queue.next(), judge.queue.remaining_links()
    judge.answer(gold, most=25)
    judge.queue.restore([-3 * i for i in range(len(articles))], [], [])
    assert judge.queue.next() == first
    assert judge.queue.remaining_links() == pytest.approx(estimate)


def test_pairs_inside_a_group_are_ignored():
    articles, _ = made_up_news(5)
    queue = PairQueue(articles)
    left, right, _, _ = queue.next()
    groups = [left if i == right else i for i in range(len(articles))]
    queue.restore(groups, [], [])
    expected = queue.next()
    queue.restore(groups, [(left, right)], [(right, left)])
    queue.tell(left, right, False)
    assert queue.next() == expected


def test_neighbours_are_other_groups_best_first():
    articles, gold = made_up_news(6)
    a, b, c, d = (i for i, story in enumerate(gold) if story == 3)
    judge = Judge(articles)
    judge.tell(a, b, True)
    judge.tell(c, d, True)
    found = judge.queue.neighbours([a, b], 5)
    assert len({judge.groups[article] for article, _ in found} - {judge.groups[a]}) == 5
    assert found[0][0] in (c, d)
    assert found == sorted(found, key=lambda each: -each[1])
    judge.tell(a, c, None)
    assert judge.queue.neighbours([a, b], 1)[0][0] in (c, d)
    judge.tell(b, d, False)
    assert not {c, d} & {article for article, _ in judge.queue.neighbours([a, b], 99)}
    assert judge.queue.neighbours([], 5) == []


@pytest.mark.parametrize("count", [0, 1, 2, 40])
@pytest.mark.parametrize("text", ["", "?!", "The river burst its banks"])
def test_few_empty_and_identical_articles(count, text):
    judge = Judge([Article(str(i), text=text) for i in range(count)])
    judge.restore()
    assert 0 <= judge.queue.remaining_links() <= max(count - 1, 0)
    judge.answer([0] * count)
    if "river" in text:
        assert len(set(judge.groups)) <= 1


@pytest.mark.parametrize(
    "titles",
    [
        ["Floods close Leeds station", "Bank cuts interest rates", "Leeds station shut by flood water"],
        ["Землетрясение на Камчатке", "Банк снизил ставку", "Камчатку потрясло землетрясение"],
        ["زلزال يضرب جنوب تركيا", "البنك يخفض الفائدة", "قتلى في زلزال تركيا"],
        ["四川发生强烈地震", "央行宣布降息", "四川地震造成多人受伤"],
    ],
)
@pytest.mark.parametrize("times", [(None, None, None), (0, 0, None)])
def test_headlines_in_any_script_with_missing_dates(titles, times):
    offer = PairQueue([Article(title, title, time=time) for title, time in zip(titles, times, strict=True)]).next()
    assert {offer.left, offer.right} == {0, 2}


def test_preparing_can_be_cancelled():
    def cancel(stage, done=0, total=0):
        raise Cancelled

    with pytest.raises(Cancelled):
        PairQueue(made_up_news(7)[0], cancel)


def test_retraced_questions_see_the_groups_as_they_were():
    # 0, 1, 2 and 3 end as one group, which 4 is not part of.
    left, right = np.array([(0, 1), (1, 4), (2, 3), (1, 2), (0, 3), (0, 4), (3, 4)]).T
    past = retrace(5, left, right, inside=right != 4, heads=np.ones(7, int))
    assert past.questions.tolist() == [0, 1, 2, 3]
    assert past.sizes.T.tolist() == [[1, 1], [2, 1], [1, 1], [2, 2]]
    assert dict(zip(past.pairs.tolist(), past.owners.tolist(), strict=True)) == {0: 0, 1: 1, 2: 2, 3: 3, 4: 3, 5: 1}


def test_a_runs_groups_are_not_taken_for_answers():
    articles, gold = made_up_news(1, stories=30)
    credulous, wary = PairQueue(articles), PairQueue(articles, given=gold)
    for queue in (credulous, wary):
        queue.restore(gold, [], [])
    assert wary.remaining_links() < credulous.remaining_links() / 2
