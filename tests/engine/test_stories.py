import csv
import json
from collections import Counter
from datetime import UTC, datetime

import numpy as np
import pytest

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.learned.profiles import make_profiles
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.detectors.stories.word_table import read_words
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import silent
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.windows import Windows
from storyjudge_resources import FOLDER

DAY = 86400
FLOOD = (
    "The river Aire burst its banks in Leeds on Monday, closing Crown Point Bridge and forcing 300 people from their "
    "homes. Fire crews used boats to reach residents of the Calls, where water stood a metre deep by noon. The council "
    "opened two rest centres and said that the bridge would stay shut until engineers had examined its piers."
)

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(scope="module")
def news():
    rows = map(json.loads, (FOLDER / "demo" / "articles.jsonl").read_text(encoding="utf-8").splitlines())
    articles = [Article(*(row.get(name) for name in Article._fields)) for row in rows]
    moments = [datetime.fromisoformat(article.published) for article in articles]
    times = [moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() for moment in moments]
    return sorted((a._replace(time=time) for a, time in zip(articles, times, strict=True)), key=lambda a: a.time)


def demo_gold(name):
    stories = {}
    with (FOLDER / "demo" / name).open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            stories.setdefault(row["cluster"], []).append(row["article_id"])
    return [Candidate(tuple(ids)) for ids in stories.values()]


def detect(articles, context=None, **settings):
    return STORIES.detect(articles, STORIES.configure(settings), context)


def extend(articles, earlier, **settings):
    return detect(articles, Context(named={"extends": earlier}), extends="run", **settings)


def sets(stories):
    return {frozenset(story.article_ids) for story in stories}


def bcubed(found, gold):
    shared = [(len(a & b) ** 2, len(a), len(b)) for a in sets(found) for b in sets(gold)]
    precision, recall = sum(n / a for n, a, _ in shared), sum(n / b for n, _, b in shared)
    return 2 * precision * recall / (precision + recall) / sum(map(len, sets(gold)))


@pytest.mark.parametrize(
    ("change", "least"),
    [({}, 0.8), ({"time": None, "published": None}, 0.72), ({"text": ""}, 0.68), ({"title": "", "source": None}, 0.78)],
)
def test_the_default_finds_the_stories(news, change, least):
    assert bcubed(detect([a._replace(**change) for a in news]), demo_gold("gold-clusters.csv")) > least


def test_stories_come_largest_first_with_a_confidence(news):
    found = detect(news)
    sizes = [len(story.article_ids) for story in found]
    assert sizes == sorted(sizes, reverse=True)
    assert all(0 < story.score <= 1 and not story.fields for story in found)


def test_the_order_of_import_does_not_matter(news):
    assert detect(news[::-1]) == detect(news)


@pytest.mark.parametrize(
    "titles",
    [
        (
            "Flood closes Leeds bridge",
            "Leeds bridge shut by flood",
            "Dockers strike in Genoa",
            "Genoa dockers on strike",
        ),
        (
            "Паводок закрыл мост в Омске",
            "В Омске мост закрыт из-за паводка",
            "Докеры Генуи бастуют",
            "В Генуе бастуют докеры",
        ),
        (
            "大阪で洪水、橋が通行止め",
            "洪水で大阪の橋が通行止めに",
            "神戸港の労働者がストライキ",
            "ストライキで神戸港が停止",
        ),
    ],
)
def test_a_handful_of_headlines_in_any_script(titles):
    found = detect([Article(id_, title, time=0) for id_, title in zip("abcd", titles, strict=True)])
    assert sets(found) == {frozenset("ab"), frozenset("cd")}


def test_empty_articles_stay_alone_and_identical_ones_together():
    articles = [Article(f"empty{n}") for n in range(3)] + [Article(f"same{n}", "Flood", FLOOD) for n in range(50)]
    assert [len(story.article_ids) for story in detect(articles, breadth=-1)] == [50, 1, 1, 1]


def test_an_outlet_s_title_ending_joins_nothing():
    titles = ("Comet seen", "Dockers strike", "Bridge shut", "Wheat prices fall")
    articles = [
        Article(t, f"{t} | Northern Evening Courier - {n} May", source="c", time=0) for n, t in enumerate(titles)
    ]
    assert len(detect(articles, breadth=1)) == 4


def test_syndicated_copies_point_to_the_earliest(news):
    start = news[0].time
    wire = [
        Article("copy", "City under water", f"{FLOOD} Reporting by agency staff.", time=start + 60),
        Article("wire", "Flood closes Leeds bridge", FLOOD, time=start),
        Article(
            "own", "Leeds flood shuts bridge", "Crown Point Bridge in Leeds is shut as the Aire floods.", time=start
        ),
    ]
    story = next(story for story in detect(news + wire) if "wire" in story.article_ids)
    assert set(story.article_ids) == {"copy", "wire", "own"}
    assert story.details == {"copies": {"copy": "wire"}}
    assert detect(wire[1:])[0].details == {}


def test_breadth_recuts_one_tree(news):
    stages = Counter()
    context = Context(lambda stage, *_: stages.update([stage]))
    narrow = detect(news, context, breadth=-1)
    work = stages["Grouping articles"]
    usual, broad = detect(news, context), detect(news, context, breadth=1)
    assert stages["Grouping articles"] == work > 0
    assert len(narrow) > len(usual) > len(broad)
    for parts, wholes in ((narrow, usual), (usual, broad)):
        assert all(any(part <= whole for whole in sets(wholes)) for part in sets(parts))
    assert usual == detect(news)


def test_learning_moves_towards_the_gold(news):
    def learn(gold):
        return detect(news, Context(named={"learn_from": gold}), learn_from="gold")

    broad = demo_gold("broad-clusters.csv")
    assert bcubed(learn(broad), broad) > bcubed(detect(news), broad)
    assert len(learn([Candidate((article.id,)) for article in news[::2]])) > len(detect(news))


@pytest.mark.parametrize("part", ["one story", "the biggest stories", "scattered articles"])
def test_a_partial_gold_does_no_harm(news, part):
    gold = sorted(demo_gold("gold-clusters.csv"), key=lambda story: -len(story.article_ids))
    known = {
        "one story": gold[:1],
        "the biggest stories": gold[:12],
        "scattered articles": [Candidate(story.article_ids[::2]) for story in gold],
    }[part]
    learnt = detect(news, Context(named={"learn_from": known}), learn_from="gold")
    assert bcubed(learnt, gold) > bcubed(detect(news), gold) - 0.02


def test_a_gold_about_other_articles_is_refused(news):
    with pytest.raises(StoryjudgeError, match="this one has 0"):
        detect(news, Context(named={"learn_from": [Candidate(("x", "y"))]}), learn_from="gold")


@pytest.mark.parametrize("breadth", [-1, 0, 1])
def test_an_update_only_adds_to_earlier_stories(news, breadth):
    old = [article for number, article in enumerate(news) if number % 3]
    earlier = detect(old)
    later = extend(news, earlier, breadth=breadth)
    old_ids = {article.id for article in old}
    assert {story & old_ids for story in sets(later)} - {frozenset()} == sets(earlier)
    assert sorted(id_ for story in later for id_ in story.article_ids) == sorted(article.id for article in news)
    assert all(story in earlier for story in later if set(story.article_ids) <= old_ids)
    if breadth == 0:
        assert bcubed(later, detect(news)) > 0.9


def test_an_update_without_news_changes_nothing(news):
    earlier = detect(news)
    assert sorted(extend(news, earlier), key=earlier.index) == earlier


def test_an_update_reads_only_what_is_near_in_time():
    old = [Article(f"old{n}", f"Report number {n}", time=n * DAY) for n in range(5000)]
    totals = []
    context = Context(
        lambda stage, done=0, total=0: totals.append(total), {"extends": [Candidate((a.id, "gone")) for a in old]}
    )
    found = detect([*old, Article("new", "Comet seen", time=5000 * DAY)], context, extends="run")
    assert max(totals) < 2100
    assert sets(found) == {frozenset([id_]) for id_ in ["new", *(article.id for article in old)]}


def test_windows_reach_near_days_and_the_undated():
    days = np.append(np.arange(20_000) / 1000, np.nan)
    windows = list(Windows(days).around(np.arange(len(days)), days, days))
    assert sorted(np.concatenate([rows for rows, _ in windows])) == list(range(len(days)))
    for rows, others in windows[1:]:
        assert len(others) < len(days) / 2
        assert {20_000, max(rows[0] - 2000, 0), min(rows[-1] + 2000, 19_999)} <= set(others)


def among(news, *titles):
    """The stories that these headlines form among the demo's, all at one time."""
    time = news[len(news) // 2].time
    added = [Article(f"new{number}", title, time=time) for number, title in enumerate(titles)]
    found = detect([article._replace(text="") for article in news] + added)
    return [story & {article.id for article in added} for story in sets(found) if any("new" in id_ for id_ in story)]


def test_one_shared_name_does_not_make_a_story(news):
    titles = (
        "Inmate found dead in Oregon cell",
        "Oregon angler falls through lake ice",
        "Former Oregon governor sues his college",
    )
    assert len(among(news, *titles)) == 3


def test_like_incidents_with_other_places_and_tolls_stay_apart(news):
    found = among(
        news,
        "Bus crash kills 12 near Cusco in Peru",
        "Peru: 12 dead as bus plunges off road near Cusco",
        "Bus crash kills 31 near Kisumu in Kenya",
        "Kenya: 31 dead as bus overturns near Kisumu",
    )
    assert sorted(map(sorted, found)) == [["new0", "new1"], ["new2", "new3"]]


def test_copies_do_not_make_a_collection_look_deep(news):
    def depth(articles):
        return make_profiles(articles, read_words(articles, silent), silent).depth.sixth_to_nearest

    syndicated = [article._replace(id=f"{article.id}-{copy}") for article in news for copy in range(8)]
    assert depth(syndicated) == pytest.approx(depth(news), abs=0.05)
