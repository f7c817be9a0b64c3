from random import Random

import pytest

from storyjudge import Candidate, StoryjudgeError
from storyjudge.kinds import CLUSTERING, EVENTS

VOTES = "item,A,B,C\n1,yes,yes,yes\n2,yes,yes,no\n3,yes,no,\n4,no,,\n"


def labels(project, name):
    return {answer.fields["item"]: answer.fields["label"] for answer in project.golds.candidates(name)}


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("auto", {"1": "yes", "2": "yes", "4": "no"}),
        ("unanimous", {"1": "yes", "4": "no"}),
        ("at-least-2", {"1": "yes", "2": "yes"}),
    ],
)
def test_rules_leave_out_what_they_cannot_settle(empty, write, rule, expected):
    empty.tasks.import_judgments(write("v.csv", VOTES), "t")
    assert empty.golds.build("t", "g", rule).provenance.undecided == 4 - len(expected)
    assert labels(empty, "g") == expected


@pytest.mark.parametrize("shares", [(1, 1, 1), (9, 1)])
def test_the_default_beats_majority_in_a_noisy_crowd(empty, write, shares):
    random, names = Random(3), "xyz"[: len(shares)]
    truth = {str(item): random.choices(names, shares)[0] for item in range(600)}
    skill = [0.9] * 5 + [0.05] * 7
    rows = [
        (item, judge, label if random.random() < skill[judge] else random.choice(names))
        for item, label in truth.items()
        for judge in random.sample(range(12), 5)
    ]
    empty.tasks.import_judgments(write("v.csv", [("item", "judge", "label"), *rows]), "t")
    assert empty.golds.build("t", "auto").provenance.rule == "dawid-skene"
    empty.golds.build("t", "majority", "majority")
    right = {
        name: sum(truth[item] == label for item, label in labels(empty, name).items()) for name in ("auto", "majority")
    }
    assert right["auto"] > right["majority"] + 30


def test_story_verdicts_become_a_clustering_and_the_adjudicator_wins(project, judge, groups):
    project.tasks.create("t", runs=["run"], judges=["Ana", "Ben"])
    judge(
        project,
        "t",
        "Ana",
        {"abc": ("Yes", {"members": ["a", "b"]}), "de": "No", "fgh": "No", "ijk": ("Yes", {"members": ["i", "j"]})},
    )
    judge(project, "t", "Ben", {"abc": ("Yes", {"members": ["a", "b"]}), "de": "No"})
    assert project.golds.build("t", "g").provenance.undecided == 2
    assert groups(project.golds.candidates("g")) == "ab c d e f g h ij k"

    work = project.tasks.adjudication("t", "Eve")
    assert [groups([dispute.item]) for dispute in work.disputes] == ["fgh", "ijk"]
    for dispute in work.disputes:
        work.rule(dispute, dispute.answers["Ben"])
    assert project.golds.build("t", "g").version == 2
    assert groups(project.golds.candidates("g")) == "ab c d e fgh ijk"
    assert groups(project.golds.candidates("g@1")) == "ab c d e f g h ij k"
    assert project.golds.candidates("g")[0].details["decided"] == "adjudicated by Eve"
    assert project.golds.compare("g@1", "g@2").figures == {"changed": 2, "added": 0, "removed": 0, "unchanged": 4}
    assert project.agreement("t")["percent_agreement"].value == 0.75


def test_two_votes_make_a_story(project, judge, groups):
    project.tasks.create("t", runs=["run"])
    for name in "ABCDE":
        judge(project, "t", name, {"de": "Yes" if name in "AB" else "No", "abc": "Yes" if name == "A" else "No"}, None)
    project.golds.build("t", "g", "at-least-2")
    assert groups(project.golds.candidates("g")) == "a b c de"
    assert project.pool("t", "at-least-2")["share_of_yes"]["run"].value == 0.5


def test_forms_are_voted_field_by_field(project, judge):
    project.runs.add("events", EVENTS, [Candidate(("a",), {"type": "flood", "killed": 2, "victims": [["Al"]]})], {})
    project.tasks.create("t", runs=["events"])
    missed = [{"type": "rescue"}]
    judge(project, "t", "A", otherwise=("Yes", {"killed": 3, "injured": 1, "victims": "Al; Bo", "missed": missed}))
    judge(project, "t", "B", otherwise=("Yes", {"killed": "3", "injured": 2, "victims": "al; Cy", "missed": missed}))
    judge(project, "t", "C", otherwise=("Yes", {"type": "Flood", "victims": "Bo; Al"}))
    project.golds.build("t", "g")
    claim, added = (answer.fields for answer in project.golds.candidates("g"))
    assert (claim["type"], claim["killed"], claim["arrested"], sorted(claim["victims"])) == (
        "flood",
        3,
        None,
        [["Al"], ["Bo"]],
    )
    assert "injured" not in claim
    assert added["type"] == "rescue"
    fields = {row["Question or field"]: row for row in project.agreement("t").table("questions").records()}
    assert fields["Killed"]["Raw agreement"]["value"] == pytest.approx(1 / 3)
    assert fields["Victims"]["F1 of the entries"]["value"] == pytest.approx(2 / 3)


@pytest.mark.parametrize("kind", ["places", "keyphrases", "named-events"])
def test_marks_become_gold_that_knows_which_articles_were_read(project, judge, kind):
    project.tasks.create("t", kind=kind, way="marking", sample="top", size=3)
    leeds, wide = {"start": 21, "end": 26}, {"start": 18, "end": 26}
    judge(project, "t", "A", {"a": ("", {"spans": [leeds]}), "b": ("", {"spans": [leeds]})}, "")
    judge(project, "t", "B", {"a": ("", {"spans": [leeds]}), "b": ("", {"spans": [wide]})}, "")
    gold = project.golds.build("t", "g")
    assert (gold.kind.name, gold.provenance.undecided, project.golds.coverage("g").articles) == (kind, 1, ["a", "c"])
    assert "Leeds" in str(project.golds.candidates("g")[0].fields)
    agreement = project.agreement("t")
    assert (agreement["exact_f1"].value, agreement["overlap_f1"].value) == (0.5, 1)


def group(project, name, written):
    bench = project.tasks.workbench("t", name)
    for articles in written.split():
        bench.merge(*articles)
    bench.finish()


def test_groupings_are_voted_link_by_link_and_ties_wait_for_a_ruling(project, groups):
    project.tasks.create("t", way="grouping")
    group(project, "A", "abc de fgh")
    group(project, "B", "abc de fg")
    assert project.golds.build("t", "g").provenance.undecided == 3
    assert groups(project.golds.candidates("g")) == "abc de fg h i j k l"
    agreement = project.agreement("t")
    assert (agreement["pair_kappa"].value, agreement["modified_kappa"].value) == (pytest.approx(10 / 12), 1)

    group(project, "C", "abcde fgh")
    project.golds.build("t", "g")
    assert groups(project.golds.candidates("g")) == "abc de fgh i j k l"
    work = project.tasks.adjudication("t", "Eve")
    work.side_with(work.disputes[0].item.id, "C")
    project.golds.build("t", "g")
    assert groups(project.golds.candidates("g")) == "abcde fgh i j k l"


def test_an_export_has_its_data_card(demo, tmp_path):
    demo.golds.build("Demo stories", "g")
    demo.tasks.revise("Demo stories", guidelines="Changed after the gold was frozen.")
    demo.golds.export("g", tmp_path / "g.csv")
    card = (tmp_path / "g.csv.card.html").read_text(encoding="utf-8")
    for expected in ("Strict model", "Raw agreement", "one particular event", "most votes", "2 of 2", "fictional"):
        assert expected in card


def test_errors_can_correct_the_gold_into_a_new_version(project, stories, groups):
    project.golds.add("g", CLUSTERING, stories("ab c defgh ijk l"), {})
    errors = project.evaluate("run", "g").table("errors")
    project.golds.correct("g", [case.fix for row in errors.rows for case in row.behind()])
    assert groups(project.golds.candidates("g@2")) == "abc de fgh ijk l"
    assert groups(project.golds.candidates("g@1")) == "ab c defgh ijk l"


def test_two_fields_of_one_event_can_both_be_corrected(project):
    project.golds.add("g", EVENTS, [Candidate(("a",), {"killed": 1, "injured": 1}), Candidate(("b",))], {})
    project.runs.add("e", EVENTS, [Candidate(("a",), {"killed": 2, "injured": 3})], {})
    project.golds.correct(
        "g", [case.fix for row in project.evaluate("e", "g").table("errors").rows for case in row.behind()]
    )
    assert [answer.fields for answer in project.golds.candidates("g")] == [{"killed": 2, "injured": 3}]


def test_no_answers_give_no_gold(project):
    project.tasks.create("t", runs=["run"])
    with pytest.raises(StoryjudgeError, match="Nobody has answered"):
        project.golds.build("t", "g")
