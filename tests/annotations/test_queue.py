import pickle
import random
from itertools import combinations

import pytest

from storyjudge.analysis.simulation import SimulatedJudge
from storyjudge.judging.queue import CHECK, SECOND_OPINION, PairQueue, pool
from storyjudge_engine.errors import Cancelled
from storyjudge_engine.records import Article

DAY = 86400


def made_up_news(seed, stories=12, own_words=6, largest=4):
    """Shuffled articles and their stories. Each story has its own words, among words that all use."""
    chance = random.Random(seed)

    def vocabulary(size):
        return ["".join(chance.choices("abcdefghilmnoprstu", k=6)) for _ in range(size)]

    common, written = vocabulary(60), []
    for story in range(stories):
        own = vocabulary(9)
        for _ in range(1 + story % largest):
            text = chance.sample(own, own_words) + chance.sample(common, 12)
            written.append((" ".join(text[:4]), " ".join(text), story))
    chance.shuffle(written)
    articles = [Article(str(i), title, text, time=story * DAY) for i, (title, text, story) in enumerate(written)]
    return articles, [story for _, _, story in written]


class Judge:
    """Answers a queue and keeps the state that `restore` takes."""

    def __init__(self, articles, given=()):
        self.queue = PairQueue(articles, given=given)
        self.groups, self.answers, self.skipped = list(given or range(len(articles))), [], []

    def tell(self, left, right, same):
        leaving = self.queue.tell(left, right, same)
        if same is None:
            self.skipped.append((left, right))
            return
        self.answers.append((left, right, same))
        if same:
            self.groups = [self.groups[left] if group == self.groups[right] else group for group in self.groups]
        for article in leaving:
            self.groups[article] = -1000 - len(self.answers)

    def answer(self, gold, most=10_000):
        answers = []
        while len(answers) < most and (offer := self.queue.next()):
            answers.append(gold[offer.left] == gold[offer.right])
            self.tell(offer.left, offer.right, answers[-1])
        return answers

    def restore(self):
        self.queue.restore(self.groups, [], self.skipped, self.answers)


def together(groups):
    return {(a, b) for a, b in combinations(range(len(groups)), 2) if groups[a] == groups[b]}


@pytest.mark.parametrize("seed", range(6))
def test_any_answers_and_edits_come_to_an_end_and_no_pair_is_asked_thrice(seed):
    chance = random.Random(seed)
    articles, _ = made_up_news(seed, own_words=3)
    judge, asked = Judge(articles), []
    while offer := judge.queue.next():
        pair = {offer.left, offer.right}
        assert len(pair) == 2
        assert asked.count(pair) < 2
        assert pair not in map(set, judge.skipped)
        assert (judge.groups[offer.left] == judge.groups[offer.right]) == (offer.strategy == CHECK)
        assert 0 <= offer.probability <= 1
        asked.append(pair)
        judge.tell(offer.left, offer.right, chance.choices([True, False, None], [3, 6, 1])[0])
        assert together(judge.groups) == together(judge.queue.groups)
        if chance.random() < 0.1:  # A move on the board, which may contradict earlier answers.
            judge.groups[chance.randrange(len(articles))] = chance.choice([*judge.groups, -7, 10**12])
            judge.restore()
    assert judge.queue.remaining_links() == 0
    assert judge.queue.can_stop()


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
            judge.queue = PairQueue(articles)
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


def test_a_pair_set_apart_inside_a_group_is_ignored():
    articles, _ = made_up_news(5)
    queue = PairQueue(articles)
    left, right, _, _ = queue.next()
    groups = [left if i == right else i for i in range(len(articles))]
    queue.restore(groups, [], [])
    expected = queue.next()
    queue.restore(groups, [(left, right)], [])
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


def members(gold, story):
    return [article for article, label in enumerate(gold) if label == story]


def test_a_wrong_yes_is_checked_through_other_articles_and_undone():
    articles, gold = made_up_news(0, largest=6)
    judge, one, other = Judge(articles), members(gold, 4), members(gold, 5)
    judge.answer(gold, most=len(gold) - len(set(gold)))
    judge.tell(one[0], other[0], True)
    checks = []
    while not judge.queue.can_stop():
        offer = judge.queue.next()
        if offer.strategy == CHECK and {gold[offer.left], gold[offer.right]} == {4, 5}:
            checks.append({offer.left, offer.right})
        judge.answer(gold, most=1)
    assert not checks[0] & {one[0], other[0]}
    assert together(judge.groups) == together(gold)


def test_a_wrong_no_gets_a_second_opinion():
    articles, gold = made_up_news(0)
    judge, (a, b, c, d) = Judge(articles), members(gold, 3)
    for answer in ((a, b, True), (c, d, True), (a, c, False)):
        judge.tell(*answer)
    while gold[(offer := judge.queue.next()).left] != 3:
        judge.answer(gold, most=1)
    assert ({offer.left, offer.right}, offer.strategy) == ({b, d}, SECOND_OPINION)


def test_the_only_answer_about_two_articles_is_asked_again_but_never_overruled():
    articles, gold = made_up_news(0, stories=120, own_words=9, largest=2)
    judge, (a, b) = Judge(articles), members(gold, 1)
    gold[b] = -1
    judge.answer(gold, most=200)
    assert [{left, right} for left, right, _ in judge.answers].count({a, b}) == 2
    assert judge.groups[a] != judge.groups[b]


def test_a_runs_mixed_groups_are_split_and_its_pieces_joined():
    articles, gold = made_up_news(1, stories=24, largest=6)
    given = [4 if story == 5 else 10 if story == 3 else story for story in gold]
    given[members(gold, 11)[0]] = 99
    judge = Judge(articles, given)
    while not judge.queue.can_stop():
        judge.answer(gold, most=1)
    assert together(judge.groups) == together(gold)
    assert len(judge.answers) < len(articles)


def test_what_was_done_by_hand_is_not_questioned():
    articles, gold = made_up_news(0)
    (a, b), stranger = members(gold, 1), members(gold, 0)[0]
    groups = [a if article == stranger else article for article in range(len(gold))]
    judge = Judge(articles)
    judge.queue.restore(groups, [(a, b)], [], joined=[(a, stranger)])
    judge.answer(gold)
    assert judge.queue.groups[a] == judge.queue.groups[stranger] != judge.queue.groups[b]


def test_a_judge_who_slips_ends_near_the_truth_and_their_error_rate_is_noticed():
    articles, gold = made_up_news(2, stories=60, largest=10)
    queue, judge = PairQueue(articles), SimulatedJudge(gold, error_rate=0.1)
    while not queue.can_stop():
        judge.answer(queue, queue.next())
    assert judge.slips > 20
    assert judge.f1 > 0.97
    assert judge.decisions < 1.5 * len(articles)
    assert 0.05 < queue.error_rate < 0.15


def test_an_undo_and_a_restart_lead_to_the_same_question():
    articles, gold = made_up_news(3, stories=30, own_words=3)
    judge = Judge(articles)
    judge.answer(gold, most=40)
    expected, state = judge.queue.next(), (list(judge.groups), [], [], list(judge.answers))
    judge.answer(gold, most=10)
    for queue in (judge.queue, pickle.loads(pickle.dumps(PairQueue(articles)))):
        queue.restore(*state)
        assert queue.next()[:2] == expected[:2]
        assert queue.next().probability == pytest.approx(expected.probability, abs=1e-4)


def test_a_search_without_the_commonest_terms_still_pools_every_story(monkeypatch):
    articles, stories = made_up_news(0, stories=40)
    articles = [one._replace(text=f"{one.text} {' '.join(f'usual{n}' for n in range(80))}") for one in articles]
    whole = pool.pool_pairs(articles)
    monkeypatch.setattr(pool, "_PRODUCTS_IN_ALL", 0)
    monkeypatch.setattr(pool, "_PRODUCTS_AN_ARTICLE", 30)
    thinned = pool.pool_pairs(articles)
    before, after = (
        dict(zip(zip(found.left, found.right, strict=True), found.evidence.content["words"], strict=True))
        for found in (whole, thinned)
    )
    assert before.keys() != after.keys()
    assert all(pair in after for pair in combinations(range(len(stories)), 2) if stories[pair[0]] == stories[pair[1]])
    assert all(after[pair] == pytest.approx(before[pair]) for pair in before.keys() & after.keys())
