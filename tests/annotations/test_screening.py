import pickle
import random

import numpy as np
import pytest
from scipy.stats import hypergeom

from storyjudge.judging.screening import Screener
from storyjudge.judging.screening.stopping import recall_p_value
from storyjudge.project import Project
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.records import Article


def made_up_news(count=300):
    """Every tenth article mentions a protest, among words that all use."""
    chance = random.Random(0)
    common = ["".join(chance.choices("abcdefghilmnoprstu", k=6)) for _ in range(200)]
    wanted = [index % 10 == 0 for index in range(count)]
    telling = [chance.sample(["protest", "march", "strike", "rally"], 2 * each) for each in wanted]
    return [Article(str(i), text=" ".join(chance.sample(common, 20) + own)) for i, own in enumerate(telling)], wanted


def screen(screener, wanted, most=10_000):
    answers = []
    while len(answers) < most and not screener.can_stop():
        index = screener.next()
        answers.append((index, wanted[index]))
        screener.tell(*answers[-1])
    return answers


@pytest.mark.parametrize("seed", range(2))
def test_the_wanted_come_first_and_it_stops_before_the_end(seed):
    articles, wanted = made_up_news()
    screener = Screener(articles, seed)
    assert "keep going" in screener.advice()
    answers = screen(screener, wanted)
    assert sum(answer for _, answer in answers[:100]) == 30
    assert len(dict(answers)) == len(answers) < 270
    assert "you can stop" in screener.advice()


def test_a_restart_an_undo_and_a_pickle_change_nothing():
    articles, wanted = made_up_news()
    answers = screen(Screener(articles, 3), wanted, most=60)
    other = pickle.loads(pickle.dumps(Screener(articles, 3)))
    for count in (59, 0, 25, 24):
        other.restore(answers[:count])
        assert other.next() == other.next() == answers[count][0]


def test_a_second_answer_replaces_the_first():
    articles, _ = made_up_news()
    told, restored = Screener(articles), Screener(articles)
    answers = [(1, True), (10, True), (1, False)]
    for answer in answers:
        told.tell(*answer)
    restored.restore(answers)
    assert told.next() == restored.next()
    assert told.advice() == restored.advice()
    assert told.advice().startswith("1 wanted article in 2 read")


def test_excluded_articles_are_passed_over():
    screener = Screener(made_up_news(5)[0])
    screener.tell(0, True)
    assert screener.next({1, 2, 4}) == 3
    assert screener.next([1, 2, 3, 4]) is None


@pytest.mark.parametrize("count", [0, 1, 2, 12])
@pytest.mark.parametrize("text", ["", "The river burst its banks"])
@pytest.mark.parametrize("answer", [True, False])
def test_few_empty_and_identical_articles(count, text, answer):
    screener = Screener([Article(str(i), text=text) for i in range(count)])
    assert len(screen(screener, [answer] * count)) == count
    assert screener.next() is None


def test_preparing_can_be_cancelled():
    def cancel(stage, done=0, total=0):
        raise Cancelled

    with pytest.raises(Cancelled):
        Screener(made_up_news()[0], 0, cancel)


@pytest.mark.parametrize("read", [30, 150, 300, 390])
def test_the_p_value_is_the_least_of_all_stretches(read):
    answers = np.random.default_rng(read).random(read) < 0.9 * np.exp(-np.arange(read) / 50)
    enough_to_miss = int(answers.sum() / 0.95) + 1
    expected = min(
        hypergeom.cdf(answers[start:].sum(), 400 - start, enough_to_miss - answers[:start].sum(), read - start)
        for start in range(read)
    )
    assert recall_p_value(answers, 400) == pytest.approx(expected)


def test_the_promise_holds_for_a_ranking_that_is_only_a_little_better_than_chance():
    generator, kept = np.random.default_rng(0), 0
    wanted = np.arange(300) < 45
    for _ in range(60):
        answers = wanted[np.argsort(generator.normal(size=300) - 0.5 * wanted)]
        stop = next(read for read in range(0, 301, 3) if recall_p_value(answers[:read], 300) < 0.05)
        kept += answers[:stop].sum() >= 0.95 * 45
    assert kept >= 57


def test_a_task_brings_the_wanted_first_also_in_a_packet_and_after_a_restart(empty, tmp_path):
    texts = ["Workers march and chant in the square", *(f"The {word} season opens" for word in ("cup", "opera", "ski"))]
    empty.articles.add(Article(f"{at:03}", f"{texts[0 if at % 10 == 0 else 1 + at % 3]} {at}") for at in range(300))
    empty.tasks.create("t", kind="labels", questions="Protest?", judges=["Ana", "Ben"], order="likeliest", seed=1)
    path = empty.tasks.write_packets("t", tmp_path)[0]
    with Project(path) as packet:
        session, seen = packet.tasks.session("t", "Ana"), []
        while not session.can_stop():
            seen.append(session.item.id)
            session.answer("Yes" if seen[-1].endswith("0") else "No")
        assert sum(id_.endswith("0") for id_ in seen[:70]) == 30
        assert len(seen) < 250 and "you can stop" in session.advice()
        again = packet.tasks.session("t", "Ana")
        assert (again.item, again.position, again.can_stop()) == (session.item, len(seen), True)
        assert again.undo().item == again.item.id == seen[-1]
    empty.tasks.merge(path)
    other = empty.tasks.session("t", "Ben")
    for _ in range(5):
        other.answer("No")
    assert "likeliest first" in empty.agreement("t").summary
    assert empty.golds.build("t", "g").size < len(seen)
    assert "likeliest first" in empty.golds.card("g")
    with pytest.raises(StoryjudgeError, match="Yes or No"):
        empty.tasks.create("u", kind="labels", questions="Desk? = A, B", order="likeliest")
