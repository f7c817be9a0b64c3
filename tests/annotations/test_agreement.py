from random import Random

import krippendorff
import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from storyjudge.measures import coefficients as module
from storyjudge.measures.coefficients import coefficients
from storyjudge.measures.ratings import Ratings
from storyjudge.measures.resampling import Resampler

POINT = Resampler(0)


def ratings_of(table, level="nominal"):
    answers = [
        (item, str(judge), value)
        for item, row in enumerate(table)
        for judge, value in enumerate(row)
        if value is not None
    ]
    return Ratings.of(answers, level, {value: value for value in range(10)})


def imported(project, write, table):
    project.tasks.import_judgments(
        write("j.csv", [["item", *"ABCDE"[: len(table[0])]], *([n, *row] for n, row in enumerate(table))]), "t"
    )
    return project.agreement("t")


@given(
    st.lists(st.lists(st.sampled_from([None, 0, 1, 2, 7]), min_size=3, max_size=3), min_size=2, max_size=8),
    st.sampled_from(["nominal", "ordinal", "interval", "ratio"]),
)
def test_the_alpha_that_is_resampled_is_the_packages_alpha(monkeypatch, table, level):
    monkeypatch.setattr(module, "_PACKAGE_CELLS", 0)
    alpha = coefficients(ratings_of(table, level), POINT)["krippendorff_alpha"].value
    assume(alpha is not None)
    assert alpha == pytest.approx(krippendorff.alpha(np.array(table, dtype=float).T, level_of_measurement=level))


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 2)), min_size=2, max_size=12))
def test_cohens_kappa_is_scikit_learns(table):
    assume(len({value for row in table for value in row}) > 1)
    assert coefficients(ratings_of(table), POINT)["cohen_kappa"].value == pytest.approx(
        cohen_kappa_score(*zip(*table, strict=True))
    )


def test_a_worked_example():
    found = coefficients(ratings_of([(1, 1)] * 6 + [(0, 0)] * 2 + [(1, 0)] * 2), POINT)
    assert found["percent_agreement"].value == pytest.approx(0.8)
    assert found["fleiss_kappa"].value == pytest.approx((0.8 - 0.58) / 0.42)
    assert found["gwet_ac1"].value == pytest.approx((0.8 - 0.42) / 0.58)


def test_judges_who_share_nothing_get_a_reason_not_a_number(empty, write):
    found = imported(empty, write, [("yes", ""), ("", "no")]).to_json()
    assert found["krippendorff_alpha"] == {
        "value": None,
        "low": None,
        "high": None,
        "n": 0,
        "reason": "the judges share no items",
    }


def test_one_label_throughout_leaves_only_raw_agreement(empty, write):
    found = imported(empty, write, [("yes", "yes")] * 5)
    assert {name: figure.value for name, figure in found.figures.items() if not figure.reason} == {
        "percent_agreement": 1
    }


def test_high_agreement_with_low_alpha_is_explained(empty, write):
    found = imported(empty, write, [("yes", "yes")] * 46 + [("yes", "no"), ("no", "yes")] * 2)
    assert "96% of the answers are “yes”" in found.summary
    assert found.chart("confusion").values == [[0, 2], [2, 46]]
    cases = found.table().rows[0].behind()
    assert [case.title.startswith("Disputed") for case in cases] == [True] * 4 + [False] * 46


def test_the_judge_who_stands_apart_is_named(empty, write):
    random = Random(0)
    found = imported(
        empty, write, [(label, label, random.choice("xyz"), label) for label in random.choices("xyz", k=60)]
    )
    assert "C stands apart" in found.summary
    assert found.table("judges").rows[0].cells[0] == "C"
    assert found["cohen_kappa"].value is None
    assert found.table("pairs").records()[0]["Cohen's kappa"]["value"] == 1
    assert found.to_json() == empty.agreement("t").to_json() != empty.agreement("t", seed=1).to_json()


def test_skips_are_missing_data(project, judge):
    project.tasks.create("t", runs=["run"])
    judge(project, "t", "Ana", {"de": "No"})
    judge(project, "t", "Ben", {"de": "No", "abc": None})
    figure = project.agreement("t")["krippendorff_alpha"]
    assert (figure.value, figure.n) == (1, 3)


def test_intervals_cover_the_truth_about_as_often_as_they_say():
    random, covered = np.random.default_rng(0), 0
    for _ in range(200):
        truth = random.integers(3, size=(80, 1))
        # Each judge knows the label with probability 0.8, and else guesses, so alpha is 0.8 squared.
        table = np.where(random.random((80, 2)) < 0.8, truth, random.integers(3, size=(80, 2)))
        alpha = coefficients(ratings_of(table.tolist()), Resampler(400))["krippendorff_alpha"]
        covered += alpha.low <= 0.64 <= alpha.high
    assert 182 <= covered <= 198
