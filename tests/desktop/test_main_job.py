"""The whole flow, through the window."""

import csv

from storyjudge import Project


def test_from_import_to_evaluation(user, tmp_path, demo_files):
    path = tmp_path / "News.storyjudge"
    user.will_choose(path)
    user.press("Ctrl+N")
    user.will_choose(demo_files / "articles.jsonl")
    user.press("Ctrl+I", "Return")
    assert user.message == "Added 150 articles; 0 already present; 0 refused."
    user.type("alessandria")
    user.qtbot.waitUntil(lambda: user.screen.count.text().endswith("of 150"))
    assert "Alessandria" in user.screen.reader.toPlainText()

    user.press("Ctrl+2", "Return")
    sizes = user.column(user.screen.browser.table, 1)
    assert sum(map(int, sizes)) == 150
    assert len(user.screen.browser.detail.pane.list.articles) == int(sizes[0])
    stories = sum(size != "1" for size in sizes)

    user.click("New task")
    user.press("Return", "Return")
    user.type("Ana, Ben")
    user.press("Return", "Return", "Return")
    assert (user.desk.session.judge, user.desk.session.total) == ("Ana", stories)
    doubted = user.desk.session.item
    user.press("C")
    user.type("not sure, you know")
    user.press("Return", "N")
    with Project(path) as other:
        assert other.tasks.ballots("Review").by_item[doubted.id]["Ana"].note == "not sure, you know"
    user.press("J")
    stray = user.desk.panel.editor.articles.article.id
    user.press("Space", "N", "U")
    assert user.desk.session.answered == 1
    user.press("Y", "S")
    left_at = user.desk.session.item

    user.restart(path)
    user.press("Ctrl+4", "Return")
    assert user.desk.session.item == left_at
    user.press(*"Y" * (stories - 3), "S", "Y")
    assert user.desk.count.text() == f"At the end\n{stories} answered"

    user.press("Esc", "Shift+Tab", "Down", "Tab", "Return")
    assert (user.desk.session.judge, user.desk.session.answered, user.desk.note.text()) == ("Ben", 0, "")
    user.press(*"Y" * stories)

    user.press("Ctrl+5")
    assert user.screen.view.result["percent_agreement"].value == (stories - 1) / stories
    assert user.column(user.screen.view.tables.currentWidget().focusProxy())[0] == "Krippendorff's alpha"
    user.press("Return")
    assert user.desk.work.disputes[0].item == doubted
    user.press("2", "1", "Esc")
    assert user.screen.disputes.text() == "Disputes: 0 of 2 open"

    user.click("Build gold")
    user.press("Return")
    assert "adjudicated by Adjudicator" in user.screen.card.toPlainText()
    user.will_choose(tmp_path / "gold.csv")
    user.click("Export")
    clusters = {
        row["article_id"]: row["cluster"]
        for row in csv.DictReader((tmp_path / "gold.csv").read_text("utf-8-sig").splitlines())
    }
    assert list(clusters.values()).count(clusters[stray]) == 1

    user.will_choose(demo_files / "gold-clusters.csv")
    user.click("Import")
    user.press("Return", "Ctrl+7")
    scores = user.screen.scores
    assert scores.result.title == "stories against gold-clusters@1"
    assert 0.5 < scores.result["bcubed"]["f1"].value < 1
    user.qtbot.waitUntil(lambda: not scores.charts.currentWidget().picture.isNull(), timeout=30_000)


def test_three_packets_go_out_and_come_back(user, project, tmp_path):
    project.tasks.create("t", runs=["run"], judges=["Ana", "Ben", "Chi"])
    user.open(project.path)
    user.press("Ctrl+4")
    user.will_choose(tmp_path / "out")
    user.click("Write packets")
    packets = sorted((tmp_path / "out").iterdir())
    for packet, keys in zip(packets, ("YYYY", "YYYY", "NN"), strict=True):
        user.restart(packet)
        assert not user.window.rail.isVisible()
        user.press("Ctrl+1", "Esc", *keys)

    user.restart(project.path)
    user.window.take_files(packets)
    user.settle()
    assert not project.tasks.ballots("t").by_item
    user.press("Return", "Ctrl+4")
    assert user.column(user.screen.dashboard, 2) == ["4", "4", "2"]
    user.press("Ctrl+5", "Return")
    assert [who for who, _ in user.desk.work.disputes[0].positions()] == ["Ana, Ben", "Chi"]
    user.press("1", "U", "2", "E", "Space", "Y")
    rulings = [user.desk.work.ruling(dispute) for dispute in user.desk.work.disputes]
    assert rulings[0].to_json() == {"q1": "no"}
    assert rulings[1]["members"] == list(user.desk.work.disputes[1].item.article_ids[1:])
