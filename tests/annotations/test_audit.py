from random import Random

import numpy as np
import pytest

from storyjudge import Article, Candidate, Project, Selection, StoryjudgeError
from storyjudge.kinds import CLUSTERING
from storyjudge.measures.sampled_bcubed import bcubed_recall, sample_recall
from storyjudge.model.audit_chains import BLOCK, Ask, Chain, Step, blocks_from, chance_of_asking
from storyjudge.tasks.auditing.drawing import Population, Stories, draw_chains
from storyjudge.tasks.auditing.ranking import MateRanker


def story_of(article):
    return article.partition("-")[0]


def grouped(articles, key):
    stories = {}
    for article in articles:
        stories.setdefault(key(article.id), []).append(article.id)
    return [Candidate(tuple(ids)) for ids in stories.values()]


@pytest.fixture(scope="module")
def articles():
    """Forty stories of 1 to 12 articles. Some headlines have only one of their story's words."""
    random, found = Random(0), []
    for story in range(40):
        for number in range(1 + story % 12):
            words = [f"topic{story}word{at}" for at in random.sample(range(5), random.choice([1, 2, 3, 3, 3, 3, 3]))]
            words += [f"common{at}" for at in random.sample(range(30), 3)]
            found.append(Article(f"{story}-{number}", " ".join(words), "", f"2026-03-{1 + story % 20:02}"))
    return found


def halved(id_):
    return story_of(id_), int(id_.partition("-")[2]) % 2


def doubled(id_):
    return int(story_of(id_)) % 20


@pytest.fixture
def news(empty, articles):
    empty.articles.add(articles)
    empty.golds.add("gold", CLUSTERING, grouped(articles, story_of), {})
    for name, key in (("split", halved), ("merged", doubled), ("true", story_of)):
        empty.runs.add(name, CLUSTERING, grouped(articles, key), {})
    return empty


def answer(project, judge="Ana", most=10**6, skip_noes=False):
    session, count = project.tasks.session("a", judge), 0
    while session.item and count < most:
        same = len(set(map(story_of, session.item.article_ids))) == 1
        session.skip() if skip_noes and not same else session.answer("Yes" if same else "No")
        count += 1
    return session


def covers(project, run):
    found, true = project.audit("a", [run])["bcubed"], project.evaluate(run, "gold", resamples=0)["bcubed"]
    return all(found[name].low <= true[name].value <= found[name].high for name in ("precision", "recall", "f1"))


def test_the_weights_make_up_for_chains_that_are_cut_short():
    steps = [Step(other, 0.9 - at / 10, 0.2) for at, other in enumerate("bcdef")]
    lucks = np.arange(0.0005, 1, 0.001)
    chains = [Chain(at, "a", luck, (), steps) for at, luck in enumerate(lucks)]
    blocks = [chains[start : start + BLOCK] for start in range(0, len(chains), BLOCK)]
    # The lowest ticket of the true story is e, which the run lacks. Few chains get so far.
    sample = sample_recall(blocks, lambda ask: ask.pair[1] in "be", lambda _, other: other == "b")
    assert (sample.values == 1).mean() > 0.5
    assert sample.values.mean() == pytest.approx(0, abs=0.01)


def test_a_yes_that_weighs_much_counts_only_if_it_is_repeated():
    chain = Chain(0, "a", 0.0, (), [Step("b", 0.5, 1), Step("c", 0.4, 0.01)])
    said = {Ask(("a", "b")): False, Ask(("a", "c")): True}
    assert chain.next_question(said.get) == Ask(("a", "c"), is_repeat=True)
    assert chain.walk((said | {Ask(("a", "c"), True): False}).get) == ([], None)
    (find,) = chain.walk((said | {Ask(("a", "c"), True): True}).get).finds
    assert find.weight == 1 / chance_of_asking(0.01, 1, after_yes=False)
    assert blocks_from(chain.items()) == {0: [chain._replace(swap=[], also=[])]}


def test_recall_is_unbiased_and_covered_over_many_seeds(articles):
    ids, run, found = [article.id for article in articles], grouped(articles, halved), []
    stories = Stories(Population(ids, 0), run)
    ranker = MateRanker(articles, stories.labels)
    for seed in range(40):
        chains = draw_chains(Population(ids, seed), stories, ranker, range(8))
        blocks = [[chain for chain in chains if chain.number // BLOCK == at] for at in range(8)]
        found.append(
            bcubed_recall(sample_recall(blocks, lambda ask: len(set(map(story_of, ask.pair))) == 1, stories.joins))
        )
    sizes = {story_of(story.article_ids[0]): len(story.article_ids) for story in grouped(articles, story_of)}
    true = sum(len(story.article_ids) ** 2 / sizes[story_of(story.article_ids[0])] for story in run) / len(ids)
    assert np.mean([figure.value for figure in found]) == pytest.approx(true, abs=0.025)
    assert sum(figure.low <= true <= figure.high for figure in found) >= 36


def test_an_audit_scores_its_run_and_after_a_top_up_another(news):
    news.tasks.create("a", runs="merged", way="audit", margin=0.05, seed=2)
    assert "samples" in news.tasks.describe("a")
    assert news.audit("a")["bcubed"]["f1"].value is None
    answer(news, most=200)
    early = news.audit("a")["bcubed"]["f1"]
    session = answer(news)
    assert session.can_stop()
    assert session.answered == session.total < news.tasks.size("a") / 2
    whole = news.audit("a")["bcubed"]["f1"]
    assert early.n < whole.n
    assert early.high - early.low > whole.high - whole.low
    assert covers(news, "merged")

    other = news.audit("a", ["split"])["bcubed"]
    assert (other["precision"].value, other["recall"].n) == (None, whole.n)
    assert "top-up" in other["f1"].reason
    news.tasks.top_up("a", ["split", "true"])
    answer(news)
    assert covers(news, "split")
    assert news.audit("a", ["true"])["bcubed"]["f1"].value == 1
    assert "all the questions" in news.tasks.top_up("a", ["split"])

    news.tasks.top_up("a", margin=0.03)
    answer(news)
    assert news.audit("a", ["split"])["bcubed"]["f1"].n > whole.n


def test_skips_widen_the_interval_and_do_not_flatter(news):
    news.tasks.create("a", runs="merged", way="audit", margin=0.08, seed=2)
    session = answer(news, skip_noes=True)
    precision = news.audit("a")["bcubed"]["precision"]
    assert precision.high == 1
    assert covers(news, "merged")
    session.revisit_skipped()
    while session.item:
        session.answer("Yes" if len(set(map(story_of, session.item.article_ids))) == 1 else "No")
    assert news.audit("a")["bcubed"]["precision"].high < 0.9


def test_undo_and_resuming(news):
    news.tasks.create("a", runs="split", way="audit", margin=0.1, seed=1)
    session = answer(news, most=5)
    sixth = session.item
    session.answer("Yes")
    session.undo()
    assert (session.item, session.answered) == (sixth, 5)
    assert news.tasks.session("a", "Ana").item == sixth
    assert "to go" in session.advice()


def test_judges_share_an_audit_by_packets(news, tmp_path):
    news.tasks.create("a", runs="merged", way="audit", margin=0.06, judges=["Ana", "Ben"], overlap=1, seed=2)
    paths = news.tasks.write_packets("a", tmp_path / "out")
    for path in paths:
        with Project(path) as packet:
            setup = packet.tasks.get("a").setup
            assert (setup.runs, setup.audited) == ((), ())
            answer(packet, packet.packet_judge)
    news.tasks.merge(paths[0])
    half = news.audit("a")["bcubed"]["f1"].n
    news.tasks.merge(paths[1])
    progress = news.tasks.progress("a").records()
    assert 0 < half < news.audit("a")["bcubed"]["f1"].n == sum(row["Articles done"] for row in progress)
    assert [row["Left"] for row in progress] == [0, 0]
    assert covers(news, "merged")


def test_a_dispute_is_unknown_until_it_is_settled(news):
    news.tasks.create("a", runs="true", way="audit", margin=0.1, seed=1)
    news.tasks.session("a", "Ben").answer("No")
    answer(news, "Ben")
    answer(news, "Ana")
    (dispute,) = news.tasks.disputes("a")
    assert news.audit("a")["bcubed"]["precision"].value < 1
    news.tasks.adjudication("a", "Chi").side_with(dispute.item.id, "Ana")
    assert news.audit("a")["bcubed"]["f1"].value == 1


def test_it_audits_only_the_articles_that_a_detector_was_given(news):
    news.detect("stories", "early", selection=Selection(until="2026-03-02"))
    task = news.tasks.create("a", runs="early", way="audit", margin=0.2)
    assert set(map(story_of, task.setup.audited)) == {"0", "1", "20", "21"}


@pytest.mark.parametrize(
    ("plan", "problem"),
    [
        ({"margin": 0}, "between"),
        ({"sample": "random", "size": 5}, "its own sample"),
        ({"checks": "gold"}, "no check items"),
        ({"runs": ()}, "without a run"),
        ({"way": "verdict", "margin": 0.1}, "Only an audit"),
    ],
)
def test_what_an_audit_cannot_be(news, plan, problem):
    with pytest.raises(StoryjudgeError, match=problem):
        news.tasks.create("a", **{"runs": "split", "way": "audit"} | plan)


def test_a_judge_who_joins_an_audit_gets_whole_blocks_and_the_overview_sees_it_end(news):
    news.tasks.create("a", runs=["merged"], way="audit", margin=0.08, judges=["Ana", "Ben"], overlap=1, seed=1)
    news.tasks.add_judge("a", "Chi")
    assert all(answer(news, judge).answered for judge in ("Ana", "Ben", "Chi"))
    (status,) = news.tasks.statuses()
    assert (status.done, status.action) == (status.due, "nothing")
    assert sum(row["Articles done"] for row in news.tasks.progress("a").records()) == 80
    with pytest.raises(StoryjudgeError, match="is an audit"):
        news.tasks.extend("a")
