from collections import Counter
from itertools import combinations
from random import Random

import pytest

from storyjudge import Candidate, StoryjudgeError
from storyjudge.kinds import CLUSTERING, EVENTS, PLACES
from storyjudge.tasks.assignment import assign
from storyjudge.tasks.plan import TaskPlan
from storyjudge.tasks.pooling import sample


def items(project, task):
    return project.tasks.ballots(task).items.values()


def test_pooling_shows_a_shared_story_once_and_leaves_lone_articles_out(project, stories, groups):
    project.runs.add("other", CLUSTERING, stories("cba defgh i j k l"), {})
    project.tasks.create("t", runs=["run", "other"])
    assert groups(items(project, "t")) == "abc de defgh fgh ijk"


def test_sampling():
    big = {f"b{n}": Candidate(("x",) * (50 if n < 5 else 1)) for n in range(100)}
    small = {f"s{n}": Candidate(("x",)) for n in range(10)}

    def drawn(how, size, seed=0):
        return list(sample([big, small], TaskPlan(sample=how, size=size), Random(seed)))

    assert drawn("top", 2) == ["b0", "b1", "s0", "s1"]
    assert Counter(id_[0] for id_ in drawn("stratified", 12)) == {"b": 6, "s": 6}
    assert drawn("random", 9) == drawn("random", 9) != drawn("random", 9, seed=1)
    assert {"b0", "b1", "b2", "b3", "b4"} <= set(drawn("weighted", 20))


@pytest.mark.parametrize(("judges", "overlap"), [(3, 2), (4, 2), (8, 3), (5, 1)])
def test_assignment_evens_out_loads_and_pairs(judges, overlap):
    names = list("ABCDEFGH"[:judges])
    teams = assign([str(n) for n in range(280)], names, overlap, Random(1), {}).values()
    loads = Counter(judge for team in teams for judge in team)
    pairs = Counter(pair for team in teams for pair in combinations(team, 2))
    shared = [pairs[pair] for pair in combinations(names, 2)]
    assert all(len(set(team)) == overlap for team in teams)
    assert max(loads.values()) - min(loads.values()) <= 1
    assert max(shared) - min(shared) <= 4


def test_each_judge_has_an_order_of_their_own_that_stays(demo):
    def order(judge):
        session = demo.tasks.session("t", judge)
        return [session.go(at) or session.item.id for at in range(session.total)]

    demo.tasks.create("t", runs=["stories"], judges=["Ana", "Ben"])
    assert order("Ana") == order("ana ") != order("Ben")
    assert sorted(order("Ana")) == sorted(order("Ben"))


def test_resume_skip_and_undo_survive_a_restart(project):
    project.tasks.create("t", runs=["run"], judges=["Ana", "Ben"])
    session = project.tasks.session("t", "Ana")
    first = session.item
    session.answer("No", note="two floods")
    second = session.item
    session.skip()
    with project.reopen() as later:
        again = later.tasks.session("t", "Ana")
        assert (again.item, again.answered, again.skipped) == (session.item, 1, 1)
        assert again.undo().status == "skipped"
        assert again.item == second
        assert again.undo().note == "two floods"
        assert (again.item, again.answered, again.undo()) == (first, 0, None)
    assert project.tasks.session("t", "Ana").item == first


def test_undoing_a_changed_answer_brings_back_the_one_before(project):
    project.tasks.create("t", runs=["run"])
    session = project.tasks.session("t", "Ana")
    session.answer("No")
    session.go(0)
    session.answer("Yes")
    session.undo()
    assert session.earlier.answer.choices == {"q1": "no"}


def test_a_judge_sees_nothing_of_another(project, judge):
    project.tasks.create("t", runs=["run"], judges=["Ana", "Ben"])
    judge(project, "t", "Ana")
    session = project.tasks.session("t", "Ben")
    assert (session.answered, session.earlier, session.undo()) == (0, None, None)
    with pytest.raises(StoryjudgeError, match="not a judge"):
        project.tasks.session("t", "Chi")


def test_skipped_items_can_be_revisited(project, judge):
    project.tasks.create("t", runs=["run"])
    judge(project, "t", "Ana", {"de": None})
    session = project.tasks.session("t", "Ana")
    assert session.item is None
    session.revisit_skipped()
    assert session.item.article_ids == ("d", "e")


def test_answers_carry_over_to_the_same_story_in_a_new_task(project, judge, stories):
    project.tasks.create("first", runs=["run"], judges=["Ana"])
    judge(project, "first", "Ana")
    project.runs.add("later", CLUSTERING, stories("abc de fghl ijk"), {})
    project.tasks.create("second", runs=["later"], judges=["Ana", "Ben"])
    project.tasks.create("fresh", runs=["later"], judges=["Ana"], carry_over=False)
    project.tasks.create("reworded", runs=["later"], judges=["Ana"], questions=["Is it news?"])
    assert project.tasks.session("second", "Ana").item.article_ids == tuple("fghl")
    assert [project.tasks.session(task, "Ana").answered for task in ("second", "fresh", "reworded")] == [3, 0, 0]


def test_labels_and_guidelines_change_without_losing_answers(project, judge):
    project.tasks.create("t", runs=["run"], questions=["Which desk? = Home, World"])
    judge(project, "t", "Ana", otherwise="Home")
    task = project.tasks.revise("t", rename={"home": "National"}, add_labels=["Home"], guidelines="Think.")
    assert ([option.label for option in task.questions[0].options], task.revision) == (["National", "World", "Home"], 2)
    project.golds.build("t", "g")
    assert {answer.fields["label"] for answer in project.golds.candidates("g")} == {"National"}
    with pytest.raises(StoryjudgeError, match="already has the label"):
        project.tasks.revise("t", rename={"World": "national"})


def test_check_items_score_judges_and_stay_out_of_agreement(project, judge, stories):
    project.golds.add("known", CLUSTERING, stories("ab cd ef gh ij kl"), {})
    project.tasks.create("t", runs=["run"], judges=["Ana", "Ben"], checks="known", check_count=4)
    for name in ("Ana", "Ben"):
        judge(project, "t", name)
    assert [row["Checks right"] for row in project.tasks.progress("t").records()] == ["2 of 4"] * 2
    assert project.agreement("t")["percent_agreement"].n == 4


def test_a_form_is_checked_and_a_mark_is_quoted_from_the_article(project):
    project.runs.add("events", EVENTS, [Candidate(("a",), {"killed": 2})], {})
    project.tasks.create("form", runs=["events"])
    session = project.tasks.session("form", "Ana")
    with pytest.raises(StoryjudgeError, match="killed must be a whole number"):
        session.answer("Yes", killed="some")
    assert session.answered == 0
    project.tasks.create("marks", kind=PLACES.name, way="marking", sample="top", size=1)
    project.tasks.session("marks", "Ana").answer(spans=[{"start": 21, "end": 26}])
    assert project.tasks.ballots("marks").answers("a")["Ana"]["spans"][0]["surface"] == "Leeds"


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"runs": ["absent"]}, "No run is called"),
        ({"runs": ["run"], "judges": ["Ana"], "overlap": 2}, "overlap must be"),
        ({"runs": ["run"], "way": "marking"}, "cannot be judged by marking"),
        ({"runs": ["run"], "sample": "random"}, "needs a size"),
        ({"runs": ["run"], "min_articles": 9}, "nothing to judge"),
        ({"runs": ["run"], "questions": ["Desk? = Home"]}, "at least two answers"),
    ],
)
def test_a_bad_plan_makes_no_task(project, plan, message):
    with pytest.raises(StoryjudgeError, match=message):
        project.tasks.create("t", **plan)
    assert not project.tasks.all()


def test_answers_carry_over_only_under_the_guidelines_that_they_were_given_under(project):
    project.tasks.create("first", runs=["run"], guidelines="Be strict.")
    project.tasks.session("first", "Ana").answer("Yes")
    project.tasks.revise("first", guidelines="Be lenient.")
    session = project.tasks.session("first", "Ana")
    session.answer("Yes")
    session.answer("No")
    session.go(0)
    session.note("A note is no new answer")
    for guidelines, carried in (("Be  strict.\n", 1), ("Be lenient.", 2), ("Be quick.", 0)):
        project.tasks.create(guidelines, runs=["run"], guidelines=guidelines)
        assert project.tasks.session(guidelines, "Ana").answered == carried


def test_check_items_have_the_fields_and_spellings_of_real_ones(project):
    def event(id_, **fields):
        return Candidate((id_,), {"type": "shooting", "killed": ord(id_), **fields})

    project.runs.add("events", EVENTS, [event(id_, victims=[["a man"]], weapons=[["gun"]]) for id_ in "abcdefgh"], {})
    project.golds.add("g", EVENTS, [event(id_, type="SHOT", injured=1) for id_ in "abcdefghijkl"], {})
    project.tasks.create("t", runs=["events"], checks="g", check_count=4, sample="top", size=2, seed=1)
    items = project.tasks.ballots("t").items.values()
    assert sorted(item.expected["q1"] if item.expected else "" for item in items) == ["", "", "no", "no", "yes", "yes"]
    assert {(*sorted(item.fields), item.fields["type"]) for item in items} == {
        ("killed", "type", "victims", "weapons", "shooting")
    }
