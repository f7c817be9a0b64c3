"""A gold knows what it does not know, and no figure is flattered by what is missing."""

import random
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyjudge import Article, Candidate, Selection
from storyjudge.kinds import CLUSTERING, EVENTS, LABELS
from storyjudge.measures.partitions import Contingency, partition_formulas


def bcubed(project, run, gold):
    scores = project.evaluate(run, gold, resamples=0)["bcubed"]
    return [scores[part].value for part in ("precision", "recall", "f1")]


def group(project, judge, stories, *, finish=True, task="t"):
    bench = project.tasks.workbench(task, judge)
    for story in stories:
        if len(story) > 1:
            bench.merge(*story)
    if finish:
        bench.finish()
    return bench


def noisy(truth, share, seed):
    """The stories, with some articles moved to others."""
    chance, moved = random.Random(seed), [[] for _ in truth]
    for at, story in enumerate(truth):
        for article in story:
            moved[chance.randrange(len(truth)) if chance.random() < share else at].append(article)
    return [story for story in moved if story]


@pytest.fixture
def truth(empty):
    """Twelve stories of five articles, as the run `truth`."""
    stories = [[f"{story:02}-{at}" for at in range(5)] for story in range(12)]
    empty.articles.add(Article(id_, f"Report {id_}") for story in stories for id_ in story)
    add_run(empty, "truth", stories)
    return stories


def add_run(project, name, stories):
    project.runs.add(name, CLUSTERING, [Candidate(tuple(story)) for story in stories])


def test_with_disputes_open_every_article_stays_and_a_score_lies_between_the_judges(empty, truth):
    empty.tasks.create("t", way="grouping")
    for judge, stories in (("Ana", truth), ("Ben", noisy(truth, 0.3, 1))):
        group(empty, judge, stories)
        empty.golds.add(judge, CLUSTERING, [Candidate(tuple(story)) for story in stories])
    assert "Disputes are open on 60 of 60 articles" in empty.golds.preview("t")[2]
    empty.golds.build("t", "g")
    assert sum(len(story.article_ids) for story in empty.golds.candidates("g")) == 60
    add_run(empty, "run", noisy(truth, 0.2, 2))
    for ours, one, other in zip(*(bcubed(empty, "run", gold) for gold in ("g", "Ana", "Ben")), strict=True):
        assert ours == pytest.approx((one + other) / 2)


def test_what_is_open_survives_an_export(empty, truth, tmp_path):
    empty.tasks.create("t", way="grouping")
    group(empty, "Ana", truth)
    group(empty, "Ben", noisy(truth, 0.2, 1))
    empty.golds.build("t", "g")
    empty.golds.export("g", tmp_path / "g.jsonl")
    empty.golds.import_file(tmp_path / "g.jsonl", "again")
    assert bcubed(empty, "truth", "again") == bcubed(empty, "truth", "g") != [1, 1, 1]


def test_stories_that_nobody_compared_are_not_apart(empty, truth):
    # It cuts every story in two, and puts a stranger into each first part.
    add_run(empty, "run", [part for at, one in enumerate(truth) for part in ([*one[:2], truth[at - 1][4]], one[2:4])])
    add_run(empty, "lump", [[id_ for story in truth for id_ in story]])
    empty.tasks.create("t", runs=["run"])
    session = empty.tasks.session("t", "Ana")
    while session.item:
        session.answer("Yes", members=[id_ for id_ in session.item.article_ids if not id_.endswith("4")])
    empty.golds.build("t", "g")
    assert bcubed(empty, "truth", "g") == [1, 1, 1]
    assert empty.compare(["run", "truth"], "g").summary.startswith("truth leads")
    scores = empty.evaluate("truth", "g")
    assert scores["muc"]["f1"].value is scores["adjusted_rand"].value is None
    assert scores["links_known"].value == scores["bcubed_precision_at_least"].value == pytest.approx(9 / 25)
    assert scores.table("errors").records() == [
        {"Sort of error": sort, "Cases": 0} for sort in ("Wrong merges", "Wrong splits")
    ]
    assert "the gold knows under 10% of the run's links" in empty.evaluate("lump", "g").summary


def test_judges_who_stop_halfway_never_differ_from_one_who_finished(empty, truth, tmp_path):
    empty.tasks.create("t", way="grouping", judges=["Ana", "Ben", "Chi"])
    group(empty, "Ana", truth)
    group(empty, "Ben", [part for story in truth for part in (story[:2], story[2:4])], finish=False)
    group(empty, "Chi", [part for story in truth for part in (story[:2], story[2:])], finish=False)
    empty.tasks.export_judgments("t", tmp_path / "t.jsonl")
    empty.tasks.import_judgments(tmp_path / "t.jsonl", "again")
    for task in ("t", "again"):
        agreement = empty.agreement(task)
        assert (agreement["pair_kappa"].value, agreement["bcubed_f1"].value) == (1, 1)
        assert "stands apart" not in agreement.summary
        assert empty.tasks.disputes(task) == []
        empty.golds.build(task, task)
        assert bcubed(empty, "truth", task) == [1, 1, 1]
    assert "Not finished: Ben, Chi." in empty.golds.card("t")


def test_an_unfinished_judge_differs_where_they_have_said_so(project):
    project.tasks.create("t", way="grouping")
    group(project, "Ana", ["abc"])
    group(project, "Ben", ["abc"], finish=False).split("c")
    (dispute,) = project.tasks.disputes("t")
    assert "c" in dispute.item.article_ids
    assert project.agreement("t")["pair_kappa"].value == 0.5


def test_the_headline_for_forms_covers_their_fields(project):
    project.runs.add("events", EVENTS, [Candidate((id_,), {"type": "fire"}) for id_ in "abcde"])
    project.tasks.create("t", runs=["events"])
    for judge, killed in (("Ana", 1), ("Ben", 2)):
        session = project.tasks.session("t", judge)
        while session.item:
            session.answer("Yes", killed=1 if session.item.article_ids == ("a",) else killed)
    agreement = project.agreement("t")
    assert agreement["percent_agreement"].value == pytest.approx(0.2)
    assert "agree in every field 20% of the time" in agreement.summary
    assert project.agreement("t", question=1)["percent_agreement"].value == 1
    project.golds.build("t", "g")
    assert "| Raw agreement | 0.200" in project.golds.card("g")
    project.runs.add("ones", EVENTS, [Candidate((id_,), {"type": "fire", "killed": 1}) for id_ in "abcde"])
    assert project.evaluate("ones", "g")["killed_exact"].value == pytest.approx(0.6)


def test_a_gold_of_six_articles_speaks_for_little_of_a_large_run(project, stories):
    project.golds.add("g", CLUSTERING, stories("abc def"))
    add_run(project, "large", [[*"abc", *(f"x{at}" for at in range(994))], "def"])
    scores = project.evaluate("large", "g")
    assert scores["judged"].value == pytest.approx(0.006)
    assert "speaks for only 0.6% of the run" in scores.summary


def test_map_is_that_of_trec_eval(empty, write, tmp_path):
    empty.golds.import_file(write("g.qrels", "1 0 d1 1\n1 0 d2 0\n2 0 d3 0\n"), "g")
    empty.runs.import_file(write("r.run", "1 Q0 d1 1 2.0 r\n1 Q0 d2 2 1.0 r\n2 Q0 d3 1 1.0 r\n"), "none relevant")
    empty.runs.import_file(write("ties.csv", "topic,document,score\n1,d1,1.0\n1,d2,1.0\n2,d3,1.0\n"), "ties")
    empty.runs.export("ties", tmp_path / "ties.run")
    empty.runs.import_file(tmp_path / "ties.run", "again")
    assert [empty.evaluate(run, "g")["map"].value for run in ("none relevant", "ties", "again")] == [0.5, 0.25, 0.25]


def test_a_tied_label_is_scored_by_each_side(project, write):
    project.tasks.import_judgments(write("codes.csv", "item,Ana,Ben\na,x,x\nb,x,y\n"), "t")
    project.golds.build("t", "g")
    project.runs.add("xs", LABELS, [Candidate((), {"item": item, "label": "x"}) for item in "ab"])
    assert project.evaluate("xs", "g")["accuracy"].value == 0.75
    project.tasks.adjudication("t", "Chi").side_with("b", "Ben")
    project.golds.build("t", "g")
    assert project.evaluate("xs", "g")["accuracy"].value == 0.5


@pytest.mark.parametrize(
    ("ruling", "expected"), [({"q1": "yes", "members": ["a", "b"]}, "ab cd"), ({"q1": "no"}, "a b cd")]
)
def test_a_ruling_wins_against_an_overlapping_story(project, stories, judge, groups, ruling, expected):
    project.runs.add("one", CLUSTERING, stories("abc"))
    project.runs.add("other", CLUSTERING, stories("bcd"))
    project.tasks.create("t", runs=["one", "other"])
    judge(project, "t", "Ana")
    judge(project, "t", "Ben", {"abc": "No"})
    work = project.tasks.adjudication("t", "Chi")
    work.rule(work.disputes[0], ruling)
    project.golds.build("t", "g")
    found = groups(project.golds.candidates("g"))
    assert not any({"b", "c"} <= set(story) for story in found.split())
    assert ("ab" in found) == ("ab" in expected)


@pytest.mark.parametrize("seed", range(3))
def test_few_pair_questions_settle_three_groupings(empty, truth, groups, seed):
    empty.tasks.create("t", way="grouping")
    for at, judge in enumerate("ABC"):
        group(empty, judge, noisy(truth, 0.15, 10 * seed + at))
    work = empty.tasks.adjudication("t", "Chi")
    assert work.disputes[0].severity == max(dispute.severity for dispute in work.disputes)
    asked = 0
    while disputes := work.open_disputes():
        one, other = disputes[0].item.article_ids
        work.rule(disputes[0], {"groups": [[one, other]] if one[:2] == other[:2] else [[one], [other]]})
        asked += 1
    assert asked < 60
    assert empty.tasks.adjudication("t", "Chi").open_disputes() == []
    assert empty.golds.build("t", "g", "unanimous").provenance.undecided == 0
    assert bcubed(empty, "truth", "g")[2] > 0.97
    work.undo()
    assert len(work.open_disputes()) >= 1


def test_going_through_the_disputes_once_gives_a_judges_grouping(empty, truth):
    empty.tasks.create("t", way="grouping", selection=Selection())
    group(empty, "Ana", truth)
    group(empty, "Ben", [[id_ for story in truth[:6] for id_ in story], *noisy(truth[6:], 0.4, 1)])
    work = empty.tasks.adjudication("t", "Chi")
    for dispute in work.disputes:
        work.side_with(dispute.item.id, "Ana")
    empty.golds.build("t", "g")
    assert bcubed(empty, "truth", "g") == [1, 1, 1]


@given(
    st.lists(st.tuples(st.integers(0, 4), st.integers(0, 2)), min_size=1, max_size=12),
    st.lists(st.sets(st.integers(0, 4)), max_size=4),
)
def test_precision_counts_exactly_the_pairs_that_are_known(articles, apart):
    def known(one, other):
        return one == other or any({one, other} <= some for some in apart)

    shares = []
    for gold, found in articles:
        mates = [other for other, story in articles if story == found and known(gold, other)]
        shares.append(mates.count(gold) / len(mates))
    linked = [a[0] == b[0] for a, b in combinations(articles, 2) if a[1] == b[1] and known(a[0], b[0])]
    totals = Contingency(*zip(*articles, strict=True), apart).sums().sum(axis=0, keepdims=True)
    with np.errstate(all="ignore"):
        values = partition_formulas(totals, complete=False)
    assert values["bcubed.precision"][0] == pytest.approx(sum(shares) / len(shares))
    assert not linked or values["pairwise.precision"][0] == pytest.approx(sum(linked) / len(linked))


def test_the_adjudicator_of_a_grouping_sees_the_judges_notes(project):
    project.tasks.create("t", way="grouping")
    for judge, group in (("Ana", "abc"), ("Ben", "ab")):
        bench = project.tasks.workbench("t", judge)
        bench.note(f"{len(group)} floods")
        bench.merge(*group)
        bench.finish()
    assert [dispute.notes for dispute in project.tasks.disputes("t")] == [{"Ana": "3 floods", "Ben": "2 floods"}]
