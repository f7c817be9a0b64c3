import json
from pathlib import Path
from tempfile import mkdtemp
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from storyjudge import Article, Candidate, Project, StoryjudgeError
from storyjudge.kinds import EVENTS, PLACES

TOOLS = {"label-studio": "out.json", "doccano": "out.zip", "prodigy": "out.jsonl", "brat": "out"}


def answers(project, task):
    ballots = project.tasks.ballots(task)
    return {
        item: {judge: row.answer.to_json() for judge, row in rows.items()} for item, rows in ballots.by_item.items()
    }


@pytest.mark.parametrize("tool", TOOLS)
@settings(max_examples=12)
@given(st.text("ab 😀\r\né", min_size=1, max_size=10), st.data())
def test_marks_go_to_each_tool_and_come_back(tmp_path, tool, middle, data):
    text, folder = f"x{middle}y", Path(mkdtemp(dir=tmp_path))
    solid = st.sampled_from([at for at, character in enumerate(text) if not character.isspace()])
    start, last = sorted(data.draw(st.tuples(solid, solid)))
    spans = [{"start": start, "end": last + 1}] + [{"field": "title", "start": 0, "end": 2}] * data.draw(st.booleans())
    with Project(folder / "p.storyjudge", create=True) as project:
        project.articles.add([Article("a-1", "😀 Title", text)])
        project.tasks.create("t", kind="named-events", way="marking")
        project.tasks.session("t", "Ana B").answer(spans=spans)
        project.tasks.session("t", "Ben").answer(spans=[])
        project.tasks.export_judgments("t", folder / TOOLS[tool], tool)
        project.tasks.import_judgments(folder / TOOLS[tool], "back")
        assert answers(project, "back") == answers(project, "t")
        assert (project.tasks.get("back").kind.name, project.articles.count()) == ("named-events", 1)


@pytest.mark.parametrize("tool", ["label-studio", "doccano", "prodigy", "trec"])
def test_verdicts_go_to_each_tool_and_come_back(project, judge, tmp_path, tool):
    project.tasks.create("t", runs=["run"], questions=["Grade? = 0..2"])
    judge(project, "t", "Ana", {"de": "2", "abc": None}, "1")
    judge(project, "t", "Ben", {}, "0")
    path = tmp_path / TOOLS.get(tool, "out.qrels")
    project.tasks.export_judgments("t", path, tool)
    project.tasks.import_judgments(path, "back")
    votes = [project.tasks.ballots(name).votes(project.tasks.get(name).questions[0]) for name in ("t", "back")]
    assert votes[0] == votes[1]
    assert project.articles.count() == 12


@pytest.mark.parametrize("tool", ["label-studio", "doccano", "prodigy"])
def test_a_gold_of_stories_goes_out_and_comes_back(project, tmp_path, tool, groups):
    project.runs.export("run", tmp_path / TOOLS[tool], tool)
    project.golds.import_file(tmp_path / TOOLS[tool], "back")
    assert groups(project.golds.candidates("back")) == "abc de fgh ijk l"


def test_label_studio_in_utf_16_units_with_several_parts(empty, write):
    def span(start, end, text, label):
        return {
            "from_name": "slot",
            "to_name": "text",
            "type": "labels",
            "value": {"start": start, "end": end, "text": text, "labels": [label]},
        }

    topic = {"from_name": "topic", "to_name": "text", "type": "choices", "value": {"choices": ["Weather"]}}
    done = [
        {
            "completed_by": {"email": "a@b.example"},
            "result": [topic, span(11, 16, "Leeds", "Town"), {"type": "relation"}],
        },
        {"completed_by": 2, "was_cancelled": True, "result": []},
    ]
    path = write("ls.json", json.dumps([{"id": 1, "data": {"text": "😀 Rain in Leeds"}, "annotations": done}]))
    with pytest.raises(StoryjudgeError, match=r"--part.*topic, Town"):
        empty.tasks.import_judgments(path, "t")
    assert empty.articles.count() == 0
    empty.tasks.import_judgments(path, "topics", part="topic")
    empty.golds.import_file(path, "towns", part="Town")
    assert list(answers(empty, "topics").values()) == [{"a@b.example": {"q1": "weather"}}]
    assert [found.fields for found in empty.golds.candidates("towns")] == [{"start": 10, "end": 15, "surface": "Leeds"}]
    assert empty.articles.count() == 1


def test_what_doccano_and_prodigy_mean_by_no_answer(project, write):
    project.tasks.import_judgments(
        write(
            "ana.jsonl",
            [{"text": "x", "article_id": "a", "label": ["yes"]}, {"text": "x", "article_id": "b", "label": []}],
        ),
        "t",
    )
    lines = [
        {"text": "x", "label": "news", "meta": {"article_id": id_}, "answer": answer, "_session_id": "ben"}
        for id_, answer in (("a", "reject"), ("b", "ignore"))
    ]
    project.tasks.import_judgments(write("p.jsonl", lines), "t")
    assert answers(project, "t") == {"a": {"ana": {"q1": "yes"}, "ben": {"q1": "no"}}}


def test_spans_on_another_text_are_refused(project, write):
    with pytest.raises(StoryjudgeError, match="line 1: its text is not that of the project's article a"):
        project.golds.import_file(
            write("d.jsonl", [{"text": "Other words", "article_id": "a", "label": [[0, 5, "Place"]]}]), "g"
        )


def test_trec_runs_score_as_in_trec_eval(project, write, tmp_path):
    project.golds.import_file(write("q.txt", "# graded\nt 0 a 2\nt 0 b 0\nt 0 c 1\nt 0 d -1\nu 0 a 1\n"), "g")
    project.runs.import_file(write("r.run", "t Q0 a 1 0.5 r\nt Q0 c 2 0.9 r\nt Q0 z 3 0.5 r\n"), "r")
    result = project.evaluate("r", "g", cutoff=3)  # The order is c, z, a: by score, then by falling id.
    assert result["map"].value == pytest.approx((1 + 2 / 3) / 2 / 2)
    assert result["ndcg_at_k"].value == pytest.approx((1 + 2 / 2) / (2 + 1 / 1.58496) / 2, abs=1e-5)
    project.golds.export("g", tmp_path / "out.qrels")
    project.runs.export("r", tmp_path / "out.run")
    assert (tmp_path / "out.qrels").read_text() == "t 0 a 2\nt 0 b 0\nt 0 c 1\nu 0 a 1\n"
    assert (tmp_path / "out.run").read_text().startswith("t Q0 c 1 0.9 r\nt Q0 z 2 0.5 r\n")


def test_a_docbin_keeps_spans_that_cut_a_word(project, tmp_path):
    import spacy
    from spacy.tokens import DocBin

    project.runs.add("p", PLACES, [Candidate(("a",), {"start": 21, "end": 24, "surface": "Lee"})], {})
    project.runs.export("p", tmp_path / "out.spacy")
    (doc,) = DocBin().from_disk(tmp_path / "out.spacy").get_docs(spacy.blank("xx").vocab)
    assert (doc.text, [(span.text, span.label_) for span in doc.ents]) == (
        "More on the flood in Leeds.",
        [("Lee", "Place")],
    )


def test_our_own_json_lines_lose_nothing_in_another_project(project, judge, tmp_path):
    project.runs.add("events", EVENTS, [Candidate(("a", "b"), {"killed": 2}, 0.5, {"confidence": {"killed": 0.9}})], {})
    project.detect("posts", "posts")
    project.tasks.create("verdicts", runs=["run"], questions=["Real?", "Big? = 1..3"])
    project.tasks.create("forms", runs=["events"])
    project.tasks.create("marks", kind="places", way="marking", sample="top", size=2)
    project.tasks.create("groups", way="grouping")
    for name, labels in (("Ana", ("Yes", "2")), ("Ben", ("No", "1"))):
        project.tasks.session("verdicts", name).answer(*labels, note="=why", seconds=1.5)
        bench = project.tasks.workbench("groups", name)
        bench.merge(*{"Ana": "abc", "Ben": "ab"}[name])
        bench.rename("a", "Flood")
        bench.finish()
    project.tasks.session("verdicts", "Ana").skip()
    judge(project, "forms", "Ana", otherwise=("Yes", {"killed": 3, "missed": [{"type": "fire"}]}))
    judge(project, "marks", "Ana", {"a": ("", {"spans": [{"start": 21, "end": 26}]})}, "")
    work = project.tasks.adjudication("groups", "Eve")
    work.rule(work.disputes[0], work.disputes[0].answers["Ben"])
    project.golds.build("marks", "marked")

    with Project(tmp_path / "other.storyjudge", create=True) as other:
        first, second = tmp_path / "first.jsonl", tmp_path / "second.jsonl"
        project.articles.export(first)
        other.articles.import_files(first)
        assert other.articles.select() == project.articles.select()
        for task in project.tasks.all():
            project.tasks.export_judgments(task.name, first)
            other.tasks.import_judgments(first, task.name)
            assert other.tasks.import_judgments(first, task.name).added == 0
            other.tasks.export_judgments(task.name, second)
            assert second.read_text() == first.read_text()
            assert other.agreement(task.name).to_json() == project.agreement(task.name).to_json()
        for found in (*project.runs.all(), *project.golds.all()):
            project.collections(found.role).export(found.name, first)
            other.collections(found.role).import_file(first, found.name)
            other.collections(found.role).export(found.name, second)
            assert second.read_text() == first.read_text()
        assert other.golds.coverage("marked").articles == ["a", "b"]


HEADLINE = "</script><b>{{ 7 * 7 }}</b> & ]]> \x0b"


@pytest.fixture
def mapped(empty):
    empty.articles.add([Article("a", HEADLINE, url="javascript:alert(1)")])
    empty.runs.add(
        "e",
        EVENTS,
        [Candidate(("a",), {"type": "<i>flood", "lat": 53.8, "lon": -1.5, "killed": 2}), Candidate(("a",))],
        {},
    )
    return empty


def test_map_exports_keep_markup_as_text(mapped, tmp_path):
    def exported(name):
        assert mapped.runs.export("e", tmp_path / name) == 1
        return (tmp_path / name).read_text(encoding="utf-8")

    (feature,) = json.loads(exported("m.geojson"))["features"]
    assert (feature["geometry"]["coordinates"], feature["properties"]["title"]) == ([-1.5, 53.8], HEADLINE.strip())
    kml, feed = (ElementTree.fromstring(exported(name)) for name in ("m.kml", "m.georss"))
    assert kml.findtext(".//{*}coordinates") == "-1.5,53.8"
    assert kml.findtext(".//{*}description").startswith("&lt;/script&gt;")
    assert (feed.findtext("{*}entry/{*}title"), feed.findtext(".//{*}point"), feed.find(".//{*}link")) == (
        HEADLINE.strip(),
        "53.8 -1.5",
        None,
    )
    page = exported("m.html")
    assert "\\u003c/script>\\u003cb>{{ 7 * 7 }}" in page
    assert "javascript:alert" not in page
    assert "<script src" not in page
    assert "<link" not in page


def test_bursts_export_as_graphs(demo, tmp_path):
    run = demo.detect("bursts", "bursts here")
    assert demo.runs.export(run.name, tmp_path / "b.graphml") == run.size
    graph = ElementTree.parse(tmp_path / "b.graphml").find("{*}graph")
    nodes = {node.get("id") for node in graph.iterfind("{*}node")}
    assert {edge.get("source") for edge in graph.iterfind("{*}edge")} <= nodes
    assert len(nodes) == sum(len(burst.fields["terms"]) for burst in demo.runs.candidates(run.name))


@pytest.mark.parametrize("file", ["back.json", "back.qrels"])
def test_a_format_without_corrections_does_not_undo_them(project, tmp_path, file):
    project.runs.add("events", EVENTS, [Candidate(("a",), {"killed": 2})], {})
    project.tasks.create("t", runs="events", judges="Ana")
    project.tasks.session("t", "Ana").answer("Yes", killed=77)
    before = answers(project, "t")
    project.tasks.export_judgments("t", tmp_path / file)
    assert project.tasks.import_judgments(tmp_path / file, "t").already_present == 1
    assert answers(project, "t") == before


def test_a_column_of_numbers_is_no_judge(empty, write):
    sheet = write("wide.csv", "item,Ana,Ben,year\n" + "".join(f"{n},{n % 3},{n % 3},{2000 + n}\n" for n in range(9)))
    with pytest.raises(StoryjudgeError, match="'year' shares no label"):
        empty.tasks.import_judgments(sheet, "t")


def test_an_answer_to_another_question_marks_nothing(empty, write):
    marked = {"text": "In Dunmore", "spans": [{"start": 3, "end": 10, "label": "Place"}], "_annotator_id": "Ana"}
    asked = {"text": "In Dunmore", "label": "NEWS", "_annotator_id": "Ben"}
    path = write("mixed.jsonl", "".join(json.dumps(row | {"answer": "accept"}) + "\n" for row in (marked, asked)))
    assert empty.tasks.import_judgments(path, "t", part="Place").added == 1


def test_typed_cluster_names_ignore_case_and_generated_ones_do_not(project, write):
    names = ["Flood 1", "flood 1", "War", "war", "1", "1.0", "dJ4x", "dj4X"]
    rows = "".join(f"{id_},{name}\n" for id_, name in zip("abcdefgh", names, strict=True))
    project.golds.import_file(write("gold.csv", f"article_id,cluster\n{rows}"), "g")
    assert ["".join(story.article_ids) for story in project.golds.candidates("g")] == ["ab", "cd", "ef", "g", "h"]


def test_a_table_keeps_unlabelled_slots_apart_from_empty_ones(project, tmp_path):
    events = [Candidate(("a",), {"type": "fire", "killed": None}), Candidate(("b",), {"type": "flood"})]
    project.golds.add("g", EVENTS, events, {})
    project.golds.export("g", tmp_path / "g.csv")
    project.golds.import_file(tmp_path / "g.csv", "back")
    assert [event.fields for event in project.golds.candidates("back")] == [event.fields for event in events]


def test_a_place_must_be_at_its_words(project, write):
    with pytest.raises(StoryjudgeError, match="not at the words 'Dunmore'"):
        project.golds.import_file(write("p.csv", "article_id,start,end,surface\na,0,7,Dunmore\n"), "g")
