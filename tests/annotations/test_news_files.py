import gzip
import json
from datetime import date, datetime
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from xlsxwriter import Workbook

from storyjudge import Article, StoryjudgeError
from storyjudge.formats.articles import Reading, read_articles
from storyjudge.formats.readers import ArticleReader, TableReader, suffixes_of
from storyjudge.model import problems


def read(path, **options):
    return [article for article, _ in read_articles(path, Reading(**options))]


def gist(path):
    return [(a.title, a.text, a.published, a.source, a.lang) for a in read(path)]


def zipped(path, files):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def test_a_workbook_with_a_title_dates_and_a_sheet_of_notes(empty, tmp_path):
    with Workbook(tmp_path / "news.xlsx", {"default_date_format": "dd/mm/yy"}) as book:
        book.add_worksheet("Notes").write(0, 0, "Collected in March")
        sheet = book.add_worksheet("News")
        for at, row in enumerate(
            [
                ["Our news"],
                [],
                ["ID", "Headline", "Date"],
                [7, "Flood", date(2024, 3, 4)],
                ["007", 1984, datetime(2024, 3, 4, 9, 30)],
            ]
        ):
            sheet.write_row(at, 0, row)
    assert "news.xlsx, sheet Notes: it has no header" in str(empty.articles.import_files(tmp_path / "news.xlsx"))
    assert [article[:4] for article in empty.articles.select()] == [
        ("7", "Flood", "", "2024-03-04"),
        ("007", "1984", "", "2024-03-04T09:30:00"),
    ]


def test_an_open_document_spreadsheet(tmp_path):
    rows = "".join(
        f'<table:table-row><table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell></table:table-row>'
        for text in ("Title", "Flood")
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    body = f'<office:body><office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet></office:body>'
    files = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<manifest/>"}
    assert (
        read(
            zipped(
                tmp_path / "a.ods",
                files | {"content.xml": f"<office:document-content {spaces}>{body}</office:document-content>"},
            )
        )[0].title
        == "Flood"
    )


def test_an_excel_export_has_no_formulas_and_cuts_nothing_off(empty, tmp_path):
    empty.articles.add([Article("007", "=1+1", "{=A1}", url="https://a.example")])
    empty.articles.export(tmp_path / "out.xlsx")
    assert CalamineWorkbook.from_path(tmp_path / "out.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()[
        1
    ][:3] == [
        "007",
        "=1+1",
        "{=A1}",
    ]
    assert b"<f" not in ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")
    empty.articles.add([Article("long", text="x" * 40000)])
    with pytest.raises(StoryjudgeError, match="does not fit in Excel"):
        empty.articles.export(tmp_path / "out.xlsx")


def test_excels_unicode_text_is_a_table_and_other_text_is_an_article(write):
    assert read(write("table.txt", "id\theadline\r\n1\tCafé\r\n".encode("utf-16")))[0][:2] == ("1", "Café")
    assert read(write("a-7.txt", "Title\r\n\r\nThe text."))[0][:3] == ("a-7", "Title", "Title\r\n\r\nThe text.")


def test_columns_can_be_named_and_ignored(empty, write, tmp_path):
    path = write("a.csv", "id,title,Zeile\n1.2E+18,Dr,Flood\n")
    with pytest.raises(StoryjudgeError, match="rounded by a spreadsheet"):
        read(path)
    with pytest.raises(StoryjudgeError, match="no column called 'Wann'"):
        read(path, columns={"id": "", "published": "Wann"})
    empty.articles.import_files(path, columns={"id": "", "title": "zeile"})
    empty.articles.export(tmp_path / "out.jsonl")
    row = json.loads((tmp_path / "out.jsonl").read_text())
    assert (row["title"], row["other title"], row["other id"]) == ("Flood", "Dr", "1.2E+18")


def test_feeds(write):
    rss = """<rss version="2.0"><channel><title>Wire</title><language>en-GB</language><item><title>Fish &amp;amp; chips</title>
        <description>&lt;p&gt;One.&lt;/p&gt;&lt;script&gt;x()&lt;/script&gt;&lt;p&gt;Two.&lt;/p&gt;</description>
        <pubDate>Sun, 31 Mar 2024 23:05:00 -0300</pubDate></item></channel></rss>"""
    atom = """<feed xmlns="http://www.w3.org/2005/Atom"><title>Wire</title><entry><title type="text">a &lt;b&gt;</title>
        <updated>2024-03-31T10:00:00+01:00</updated></entry></feed>"""
    assert gist(write("a.rss", rss)) == [("Fish & chips", "One.\n\nTwo.", "2024-03-31T23:05:00-03:00", "Wire", "en")]
    assert gist(write("a.atom", atom)) == [("a <b>", "", "2024-03-31T10:00:00+01:00", "Wire", None)]


def test_a_saved_page(write):
    text = "<p>The river rose through the night, and by morning the lower town was under a metre of water.</p>"
    head = '<title>River floods the lower town - The Post</title><meta property="article:published_time" content="2024-03-31T08:00+02:00">'
    (found,) = read(
        write(
            "a.html",
            f"<html><head>{head}</head><body><nav>Home</nav><article><h1>River floods the lower town</h1>{text * 4}</article></body></html>",
        )
    )
    assert (found.title, found.published) == ("River floods the lower town", "2024-03-31T08:00+02:00")
    assert "under a metre" in found.text
    assert "Home" not in found.text


CLASSIC = [
    "Cover",
    "1 of 1 DOCUMENTS",
    "Die Post",
    "Montag 11. März 2024",
    "Flut",
    "LENGTH: 2 words",
    "BERLIN: Eins.",
    "Zwei.",
    "LANGUAGE: GERMAN; DEUTSCH",
    "Copyright 2024",
]


def test_nexis(write, tmp_path):
    expected = [("Flut", "BERLIN: Eins.\n\nZwei.", "2024-03-11", "Die Post", "de")]
    assert gist(write("a.txt", "\r\n\r\n".join(CLASSIC))) == expected
    assert (
        gist(write("a.html", "<meta charset=utf-8>" + "".join(f"<div><p>{line}</p></div>" for line in CLASSIC)))
        == expected
    )
    lines = [
        "Date and Time: 5. July 2019",
        "Flut",
        "Die Post",
        "March 11, 2024 Monday",
        "Language: German",
        "Body",
        "BERLIN: Eins.",
        "Zwei.",
        "Load-Date: May 1, 2024",
        "End of Document",
    ]
    body = "".join(f"<p><r><t>{line}</t></r></p>" for line in lines)
    word = f'<document xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{body}</document>'
    assert gist(zipped(tmp_path / "a.docx", {"word/document.xml": word})) == expected


def test_factiva(write):
    xml = """<r xmlns="urn:x"><ppsarticle><article><baseLanguage>FR</baseLanguage><headline><paragraph><hlt>La</hlt> crue</paragraph></headline>
        <leadParagraph><paragraph>Un.</paragraph></leadParagraph><tailParagraphs><paragraph>Deux.</paragraph></tailParagraphs>
        <publicationDate><date>2024-08-01</date></publicationDate><sourceName>Le Quai</sourceName></article></ppsarticle></r>"""
    codes = {"HD": "La crue", "PD": "1 août 2024", "SN": "Le Quai", "LP": "<p>Un.</p>", "TD": "<p>Deux.</p>"}
    indexed = (
        "<table>"
        + "".join(f'<tr><td class="index">{code}</td><td>{text}</td></tr>' for code, text in codes.items())
        + "</table>"
    )
    plain = '<div id="hd">La crue</div><div>2 mots</div><div>1 août 2024</div><div>15:32</div><div>Le Quai</div><p class="articleParagraph">Un.</p><p class="articleParagraph">Deux.</p>'
    pages = [
        write(f"{n}.html", f'<meta charset=utf-8><div class="article frArticle">{body}</div>')
        for n, body in enumerate((indexed, plain))
    ]
    for path in (write("a.xml", xml), *pages):
        assert gist(path) == [("La crue", "Un.\n\nDeux.", "2024-08-01", "Le Quai", "fr")]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (
            {
                "articles": [
                    {"title": "A", "seendate": "20240331T083000Z", "domain": "a.example", "language": "Italian"}
                ]
            },
            ("A", "", "2024-03-31T08:30:00Z", "a.example", "it"),
        ),
        (
            {
                "articles": [
                    {
                        "source": {"name": "Post"},
                        "title": "A",
                        "content": "Cut… [+99 chars]",
                        "publishedAt": "2024-03-31",
                    }
                ]
            },
            ("A", "Cut…", "2024-03-31", "Post", None),
        ),
        (
            {"data": [{"id": "1", "text": "a &amp; b", "created_at": "2024-03-31T10:00:00.000Z"}]},
            ("", "a & b", "2024-03-31T10:00:00.000Z", "twitter", None),
        ),
        (
            {
                "text": "Cu…",
                "extended_tweet": {"full_text": "Cut"},
                "user": {"screen_name": "al"},
                "source": "<a>Web</a>",
                "created_at": "Sun Mar 31 10:00:00 +0000 2024",
            },
            ("", "Cut", "2024-03-31T10:00:00+00:00", "@al", None),
        ),
    ],
)
def test_the_answers_of_services(write, answer, expected):
    assert gist(write("a.json", json.dumps(answer, indent=1))) == gist(write("a.jsonl", [answer])) == [expected]


def test_folders_and_archives_account_for_every_file_and_row(empty, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "photo.png").write_bytes(b"")
    (folder / ".DS_Store").write_bytes(b"")
    zipped(
        folder / "old.zip",
        {"../a.csv": "title,date\nFlood,2024-03-31\nFire,soon\nToo,many,cells\n", "b/c.txt": "Strike"},
    )
    with pytest.raises(StoryjudgeError, match=r"Added 0 articles; 0 already present; 3 refused.*the other 2"):
        empty.articles.import_files(folder)
    counts = empty.articles.import_files(folder, skip_bad=True)
    assert [(one.file, one.where) for one in counts.refusals] == [
        ("in/old.zip/a.csv", "line 3"),
        ("in/old.zip/a.csv", "line 4"),
        ("in/photo.png", ""),
    ]
    assert counts.added == empty.articles.count() == 2


def test_limits(write, tmp_path, monkeypatch):
    monkeypatch.setattr(problems, "EXPANSION_ALLOWANCE_BYTES", 100_000)
    entities = (
        '<!DOCTYPE r [<!ENTITY a "aaa">]><rss version="2.0"><channel><item><title>&a;</title></item></channel></rss>'
    )
    refused = {
        write("a.jsonl", '{"title": "A", "x": ' + "[" * 200 + "]" * 200 + "}"): "nested at most",
        write("b.json", "[" * 100_000): "not valid JSON",
        write("c.xml", entities): "declares XML entities",
        write("d.xml", entities.encode("utf-16")): "declares XML entities",
        write("e.csv.gz", gzip.compress(b"title\n" + (b" " * 999 + b"\n") * 2000)): "unpacks to more",
        write("f.json.gz", gzip.compress(b" " * 2_000_000)): "unpacks to more",
        zipped(tmp_path / "g.zip", {"a.txt": " " * 2_000_000}): "unpacks to more",
        zipped(tmp_path / "h.xlsx", {"a.xml": " " * 2_000_000}): "unpacks to more",
    }
    for path, message in refused.items():
        with pytest.raises(StoryjudgeError, match=message):
            read(path)


PIECES = [
    b"title",
    b"text",
    b",",
    b"\t",
    b'"',
    b"\n",
    b"{",
    b"}",
    b"[",
    b"]",
    b":",
    b"<rss>",
    b"<item>",
    b"<ppsarticle>",
    b"<html>",
    b"\xff",
    b"\0",
    b"1 of 1 DOCUMENTS",
    b"\n\n",
    b"PK",
]


@pytest.mark.parametrize("suffix", suffixes_of(TableReader, ArticleReader))
@given(st.lists(st.sampled_from(PIECES), max_size=8))
@example(pieces=[b"\0"])
@example(pieces=[b"<!-- nothing -->"])
def test_any_bytes_give_articles_or_a_sentence(write, suffix, pieces):
    try:
        found = read(write(f"any{suffix}", b"".join(pieces)))
    except StoryjudgeError as error:
        assert f"any{suffix}" in str(error)
    else:
        assert all(isinstance(article.title + article.text, str) for article in found)


@given(st.lists(st.text("aé😀<&'\" ", min_size=1).map(lambda text: " ".join(f"x{text}".split())), max_size=4))
def test_any_headlines_survive_a_feed(write, titles):
    entries = "".join(f'<entry><title type="text">{escape(title)}</title></entry>' for title in titles)
    assert [
        found.title for found in read(write("a.atom", f'<feed xmlns="http://www.w3.org/2005/Atom">{entries}</feed>'))
    ] == titles
