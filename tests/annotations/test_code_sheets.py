"""Tables of judgments as people keep them. Every sample holds the same codes, by two judges, on two variables."""

import json

import pytest
from xlsxwriter import Workbook

from storyjudge import Candidate, Scheme, StoryjudgeError
from storyjudge.kinds import EVENTS
from storyjudge.model.imports import AmbiguousReading, RowsRefused

TONE = list(zip("123123123123", "123123123321", strict=True))
HARM = list(zip("001110010100", "001110010110", strict=True))
TEXTS = [f"The council meets about plan {letter}" for letter in "ABCDEFGHIJKL"]
ROWS = [(f"n{at}", TEXTS[at], *TONE[at], *HARM[at]) for at in range(12)]


def lines(header, template):
    """In the template, {id} and {text} are an item's, {a} and {b} its tone, and {c} and {d} its harm."""
    rows = (template.format(**dict(zip(("id", "text", *"abcd"), row, strict=True))) for row in ROWS)
    return "\n".join(filter(None, [header, *rows])) + "\n"


def codes(project, task="t"):
    """For each question, the judges' labels on each item, in an order that does not depend on anyone's name."""
    ballots = project.tasks.ballots(task)
    return [
        sorted(tuple(sorted(votes.values())) for votes in ballots.votes(question).values())
        for question in ballots.task.questions
    ]


def expected(*variables):
    return [sorted(tuple(sorted(pair)) for pair in variable) for variable in variables]


def questions(project):
    return [question.text for question in project.tasks.get("t").questions]


@pytest.mark.parametrize(
    ("header", "template", "judges"),
    [
        ("rater1,rater2", "{a},{b}", ["rater1", "rater2"]),
        ("", "{a},{b}\n", None),
        ("# Exported on Monday", "{a}.0e+00,{b}", None),
        ("id,coder1,coder2,coder1_vs_coder2", "{id},{a},{b},{c}", ["coder1", "coder2"]),
        ("url,coder,tone", "https://news.example/{id},A,{a}\nhttps://news.example/{id},B,{b}", ["A", "B"]),
        ("Essay,101,205", "{id},{a},{b}", ["101", "205"]),
        ("About,First,Second\nid,coder1,coder2", "{id},{a},{b}", ["coder1", "coder2"]),
        (",Maria,Tom", "{id},{a},{b}", ["Maria", "Tom"]),
        ("Maria Tom", "{id} {a} {b}", ["Maria", "Tom"]),
        ("id;label_maria;label_tom;label_final;agreement", "{id};{a};{b};{a};1", ["label_maria", "label_tom"]),
        ("Round 2,,,,\n\nID,Headline,Coder 1,Coder 2,Notes", "{id},{text},{a},{b},", ["Coder 1", "Coder 2"]),
        ("text,annotator_1,annotator_2,label", "{text},{a},{b},{a}", ["annotator_1", "annotator_2"]),
        ("!worker_ids\torig_id\tresponse\tgold", "w1\t{id}\t{a}\t{a}\nw2\t{id}\t{b}\t{a}", ["w1", "w2"]),
        (
            "HITId,Title,WorkerId,AssignmentStatus,Input.text,Answer.tone,Approve,Reject",
            "{id},Rate it,w1,Approved,{text},{a}\n{id},Rate it,w2,Submitted,{text},{b}\n"
            "{id},Rate it,w3,Rejected,{text},9",
            ["w1", "w2"],
        ),
        (
            "_unit_id,_id,_tainted,_worker_id,tone,tone_gold,id,harm",
            "{id},{id}a,false,7,{a},,x,{c}\n{id},{id}b,false,8,{b},,x,{c}\n{id},{id}c,true,9,9,,x,{c}",
            ["7", "8"],
        ),
        (
            "annotation_id,annotator,id,lead_time,stars,text",
            '{id}a,1,{id},2.5,"[{{""rating"": {a}}}]",{text}\n{id}b,2,{id},3,"[{{""rating"": {b}}}]",{text}',
            ["1", "2"],
        ),
    ],
)
def test_one_variable_in_any_layout(empty, write, header, template, judges):
    empty.tasks.import_judgments(write("codes.csv", lines(header, template)), "t")
    assert codes(empty) == expected(TONE)
    assert empty.tasks.judges("t") == (judges or ["Judge 1", "Judge 2"])


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("id,tone_maria,tone_tom,harm_maria,harm_tom,tone_final", "{id},{a},{b},{c},{d},{a}"),
        ("id,coder1_tone,coder1_harm,coder2_tone,coder2_harm", "{id},{a},{c},{b},{d}"),
        ("id,tone,harm,tone_2,harm_2", "{id},{a},{c},{b},{d}"),
        (",Maria,,Tom,\nid,tone,harm,tone,harm", "{id},{a},{c},{b},{d}"),
        ("post_id,coder_id,outlet,tone,harm", "{id},1,Bugle,{a},{c}\n{id},2,Bugle,{b},{d}"),
        ("unit,coder,variable,value", "{id},A,tone,{a}\n{id},A,harm,{c}\n{id},B,tone,{b}\n{id},B,harm,{d}"),
        ("id,variable,coder_a,coder_b", "{id},tone,{a},{b}\n{id},harm,{c},{d}"),
    ],
)
def test_several_variables_become_questions(empty, write, header, template):
    empty.tasks.import_judgments(write("codes.csv", lines(header, template)), "t")
    assert (questions(empty), codes(empty)) == (["tone", "harm"], expected(TONE, HARM))


def test_a_variable_on_which_the_judges_never_differ_does_not_make_the_headline(empty, write):
    path = write("codes.csv", lines("id,coder,issue,tone", "{id},1,kind {c},{a}\n{id},2,kind {c},{b}"))
    empty.tasks.import_judgments(path, "t")
    assert questions(empty) == ["tone", "issue"]


def test_judges_in_rows(empty, write):
    rows = [
        ["coder", *(row[0] for row in ROWS)],
        *([name, *(pair[at] for pair in TONE)] for at, name in enumerate("AB")),
    ]
    empty.tasks.import_judgments(write("codes.csv", rows), "t")
    assert (empty.tasks.judges("t"), codes(empty)) == (["A", "B"], expected(TONE))


def test_a_hit_with_several_items_and_a_column_for_each_button(empty, write):
    header = "HITId,WorkerId,Input.text_1,Input.text_2,Answer.taskAnswers\n"
    form = json.dumps([{"news_1": {"yes": True, "no": False}, "news_2": {"yes": False, "no": True}}]).replace('"', '""')
    empty.tasks.import_judgments(write("batch.csv", header + f'H,w1,Rain,Sun,"{form}"\nH,w2,Rain,Sun,"{form}"\n'), "t")
    assert codes(empty) == [[("no", "no"), ("yes", "yes")]]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("key", ["id", "text"])
def test_a_file_for_each_judge(empty, write, together, key):
    files = [
        write(f"{name}.csv", lines(f"{key},tone,harm", f"{{{key}}},{cells}"))
        for name, cells in (("Maria", "{a},{c}"), ("Tom", "{b},{d}"))
    ]
    for given in [files] if together else files:
        empty.tasks.import_judgments(given, "t")
    assert (empty.tasks.judges("t"), codes(empty)) == (["Maria", "Tom"], expected(TONE, HARM))


@pytest.mark.parametrize("header", ["id,A,B", "id,tone_{name},harm_{name}"])
def test_a_judges_own_columns_are_not_taken_for_judges(empty, write, header):
    cells = {"Maria": "{id},{a},{c}", "Tom": "{id},{b},{d}"}
    files = [write(f"{name}.csv", lines(header.format(name=name.lower()), cells[name])) for name in cells]
    empty.tasks.import_judgments(files, "t")
    assert (empty.tasks.judges("t"), codes(empty)) == (["Maria", "Tom"], expected(TONE, HARM))


def test_a_column_that_says_whether_the_judges_agree_is_no_judge_under_any_name(empty, write):
    rows = [["id", "Maria", "Tom", "Gleich"], *([at, *pair, int(pair[0] == pair[1])] for at, pair in enumerate(HARM))]
    empty.tasks.import_judgments(write("codes.csv", rows), "t")
    assert codes(empty) == expected(HARM)


def test_files_of_one_name_go_by_their_folders(empty, write, tmp_path):
    for name, cell in (("north", "{a}"), ("south", "{b}")):
        (tmp_path / "team" / name).mkdir(parents=True)
        write(f"team/{name}/codes.csv", lines("", "{text}," + cell))
    empty.tasks.import_judgments(tmp_path / "team", "t")
    assert (empty.tasks.judges("t"), codes(empty)) == (["north", "south"], expected(TONE))

    empty.tasks.import_judgments(tmp_path / "team/north/codes.csv", "apart")
    with pytest.raises(AmbiguousReading, match="--judge south"):
        empty.tasks.import_judgments(tmp_path / "team/south/codes.csv", "apart")


def test_a_gap_does_not_shift_the_rows_of_files_without_ids(empty, write):
    empty.tasks.import_judgments(
        [write("Maria.csv", "label\na\n\nc\nd\n"), write("Tom.csv", "label\na\nb\n\nd\n")], "t"
    )
    assert codes(empty) == [[("a", "a"), ("b",), ("c",), ("d", "d")]]


def test_a_sheet_for_each_judge(empty, tmp_path):
    with Workbook(tmp_path / "codes.xlsx") as book:
        book.add_worksheet("Codebook").write_column(0, 0, ["Variable", "Tone runs from 1 to 3"])
        for name, at in (("Maria", 0), ("Tom", 1), ("Final", 0)):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ["id", "tone", "harm"])
            for number in range(12):
                sheet.write_row(number + 1, 0, [number, int(TONE[number][at]), int(HARM[number][at])])
    said = str(empty.tasks.import_judgments(tmp_path / "codes.xlsx", "t"))
    assert (empty.tasks.judges("t"), codes(empty)) == (["Maria", "Tom"], expected(TONE, HARM))
    assert "sheet Final: left out" in said


@pytest.mark.parametrize(
    ("header", "template", "variables"),
    [
        ("id,tone,second", "{id},{a},{b}", [TONE]),
        ("id,coder1,coder2,model", "{id},{a},{b},{a}", [TONE]),
        ("id,Maria,Tom,Ergebnis", "{id},{a},{b},{a}", [TONE]),
        ("", "{a},{b},{c},{d}", [TONE, HARM]),
        ("", "{id},w1,{a}\n{id},w2,{b}", [TONE]),
        ("id,by,answer", "{id},Maria,{a}\n{id},Tom,{b}", [TONE]),
        ("id,part,coder,label", "x,{id},A,{a}\nx,{id},B,{b}", [TONE]),
    ],
)
def test_a_doubt_changes_nothing_and_offers_options_that_settle_it(empty, write, header, template, variables):
    path = write("codes.csv", lines(header, template))
    with pytest.raises(AmbiguousReading, match="Nothing was changed") as asked:
        empty.tasks.import_judgments(path, "t")
    assert not empty.tasks.all()
    empty.tasks.import_judgments(path, "t", **next(iter(asked.value.readings.values())))
    assert codes(empty) == expected(*variables)


def test_a_table_of_vote_counts_is_not_taken_for_judges(empty, write):
    rows = [["item", "A", "B", "C"], *([at, at % 3, 1, 4 - at % 3] for at in range(12))]
    with pytest.raises(AmbiguousReading, match="count the votes"):
        empty.tasks.import_judgments(write("fleiss.csv", rows), "t")


def test_the_account_names_the_columns_that_were_used_and_those_that_were_not(empty, write):
    counts = empty.tasks.import_judgments(write("icr.csv", lines("id,coder1,coder2,final", "{id},{a},{b},{a}")), "t")
    assert str(counts).startswith("icr.csv: used id as item; coder1, coder2 as judges. Not used: final.\nAdded 24")


def test_missing_values_are_no_labels_unless_the_task_has_them(empty, write):
    path = write("gaps.csv", "item,A,B,C\n1,low,NA,low\n2,.,high,high\n3,None,99,low\n")
    assert empty.tasks.import_judgments(path, "t", missing=["99"]).added == 5
    empty.tasks.import_judgments(path, "scale", missing=["99"], level="ordinal", labels=["None", "low", "high"])
    assert empty.tasks.ballots("scale").answers("3")["A"].choices == {"q1": "none"}
    assert empty.tasks.import_judgments(write("signs.csv", "item,A,B\n1,+,-\n2,-,-\n"), "signs").added == 4


@pytest.mark.parametrize("last", ["Total,24,24", ",24,24", "Mean,2.0,2.0"])
def test_a_total_is_no_item(empty, write, last):
    empty.tasks.import_judgments(write("sums.csv", lines("item,A,B", "{id},{a},{b}") + last), "t", level="interval")
    assert codes(empty) == expected(TONE)


def test_a_mark_between_thousands_is_not_a_decimal_point(empty, write):
    def values(task):
        return [option.value for option in empty.tasks.get(task).questions[0].options]

    empty.tasks.import_judgments(write("shown.csv", "item;A;B\n1;1,5;2\n2;1.200;950\n"), "shown", level="ratio")
    assert values("shown") == [1.5, 2, 950, 1200]
    path = write("open.csv", "item;A;B\n1;1.200;950\n")
    with pytest.raises(AmbiguousReading, match="It is 1200: --decimal comma"):
        empty.tasks.import_judgments(path, "t", level="ratio")
    empty.tasks.import_judgments(path, "t", level="ratio", decimal="point")
    assert values("t") == [1.2, 950]


def test_every_bad_row_is_listed_and_can_be_skipped(empty, write):
    path = write("bad.csv", "item,A,B\n1,1,2\n2,1,2,3\n,2,2\n1,3,3\n5,many,2\n6,3,3\n")
    with pytest.raises(RowsRefused) as refused:
        empty.tasks.import_judgments(path, "t", level="interval")
    assert sorted(one.where for one in refused.value.counts.refusals) == ["line 3", "line 4", "line 5", "line 6"]
    assert not empty.tasks.all()
    assert empty.tasks.import_judgments(path, "t", level="interval", skip_bad=True).added == 5


def test_a_correction_stands_but_a_second_round_does_not_replace_the_first(empty, write):
    first = lines("item,judge,label", "{id},A,{a}")
    counts = empty.tasks.import_judgments(write("fixed.csv", first + "n0,A,3\n"), "t")
    assert (empty.tasks.ballots("t").answers("n0")["A"].choices, "at line 2" in str(counts)) == ({"q1": "3"}, True)
    with pytest.raises(RowsRefused, match="A already answered item n1 otherwise, at line 3"):
        empty.tasks.import_judgments(write("twice.csv", first + lines("", "{id},A,{c}")), "other")


def test_batches_without_ids_do_not_overwrite_each_other(empty, write):
    for name in ("march.csv", "april.csv"):
        assert empty.tasks.import_judgments(write(name, lines("coder1,coder2", "{a},{b}")), "t").added == 24


def test_an_empty_question_is_missing_everywhere(project, write, tmp_path):
    rows = "item,judge,tone,harm\na,A,1,\na,B,2,0\nb,A,,1\nb,B,2,1\nc,A,3,0\nc,B,3,0\n"
    project.tasks.import_judgments(write("codes.csv", rows), "t")
    assert project.agreement("t", question="harm")["krippendorff_alpha"].value == 1
    (dispute,) = project.tasks.disputes("t")
    project.tasks.adjudication("t", "Eve").side_with(dispute.item.id, "A")
    assert any("tone: 1" in str(row) for row in project.tasks.history("t").records())
    project.golds.build("t", "g", "at-least-1", question=2)
    assert [found.fields["label"] for found in project.golds.candidates("g")] == ["0", "1", "0"]
    for name in ("out.csv", "out.xlsx", "out.jsonl", "out.json"):
        project.tasks.export_judgments("t", tmp_path / name)
        again = project.tasks.import_judgments(tmp_path / name, "t")
        assert (again.added, again.changed, questions(project)) == (0, 0, ["tone", "harm"])
        project.tasks.import_judgments(tmp_path / name, name)
        assert codes(project, name) == codes(project)


def test_another_variable_joins_the_task_and_leaves_the_first_alone(empty, write):
    path = write("codes.csv", lines("id,coder,tone,harm", "{id},1,{a},{c}\n{id},2,{b},{d}"))
    for name in ("tone", "harm"):
        empty.tasks.import_judgments(path, "t", columns={"label": name})
    assert (questions(empty), codes(empty)) == (["tone", "harm"], expected(TONE, HARM))


def test_a_column_that_is_not_there_is_named(empty, write):
    with pytest.raises(StoryjudgeError, match=r"no column 'post'\. Choose from: id, A, B"):
        empty.tasks.import_judgments(write("c.csv", lines("id,A,B", "{id},{a},{b}")), "t", columns={"item": "post"})


def test_a_column_that_is_not_on_the_scale_is_no_question(empty, write):
    path = write("codes.csv", lines("item,judge,label,effort", "{id},A,{a},low\n{id},B,{b},high{c}"))
    assert "Not used: effort" in str(empty.tasks.import_judgments(path, "t", level="interval"))


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_our_own_tables_read_back_without_their_further_columns(project, judge, tmp_path, name):
    project.runs.add("events", EVENTS, [Candidate((id_,), {"killed": 2}) for id_ in "ab"], {})
    project.tasks.create("verdicts", runs=["run"], questions=["Real?", "Big? = 1..3"])
    project.tasks.create("forms", runs=["events"])
    project.tasks.create("groups", way="grouping")
    for who, size in (("Ana", "1"), ("Ben", "2")):
        project.tasks.session("verdicts", who).answer("Yes", size, note="Hard", seconds=2)
        judge(project, "forms", who, otherwise=("Yes", {"killed": int(size), "missed": [{"type": "fire"}]}))
        bench = project.tasks.workbench("groups", who)
        bench.merge(*"abc"[: 1 + int(size)])
        bench.finish()
    for task, asked in (("verdicts", ["Big?"]), ("forms", []), ("groups", [])):
        project.tasks.export_judgments(task, tmp_path / name)
        again = project.tasks.import_judgments(tmp_path / name, task)
        assert (again.added, again.changed) == (0, 0)
        project.tasks.import_judgments(tmp_path / name, f"new {task}")
        assert [question.text for question in project.tasks.get(f"new {task}").questions[1:]] == asked
        assert project.tasks.judges(f"new {task}") == ["Ana", "Ben"]


FIELDS = [{"name": "issue", "type": "choices", "labels": ["Pay", "Land", "None"]}, {"name": "size", "type": "count"}]


@pytest.mark.parametrize(
    ("unit", "rows", "answer"),
    [
        ("article", "Issue,Size\na,Ana,Pay; None,NA", {"issue": ["Pay", "None"], "size": None}),
        (
            "event",
            "issue,size\na,Ana,Pay,40\na,Ana,Land,",
            {"events": [{"issue": ["Pay"], "size": 40}, {"issue": ["Land"], "size": None}]},
        ),
        (
            "span",
            "start,end,surface,issue\na,Ana,21,26,Leeds,Land",
            {"spans": [{"field": "text", "start": 21, "end": 26, "surface": "Leeds", "issue": ["Land"], "size": None}]},
        ),
    ],
)
def test_a_table_of_fields_goes_into_a_task_of_a_scheme_and_comes_back(project, write, tmp_path, unit, rows, answer):
    project.schemes.add(Scheme.from_data({"name": "s", "unit": unit, "field": FIELDS}))
    for name in ("t", "back"):
        project.tasks.create(name, kind="s")
    project.tasks.import_judgments(write("coded.csv", f"item,judge,{rows}\n"), "t")
    project.tasks.export_judgments("t", tmp_path / "out.csv")
    project.tasks.import_judgments(tmp_path / "out.csv", "back")
    assert [project.tasks.ballots(name).answers("a")["Ana"].to_json() for name in ("t", "back")] == [answer, answer]
