"""What every detector promises, whatever it detects."""

import cProfile
import json
import tracemalloc
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from storyjudge_engine.contract import ANY_SCHEME, Context, Detector
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.parallel.workers import Workers
from storyjudge_engine.places.gazetteer import open_gazetteer
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.registry import DETECTORS

NEWS = [
    ("Flood closes Leeds bridge", "The river Aire burst its banks in Leeds on Monday and two people were injured."),
    ("Leeds bridge shut as Aire floods", "Two people were injured when the Aire flooded central Leeds on Monday."),
    ("Dockers strike in Genoa", "Some 400 dockers stopped work at the port of Genoa over unpaid night shifts."),
    ("Genoa port halted by strike", "A strike by dockers over night shifts closed the port of Genoa on Tuesday."),
    ("Comet seen over Chile", "Astronomers near La Serena photographed a bright green comet before dawn."),
]
LANGUAGES = {
    "en": "Earthquake shakes the coast near Tokyo",
    "ru": "Землетрясение произошло у побережья Токио",
    "ar": "زلزال يضرب الساحل قرب طوكيو",
    "hi": "टोक्यो के पास भूकंप के तेज़ झटके",
    "ja": "東京近くの沿岸で強い地震が発生",
    "th": "แผ่นดินไหวใกล้ชายฝั่งโตเกียว",
    None: "🌊🌊 #quake \ud83c",
}


def article(number, title="", text="", lang="en"):
    day, host = number % 9, f"outlet{number % 3}.com"
    url = f"https://{host}/world/{number}"
    return Article(f"a{number}", title, text, f"1970-01-0{day + 1}", host, url, lang, day * 86400.0)


def undated(given):
    return given._replace(published=None, time=None)


def dated(given, published):
    moment = datetime.fromisoformat(published)
    return given._replace(published=published, time=moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def daily(*days):
    """The titles of each day from 1 March, a minute apart."""
    titles = [(day, title) for day, some in enumerate(days, 1) for title in some]
    return [
        dated(article(number, title), f"2026-03-{day:02}T09:{number:02}") for number, (day, title) in enumerate(titles)
    ]


ORDINARY = [article(number, *news) for number, news in enumerate(NEWS)]
INPUTS = {
    "ordinary": ORDINARY,
    "one article": ORDINARY[:1],
    "only ids": [Article("a"), Article("b"), Article("c")],
    "empty texts": [article(0), article(1, " ", "\n"), article(2, "?!", "…"), *ORDINARY[3:]],
    "identical texts": [article(number, *NEWS[0]) for number in range(30)],
    "no titles": [given._replace(title="") for given in ORDINARY],
    "mixed languages": [article(number, title, title, lang) for number, (lang, title) in enumerate(LANGUAGES.items())],
    "no dates": [undated(given) for given in ORDINARY],
    "some dates": [undated(given) for given in ORDINARY[::2]] + ORDINARY[1::2],
}

ROUTINE = ["Lottery numbers drawn tonight", "Weather stays mild inland", "Markets open flat again"]
BID = [
    "Norvane bids for Pellam shipyard in takeover worth 820 million",
    "Pellam shipyard gets takeover bid of 820 million from Norvane",
    "Norvane takeover bid values Pellam shipyard at 820 million",
    "Takeover bid: Norvane offers 820 million for Pellam shipyard",
]
STRIKE = [
    "Welders strike at Pellam shipyard over leaked Norvane memo on job cuts",
    "Pellam welders walk out on strike after Norvane job cuts memo",
    "Leaked Norvane memo on job cuts starts strike of Pellam welders",
    "Job cuts memo from Norvane brings welders out on strike at Pellam",
]
CYCLONE = [
    "Thousands flee the coast ahead of Cyclone Amphan",
    "Cyclone Amphan: ports close as winds rise",
    "Relief arrives after Cyclone Amphan",
]
# For the detectors that rightly find nothing in ORDINARY.
FRUITFUL = {
    "boundaries": daily(ROUTINE, [title.replace("820 million", "millions") for title in BID], STRIKE),
    "bursts": daily(ROUTINE, ROUTINE, ROUTINE, ROUTINE + BID),
    "named-events": daily(CYCLONE, ROUTINE),
}
# The ends of the calendar. With these offsets, the first and the last lie outside it in UTC.
FAR_DATES = ["0001-01-01T00:00+14:00", "0001-01-01", "9999-12-31", "9999-12-31T23:59-12:00"]
FLOODS = {
    "name": "floods",
    "unit": "event",
    "field": [{"name": name, "type": type_} for name, type_ in (("hurt", "count"), ("day", "date"), ("who", "names"))],
}

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


class Taught(Detector):
    """A detector that needs a scheme or a gold, which it is always given."""

    def detect(self, articles, settings=None, context=None):
        texts = {f"known {at}": f"{word} {at}" for at, word in enumerate(["Flood", "Cup"] * 8)}
        examples = [
            Candidate((id_,), {"wet": "Flood" in text}, None, {"text": text, "is_there": True})
            for id_, text in texts.items()
        ]
        named = {"learn_from": examples}
        if self.name == "patterns":
            entries = {"trigger": "flood*", "hurt": "{} ... injured"}.items()
            fields = ({"lang": "en", "category": name, "entry": text, "scheme": "floods"} for name, text in entries)
            named = {"lexicon": [Candidate((), entry) for entry in fields]}
        if self.name == "lexicon":
            settings = self.configure({"scheme": "floods", "seeds": "flood, floods; hurt: {} ... injured"})
        return super().detect(articles, settings, replace(context or Context(), named=named, scheme=FLOODS))


@pytest.fixture(params=sorted(DETECTORS))
def detector(request):
    open_gazetteer()  # Compiled here, so that no run reports more progress than the next.
    found = DETECTORS[request.param]
    return Taught(**vars(found)) if found.kind in (ANY_SCHEME, "lexicon") else found


def test_no_articles_give_no_candidates(detector):
    assert detector.detect([]) == []


def fruitful(detector):
    """Articles in which the detector has something to find."""
    return FRUITFUL.get(detector.name, ORDINARY)


def check(detector, articles):
    """The candidates, which must be well formed and repeatable."""
    context = Context()
    found = detector.detect(articles, context=context)
    ids = {given.id for given in articles}
    for candidate in found:
        assert set(candidate.article_ids) <= ids
        assert len(set(candidate.article_ids)) == len(candidate.article_ids)
        json.dumps([candidate.fields, candidate.score, candidate.details], allow_nan=False)
    if detector.kind == "clustering":
        assert sorted(id_ for candidate in found for id_ in candidate.article_ids) == sorted(ids)
    assert detector.detect(articles) == found
    assert detector.detect(articles, context=context) == found
    return found


def calls_to_detect(detector, articles):
    """A measure of work that, unlike seconds, is the same on a busy machine."""
    with cProfile.Profile() as profile, suppress(StoryjudgeError):
        detector.detect(articles, context=Context(workers=Workers(most=1)))
    return sum(entry.callcount for entry in profile.getstats())


def bytes_to_detect(detector, articles):
    tracemalloc.start()
    try:
        detector.detect(articles)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_it_finds_something(detector):
    assert check(detector, fruitful(detector))


@pytest.mark.parametrize("case", INPUTS)
def test_awkward_articles_give_sound_candidates_or_a_reason(detector, case):
    try:
        check(detector, INPUTS[case])
    except StoryjudgeError as refusal:
        # A detector may say what awkward articles lack, but any articles can be grouped.
        assert case != "ordinary" and detector.kind != "clustering", refusal


@pytest.mark.parametrize("published", FAR_DATES)
def test_news_may_come_at_either_end_of_the_calendar(detector, published):
    articles = fruitful(detector)
    half = len(articles) // 2
    check(detector, articles[:half] + [dated(given, published) for given in articles[half:]])
    check(detector, [dated(given, published) for given in articles[:half]] + articles[half:])


def test_a_long_span_of_dates_costs_no_more_than_a_short_one(detector):
    def with_strays(dates):
        articles = fruitful(detector)
        return articles + [dated(articles[-1]._replace(id=published), published) for published in dates]

    near, far = with_strays(["2025-01-01", "2025-01-02", "2027-01-01", "2027-01-02"]), with_strays(FAR_DATES)
    check(detector, near)  # This also loads all that is loaded only once.
    check(detector, far)
    assert calls_to_detect(detector, far) < 1.5 * calls_to_detect(detector, near)
    assert bytes_to_detect(detector, far) < 1.5 * bytes_to_detect(detector, near) + 100_000


def test_each_further_copy_of_an_article_costs_the_same(detector):
    report = ("Five killed in Leeds flood", "Five people died, two were injured and three men were arrested on Monday.")
    # Within three days, copies are always one story, so that the work for each story stays the same.
    copies = [article(number, *report) for number in range(1200) if number % 9 < 3]
    _, few, more, most = (calls_to_detect(detector, copies[:count]) for count in (400, 100, 200, 400))
    assert (most - more) / 200 < 1.1 * (more - few) / 100 + 1


def test_cancelling_at_any_point_stops_the_run_and_spoils_nothing(detector):
    articles, reports = fruitful(detector), []
    expected = detector.detect(articles, context=Context(lambda *report: reports.append(report)))
    assert reports
    for allowed in range(0, len(reports), max(1, len(reports) // 5)):
        calls, memory = iter(range(allowed)), {}

        def cancel_in_time(*_, calls=calls):
            if next(calls, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            detector.detect(articles, context=Context(cancel_in_time, memory=memory))
        assert detector.detect(articles, context=Context(memory=memory)) == expected


def test_every_setting_explains_itself(detector):
    for field in detector.settings.model_fields.values():
        assert field.title
        assert field.description
        assert not field.is_required()
