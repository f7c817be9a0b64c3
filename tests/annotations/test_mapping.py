"""Which column of a table, JSON or Parquet is taken for what."""

import json

import pytest
from arro3.core import Array, DataType, Table
from arro3.io import write_parquet

from storyjudge import StoryjudgeError

FIRST, SECOND = "The quay is open again today.", "A gale has shut the quay."


def imported(project, path, **options):
    project.articles.import_files(path, **options)
    return [(one.title, one.text, one.published) for one in project.articles.select()]


def test_a_text_and_a_date_of_unknown_names_are_inferred_and_named(empty, write):
    path = write("a.csv", f"title,Inhalt,Wann,desk\nDaily,{FIRST},31/03/2024,Home\nDaily,{SECOND},01/04/2024,Home\n")
    counts = empty.articles.import_files(path)
    (use,) = counts.columns
    assert (use.used, use.unused) == ({"title": "title", "text": "Inhalt", "published": "Wann"}, ["desk"])
    assert "Inhalt as text (going by what it holds)" in str(counts)
    assert imported(empty, path) == [("Daily", FIRST, "2024-03-31"), ("Daily", SECOND, "2024-04-01")]
    assert empty.articles.preview(path).mapping == use.used


def test_two_columns_that_could_be_the_text_are_asked_about(empty, write):
    path = write("a.csv", f"title,before,after\nDaily,{FIRST},{SECOND}\n")
    with pytest.raises(StoryjudgeError, match='--column "text=before" or --column "text=after"'):
        empty.articles.import_files(path)
    assert empty.articles.preview(path).doubtful == ("text",)
    assert imported(empty, path, columns={"text": "after"}) == [("Daily", SECOND, None)]


def test_rows_that_differ_only_in_other_columns_are_all_kept_once(empty, write):
    path = write("a.csv", "title,town\nFlood,Saltby\nFlood,Eastby\nFlood,\nFlood,Eastby\n")
    counts = empty.articles.import_files(path)
    assert (counts.added, counts.already_present) == (3, 1)
    assert "No text or date column was found" in str(counts)
    assert empty.articles.import_files(path).added == 0
    assert empty.articles.import_files(write("b.csv", "title,town,code\nFlood,Saltby,7\n")).added == 0


def test_rows_with_one_id_and_other_codes_are_not_called_already_present(empty, write):
    counts = empty.articles.import_files(write("a.csv", "id,title,code\n1,Flood,x\n1,Flood,y\n"))
    assert (counts.added, counts.already_present, counts.repeated) == (1, 0, 1)


def test_columns_go_by_number_where_there_is_no_header(empty, write):
    path = write("a.csv", "7;Quay, open;Yes\n8;Gale;No\n")
    with pytest.raises(StoryjudgeError, match="--no-header"):
        empty.articles.import_files(path)
    assert imported(empty, path, header=False, columns={"title": "2"}) == [("Quay, open", "", None), ("Gale", "", None)]


def test_a_table_or_json_lines_called_txt_is_not_one_article(empty, write):
    assert imported(empty, write("a.txt", "id,title\n1,A\n2,B\n")) == [("A", "", None), ("B", "", None)]
    with pytest.raises(StoryjudgeError, match=r"\.jsonl"):
        empty.articles.import_files(write("b.txt", '{"title": "A"}\n{"title": "B"}\n'))


ROWS = [{"title": "A", "text": FIRST}, {"title": "B", "text": SECOND}]


@pytest.mark.parametrize(
    "whole",
    [
        {"response": {"status": "ok", "docs": ROWS}},
        {"title": "My corpus", "description": "Two stories", "documents": ROWS},
        {"hits": {"hits": [{"_index": "news", "_source": row} for row in ROWS]}},
        {"kind": "Listing", "data": {"children": [{"kind": "t3", "data": row} for row in ROWS]}},
        {"days": [{"day": 1, "found": ROWS[:1]}, {"day": 2, "found": ROWS[1:]}]},
        {"a1": ROWS[0], "a2": ROWS[1]},
        {"title": {"0": "A", "1": "B"}, "text": {"0": FIRST, "1": SECOND}},
        {"columns": ["title", "text"], "data": [["A", FIRST], ["B", SECOND]]},
    ],
)
def test_records_nested_in_json(empty, write, whole):
    assert imported(empty, write("a.json", json.dumps(whole))) == [("A", FIRST, None), ("B", SECOND, None)]


def test_an_article_with_comments_is_the_article(empty, write):
    article = {"title": "A", "text": FIRST, "comments": [{"id": n, "text": "So?", "date": "2024"} for n in (1, 2)]}
    assert imported(empty, write("a.json", json.dumps(article))) == [("A", FIRST, None)]


def test_a_value_inside_an_object_is_named_with_a_dot(empty, write):
    path = write("a.jsonl", [{"headline": {"main": "A"}, "fields": {"words": FIRST}}])
    assert "headline.main" in empty.articles.preview(path).rows[0]
    assert imported(empty, path, columns={"title": "headline.main", "text": "fields.words"}) == [("A", FIRST, None)]


def test_parquet_and_nested_json_hold_articles_and_judgments(empty, write, tmp_path):
    def parquet(name, **columns):
        write_parquet(Table.from_pydict(columns), tmp_path / name)
        return tmp_path / name

    times = Array([1709542800, None], DataType.int64()).cast(DataType.timestamp("s", tz="UTC"))
    ids, titles = Array([1.0, 2.0], DataType.float64()), Array(["Café".encode(), b"B"], DataType.binary())
    path = parquet("a.parquet", id=ids, Headline=titles, date=times)
    assert imported(empty, path) == [("Café", "", "2024-03-04T09:00:00Z"), ("B", "", None)]
    assert empty.articles.ids() == ["1", "2"]
    words = Array(["yes", "no"], DataType.string())
    assert empty.tasks.import_judgments(parquet("j.parquet", item=ids, judge=words, label=words), "t").added == 2
    nested = {"export": {"rows": [{"item": 1, "judge": "Ana", "label": "yes"}]}}
    assert empty.tasks.import_judgments(write("j.json", json.dumps(nested)), "u").added == 1
    for damaged in (path.read_bytes()[:-9], b"PAR1" + b"x" * 40 + b"PAR1"):
        with pytest.raises(StoryjudgeError, match=r"bad\.parquet"):
            empty.articles.import_files(write("bad.parquet", damaged))


def test_only_tweets_are_treated_as_tweets(empty, write):
    row = {"id": "1", "text": "AT&amp;T at /?a=1&copy=3", "source": "Wire", "created_at": "2024-03-31"}
    retweet = {
        "id": "2",
        "text": "RT @al: Q&amp;…",
        "author_id": "9",
        "referenced_tweets": [{"type": "retweeted", "id": "3"}],
    }
    includes = {"users": [{"id": "9", "username": "bo"}], "tweets": [{"id": "3", "text": "Q&amp;A /?a&copy=3"}]}
    empty.articles.import_files(write("a.jsonl", [row, {"data": [row]}, {"data": [retweet], "includes": includes}]))
    found = [(one.text, one.source) for one in empty.articles.select()]
    assert found == [(row["text"], "Wire"), ("RT @al: Q&A /?a&copy=3", "@bo")]


def test_news_apis_placeholders_and_markup_are_left_out(empty, write):
    given = {"source": {"name": "Wire"}, "title": "A", "publishedAt": "2024-03-31", "content": "<li>R &amp; D</li>"}
    path = write("a.json", json.dumps({"articles": [given, given | {"title": "[Removed]"}]}))
    assert imported(empty, path) == [("A", "R & D", "2024-03-31")]
