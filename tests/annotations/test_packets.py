import shutil
import sqlite3
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyjudge import Project, StoryjudgeError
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
        assert (packet.packet_judge, packet.runs.all(), packet.tasks.ballots("t").checks) == ("Ana", [], {})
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
    assert [list(row.values())[1:] for row in preview.table().records()] == [["Ana", 1, 1, 0], ["Ben", 0, 0, 0]]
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
        project._store.copy_to(folder / f"{name}.storyjudge")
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
