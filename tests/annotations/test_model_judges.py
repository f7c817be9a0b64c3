import shutil
from random import Random

import pytest
from scipy import stats

from storyjudge import Project, StoryjudgeError
from storyjudge.measures.alt_test import alternative_annotator_test
from storyjudge.store import copying

PEOPLE = ("Ana", "Ben", "Chi")


def rows(judges, label_of, items=90):
    return [("item", "judge", "label"), *((f"i{at}", who, label_of(at, who)) for at in range(items) for who in judges)]


def noisy(errors):
    return lambda at, who: "abc"[(at + (Random(f"{at}{who}").random() < errors)) % 3]


@pytest.fixture
def team(empty, write):
    empty.tasks.import_judgments(write("people.csv", rows(PEOPLE, noisy(0.1))), "t")
    return empty


def test_the_alternative_annotator_test_by_hand():
    people = {who: dict.fromkeys(range(40), "a") for who in PEOPLE}
    people["Ana"] |= dict.fromkeys(range(4), "b")
    people["Dan"] = {99: "a"}
    model = dict.fromkeys(range(40), "a") | dict.fromkeys(range(38, 40), "b")
    test = alternative_annotator_test(model, people, lambda one, other: float(one != other), 0.11)
    # The model is alone behind on two items, and Ana on four.
    assert [one[:4] for one in test.comparisons] == [("Ana", 40, 0.95, 0.9), ("Ben", 40, 0.95, 1), ("Chi", 40, 0.95, 1)]
    ana, ben = (
        stats.ttest_1samp([1] * 2 + [-1] * lost + [0] * (38 - lost), 0.11, alternative="less").pvalue for lost in (4, 0)
    )
    harmonic = 1 + 1 / 2 + 1 / 3
    assert [one.p_value for one in test.comparisons] == pytest.approx([ana * 3 * harmonic, *[ben * harmonic] * 2])
    assert (test.winning_rate, test.advantage_probability) == pytest.approx((1 / 3, 0.95))
    assert (test.passes, test.untested) == (False, {"Dan": 0})


def test_a_model_is_left_out_unless_asked_for(team, write):
    before, disputes = team.agreement("t")["krippendorff_alpha"], len(team.tasks.disputes("t"))
    team.tasks.import_judgments(write("good.csv", rows(["good"], noisy(0))), "t", model=True)
    team.tasks.import_judgments(write("bad.csv", rows(["bad"], noisy(0.6))), "t", model=True)
    result = team.agreement("t")
    assert (result["krippendorff_alpha"], len(team.tasks.disputes("t"))) == (before, disputes)
    assert {name: found["q1"]["passes"] for name, found in result["models"].items()} == {"bad": False, "good": True}
    assert "Could good replace a person? Yes" in result.summary
    assert team.agreement("t", with_models=True)["krippendorff_alpha"].value < before.value
    assert len(team.tasks.disputes("t", with_models=True)) > disputes
    assert set(team.golds.build("t", "g").provenance.judges) == set(PEOPLE)
    assert "Models whose answers were left out: bad" in team.golds.card("g")
    team.golds.build("t", "g", with_models=True)
    assert "| bad (model) |" in team.golds.card("g")
    team.tasks.unmark_models("t", "BAD", "good")
    assert "models" not in team.agreement("t").figures
    with pytest.raises(StoryjudgeError, match="not a judge"):
        team.tasks.mark_models("t", "nobody")


@pytest.mark.parametrize(
    ("people", "items", "label_of", "verdict"),
    [
        (PEOPLE[:1], 90, noisy(0), "Too few people"),
        (PEOPLE, 29, noisy(0), "Too few items"),
        (PEOPLE, 90, lambda at, who: "yes" if at < 2 and who != "m" else "no", "Unclear"),
    ],
)
def test_it_says_when_the_test_shows_nothing(empty, write, people, items, label_of, verdict):
    empty.tasks.import_judgments(write("all.csv", rows([*people, "m"], label_of, items)), "t")
    empty.tasks.mark_models("t", "m")
    assert empty.agreement("t").table("models").records()[0]["Could replace a person"] == verdict


@pytest.mark.parametrize(("level", "advantage"), [("nominal", 2 / 3), ("interval", 1)])
def test_a_model_is_tested_at_the_level_of_the_question(empty, write, level, advantage):
    said = {"Ana": 1, "Ben": 1, "Chi": 5, "m": 2}
    empty.tasks.import_judgments(write("all.csv", rows(said, lambda at, who: said[who] + at % 2)), "t", level=level)
    empty.tasks.mark_models("t", "m")
    found = empty.agreement("t")["models"]["m"]["q1"]["advantage_probability"]
    assert found.value == pytest.approx(advantage if level == "interval" else 1 - advantage)


def test_the_mark_travels(project, write, tmp_path, monkeypatch):
    project.tasks.create("t", runs="run", judges=PEOPLE, overlap=1)
    copy = shutil.copy(project.path, tmp_path / "copy.storyjudge")
    answers = write(
        "m.csv", [("item", "judge", "label"), *((id_, "m", "Yes") for id_ in project.tasks.ballots("t").items)]
    )
    with pytest.raises(StoryjudgeError, match="not given"):
        project.tasks.import_judgments(answers, "t")
    assert project.tasks.import_judgments(answers, "t", model=True).added == 4
    assert project.tasks.progress("t").records()[-1]["Left"] == 0
    with pytest.raises(StoryjudgeError, match="No person"):
        project.golds.build("t", "g")

    project.tasks.export_judgments("t", tmp_path / "out.jsonl")
    project.tasks.import_judgments(tmp_path / "out.jsonl", "again")
    assert project.tasks.get("again").models == ("m",)

    def keeps_changing(*_):
        raise copying._KeepsChanging

    monkeypatch.setattr(copying, "_copy_pages", keeps_changing)
    backup = project.backups.make("by hand")
    with Project(copy) as other:
        other.backups.restore(backup)
        assert (other.tasks.get("t").models, other.tasks.get("again").models) == (("m",), ("m",))
        other.tasks.unmark_models("t", "m")
    project.tasks.merge(copy)
    assert project.tasks.get("t").models == ()
    assert project.tasks.preview_merge(copy, backup).is_empty
