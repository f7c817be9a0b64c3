import re

import pytest

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.sources.figures import read_figures
from storyjudge_engine.detectors.sources.settings import SOURCES
from storyjudge_engine.detectors.sources.urls import tag_url
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article


def section(site, path, count, first_day=100):
    return [
        Article(f"{site}/{path}/{day}", url=f"https://www.{site}/{path}/story-{day}.html", time=day * 86400.0)
        for day in range(first_day, first_day + count)
    ]


ARTICLES = [
    *section("busy.example", "sport/cricket", 20),
    *section("calm.example", "news/sports/cricket", 3),
    *section("calm.example", "sports/golf", 2),
    *section("gone.example", "sports", 40, first_day=0),
    *section("calm.example", "business/personal-finance", 4),
]


def ranked(articles=ARTICLES, context=None, **settings):
    return SOURCES.detect(articles, SOURCES.configure(settings), context)


@pytest.fixture
def table(tmp_path):
    def write(text, encoding="utf-8"):
        (path := tmp_path / "figures.csv").write_bytes(text.encode(encoding))
        return str(path)

    return write


def test_a_url_is_tagged():
    url = tag_url("https://sports.daily.co.uk:8080/Cricket/2020/may/05/a.aspx?b=/c/d#e")
    assert (url.root, url.domain, url.article, url.site) == ("daily", "co.uk", "a.aspx", "daily.co.uk")
    assert url.categories() == ("sports", "cricket")


@pytest.mark.parametrize(
    ("url", "categories"),
    [
        ("a.example/en-gb/tech-news/articleshow/123.cms", ("technology",)),
        ("a.example/world-cup-2022/a-long-headline-about-a-match/99", ("world-cup-2022",)),
        ("a.example/politics/a-story/index.html", ("politics",)),
        ("a.example/news/uk-politics-63456789", ("uk", "politics")),
        ("a.example/soci%C3%A9t%C3%A9/a-story/", ("societe",)),
        ("a.example", ()),
    ],
)
def test_categories_leave_out_dates_ids_and_headlines(url, categories):
    assert tag_url(url).categories() == categories


@pytest.mark.parametrize("url", [None, "", "no address", "http://", "http://[bad", "file:///a/b"])
def test_what_is_no_address_is_not_tagged(url):
    assert tag_url(url) is None


def test_sources_rank_by_recent_articles_beside_related_categories():
    context = Context()
    found = ranked(query="Sport", context=context)
    assert [one.fields["source"] for one in found] == ["busy.example", "calm.example", "gone.example"]
    assert (found[0].score, found[-1].score) == (10, 0)
    assert found[0].details["related"] == ["cricket", "golf"]
    assert found[0].article_ids[0] == "busy.example/sport/cricket/119"
    assert ["cricket", "sports", 2] in context.findings["network"]


def test_without_a_query_the_largest_categories_are_ranked():
    assert [one.fields["query"] for one in ranked(categories=2, top=1)] == ["sports", "cricket"]


def test_a_query_may_be_part_of_a_name_and_a_miss_gives_hints():
    assert ranked(query="finance")[0].fields["query"] == "personal-finance"
    with pytest.raises(StoryjudgeError, match="Try: cricket"):
        ranked(query="crickt")


def test_a_page_listed_again_counts_once():
    page = Article("a", url="a.example/sports/the-match-as-it-happens", time=0.0)
    again = [page._replace(id=f"b{number}", url=f"{page.url}?from={number}") for number in range(5)]
    assert ranked([page, *again], min_articles=1)[0].details["figures"]["Articles"] == 1


def test_the_thesis_method_keeps_paths_as_written():
    assert {"sport", "sports", "news"} <= {one.fields["query"] for one in ranked(method="thesis")}


def test_weights_are_spread_over_the_figures_present(table):
    context = Context()
    path = table("source,pagerank,followers\nhttps://www.Calm.example/,10,900\ngone.example,5,\n")
    found = {one.fields["source"]: one for one in ranked(query="sports", figures=path, context=context)}
    fresh = found["calm.example"].details["figures"]["Freshness"]
    assert found["calm.example"].score == pytest.approx(0.4 * fresh + 0.4 * 10 + 0.2 * 10, abs=0.01)
    assert (found["gone.example"].score, found["busy.example"].score) == (2.5, 10)
    assert "no figures for 1 of 3 sources" in context.findings["notes"][0]


@pytest.mark.parametrize("method", ["cleaned", "thesis"])
def test_a_low_traffic_rank_is_good(table, method):
    found = ranked(query="cricket", method=method, figures=table("site,rank\nbusy.example,9000\ncalm.example,1"))
    traffic = {one.fields["source"]: one.details["figures"]["Traffic"] for one in found}
    assert traffic["calm.example"] == 10 > traffic["busy.example"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("SOURCE;Page Rank;Followers\r\na.example;7,5;1.200.000\r\n\r\n", "utf-8-sig"),
        ("source\tpagerank\tTwitter followers\na.example\t7.5\t1.2M", "utf-8"),
        ('Source, PageRank, followers, Città\na.example, 7.5, "1,200,000", x', "utf-8"),
    ],
)
def test_figures_are_read_however_a_spreadsheet_saved_them(table, text, encoding):
    assert read_figures(table(text, encoding)) == {"pagerank": {"a.example": 7.5}, "followers": {"a.example": 1.2e6}}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", " holds no figures"),
        ("name,size\na,1", ", line 1: the headings must be source and"),
        ("source,likes\na,1\nb,many", ", line 3: likes must be a number"),
        ("source,likes\na,-1", ", line 2: likes must be a number"),
        ("source,likes\na,nan", ", line 2: likes must be a number"),
        ("source,likes\na,1,200", ", line 2: there are more cells than headings"),
        ("source,likes\n,1", ", line 2: the source is empty"),
        ("source,likes\na,1\nA,2", ", line 3: a is already on line 2"),
        ("source,pagerank\na,11", ", line 2: pagerank must be from 0 to 10"),
        ("PK\0\0", " is not a CSV file"),
    ],
)
def test_bad_figures_name_the_file_and_line(table, text, message):
    path = table(text)
    with pytest.raises(StoryjudgeError, match=re.escape(path + message)):
        ranked(figures=path)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_figures_in_another_encoding_are_refused(table, encoding):
    with pytest.raises(StoryjudgeError, match=r"figures\.csv is not UTF-8 text"):
        read_figures(table("source,likes\nCittà,1", encoding))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(StoryjudgeError, match=r"absent\.csv cannot be read"):
        ranked(figures=str(tmp_path / "absent.csv"))


SPORT = [
    "Captain scores twice as Norvane win",
    "Keeper saves late penalty",
    "Injured winger misses the derby",
    "Fans cheer a cup final",
]
FOOD = ["Slow roast onions with thyme", "Bake a lemon tart", "Quick noodle soup recipe", "Ten ways to cook beans"]
TOWNS = ["Leeds", "Genoa", "Porto", "Lyon", "Graz", "Cork", "Split"]


def headlines(site, path, titles, count):
    return [
        one._replace(title=f"{titles[at % len(titles)]} in {TOWNS[at % len(TOWNS)]}", source=site)
        for at, one in enumerate(section(site, path, count))
    ]


def articles_of(found):
    return {one.fields["source"]: one.details["figures"]["Articles"] for one in found}


def test_a_site_whose_urls_name_no_section_is_ranked_by_its_words():
    papers = [
        one
        for site in ("a.example", "b.example", "c.example")
        for one in headlines(site, "sport", SPORT, 40) + headlines(site, "food", FOOD, 40)
    ]
    others = headlines("goals.example", "2026", SPORT, 700) + headlines("pans.example", "2026", FOOD, 90)
    found = ranked(papers + others, query="sports")
    assert articles_of(found) == {"goals.example": 700, "a.example": 40, "b.example": 40, "c.example": 40}
    assert found[0].details["figures"]["Found by their words"] == 700


def test_without_urls_a_subject_is_learned_from_the_headlines_that_name_it():
    named = [f"Football: {title}" for title in SPORT]
    articles = headlines("The Courier", "a", named, 30) + headlines("The Courier", "b", FOOD, 90)
    articles += headlines("Goals", "a", SPORT, 40) + headlines("Pans", "a", FOOD, 60)
    articles = [one._replace(url=None) for one in articles]
    for query in ("", "Sport", "football"):
        assert set(articles_of(ranked(articles, query=query))) == {"Goals", "The Courier"}
    with pytest.raises(StoryjudgeError, match="No source has 2 or more articles that match 'chess'"):
        ranked(articles, query="chess")
    with pytest.raises(StoryjudgeError, match="220 of 220 articles have no URL"):
        ranked(articles, method="thesis")


def test_a_rare_word_is_found_among_more_headlines_than_are_read():
    articles = headlines("a.example", "2026", FOOD, 3000)
    articles[:3] = [one._replace(title="Chess final ends in a draw") for one in articles[:3]]
    assert articles_of(ranked(articles, query="Chess")) == {"a.example": 3}


def test_words_do_not_make_an_article_an_opinion():
    paper = headlines("a.example", "opinion", SPORT, 120) + headlines("a.example", "food", FOOD, 40)
    found = ranked(paper + headlines("goals.example", "2026", SPORT, 50), query="opinion")
    assert list(articles_of(found)) == ["a.example"]


@pytest.mark.parametrize(("missing", "word"), [({"url": None}, "URL"), ({"time": None}, "date")])
def test_missing_urls_and_dates_are_counted(missing, word):
    with pytest.raises(StoryjudgeError, match=f"69 of 69 articles have no {word}"):
        ranked([one._replace(**missing) for one in ARTICLES])
    context = Context()
    assert ranked([ARTICLES[0]._replace(**missing), *ARTICLES[1:]], context)
    assert context.findings["notes"][0].startswith(f"1 of 69 articles have no {word}")


@pytest.mark.parametrize("settings", [{"social_weight": 0.5}, {"query": "sports", "categories": 3}])
def test_a_setting_without_effect_is_refused(settings):
    with pytest.raises(StoryjudgeError, match="has no effect"):
        SOURCES.configure(settings)
