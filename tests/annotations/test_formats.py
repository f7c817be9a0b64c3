import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyjudge import StoryjudgeError
from storyjudge.formats.articles import Reading, read_articles
from storyjudge.formats.columns import Columns
from storyjudge.formats.rows import read_rows
from storyjudge.formats.writing import write_rows
from storyjudge.model import problems
from storyjudge.model.answers import Answer
from storyjudge.model.dates import iso_time

CLEAN = 'id,title,text,published\n007,"Flood, again",Café shut.,2024-03-31\nNA,Fire,"Two\nlines",2024-04-01\n'


def articles_of(path, **options):
    return [article for article, _ in read_articles(path, Reading(**options))]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        'ID;Headline;Body;Date\n007;Flood, again;Café shut.;31/03/2024\nNA;Fire;"Two\nlines";01/04/2024\n',
        'id\ttitle\ttext\tdate\r\n007\tFlood, again\tCafé shut.\t3/31/2024\r\nNA\tFire\t"Two\nlines"\t4/1/2024\r\n',
        "Our news,,,\n\n" + CLEAN.replace("\nNA", "\n,,,\n\nNA"),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(write, saved):
    expected = articles_of(write("clean.csv", CLEAN))
    assert [article.id for article in expected] == ["007", "NA"]
    assert articles_of(write("saved.csv", saved)) == expected


@pytest.mark.parametrize(
    ("written", "iso"),
    [
        ("March 3, 2024 2:05 p.m. EST", "2024-03-03T14:05-05:00"),
        ("Mon, 04 Jun 2024 10:00:00 BST", "2024-06-04T10:00:00+01:00"),
        ("2024-03", "2024-03"),
        ("2024-03-31T14:05+02:00", "2024-03-31T14:05+02:00"),
        ("2024/3/5 9:07", "2024-03-05T09:07"),
        ("20240331T140500Z", "2024-03-31T14:05:00Z"),
        ("Sun, 31 Mar 2024 14:05:00 +0200", "2024-03-31T14:05:00+02:00"),
        ("Sun, 31 Mar 2024 14:05:00 EST", "2024-03-31T14:05:00-05:00"),
        ("March 5th, 2024 12:30 AM", "2024-03-05T00:30"),
        ("5-Mar-24", "2024-03-05"),
        ("5 Sept. 2024", "2024-09-05"),
    ],
)
def test_dates_keep_their_precision_and_offset(written, iso):
    assert iso_time(written, lambda: pytest.fail("the order does not matter here")) == iso


def test_dates_that_could_go_either_way_are_never_guessed(write):
    path = write("a.csv", "title,date\nFlood,03/04/2024\n")
    with pytest.raises(StoryjudgeError, match=r"03/04/2024.*--date-order"):
        articles_of(path)
    assert articles_of(path, date_order="month-first")[0].published == "2024-03-04"


def test_another_encoding_is_named_not_guessed(write):
    path = write("a.csv", CLEAN.encode("cp1252"))
    with pytest.raises(StoryjudgeError, match="not UTF-8"):
        articles_of(path)
    assert articles_of(path, encoding="cp1252")[0].text == "Café shut."


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("bad.jsonl", '{"title": "Fine"}\n\n{"title": \n', r"bad\.jsonl, line 3: this is not valid JSON"),
        ("bad.jsonl", '{"title": ["a"]}\n', "line 1: title must be text"),
        ("bad.jsonl", '{"title": "A", "published": "2024-02-30"}\n', "line 1: '2024-02-30' cannot be read"),
        ("bad.csv", 'id,title\n1,"Two\nlines"\n2,Flood, again\n', "line 4: the header has 2 cells"),
        ("bad.csv", 'id,title\n1,"Never closed\n2,Fire\n', "line 2: the quotation marks"),
        ("bad.csv", "name,colour\n1,2\n", "no header row with a title or a text"),
        ("bad.jsonl.gz", gzip.compress(b'{"title": "A"}\n' * 99)[:-9], "cannot be read"),
        ("bad.pdf", "%PDF", "not a sort of file that is read"),
    ],
)
def test_bad_input_is_named_and_changes_nothing(project, write, name, content, message):
    with pytest.raises(StoryjudgeError, match=message):
        project.articles.import_files(write("good.csv", CLEAN), write(name, content))
    assert project.articles.count() == 12


def test_an_overlong_row_is_refused(write, monkeypatch):
    monkeypatch.setattr(problems, "MAX_ROW_CHARACTERS", 50)
    with pytest.raises(StoryjudgeError, match="line 1: a row may have at most 50"):
        articles_of(write("a.jsonl", [{"text": "x" * 60}]))


def test_importing_twice_adds_nothing_and_a_reused_id_keeps_both(empty, write):
    first, second = write("1.csv", "id,title\n1,Flood\n,No id\n"), write("2.csv", "id,title\n1,Fire\n")
    counts = empty.articles.import_files(first, second)
    assert (counts.added, counts.renamed) == (3, 1)
    assert empty.articles.import_files(second, first).already_present == 3
    assert empty.articles.get(["1"])[0].title == "Flood"


def test_articles_export_with_their_other_columns(empty, write, tmp_path):
    row = {
        "id": "1",
        "title": "A",
        "text": " B\r\n😀",
        "published": None,
        "source": None,
        "url": None,
        "lang": "en",
        "desk": [1],
    }
    empty.articles.import_files(write("in.jsonl", [row]))
    empty.articles.export(tmp_path / "out.jsonl.gz")
    assert json.loads(gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes())) == row


@given(
    st.lists(st.text("ab '=+-@\t\r\n\",;é😀", max_size=8), max_size=5),
    st.sampled_from(["t.csv", "t.tsv.gz", "t.jsonl"]),
)
def test_any_text_survives_a_round_trip(tmp_path, texts, name):
    written = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    write_rows(tmp_path / name, lambda: written, ["id", "text"])
    assert [row for _, row in read_rows(tmp_path / name, Columns("id", lambda names: "id" in names))] == written


def test_no_cell_becomes_a_formula(tmp_path):
    write_rows(tmp_path / "t.csv", lambda: [{"=a": "=1+1", "b": "@x", "c": "-5"}])
    assert (tmp_path / "t.csv").read_text(encoding="utf-8-sig").split() == ["'=a,b,c", "'=1+1,'@x,-5"]


def test_a_failed_export_leaves_the_old_file(write, tmp_path):
    def failing():
        yield {"id": 1}
        raise OSError(28, "No space left on device")

    with pytest.raises(StoryjudgeError, match="No space left"):
        write_rows(write("t.jsonl", "old"), failing)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


SHAPES = {
    "clustering": {"article_id": "a", "cluster": "x"},
    "labels": {"item": "a", "label": "1"},
    "events": {"article_ids": ["a", "b"], "type": "flood", "killed": None, "injured": 2, "victims": [["Al; Jr", "Al"]]},
    "places": {"article_id": "a", "start": 21, "end": 26, "surface": "Leeds", "lat": 53.8, "lon": -1.5},
    "keyphrases": {"article_id": "a", "keyphrases": ["flood", "Leeds"]},
    "named-events": {"article_ids": [], "name": "Halcyon Cup", "aliases": ["the Cup"], "category": "sport"},
    "bursts": {"article_ids": ["a"], "terms": ["flood"], "start": "2026-03-01", "end": "2026-03-02", "score": 2.5},
}


@pytest.mark.parametrize("kind", SHAPES)
def test_each_kind_is_known_by_its_columns_and_round_trips(project, write, tmp_path, kind):
    assert project.runs.import_file(write("in.jsonl", [SHAPES[kind]]), "in").kind.name == kind
    project.runs.export("in", tmp_path / "out.csv")
    project.runs.import_file(tmp_path / "out.csv", "again")
    project.runs.export("again", tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_text()) == SHAPES[kind]
    assert project.runs.candidate_ids("in") == project.runs.candidate_ids("again")


def test_a_gold_counts_its_unknown_articles_and_refuses_contradictions(project, write):
    assert "2 articles that the project does not have" in str(
        project.golds.import_file(write("g.csv", "article_id,cluster\na,1\ny,1\nz,2\n"), "g")
    )
    with pytest.raises(StoryjudgeError, match="line 3: article a is in two clusters"):
        project.golds.import_file(write("g.csv", "article_id,cluster\na,1\na,2\n"), "g")
    with pytest.raises(StoryjudgeError, match="line 1: killed must be a whole number"):
        project.golds.import_file(write("e.jsonl", [{"article_ids": ["a"], "killed": "many"}]), "e")


def test_judgments_read_alike_long_or_wide_and_however_spelt(empty, write):
    empty.tasks.import_judgments(
        write("long.csv", "Item,Judge,Label\n1,Ana,Yes\n1,Ben, yes\n2,ana,No\n2,Ben,\n"), "long"
    )
    empty.tasks.import_judgments(write("wide.csv", "item;Ana;Ben\n1;Yes;YES\n2;No;\n"), "wide")
    for name in ("long", "wide"):
        ballots = empty.tasks.ballots(name)
        assert ballots.votes(ballots.task.questions[0]) == {"1": {"Ana": "yes", "Ben": "yes"}, "2": {"Ana": "no"}}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("item,vote,answer\n1,Ana,yes\n1,Ben,no\n", "line 3: item 1 has two rows"),
        ("item,desk,Ana,Ben\n" + "".join(f"{n},Home,yes,yes\n" for n in range(5)), "'desk' shares no label"),
    ],
)
def test_other_columns_are_not_taken_for_judges(empty, write, content, message):
    with pytest.raises(StoryjudgeError, match=message):
        empty.tasks.import_judgments(write("j.csv", content), "t")


def test_judgments_import_again_without_change_and_corrections_supersede(project, judge, tmp_path, write):
    project.tasks.create("t", runs=["run"], judges=["Ana", "Ben"])
    judge(project, "t", "Ana", {"abc": ("Yes", {"members": ["a", "b"]}), "de": None})
    project.tasks.export_judgments("t", tmp_path / "out.csv")
    assert project.tasks.import_judgments(tmp_path / "out.csv", "t").already_present == 4
    item = project.runs.candidate_ids("run")[0]
    assert project.tasks.import_judgments(write("fix.csv", f"item,judge,label\n{item},Ana,no\n"), "t").changed == 1
    assert project.tasks.ballots("t").answers(item) == {"Ana": Answer({"q1": "no"})}
    with pytest.raises(StoryjudgeError, match="line 2: 'maybe' is not an answer"):
        project.tasks.import_judgments(write("fix.csv", f"item,judge,label\n{item},Ana,maybe\n"), "t")


def test_a_level_that_the_labels_cannot_have_is_refused(empty, write):
    path = write("j.csv", "item,judge,label\n1,A,low\n1,B,high\n")
    for level, message in (("interval", "labels that are numbers"), ("ordinal", "need their order")):
        with pytest.raises(StoryjudgeError, match=message):
            empty.tasks.import_judgments(path, "t", level=level)
    assert not empty.tasks.all()
    empty.tasks.import_judgments(path, "t", level="ordinal", labels=["low", "high"])
    assert list(empty.tasks.get("t").questions[0].labels()) == ["low", "high"]


def test_a_title_above_the_header_is_not_the_header(write):
    path = write("titled.csv", "Summary,,\n,,\nid,title,text\n1,A,x\n")
    assert [article[:3] for article in articles_of(path)] == [("1", "A", "x")]


@pytest.mark.parametrize("headline", ['"Never again," says mayor', '"Never again'])
def test_a_tsv_need_not_quote_its_cells(write, headline):
    path = write("plain.tsv", f"id\ttitle\n1\t{headline}\n2\tB\n3\t{headline}\n4\tD\n")
    assert [article.title for article in articles_of(path)] == [headline, "B", headline, "D"]


def test_skipping_a_badly_quoted_row_loses_no_other(write):
    refused, path = [], write("bad.csv", 'id,title\n1,"No," she said\n2,B\n3,"Never closed\n4,D\n')
    read = read_articles(path, Reading(), refused.append)
    assert next(read)[0].id == "2"
    assert [refusal.where for refusal in refused] == ["line 2"]
    with pytest.raises(StoryjudgeError, match="line 4"):
        next(read)


def test_dates_that_may_start_with_the_year_are_not_guessed(write):
    path = write("short.csv", "title,date\nA,24/03/05\nB,23/12/31\nC,24/01/09\n")
    with pytest.raises(StoryjudgeError, match="year-first"):
        articles_of(path)
    assert articles_of(path, date_order="year-first")[0].published == "2024-03-05"


def test_a_missing_date_may_be_spelt_out(write):
    path = write("gaps.csv", "title,date\nA,NA\nB,NaT\nC,2024-03-31\n")
    assert [article.published for article in articles_of(path)] == [None, None, "2024-03-31"]


@pytest.mark.parametrize(
    ("name", "lines", "reason"), [("a.csv.gz", 60_000_000, "unpacks"), ("a.csv", 2_000_000, "blank")]
)
def test_a_flood_of_blank_lines_is_refused(empty, write, name, lines, reason):
    content = b"title\nFlood\n" + b"\n" * lines
    with pytest.raises(StoryjudgeError, match=reason):
        empty.articles.import_files(write(name, gzip.compress(content) if name.endswith(".gz") else content))
