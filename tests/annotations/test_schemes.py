import csv
import json
import tomllib

import krippendorff
import numpy as np
import pytest

from storyjudge import Article, Project, Scheme, Selection, StoryjudgeError

PROTESTS = """
name = "protests"
unit = "event"

[[field]]
name = "issue"
type = "choices"
labels = ["Labour > Pay", "Labour > Safety", "Environment", "Rights"]
required = true

[[field]]
name = "size"
type = "count"

[[field]]
name = "violent"
type = "yes-no"

[[field]]
name = "hurt"
type = "count"
depends_on = "violent"
required = true

[[field]]
name = "where"
type = "place"
"""
THREE = Selection(until="2026-03-03")


def scheme(unit="article", name="s", **fields):
    listed = [{"name": field, **(rest if isinstance(rest, dict) else {"type": rest})} for field, rest in fields.items()]
    return Scheme.from_data({"name": name, "unit": unit, "field": listed})


def code(project, task, judge, answers):
    """`answers` has the keywords for each article."""
    session = project.tasks.session(task, judge)
    while session.item:
        session.answer(**answers[session.item.article_ids[0]])


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def records(project, gold):
    return sorted(((found.article_ids[0], found.fields) for found in project.golds.candidates(gold)), key=repr)


@pytest.fixture
def protests(project, write):
    project.schemes.add(write("protests.toml", PROTESTS))
    project.tasks.create("t", kind="protests", judges=["Ana", "Ben"], selection=THREE)
    return project


@pytest.mark.parametrize(
    ("field", "typed", "value"),
    [
        ({"type": "choice", "labels": ["A>x", "B"]}, " X ", "A > x"),
        ({"type": "choice", "labels": ["A>x", "B"]}, "a", "A"),
        ({"type": "choice", "labels": ["< 100", "> 100"]}, "> 100", "> 100"),
        ({"type": "choices", "labels": ["A", "B", "C;D"]}, "c\\;d; a;A", ["A", "C;D"]),
        ("yes-no", "0", False),
        ("scale", "4.0", 4),
        ({"type": "scale", "labels": ["low", "high"]}, "HIGH", "high"),
        ("count", "2 000", 2000),
        ("count", "200 – 300", "200-300"),
        ("count", [5, 5], 5),
        ("count", "12+", "12+"),
        ("number", "-2,5", -2.5),
        ("date", "2024-03", "2024-03"),
        ("date", "3 March 2024", "2024-03-03"),
        ("place", "Leeds (53.8, -1.55, town)", {"name": "Leeds", "lat": 53.8, "lon": -1.55, "precision": "town"}),
        ("place", "Paris (Texas)", {"name": "Paris (Texas)"}),
        ("names", "Al | Alan; Bo", [["Al", "Alan"], ["Bo"]]),
        ("text", " so ", "so"),
    ],
)
def test_each_type_of_field_reads_what_people_type_and_what_it_shows(field, typed, value):
    (field,) = scheme(f=field).fields
    assert field.parse(typed) == field.parse(field.show(value)) == field.from_cells(field.to_cells(value)) == value
    assert field.key(field.parse("")) is None


@pytest.mark.parametrize(
    ("field", "typed"),
    [("count", "300-200"), ("count", "1.000"), ("count", -1), ("count", True), ("number", "1,000"), ("yes-no", "maybe"),
     ("scale", 6), ("date", "03/04/2024"), ("place", {"lat": 1}), ({"type": "choice", "labels": ["a>x", "b>x"]}, "x")],
)  # fmt: skip
def test_a_doubtful_value_is_refused(field, typed):
    with pytest.raises(ValueError, match="f must be"):
        scheme(f=field).fields[0].parse(typed)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"event"', '"story"', "needs a unit"),
        ('"count"', '"integer"', "needs a type"),
        ('name = "size"', 'name = "crowd size"', "letters, digits"),
        ('name = "size"', 'name = "score"', "own files have a column"),
        ('name = "size"', 'name = "where_lat"', "Two fields"),
        ("labels =", "label_list =", "no setting 'label_list'"),
        ('"Rights"', '"environment"', "twice"),
        ("required = true", 'required = "yes"', "true or false"),
        ('depends_on = "violent"', 'depends_on = "where"', "a field above it"),
        ('depends_on = "violent"', 'depends_on = "issue"\nwhen = "Sport"', "cannot be given"),
        ('"protests"', '"events"', "one of our kinds"),
        ('"protests"', "protests", "not valid TOML.*line 2"),
    ],
)
def test_a_faulty_scheme_is_refused_with_its_fault(project, write, old, new, says):
    with pytest.raises(StoryjudgeError, match=says):
        project.schemes.add(write("bad.toml", PROTESTS.replace(old, new)))
    assert project.schemes.all() == []


def test_the_starting_points_can_be_added_exported_and_added_again(project, tmp_path):
    assert {name: one.unit for name, one in project.schemes.starting_points().items()} == {
        "crises": "event", "entities": "span", "protests": "event", "topics": "article"
    }  # fmt: skip
    for name in project.schemes.starting_points():
        added = project.schemes.add(name)
        project.schemes.export(name, tmp_path / "out.toml")
        assert project.schemes.add(tmp_path / "out.toml") == added
        assert project.tasks.create(name, kind=name).guidelines == added.guidelines


def test_an_answer_is_checked_against_the_scheme(protests):
    session = protests.tasks.session("t", "Ana")
    for given, says in (
        ({}, "events=\\[\\]"),
        ({"size": 4}, "issue is required"),
        ({"issue": ["Sport"]}, "any of Labour"),
        ({"issue": "Pay", "violent": True}, "hurt is required"),
        ({"issue": "Pay", "crowd": 4}, "does not ask for 'crowd'"),
    ):
        with pytest.raises(StoryjudgeError, match=says):
            session.answer(**given)
    item = session.item
    session.answer(issue=["Labour"], size=400, violent="no", hurt=3)
    assert protests.tasks.ballots("t").answers(item.id)["Ana"].events == (
        {"issue": ["Labour"], "size": 400, "violent": False, "where": None},
    )


ANA = {
    "a": {"events": [{"issue": "Pay", "size": 400}, {"issue": "Rights", "where": "Leeds (53.8, -1.55)"}]},
    "b": {"events": []},
    "c": {"issue": "Environment", "violent": True, "hurt": 2},
}
BEN = {
    "a": {"events": [{"issue": "Rights", "where": "Leeds (53.8, -1.55)"}, {"issue": "Pay", "size": "300-500"}]},
    "b": {"events": []},
    "c": {"issue": "Environment", "violent": True, "hurt": 2},
}


def test_from_packets_to_a_scored_run(protests, tmp_path, write):
    packets = protests.tasks.write_packets("t", tmp_path / "packets")
    for path, answers in zip(packets, (ANA, BEN), strict=True):
        with Project(path) as packet:
            code(packet, "t", packet.packet_judge, answers)
    protests.tasks.merge(*packets)
    agreement = protests.agreement("t")
    assert agreement["percent_agreement"].value == pytest.approx(2 / 3)
    assert protests.agreement("t", question="issue")["krippendorff_alpha"].value == 1
    assert protests.agreement("t", question=2)["percent_agreement"].value == 0
    assert "Event 1: Size – Ana: 400, Ben: 300-500" in protests.tasks.disputes_table("t").records()[0]["Differences"]

    assert protests.golds.build("t", "open").provenance.undecided == 1
    assert "size" not in records(protests, "open")[0][1]
    protests.golds.export("open", tmp_path / "open.csv")
    assert [
        (row["article_ids"], row["headline"], row["issue"], row["size"]) for row in table(tmp_path / "open.csv")
    ] == [
        ("a", "Flood report a", "Labour > Pay", "?"),
        ("a", "Flood report a", "Rights", ""),
        ("c", "Flood report c", "Environment", ""),
    ]
    protests.golds.import_file(tmp_path / "open.csv", "again")
    assert records(protests, "again") == records(protests, "open")

    protests.tasks.adjudication("t", "Chi").side_with("a", "Ana")
    protests.golds.build("t", "gold")
    rows = [
        ["article_ids", "issue", "size", "violent"],
        ["a", "Pay", 400, ""],
        ["b", "Pay", "", ""],
        ["c", "Rights", 0, "yes"],
    ]
    protests.runs.import_file(write("run.csv", rows), "system")
    scores = protests.evaluate("system", "gold")
    assert (scores["detection"]["precision"].value, scores["detection"]["recall"].value) == pytest.approx(
        (2 / 3, 2 / 3)
    )
    exact = [scores[f"{name}_exact"].value for name in ("issue", "size", "violent")]
    assert exact == pytest.approx([1 / 3, 1 / 3, 2 / 3])  # A size of 0 is not the same as none.
    protests.runs.import_file(tmp_path / "open.csv", "judges")
    assert protests.compare(["system", "judges"], "gold").summary.startswith("judges leads")
    assert protests.golds.export("gold", tmp_path / "map.geojson") == 1
    assert "protests, version 1" in protests.golds.card("gold")


def test_judgments_export_for_people_and_come_back_whole_from_json(protests, tmp_path):
    code(protests, "t", "Ana", ANA)
    protests.tasks.export_judgments("t", tmp_path / "t.csv")
    rows = table(tmp_path / "t.csv")
    assert [(row["item"], row["record"], row["published"], row["where"], row["where_lat"]) for row in rows] == [
        ("a", "Event 1", "2026-03-01", "", ""),
        ("a", "Event 2", "2026-03-01", "Leeds", "53.8"),
        ("b", "No event", "2026-03-02", "", ""),
        ("c", "Event 1", "2026-03-03", "", ""),
    ]
    assert not any(cell.startswith(("[", "{")) for row in rows for cell in row.values())
    protests.tasks.export_judgments("t", tmp_path / "t.jsonl")
    with Project(tmp_path / "other.storyjudge", create=True) as other:
        other.articles.add(protests.articles.select())
        other.tasks.import_judgments(tmp_path / "t.jsonl", "t")
        assert other.schemes.all() == protests.schemes.all()
        assert other.tasks.ballots("t").answers("a") == protests.tasks.ballots("t").answers("a")


@pytest.mark.parametrize(
    ("field", "level"), [("scale", "ordinal"), ("count", "ratio"), ("number", "interval"), ("yes-no", "nominal")]
)
def test_each_field_agrees_at_its_own_level(project, field, level):
    project.schemes.add(scheme(f=field, other="text"))
    project.tasks.create("t", kind="s")
    given = np.random.default_rng(1).integers(*((0, 2) if field == "yes-no" else (1, 6)), size=(3, 12)).astype(float)
    given[0, :3] = np.nan
    for judge, row in zip("ABC", given, strict=True):
        code(
            project,
            "t",
            judge,
            {id_: {"f": None if v != v else int(v)} for id_, v in zip("abcdefghijkl", row, strict=True)},
        )
    result = project.agreement("t", question="f")
    assert result["krippendorff_alpha"].value == pytest.approx(krippendorff.alpha(given, level_of_measurement=level))
    assert result["krippendorff_alpha"] == project.agreement("t")["questions"]["f"]["krippendorff_alpha"]


def test_lists_agree_by_masi_and_nested_labels_also_at_the_top(project):
    project.schemes.add(scheme(f={"type": "choices", "labels": ["X > a", "X > b", "c"]}))
    project.tasks.create("t", kind="s", selection=THREE)
    for judge, lists in (("A", ["a;c", "a", "c"]), ("B", ["a", "b", "c"])):
        code(project, "t", judge, {id_: {"f": one} for id_, one in zip("abc", lists, strict=True)})
    # {a, c} is 2/3 from {a} and from {c}. Of the 15 pairs of answers, 4 are such, 9 share nothing, and 2 are equal.
    observed, expected = (2 / 3 + 1) / 3, (4 * 2 / 3 + 9) / 15
    each = project.agreement("t")["questions"]
    assert each["f"]["krippendorff_alpha"].value == pytest.approx(1 - observed / expected)
    assert each["f (top)"]["percent_agreement"].value == pytest.approx(2 / 3)


def test_an_empty_field_is_no_label_and_does_not_flatter(project):
    project.schemes.add(scheme(f="count"))
    project.tasks.create("t", kind="s", selection=Selection(until="2026-03-04"))
    for judge, values in (("A", [1, 2, 3, None]), ("B", [1, 2, None, None])):
        code(project, "t", judge, {id_: {"f": one} for id_, one in zip("abcd", values, strict=True)})
    result = project.agreement("t")
    assert (result["krippendorff_alpha"].n, result["percent_agreement"].value) == (2, pytest.approx(2 / 3))
    assert [dispute.item.id for dispute in project.tasks.disputes("t")] == ["c"]


def test_a_scheme_is_revised_while_a_packet_is_out(protests, tmp_path, write):
    ana, _ = protests.tasks.write_packets("t", tmp_path)
    data = tomllib.loads(PROTESTS)
    data["field"][0] |= {"labels": ["Labour > Pay", "Ecology"], "renamed": {"Environment": "Ecology"}}
    data["field"][1] |= {"name": "crowd", "was": "size"}
    data["field"].append({"name": "night", "type": "yes-no", "required": True})
    assert protests.schemes.add(Scheme.from_data(data)).version == 2
    with Project(ana) as packet:
        code(packet, "t", "Ana", ANA)
    assert protests.tasks.merge(ana).total("added") == protests.tasks.merge(ana).total("already present") == 3
    new = {"issue": "Ecology", "violent": True, "hurt": 2, "night": True}
    code(protests, "t", "Ben", {"a": {"issue": "Pay", "crowd": 400, "night": False}, "b": {"events": []}, "c": new})
    assert [dispute.item.id for dispute in protests.tasks.disputes("t")] == ["a"]
    assert "3 under version 1, 3 under version 2" in " ".join(protests.agreement("t").notes)

    session = protests.tasks.session("t", "Ana")
    session.go(0)
    session.note("Still of version 1")
    protests.tasks.export_judgments("t", tmp_path / "t.jsonl")
    rows = map(json.loads, (tmp_path / "t.jsonl").read_text().splitlines())
    assert {(row["judge"], row["scheme_version"]) for row in rows} == {("Ana", 1), ("Ben", 2)}
    protests.tasks.adjudication("t", "Chi").side_with("a", "Ana")
    protests.golds.build("t", "g")
    assert [(record["issue"], record["crowd"]) for _, record in records(protests, "g")] == [
        (["Labour > Pay"], 400), (["Rights"], None), (["Ecology"], None)
    ]  # fmt: skip
    assert protests.tasks.merge(*protests.tasks.write_packets("t", tmp_path / "again")).is_empty


@pytest.mark.parametrize(
    ("second", "third", "says"),
    [
        (None, scheme("span", f={"type": "choice", "labels": ["a", "b"]}), "new unit"),
        (scheme(g="text"), scheme(f="count"), "Another type"),
        (
            scheme(f={"type": "choice", "labels": ["z", "b"], "renamed": {"a": "z"}}),
            scheme(f={"type": "choice", "labels": ["a", "z"]}),
            "now mean 'z'",
        ),
    ],
)
def test_a_revision_cannot_change_what_answers_meant(project, second, third, says):
    for earlier in filter(None, (scheme(f={"type": "choice", "labels": ["a", "b"]}), second)):
        project.schemes.add(earlier)
    with pytest.raises(StoryjudgeError, match=says):
        project.schemes.add(third)


def test_spans_have_fields_and_go_to_other_tools_and_back(project, tmp_path):
    project.schemes.add("entities")
    project.tasks.create("t", kind="entities", selection=Selection(until="2026-03-02"))
    leeds = {"start": 21, "end": 26, "type": "Place"}
    code(project, "t", "Ana", {"a": {"spans": [leeds]}, "b": {"spans": [leeds]}})
    code(project, "t", "Ben", {"a": {"spans": [leeds]}, "b": {"spans": [leeds | {"type": "Person"}]}})
    result = project.agreement("t")
    assert (result["exact_f1"].value, result["questions"]["type"]["percent_agreement"].value) == (1, 0.5)
    project.tasks.adjudication("t", "Chi").side_with("b", "Ben")
    project.golds.build("t", "g")
    assert records(project, "g")[0] == ("a", {"start": 21, "end": 26, "surface": "Leeds", "type": "Place"})
    project.golds.export("g", tmp_path / "brat", "brat")
    project.runs.import_file(tmp_path / "brat", "back", kind="entities")
    scores = project.evaluate("back", "g")
    assert (scores["labelled_span"]["f1"].value, scores["type_exact"].value) == (1, 1)


def test_check_items_come_from_a_gold_of_the_scheme(project, write):
    project.schemes.add(scheme(f="yes-no", why="text"))
    project.golds.import_file(
        write("g.csv", [["item", "label"], *([id_, 1] for id_ in "ajk")]), "g", kind="s", columns={"f": "label"}
    )
    project.tasks.create("t", kind="s", selection=THREE, checks="g", judges=["Ana"])
    code(project, "t", "Ana", {id_: {"f": id_ != "k", "why": "so"} for id_ in "abcjk"})
    assert project.tasks.progress("t").records()[0]["Checks right"] == "1 of 2"
    assert project.golds.build("t", "built").size == 3


def test_a_crowds_choice_is_weighed_by_dawid_skene(project):
    project.schemes.add(scheme(f="yes-no"))
    project.tasks.create("t", kind="s")
    for judge in "ABCDE":
        code(project, "t", judge, {id_: {"f": (id_ < "g") != (judge == "E")} for id_ in "abcdefghijkl"})
    assert project.golds.build("t", "g").provenance.rule == "dawid-skene"
    assert [record["f"] for _, record in records(project, "g")] == [True] * 6 + [False] * 6


def test_a_file_is_of_the_kind_that_explains_it_and_says_what_it_left(project, write):
    rows = [
        ["article_ids", "name", "type", "date", "killed", "crowd_size"],
        ["a", "March", "riot", "2026-03-01", 1, 40],
    ]
    gold = project.golds.import_file(write("events.csv", rows), "g")
    assert gold.kind.name == "events"
    assert "not scored: name, crowd_size" in str(gold)
    project.runs.import_file(write("events.csv", rows), "r")
    assert "These columns of the gold are not scored: name, crowd_size." in project.evaluate("r", "g").notes
    project.schemes.add("crises")
    with pytest.raises(StoryjudgeError, match="events or events of crises"):
        project.golds.import_file(write("either.csv", [["article_ids", "killed"], ["a", 1]]), "h")
    with pytest.raises(StoryjudgeError, match="no column 'Dead'"):
        project.golds.import_file(
            write("either.csv", [["article_ids", "injured"], ["a", 1]]), "h", kind="crises", columns={"killed": "Dead"}
        )


def test_a_table_of_labels_says_which_article_each_row_is_about(project, judge, tmp_path):
    project.tasks.create("t", runs=["run"], questions=["Cause? = Accidental, Deliberate", "Big?"])
    session = project.tasks.session("t", "Ana")
    while session.item:
        session.answer("Accidental", "No")
    project.golds.build("t", "g")
    project.golds.export("g", tmp_path / "g.csv")
    row = next(row for row in table(tmp_path / "g.csv") if row["article_ids"] == "d; e")
    assert (row["headline"], row["published"], row["label"], row["Big?"]) == (
        "Fire report d",
        "2026-03-04",
        "Accidental",
        "No",
    )


@pytest.fixture
def taught(empty, write):
    """Forty articles, of which a gold labels thirty."""
    texts = {"Sport": "The striker scored a goal in the cup match", "Money": "Shares fell as the bank raised its rates"}
    topics = {f"{at:02}": topic for at, topic in enumerate(list(texts) * 20)}
    empty.articles.add(Article(id_, f"Report {id_}", texts[topic]) for id_, topic in topics.items())
    empty.schemes.add(
        scheme(
            topic={"type": "choice", "labels": list(texts)},
            live={"type": "yes-no", "depends_on": "topic", "when": "Sport"},
            why="text",
        )
    )
    rows = [[id_, topic, "yes" if topic == "Sport" else ""] for id_, topic in list(topics.items())[:30]]
    empty.golds.import_file(write("g.csv", [["article_id", "topic", "live"], *rows]), "g")
    return empty


def test_a_detector_learns_the_choice_fields(taught):
    run = taught.detect("fields", "learnt", {"learn_from": "g"})
    proposed = {found.article_ids[0]: found.fields for found in taught.runs.candidates("learnt")}
    assert (proposed["38"], proposed["39"]) == ({"topic": "Sport", "live": True}, {"topic": "Money"})
    assert "topic 100% of 30 (the commonest value alone: 50%)" in str(run)
    assert "a fit without it" in taught.evaluate("learnt", "g").notes[0]
    assert taught.detect("fields", "latest").provenance.settings["learn_from"] == "g@1"


def test_the_accuracy_of_labels_that_cannot_be_learnt_is_not_flattered(empty, write):
    random = np.random.default_rng(0)
    empty.articles.add(
        Article(str(at), " ".join(f"w{word}" for word in random.integers(5000, size=30))) for at in range(200)
    )
    empty.schemes.add(scheme(f="yes-no"))
    empty.golds.import_file(write("g.csv", [["article_id", "f"], *enumerate(random.integers(2, size=200))]), "g")
    run = empty.detect("fields", "learnt", {"learn_from": "g"})
    assert empty.evaluate("learnt", "g")["f_exact"].value == pytest.approx(
        run.provenance.findings["accuracy"]["f"]["right"]
    )
    assert run.provenance.findings["accuracy"]["f"]["right"] < 0.62


@pytest.mark.parametrize("proposals", [False, True])
def test_judges_see_proposals_only_if_the_task_says_so(taught, tmp_path, proposals):
    taught.detect("fields", "learnt", {"learn_from": "g"})
    taught.tasks.create(
        "t", runs=["learnt"], proposals=proposals, judges=["Ana", "Ben"], sample="random", size=4, seed=1
    )
    with Project(taught.tasks.write_packets("t", tmp_path)[0]) as packet:
        assert bool(packet.tasks.session("t", "Ana").item.fields) == proposals
    for judge in ("Ana", "Ben"):
        code(taught, "t", judge, {f"{at:02}": {} for at in range(40)})
    taught.golds.build("t", "judged")
    assert ("proposals" in taught.agreement("t").summary) == ("proposals" in taught.golds.card("judged")) == proposals


def test_stories_can_be_coded_as_events(protests):
    protests.tasks.create("stories", kind="protests", runs=["run"], min_articles=3)
    code(protests, "stories", "Ana", {"a": {"issue": "Pay"}, "f": {"events": []}, "i": {"events": []}})
    protests.golds.build("stories", "g")
    assert [found.article_ids for found in protests.golds.candidates("g")] == [("a", "b", "c")]
    assert len(protests.golds.coverage("g").articles) == 9
