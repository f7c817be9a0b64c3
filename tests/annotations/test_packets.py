import shutil
import sqlite3
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyjudge import Article, Project, StoryjudgeError
from storyjudge.judging.workbench import Pair
from storyjudge.kinds import CLUSTERING


@pytest.fixture
def packets(project, tmp_path):
    project.tasks.create("t", runs=["run"], judges=["Ana", "Ben", "Chi"], overlap=2, seed=1)
    return project.tasks.write_packets("t", tmp_path / "out")


def work_on(path, judge, **answers):
    with Project(path) as packet:
        judge(packet, "t", packet.packet_judge, **answers)


def standing(project):
    return {(row.item, row.judge): row for row in project.tasks.ballots("t").standing}


def test_a_packet_holds_one_share_and_no_secrets(project, stories, judge, tmp_path):
    project.runs.add("SECRET-RUN", CLUSTERING, [type(s)(s.article_ids, {}, 0.987654) for s in stories("abc de")], {})
    project.golds.add("SECRET-GOLD", CLUSTERING, stories("fg"), {})
    project.tasks.create("t", runs=["SECRET-RUN"], judges=["Ana", "SECRET-BEN"], checks="SECRET-GOLD")
    judge(project, "t", "SECRET-BEN", otherwise=("No", {"note": "SECRET-NOTE"}))
    path = project.tasks.write_packets("t", tmp_path)[0]
    assert b"SECRET" not in path.read_bytes()
    assert b"987654" not in path.read_bytes()
    with Project(path) as packet:
        assert (packet.packet_judge, packet.runs.all(), packet.tasks.ballots("t").checks) == ("Ana", [], set())
        assert packet.articles.ids() == list("abcdefg")


def test_a_packet_sent_while_open_has_every_answer(project, packets, tmp_path):
    with Project(packets[0]) as packet:
        packet.tasks.session("t", "Ana").answer("Yes")
        sent = shutil.copy(packets[0], tmp_path / "sent.storyjudge")
    assert len(project.tasks.merge(sent).new_rows) == 1


def test_the_preview_counts_by_judge_and_the_merge_backs_up(project, packets):
    with Project(packets[0]) as packet:
        session = packet.tasks.session("t", "Ana")
        session.answer("Yes")
        project.tasks.merge(packets[0])
        session.answer("Yes")
        session.go(0)
        session.answer("No")
    preview = project.tasks.preview_merge(*packets[:2])
    assert [list(row.values())[1:] for row in preview.table().records()] == [["Ana", 1, 1, 0, 0], ["Ben", 0, 0, 0, 0]]
    assert len(standing(project)) == 1
    with Project(project.tasks.apply_merge(preview).backup) as backup:
        assert (len(standing(backup)), len(standing(project))) == (1, 2)


STEPS = st.lists(
    st.tuples(st.integers(0, 3), st.sampled_from(["Yes", "No", "skip", "undo", "back", "send"])), max_size=14
)


@settings(max_examples=20)
@given(STEPS, st.randoms())
def test_merging_in_any_order_and_any_number_of_times_gives_the_same(project, packets, tmp_path, steps, random):
    folder = Path(mkdtemp(dir=tmp_path))
    # The fourth is a second copy of Ana's, as when she works on two laptops.
    files = [shutil.copy(path, folder / f"{n}.storyjudge") for n, path in enumerate([*packets, packets[0]])]
    halves = []
    for who, step in steps:
        with Project(files[who]) as packet:
            session = packet.tasks.session("t", packet.packet_judge)
            if step == "send":
                halves.append(shutil.copy(files[who], folder / f"half{len(halves)}.storyjudge"))
            elif step == "undo":
                session.undo()
            elif step == "back" or not session.item:
                session.go(0)
                session.answer("No")
            else:
                session.skip() if step == "skip" else session.answer(step)
    results = []
    shuffled = random.sample(files * 2 + halves, 8 + len(halves))
    for name, batches in (("once", [files]), ("shuffled", [[file] for file in shuffled])):
        shutil.copy(project.path, folder / f"{name}.storyjudge")
        with Project(folder / f"{name}.storyjudge") as copy:
            for batch in batches:
                copy.tasks.merge(*batch)
            results.append(standing(copy))
    assert results[0] == results[1]


def test_one_bad_file_stops_the_whole_merge_with_its_reason(project, packets, judge, demo, write, tmp_path):
    work_on(packets[0], judge)
    work_on(packets[1], judge)
    forged = sqlite3.connect(packets[2])
    forged.execute("attach ? as ben", [str(packets[1])])
    forged.execute("insert into judgments select * from ben.judgments")
    forged.commit()
    forged.close()
    bad = {
        "another project": demo.tasks.write_packets("Demo stories", tmp_path / "demo")[0],
        "damaged": write("cut.storyjudge", packets[1].read_bytes()[:30000]),
        "not a Storyjudge": write("text.storyjudge", "hello " * 200),
        "not by Chi": packets[2],
        "no file": tmp_path / "absent.storyjudge",
    }
    for reason, path in bad.items():
        with pytest.raises(StoryjudgeError, match=reason):
            project.tasks.merge(packets[0], path)
    assert not standing(project)


def test_a_packet_with_unmerged_work_is_never_overwritten(project, packets, judge):
    work_on(packets[1], judge)
    with pytest.raises(StoryjudgeError, match="Merge it before"):
        project.tasks.write_packets("t", packets[0].parent)
    project.tasks.revise("t", rename={"Yes": "Real"})
    project.tasks.merge(packets[1])
    project.tasks.write_packets("t", packets[0].parent)
    with Project(packets[1]) as packet:
        assert packet.tasks.session("t", "Ben").item is None


def test_groupings_travel_in_packets(project, tmp_path, groups):
    project.tasks.create("t", way="grouping", judges=["Ana"])
    (path,) = project.tasks.write_packets("t", tmp_path)
    with Project(path) as packet:
        bench = packet.tasks.workbench("t", "Ana")
        bench.merge("a", "b", "c")
        bench.merge("a", "l")
        bench.undo()
    project.tasks.merge(path)
    project.golds.build("t", "g")
    assert groups(project.golds.candidates("g")) == "abc"


@pytest.fixture
def two_copies(project, tmp_path):
    """Opens two copies of Ana's packet."""
    opened = []

    def make(**plan):
        project.tasks.create("t", judges=["Ana"], **plan)
        opened.extend(Project(project.tasks.write_packets("t", tmp_path / name)[0]) for name in "12")
        return opened

    yield make
    for packet in opened:
        packet.close()


def merged(project, *packets):
    return project.tasks.merge(*(packet.path for packet in packets))


def test_a_skip_or_an_undo_in_a_second_copy_erases_nothing(project, two_copies, judge):
    first, second = two_copies(runs=["run"])
    judge(first, "t", "Ana")
    session = second.tasks.session("t", "Ana")
    session.skip("No time")
    session.answer("No")
    session.undo()
    merged(project, first)
    assert merged(project, second).total("in conflict") == 0
    assert sorted((row.answer["q1"], row.note) for row in standing(project).values()) == [
        *[("yes", "")] * 3,
        ("yes", "No time"),
    ]


def test_a_true_conflict_keeps_both_until_the_judge_answers_again(project, two_copies, judge, tmp_path):
    first, second = two_copies(runs=["run"])
    judge(first, "t", "Ana")
    judge(second, "t", "Ana", {"de": "No"})
    assert "answered differently in two copies" in str(merged(project, first, second))
    assert [row["Answer"] for row in project.tasks.conflicts("t").records()] == ["Yes", "No"]
    assert len(project.tasks.ballots("t").by_item) == 3
    assert "1 conflict" in project.agreement("t").summary
    project.tasks.export_judgments("t", tmp_path / "all.jsonl")
    project.tasks.import_judgments(tmp_path / "all.jsonl", "again")
    assert len(project.tasks.conflicts("again").rows) == 2

    with Project(project.tasks.write_packets("t", tmp_path / "3")[0]) as third:
        session = third.tasks.session("t", "Ana")
        assert (session.item.article_ids, len(session.conflict)) == (("d", "e"), 2)
        session.answer("No")
        session.undo()
        assert len(session.conflict) == 2
        session.answer("No")
        assert merged(project, third).total("changed") == 1
    assert not project.tasks.conflicts("t").rows


@pytest.mark.parametrize("first_is_earlier", [True, False])
@pytest.mark.parametrize(("choice", "together"), [(1, True), (2, False)])
def test_groupings_that_contradict_each_other_are_a_conflict(project, two_copies, first_is_earlier, choice, together):
    copies = two_copies(runs=["run"], way="grouping")
    one, other = (copy.tasks.workbench("t", "Ana") for copy in copies)
    steps = [lambda: one.merge("a", "l"), lambda: other.answer(Pair("a", "l", "likeliest"), False)]
    for step in steps if first_is_earlier else steps[::-1]:
        step()
    other.merge("d", "f")
    assert merged(project, *copies).total("in conflict") == 1
    assert {"a", "l", "d"} & project.tasks.ballots("t").groupings["Ana"].keys() == {"d"}
    assert project.tasks.workbench("t", "Ana").next_pair() == ("a", "l", "conflict")
    project.tasks.resolve("t", project.tasks.conflicts("t").records()[0]["Item"], "ana", choice)
    grouping = project.tasks.ballots("t").groupings["Ana"]
    assert (project.tasks.conflicts("t").rows, grouping["a"] == grouping["l"]) == ([], together)


def test_names_that_differ_in_case_are_one_judge(project, tmp_path):
    project.tasks.create("t", runs=["run"])
    with Project(shutil.copy(project.path, tmp_path / "copy.storyjudge")) as copy:
        project.tasks.session("t", "Ana").answer("Yes")
        copy.tasks.session("t", "ana ").answer("Yes")
        merged(project, copy)
        assert merged(copy, project).total("in conflict") == 0
        assert (project.tasks.judges("t"), copy.tasks.judges("t")) == (["Ana"], ["ana"])
        assert merged(project, copy).is_empty


def test_tasks_with_like_names_get_packets_of_their_own(project, tmp_path):
    names = [f"Coding the protests of the spring of 2026, round {number}" for number in (1, 2)]
    for name in names:
        project.tasks.create(name, runs=["run"], judges=["Ana"])
    paths = [project.tasks.write_packets(name, tmp_path / "out")[0] for name in names * 2]
    assert paths[:2] == paths[2:]
    for name, path in zip(names, paths, strict=False):
        with Project(path) as packet:
            assert packet.tasks.all()[0].name == name


def test_packets_merge_into_a_copy_from_before_their_task(project, judge, tmp_path):
    older = shutil.copy(project.path, tmp_path / "older.storyjudge")
    project.articles.add([Article("x", "Quake")])
    project.tasks.create("t", kind="labels", questions=["Real?"], judges=["Ana", "Ben"], overlap=1)
    packets = project.tasks.write_packets("t", tmp_path)
    with Project(older) as copy:
        copy.tasks.create("t", runs=["run"])
        for path in packets:
            work_on(path, judge)
            copy.tasks.merge(path)
        assert (len(copy.tasks.ballots("t (2)").by_item), copy.articles.count()) == (13, 13)


def test_a_rewritten_packet_keeps_unfinished_edits(project, packets):
    with Project(packets[0]) as packet:
        packet.tasks.session("t", "Ana").note("Look again")
    project.tasks.write_packets("t", packets[0].parent)
    with Project(packets[0]) as packet:
        assert packet.tasks.session("t", "Ana").noted == "Look again"
