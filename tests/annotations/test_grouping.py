import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyjudge import Article, StoryjudgeError
from storyjudge.judging.queue import pool
from storyjudge.judging.workbench import Pair
from storyjudge.kinds import CLUSTERING
from storyjudge.kinds.ways.partition import Partition, check_step
from storyjudge.model.answers import Step, as_answer
from storyjudge.model.items import Item


def shape(bench):
    return " ".join(sorted("".join(sorted(group)) for group in bench.partition.members.values()))


def test_board_steps_undo_all_the_way_even_after_a_restart(project):
    project.tasks.create("t", runs=["run"], way="grouping")
    bench, shapes = project.tasks.workbench("t", "Ana"), []
    for step in (lambda: bench.merge("a", "d"), lambda: bench.split("b", "e"), lambda: bench.move(["l", "f"], "b")):
        shapes.append(shape(bench))
        step()
    bench.rename("l", "Odds and ends")
    again = project.tasks.workbench("t", "Ana")
    assert shape(again) == "acd befl gh ijk"
    assert again.partition.names[again.partition.group_of["b"]] == "Odds and ends"
    again.undo()
    while shapes:
        again.undo()
        assert shape(again) == shapes.pop()
    assert again.undo() is None
    assert shape(project.tasks.workbench("t", "Ben")) == "abc de fgh ijk l"


def test_the_queue_rebuilds_the_stories_and_undo_asks_again(project):
    project.tasks.create("t", way="grouping")
    bench = project.tasks.workbench("t", "Ana")
    first = bench.next_pair()
    bench.answer(first, None)
    assert bench.next_pair() != first
    bench.undo()
    assert bench.next_pair() == first
    while pair := bench.next_pair():
        left, right = (article.title.split()[0] for article in bench.articles(pair[:2]))
        bench.answer(pair, left == right)
    assert shape(bench) == "abc de fgh ijk l"
    assert project.tasks.workbench("t", "Ana").next_pair() is None


def test_a_large_task_is_searched_within_windows_of_time(project, monkeypatch):
    monkeypatch.setattr(pool, "_COMPARED_WHOLE", 3)
    project.articles.add([Article("z", "Cup report z", "More on the cup in Leeds.")])
    project.tasks.create("t", way="grouping")
    assert project.tasks.workbench("t", "Ana").neighbours("z", 1) == ["l"]


def test_untouched_articles_are_not_judged_until_the_judge_finishes(project):
    project.tasks.create("t", way="grouping")
    bench = project.tasks.workbench("t", "Ana")
    bench.merge("a", "b")
    assert set(bench.partition.judged()) == {"a", "b"}
    bench.finish()
    assert len(bench.partition.judged()) == 12
    with pytest.raises(StoryjudgeError, match="not in this task"):
        bench.merge("a", "z")


@given(
    st.lists(
        st.tuples(
            st.sampled_from(["merge", "split", "move"]), st.lists(st.sampled_from("abcdef"), min_size=2, max_size=4)
        )
    )
)
def test_any_steps_leave_each_article_in_exactly_one_group(steps):
    partition = Partition([Item(id_) for id_ in "abcdef"])
    for action, articles in steps:
        partition.apply(Step(action, tuple(articles)))
        assert len({partition.group_of[article] for article in articles}) == 1
    assert sorted(a for group in partition.members.values() for a in group) == list("abcdef")
    assert all(article in partition.group(article) for article in "abcdef")


def test_simulation_counts_every_answer_and_ignores_the_golds_order(demo):
    gold = demo.golds.candidates("model-labelled")
    demo.golds.add("reversed", CLUSTERING, gold[::-1], {})
    result = demo.simulate("model-labelled", 0.9)
    assert 0.9 <= result["bcubed_f1"] < 0.95
    assert result["yes"] <= result["decisions"] == demo.simulate("reversed", 0.9)["decisions"]
    assert len(result.chart().series["Queue"][0]) == result["decisions"] + 1


def test_simulation_with_slips_counts_them_and_ends(demo):
    result = demo.simulate("model-labelled", 1.0, error_rate=0.1)
    assert 0 < result["wrong_answers"] < result["decisions"] / 4
    assert result["decisions"] < 2 * result["articles"]
    with pytest.raises(StoryjudgeError, match="error rate"):
        demo.simulate("model-labelled", error_rate=5)


def test_an_answer_that_splits_a_group_is_one_step_that_replays_and_undoes(project):
    project.tasks.create("t", runs=["run"], way="grouping")
    bench = project.tasks.workbench("t", "Ana")
    bench.answer(Pair("a", "d", "words"), True)
    assert shape(bench) == "abcde fgh ijk l"
    assert not bench.can_stop()
    while shape(bench) == "abcde fgh ijk l":
        check = bench.next_pair()
        left, right = (article.title.split()[0] for article in bench.articles(check[:2]))
        bench.answer(check, left == right)
    assert check.strategy == "check"
    again = project.tasks.workbench("t", "Ana")
    assert shape(bench) == shape(again)
    assert len(again.partition.members) == 5
    assert again.partition.apart == [(a, b) for a, b, same in again.partition.answers if not same]
    assert again.next_pair() == bench.next_pair()
    again.undo()
    assert (shape(again), again.next_pair()) == ("abcde fgh ijk l", check)


def test_the_queue_leaves_the_boards_edits_alone(project):
    project.tasks.create("t", runs=["run"], way="grouping")
    bench = project.tasks.workbench("t", "Ana")
    bench.move(["a"], "l")
    while pair := bench.next_pair():
        left, right = (article.title.split()[0] for article in bench.articles(pair[:2]))
        bench.answer(pair, left == right)
    assert shape(bench) == "al bc de fgh ijk"
    assert bench.can_stop()


@pytest.mark.parametrize("leaving", ["a", ["z"], [1]])
def test_a_step_must_split_off_articles_of_the_task(leaving):
    with pytest.raises(StoryjudgeError):
        check_step(as_answer({"do": "different", "articles": ["a", "b"], "leaving": leaving}), {"a", "b"})
