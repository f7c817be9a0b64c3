import numpy as np
import pytest

from storyjudge.model.dates import iso_time
from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.bursts.graphs import Graph, most_cohesive
from storyjudge_engine.detectors.bursts.settings import BURSTS, instants
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article

DAILY = ["Lottery numbers drawn jackpot winners"] * 2 + ["Lottery jackpot winners: numbers drawn tonight"]
FLOOD = [
    "River floods bridge in Leeds, mayor Ada Stone says",
    "Bridge shut as river floods in Leeds, warns Stone",
    "The mayor, Stone, tours Leeds bridge after river flooding",
]
STRIKE = [
    "Dockers strike over wages at Genoa harbour",
    "Strike by dockers halts Genoa harbour, wages unpaid",
    "Wages row: dockers in Genoa strike, harbour idle",
]


def stream(*days, hour=9):
    """The titles of each day from 1 March, each from another outlet."""
    found = []
    for day, titles in enumerate(days, 1):
        published = f"2026-03-{day:02}T{hour:02}:00:00+00:00"
        for number, title in enumerate(titles):
            found.append(
                Article(f"{day}-{number}", title, "", published, f"outlet {number}", None, "en", *instants(published))
            )
    return found


NEWS = stream(DAILY, DAILY, DAILY, DAILY + FLOOD + STRIKE)


def detect(articles=NEWS, context=None, **settings):
    return BURSTS.detect(articles, BURSTS.configure(settings), context)


def terms(bursts):
    return [burst.fields["terms"] for burst in bursts]


def test_a_burst_has_readable_terms_dates_articles_a_graph_and_evidence():
    [flood] = [burst for burst in detect() if "Leeds" in burst.fields["terms"]]
    assert {"bridge", "floods", "Leeds", "river", "Stone"} <= set(flood.fields["terms"])
    assert flood.fields["terms"] == sorted(flood.fields["terms"], key=str.lower)
    assert flood.fields["start"] == flood.fields["end"] == "2026-03-04"
    assert sorted(flood.article_ids) == ["4-3", "4-4", "4-5"]
    assert {term for *pair, _ in flood.details["edges"] for term in pair} == set(flood.fields["terms"])
    titles = {article.id: article.title for article in NEWS}
    assert "flooding" in {titles[at["article_id"]][at["start"] : at["end"]] for at in flood.details["evidence"]}


@pytest.mark.parametrize(("method", "routine"), [("surprise", False), ("buzz", False), ("rg-ed", True)])
def test_only_raw_counts_mistake_routine_for_news(method, routine):
    found = terms(detect(method=method, starts="2026-03-04"))
    assert any("Lottery" in some for some in found) == routine
    assert any("Genoa" in some for some in found)
    assert not any({"Genoa", "Leeds"} <= set(some) for some in found)


def test_methods_that_find_the_same_story_make_the_same_claim():
    claims = [
        next(burst.fields for burst in detect(method=method) if "Genoa" in burst.fields["terms"])
        for method in ("surprise", "buzz", "rg-ed")
    ]
    assert claims[0] == claims[1] == claims[2]


def test_k_and_n_bound_a_window():
    [found] = terms(detect(stories=1, max_terms=3, starts="2026-03-04"))
    assert len(found) == 3


def test_a_window_joins_intervals_and_lists_a_story_once():
    articles = stream(DAILY, DAILY, [*DAILY, STRIKE[0]], [STRIKE[1], *DAILY], DAILY)
    assert detect(articles) == []
    [found] = detect(articles, window=2)
    assert (found.fields["start"], found.fields["end"]) == ("2026-03-03", "2026-03-04")


def test_short_intervals_give_times_that_files_keep():
    times = [detect(interval="6h")[0].fields[side] for side in ("start", "end")]
    assert times == ["2026-03-04T06:00:00+00:00", "2026-03-04T11:59:59+00:00"]
    assert [iso_time(time, None) for time in times] == times


def test_entities_are_names_with_their_short_forms_merged():
    assert terms(detect(terms="entities")) == [["Leeds", "Stone"]]


def test_one_outlet_repeating_itself_is_no_burst():
    alone = [article._replace(source="outlet 9") if article.title in STRIKE else article for article in NEWS]
    assert not any("Genoa" in some for some in terms(detect(alone)))


def test_an_outlets_boilerplate_is_dropped():
    articles = stream([f"story{number}" for number in range(80)])
    signed = [article._replace(source="Feed", text="Subscribe to our newsletter") for article in articles[:20]]
    assert detect(signed + articles[20:], method="rg-ed") == []


def test_cohesion_is_the_least_degree_not_the_heaviest_edge():
    first, second, weights = np.array([(0, 1, 3), (0, 2, 3), (1, 2, 3), (3, 4, 5), (2, 5, 1)]).T
    found = most_cohesive(Graph(first, second, weights.astype(float)), 10)
    assert (found.terms.tolist(), found.cohesion) == ([0, 1, 2], 6)


def test_a_graph_too_large_to_peel_singly_keeps_its_clique():
    edges = [(a, b, 2) for a in range(5) for b in range(a + 1, 5)] + [(a, a + 1, 1) for a in range(4, 500)]
    first, second, weights = np.array(edges).T
    assert most_cohesive(Graph(first, second, weights.astype(float)), 10).terms.tolist() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize(
    ("articles", "settings", "message"),
    [
        ([Article("a"), Article("b")], {}, "2 of 2 articles lack a publication date"),
        ([one._replace(published="2026-03-01") for one in NEWS], {"interval": "3h"}, "18 of 18 .* time of day"),
        (stream(FLOOD), {}, "3 of 3 articles lack a history"),
        (NEWS, {"method": "buzz", "reference_days": 7}, "18 of 18 articles lack a history.*7, 14 or 21 days"),
        (NEWS, {"starts": "2020-01-01"}, "run from 2026-03-01 to 2026-03-04"),
        (NEWS, {"starts": "soon"}, "write times like"),
        (NEWS, {"reference_days": 7}, "needs method=buzz"),
        (NEWS, {"recogniser": "model"}, "needs terms=entities"),
    ],
)
def test_what_is_missing_is_named(articles, settings, message):
    with pytest.raises(StoryjudgeError, match=message):
        detect(articles, **settings)


def test_what_only_some_lack_is_noted():
    context = Context()
    assert detect([*NEWS, Article("undated", FLOOD[0])], context, method="buzz")
    dates, history = context.findings["notes"]
    assert dates.startswith("1 of 19 articles lack a publication date")
    assert history.startswith("3 of 18 articles lack a history")
