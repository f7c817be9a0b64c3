import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer

from storyjudge import Candidate, StoryjudgeError
from storyjudge.kinds import CLUSTERING, PLACES
from storyjudge.measures.partitions import Contingency, partition_formulas
from storyjudge.measures.resampling import Resampler, holm
from storyjudge_engine.text.words import words


def values(family):
    return [family[part].value for part in ("precision", "recall")]


@pytest.fixture
def score(project, write):
    def evaluate(run, gold, covers_all=False, **options):
        project.runs.import_file(write("run.jsonl", run), "r")
        project.golds.import_file(write("gold.jsonl", gold), "g", covers_all=covers_all)
        return project.evaluate("r", "g", **options)

    return evaluate


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=3, max_size=14))
def test_clustering_measures_match_their_definitions(pairs):
    gold, found = map(np.array, zip(*pairs, strict=True))
    assume(1 < len(set(gold)) < len(gold))
    with np.errstate(all="ignore"):
        ours = partition_formulas(Contingency(gold, found).sums().sum(axis=0, keepdims=True))
    table = metrics.cluster.contingency_matrix(gold, found)
    similarity = 2 * table / np.add.outer(table.sum(axis=1), table.sum(axis=0))
    expected = {
        "nmi": metrics.normalized_mutual_info_score(gold, found),
        "rand": metrics.rand_score(gold, found),
        "adjusted_rand": metrics.adjusted_rand_score(gold, found),
        "purity": table.max(axis=0).sum() / len(gold),
        "bcubed.precision": np.mean([np.mean(gold[found == f] == g) for g, f in pairs]),
        "bcubed.recall": np.mean([np.mean(found[gold == g] == f) for g, f in pairs]),
        "ceaf_e.recall": similarity[linear_sum_assignment(similarity, maximize=True)].sum() / len(table),
    }
    assert {name: ours[name][0] for name in expected} == pytest.approx(expected, abs=1e-9)


def test_a_worked_clustering(project, stories):
    project.golds.add("g", CLUSTERING, stories("abcde fg"), {})
    result = project.evaluate("run", "g", beta=0.5)  # On these articles, the run has abc, de and fg.
    assert values(result["pairwise"]) == pytest.approx([1, 5 / 11])
    assert values(result["muc"]) == pytest.approx([1, 4 / 5])
    assert values(result["lea"]) == pytest.approx([1, (5 * 4 / 10 + 2) / 7])
    assert result["muc"]["f_beta"].value == pytest.approx(1.25 * 0.8 / 1.05)
    assert "speaks for 7 of the run's 12 articles" in result.notes[1]
    (split,) = result.table("scores").rows[0].behind()
    assert list(split.articles.values()) == [list("abc"), list("de")]


def test_what_a_run_leaves_out_is_alone_and_no_links_give_no_precision(project, stories):
    project.golds.add("g", CLUSTERING, stories("abc"), {})
    project.runs.add("few", CLUSTERING, stories("a"), {})
    result = project.evaluate("few", "g")
    assert result["bcubed"]["recall"].value == pytest.approx(1 / 3)
    assert (result["pairwise"]["precision"].value, result["pairwise"]["f1"].value) == (None, 0)
    assert result["pairwise"]["precision"].reason == "one side links no articles"


def test_a_run_and_a_gold_that_do_not_fit_are_refused(project, stories):
    project.golds.add("elsewhere", CLUSTERING, stories("xy"), {})
    project.golds.add("places", PLACES, [], {})
    for gold, message in (("elsewhere", "in common"), ("places", "has stories, but the gold")):
        with pytest.raises(StoryjudgeError, match=message):
            project.evaluate("run", gold)


def test_events(score):
    gold = [
        {
            "article_ids": ["a", "b"],
            "type": "flood",
            "killed": 3,
            "victims": [["Al Roy", "Roy"], ["Bo"]],
            "lat": 0,
            "lon": 0,
        },
        {"article_ids": ["d"], "type": "fire", "killed": 0},
        {"article_ids": ["f"], "type": "fire", "killed": 1},
    ]
    run = [
        {"article_ids": ["a"], "type": "fire", "killed": 9},
        {"article_ids": ["a", "b"], "type": "Flood", "killed": 5, "victims": [["roy"]], "lat": 0, "lon": 1},
        {"article_ids": ["d"], "type": "flood", "injured": 4},
        {"article_ids": ["l"], "type": "flood"},
    ]
    result = score(run, gold)
    assert values(result["detection"]) == pytest.approx([2 / 3, 2 / 3])
    assert values(result["victims"]) == [1, 0.5]
    assert (result["killed_exact"].value, result["killed_error"].value) == pytest.approx((1 / 3, 1))
    assert result["place_km"].value == pytest.approx(111.2, abs=0.1)
    assert result["judged"].value == 0.75
    assert "injured" not in result.figures
    assert result.chart("confusion").values == [[0, 1, 1], [0, 1, 0]]


def test_a_gold_that_covers_everything_makes_the_rest_false_alarms(score):
    result = score([{"article_ids": ["a"]}, {"article_ids": ["l"]}], [{"article_ids": ["a"]}], covers_all=True)
    assert values(result["detection"]) == [0.5, 1]


def test_places(score):
    def place(article, start, end, lon):
        return {"article_id": article, "start": start, "end": end, "lat": 0, "lon": lon}

    result = score(
        [place("a", 0, 4, 1), place("a", 2, 5, 50), place("b", 1, 4, 9)], [place("a", 0, 4, 0), place("b", 0, 4, 0)]
    )
    assert values(result["detection"]) == pytest.approx([2 / 3, 1])
    assert values(result["located"]) == values(result["exact_span"]) == pytest.approx([1 / 3, 1 / 2])


def test_keyphrases(score):
    run = [{"article_id": "a", "keyphrases": ["rain", "The Floods", "flood", "Leeds"]}]
    result = score(run, [{"article_id": "a", "keyphrases": ["flood", "Leeds", "river"]}], cutoff=2)
    assert result["precision_at_k"].value == 0.5
    assert result["map"].value == pytest.approx((1 / 2 + 2 / 3) / 3)
    assert result["ndcg_at_k"].value == pytest.approx((1 / math.log2(3)) / (1 + 1 / math.log2(3)))


def test_a_ranked_list_of_names(score):
    run = [
        {"name": "Top 10"},
        {"name": "2026 Halcyon Cup", "category": "sport"},
        {"name": "Salt Fest", "aliases": ["Saltlight"]},
    ]
    result = score(
        run, [{"name": "Halcyon Cup 2026", "category": "Sport"}, {"name": "Saltlight"}, {"name": "Summit"}], cutoff=2
    )
    assert (result["precision_at_k"].value, result["category_exact"].value) == (0.5, 1)
    assert result["map"].value == pytest.approx((1 / 2 + 2 / 3) / 3)
    assert result["ndcg_at_k"].value == pytest.approx((1 / math.log2(3)) / (1 + 1 / math.log2(3)))


def test_bursts_need_the_same_days(score):
    def burst(terms, day):
        return {"terms": terms, "start": day, "end": day}

    result = score(
        [burst(["flood", "river"], "2026-03-01"), burst(["fire"], "2026-03-09")],
        [burst(["flood", "rain"], "2026-03-01"), burst(["fire"], "2026-03-04")],
    )
    assert values(result["detection"]) == [0.5, 0.5]


def test_labels(score):
    given, wanted = "xxyz", "xyyyx"
    result = score(*([{"item": n, "label": label} for n, label in enumerate(side)] for side in (given, wanted)))
    assert result["accuracy"].value == 0.4
    assert result["weighted_f1"].value == pytest.approx(
        metrics.f1_score(list(wanted), [*given, "-"], average="weighted")
    )


def test_against_a_pool_unjudged_is_neither_right_nor_wrong(project, judge):
    spans = [Candidate((article,), {"start": 0, "end": 4, "surface": "More"}) for article in "abc"]
    project.runs.add("places", PLACES, spans, {})
    project.tasks.create("t", runs=["places"])
    judge(project, "t", "Ana", {"b": "No", "c": None})
    project.golds.build("t", "g")
    result = project.evaluate("places", "g")
    assert (result["detection"]["precision"].value, result["judged"].value) == (0.5, pytest.approx(2 / 3))


def test_headlines_are_scored_only_against_a_gold_that_marks_some(project):
    in_text = Candidate(("a",), {"start": 0, "end": 4, "surface": "More"})
    in_title = [Candidate((id_,), {"start": 0, "end": 5, "surface": "Flood", "field": "title"}) for id_ in "ab"]
    project.runs.add("places", PLACES, [in_text, *in_title], {})
    project.golds.add("texts", PLACES, [in_text], {})
    project.golds.add("titles", PLACES, in_title, {})
    assert project.evaluate("places", "texts")["detection"]["precision"].value == 1
    assert project.evaluate("places", "titles")["detection"]["precision"].value == pytest.approx(2 / 3)


def test_cohesion_matches_scikit_learn(demo):
    story_of = {a: n for n, story in enumerate(demo.runs.candidates("stories")) for a in story.article_ids}
    articles = demo.articles.get(list(story_of))
    vectors = (
        TfidfVectorizer(analyzer=words, sublinear_tf=True)
        .fit_transform(f"{a.title} {a.text}" for a in articles)
        .toarray()
    )
    result, labels = demo.evaluate("stories"), list(story_of.values())
    assert result["silhouette"].value == pytest.approx(metrics.silhouette_score(vectors, labels, metric="cosine"))
    assert result["calinski_harabasz"].value == pytest.approx(metrics.calinski_harabasz_score(vectors, labels))


def test_comparing_finds_a_real_difference_and_no_false_one(demo):
    gold = sorted(demo.golds.candidates("model-labelled"), key=lambda story: -len(story.article_ids))
    lone = [Candidate((article,)) for story in gold for article in story.article_ids]
    for name, run in (("perfect", gold), ("one slip", gold[1:]), ("lone", lone)):
        demo.runs.add(name, CLUSTERING, run, {})
    result = demo.compare(["lone", "one slip", "perfect"], "model-labelled")
    assert {test["runs"]: test["p_holm"] < 0.05 for test in result["tests"]} == {
        ("perfect", "one slip"): False,
        ("perfect", "lone"): True,
        ("one slip", "lone"): True,
    }
    assert [case.detail[:17] for case in result.table("tests").rows[0].behind()] == ["Only in “one slip"]


def test_the_randomisation_test_and_holms_correction():
    first, second = np.array([[1.0, 1]] * 5), np.array([[0.0, 1]] * 5)
    assert Resampler().paired_p(first, second, lambda t: t[:, 0] / t[:, 1]) == pytest.approx(2 / 32, abs=0.01)
    assert holm([0.04, None, 0.01, 0.03]) == pytest.approx([0.06, None, 0.03, 0.06])
