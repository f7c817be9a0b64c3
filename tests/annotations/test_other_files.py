"""Other tools' exports, and other systems' runs and golds."""

import json

import pytest
from python_calamine import load_workbook

from storyjudge import Article, StoryjudgeError
from storyjudge.formats.writing import write_rows
from storyjudge.model.dates import AmbiguousDates
from storyjudge.model.imports import AmbiguousReading, RowsRefused


def choice(label, question="q"):
    return {"from_name": question, "to_name": "text", "type": "choices", "value": {"choices": [label]}}


def task(data, *results, **more):
    return {"data": data, "annotations": [{"completed_by": 1, "result": list(results)}], **more}


def said(project, name="t"):
    """Each item's answers in words, in the order of their articles' texts."""
    ballots = project.tasks.ballots(name)
    texts = {article.id: article.text for article in project.articles.select()}
    return sorted(
        (texts[item], judge, ballots.task.in_words(None, row.answer, str))
        for item, rows in ballots.by_item.items()
        for judge, row in rows.items()
    )


def marks(project, name):
    return [(found.fields["surface"], found.fields.get("type")) for found in project.golds.candidates(name)]


def test_label_studio_tasks_that_share_a_text_are_two_items_in_any_order(empty, write):
    tasks = [
        task({"text": "Mill shuts", "about": name}, choice(label)) for name, label in (("Pay", "y"), ("Land", "n"))
    ]
    empty.tasks.import_judgments(
        [write("ana.json", json.dumps(tasks)), write("ben.json", json.dumps(tasks[::-1]))], "t"
    )
    assert said(empty) == [
        ("Mill shuts\n\nLand", "ana", "n"),
        ("Mill shuts\n\nLand", "ben", "n"),
        ("Mill shuts\n\nPay", "ana", "y"),
        ("Mill shuts\n\nPay", "ben", "y"),
    ]


def test_label_studio_taxonomies_and_numbers_are_questions(empty, write):
    desk = {"from_name": "desk", "type": "taxonomy", "value": {"taxonomy": [["News", "Home"]]}}
    dead = {"from_name": "dead", "type": "number", "value": {"number": 0}}
    empty.tasks.import_judgments(write("a.json", json.dumps([task({"body": "Mill shuts"}, desk, dead)])), "t")
    assert said(empty) == [("Mill shuts", "user 1", "News > Home, 0")]


def test_a_second_installation_does_not_overwrite_the_first(empty, write):
    first, second = (
        write(f"{name}.json", json.dumps([task({"text": "Rain"}, choice(name))])) for name in ("ana", "ben")
    )
    empty.tasks.import_judgments(first, "t")
    assert empty.tasks.import_judgments(first, "t").already_present == 1
    with pytest.raises(AmbiguousReading, match="--judge ben"):
        empty.tasks.import_judgments(second, "t")
    empty.tasks.import_judgments(second, "t", judge="ben")
    assert said(empty) == [("Rain", "ben", "ben"), ("Rain", "user 1", "ana")]


def test_predictions_are_a_run_and_no_judge(empty, write):
    models = [{"model_version": name, "score": 0.5, "result": [choice(name)]} for name in ("old", "new")]
    path = write("a.json", json.dumps([task({"text": "Rain"}, choice("y"), predictions=models)]))
    assert empty.tasks.import_judgments(path, "t").added == 1
    with pytest.raises(AmbiguousReading, match="--model new"):
        empty.runs.import_file(path, "r")
    empty.runs.import_file(path, "r", model="new")
    assert [(found.fields["label"], found.score) for found in empty.runs.candidates("r")] == [("new", 0.5)]


@pytest.mark.parametrize("name", ["min.json", "export.csv"])
def test_spans_in_label_studios_flat_exports(empty, write, name):
    region = [{"start": 8, "end": 15, "text": "Dunmore", "labels": ["Town"]}]
    rows = [{"id": 1, "text": "Rain in Dunmore", "label": region, "annotator": n, "annotation_id": n} for n in (1, 2)]
    table = [list(rows[0]), *((row | {"label": json.dumps(region)}).values() for row in rows)]
    empty.tasks.import_judgments(write(name, json.dumps(rows) if name.endswith("json") else table), "t")
    assert said(empty) == [("Rain in Dunmore", f"user {n}", "“Dunmore”") for n in (1, 2)]


@pytest.mark.parametrize("offsets", [[13, 20], [11, 18]])
def test_doccano_counts_utf_16_units_unless_the_words_show_otherwise(empty, write, tmp_path, offsets):
    empty.golds.import_file(
        write("a.jsonl", [{"text": "🌧🌧 Rain in Dunmore today", "label": [[*offsets, "Place"]]}]), "g"
    )
    assert marks(empty, "g") == [("Dunmore", None)]
    empty.golds.export("g", tmp_path / "out.jsonl", "doccano")
    assert json.loads((tmp_path / "out.jsonl").read_text(encoding="utf-8"))["label"] == [[13, 20, "Place"]]


def test_a_text_that_is_there_twice_is_two_items(empty, write):
    rows = [{"id": n, "text": "Rain", "label": [label]} for n, label in enumerate("yn")]
    counts = empty.tasks.import_judgments(write("ana.jsonl", rows), "t")
    assert (counts.added, "twice (line 1 and line 2)" in str(counts)) == (2, True)
    assert empty.tasks.import_judgments(write("ana.jsonl", rows), "t").already_present == 2


def test_prodigys_unnamed_sessions_are_one_judge(empty, write):
    rows = [
        {"text": f"Day {n}", "label": "NEWS", "answer": "accept", "_session_id": f"2026-03-0{n}_09-00-00"}
        for n in (1, 2)
    ]
    empty.tasks.import_judgments(write("ana.jsonl", rows), "t")
    assert empty.tasks.judges("t") == ["ana"]


def test_bad_spans_are_all_listed_and_can_be_skipped(empty, write):
    path = write("a.jsonl", [{"text": f"Rain {end}", "label": [[0, end, "Place"]]} for end in (0, 4, 99)])
    with pytest.raises(RowsRefused, match=r"(?s)line 1: 0-0 is not a span.*line 3: the span 0-99 runs past"):
        empty.golds.import_file(path, "g")
    empty.golds.import_file(path, "g", skip_bad=True)
    assert (marks(empty, "g"), empty.articles.count()) == ([("Rain", None)], 1)


WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue
#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value


#Text=🌧 Ana Lind left
1-1\t0-2\t🌧\tSYM\t_\t_\t
1-2\t3-6\tAna\tNNP\t*[1]\tPER[1]\t
1-3\t7-11\tLind\tNNP\t*[1]\tPER[1]\t
1-4\t12-16\tleft\tVBD\t_\t_\t

#Text=Dunmore wept
2-1\t18-25\tDunmore\tNNP\t*\tLOC\t
2-2\t26-30\twept\tVBD\t_\t_\t
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.tsv", WEBANNO),
        (
            "a.conll",
            "-DOCSTART- -X- O O\n\nAna NNP B-NP I-PER\nLind NNP I-NP I-PER\nleft VBD B-VP O\n\n"
            "Dunmore NNP B-NP I-LOC\n",
        ),
        ("a.txt", "# text 1\nAna\tB-PER\nLind\tE-PER\n#\tO\n\nDunmore\tS-LOC\n"),
    ],
)
def test_spans_with_several_labels_are_taken_whole(empty, write, name, content):
    empty.golds.import_file(write(name, content), "g")
    assert marks(empty, "g") == [("Ana Lind", "PER"), ("Dunmore", "LOC")]


def test_a_later_file_may_bring_new_labels_of_spans(empty, write):
    for judge, label in (("ana", "LOC"), ("ben", "ORG")):
        path = write(f"{judge}.conll", f"Lind B-PER\nleft O\nDunmore B-{label}\n")
        empty.tasks.import_judgments(path, "t")
    assert said(empty)[1][1:] == ("ben", "“Lind” Type PER, “Dunmore” Type ORG")
    empty.golds.import_file(write("g.conll", "Lind B-PER\nleft B-ACT\nDunmore O\n"), "g")
    empty.runs.import_file(path, "r")
    assert empty.evaluate("r", "g")["labelled_span"]["f1"].value == 0.5


def test_two_sentences_alike_and_a_bad_tag(empty, write):
    path = write("ana.conll", "Leeds B-LOC\n\nLeeds O\n\nYork LOC\n\nHull B-LOC\n")
    with pytest.raises(RowsRefused, match="line 5: expected a token and a tag"):
        empty.tasks.import_judgments(path, "t")
    assert empty.tasks.import_judgments(path, "t", skip_bad=True).added == 3


def test_noise_is_no_story(project, write, groups):
    project.runs.import_file(write("r.csv", "article_id,cluster\na,0\nb,0\nc,-1\nd,-1.0\ne,NA\nf,NA\n"), "r")
    assert groups(project.runs.candidates("r")) == "ab c d e f"


@pytest.mark.parametrize("header", ["Document,Topic,Name", "title,cluster_label,size"])
def test_rows_without_ids_match_by_title(project, write, groups, header):
    rows = [
        [article.title, number, "x"] for article, number in zip(project.articles.get("abc"), (0, 0, -1), strict=True)
    ]
    project.runs.import_file(write("r.csv", [header.split(","), *rows]), "r")
    assert (groups(project.runs.candidates("r")), project.articles.count()) == ("ab c", 12)


def test_a_title_that_two_articles_have_is_not_guessed(empty, write):
    empty.articles.add([Article("a", "Rain", "One"), Article("b", "Rain", "Two")])
    with pytest.raises(RowsRefused, match=r"line 2: 2 articles have this title or text \(a, b\)"):
        empty.runs.import_file(write("r.csv", "title,cluster\nRain,1\n"), "r")


@pytest.mark.parametrize(
    "header",
    [
        "event_date,location,latitude,longitude,fatalities",
        "date_start,where_coordinates,latitude,longitude,best",
    ],
)
def test_events_under_their_usual_names(project, write, header):
    rows = f"article_ids,{header}\na,04/03/2026,Dunmore,51.5,-1.25,4\nb,14/03/2026,NA,NA,NA,NA\n"
    gold = project.golds.import_file(write("g.csv", rows), "g")
    assert [event.fields for event in project.golds.candidates("g")] == [
        {"date": "2026-03-04", "place": [["Dunmore"]], "lat": 51.5, "lon": -1.25, "killed": 4},
        {"date": "2026-03-14", "place": [], "lat": None, "lon": None, "killed": None},
    ]
    assert "latitude as lat" in str(gold)


def test_events_ask_for_their_articles_and_for_the_order_of_their_dates(empty, write):
    path = write("g.csv", "event_date,event_type,notes,fatalities\n04/03/2026,Riots,Stones were thrown.,1\n")
    with pytest.raises(StoryjudgeError, match="events, but those need article_ids"):
        empty.golds.import_file(path, "g")
    with pytest.raises(AmbiguousDates):
        empty.golds.import_file(path, "g", columns={"text": "notes"})
    empty.golds.import_file(path, "g", columns={"text": "notes"}, date_order="month-first")
    assert empty.golds.candidates("g")[0].fields == {"type": "Riots", "date": "2026-04-03", "killed": 1}


def test_a_long_number_is_not_rounded_in_a_workbook(tmp_path):
    write_rows(tmp_path / "out.xlsx", lambda: [{"tweet": 1234567890123456789}])
    with load_workbook(tmp_path / "out.xlsx") as book:
        assert book.get_sheet_by_name("Sheet1", load_merged_cells=False).to_python()[1] == ["1234567890123456789"]
