import csv
import re

import pytest

from storyjudge import Figure, StoryjudgeError, Table
from storyjudge.kinds import CLUSTERING
from storyjudge.model.results import Bars, Heatmap, Lines, Result, Row
from storyjudge.reports.report import Report

AWKWARD = "=<b>$x_{ | 50% & \\"
FIGURES = [Figure(0.5, 0.25, 0.75, 9), Figure(None, reason="no data")]
RESULT = Report(
    "Title",
    "Summary",
    tables=[Table("t", "Scores", ["Run", "F1"], [Row([AWKWARD, FIGURES[0]]), Row(["b", FIGURES[1]])])],
    charts=[Bars("c", "$1 or $\\", [AWKWARD, "$a^$"], {"_one": FIGURES, "two": FIGURES})],
)


def saved(tmp_path, name):
    RESULT.save(tmp_path / name)
    return (tmp_path / name).read_bytes()


def test_tables_keep_users_text_as_text(tmp_path):
    rows = list(csv.DictReader(saved(tmp_path, "t.csv").decode("utf-8-sig").splitlines()))
    assert rows[0] == {"Run": f"'{AWKWARD}", "F1": "0.5", "F1 low": "0.25", "F1 high": "0.75", "F1 reason": ""}
    assert (rows[1]["F1"], rows[1]["F1 reason"]) == ("", "no data")
    assert r"| =\<b\>\$x\_{ \| 50% \& \\ | 0.500 [0.250, 0.750] |" in saved(tmp_path, "t.md").decode()
    assert r"\$x\_\{ \textbar{} 50\% \& \textbackslash{} & 0.500" in saved(tmp_path, "t.tex").decode()


@pytest.mark.parametrize(("name", "start"), [("c.png", b"\x89PNG"), ("c.svg", b"<?xml"), ("c.pdf", b"%PDF")])
def test_charts_export_whatever_their_labels(tmp_path, name, start):
    assert saved(tmp_path, name).startswith(start)


def test_an_unknown_format_is_refused(tmp_path):
    with pytest.raises(StoryjudgeError, match="must end in"):
        saved(tmp_path, "t.docx")


def test_the_report_stands_alone(demo, tmp_path):
    demo.runs.add("<script>alert(1)</script>", CLUSTERING, demo.golds.candidates("model-labelled"), {})
    demo.report(tmp_path / "r.html", runs=["stories", "<script>alert(1)</script>"])
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert {link[:5] for link in re.findall(r'src="([^"]*)', page)} == {"data:"}
    for expected in (
        "Krippendorff",
        "B-cubed",
        "Corrected p",
        "Share of yes",
        "Settings in full",
        "scikit-learn",
        "seed 0",
    ):
        assert expected in page


@pytest.mark.parametrize(
    "chart",
    [
        Bars("c", "", ["a", "b"], {"F1": FIGURES}),
        Bars("c", "", ["a", "b"], {"F1": [Figure(0.0), Figure(0.0)]}),
        Bars("c", "", [], {}),
        Heatmap("c", "", ["yes"], ["yes"], [[9]]),
        Heatmap("c", "", ["yes", "no"], ["yes", "no"], [[9, 0], [0, 0]]),
        Heatmap("c", "", ["Ana", "Ben"], ["Ana", "Ben"], [[None, 0.7], [0.7, None]]),
        Lines("c", "", ("", ""), {"a": ([1], [1]), "b": ([2, 2], [1, 1])}),
        Lines("c", "", ("", ""), {"a": ([1, 2], [0, 0])}),
    ],
)
def test_a_chart_that_says_nothing_is_left_out(chart, tmp_path):
    result = Report.of(Result("Title", "Summary", charts=[chart]))
    assert result.charts == []
    with pytest.raises(StoryjudgeError, match="too little"):
        result.save(tmp_path / "c.png")
