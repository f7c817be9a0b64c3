"""What every detector promises, whatever it detects."""

import json

import pytest

from storyjudge_engine.contract import Context
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.places.gazetteer import open_gazetteer
from storyjudge_engine.records import Article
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

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


@pytest.fixture(params=sorted(DETECTORS))
def detector(request):
    open_gazetteer()  # Compiled here, so that no run reports more progress than the next.
    return DETECTORS[request.param]


def test_no_articles_give_no_candidates(detector):
    assert detector.detect([]) == []


@pytest.mark.parametrize("case", INPUTS)
def test_candidates_are_well_formed_and_repeatable(detector, case):
    articles, context = INPUTS[case], Context()
    try:
        found = detector.detect(articles, context=context)
    except StoryjudgeError as refusal:
        # A detector may say what awkward articles lack, but any articles can be grouped.
        assert case != "ordinary" and detector.kind != "clustering", refusal
        return
    ids = {given.id for given in articles}
    for candidate in found:
        assert set(candidate.article_ids) <= ids
        assert len(set(candidate.article_ids)) == len(candidate.article_ids)
        json.dumps([candidate.fields, candidate.score, candidate.details], allow_nan=False)
    if detector.kind == "clustering":
        assert sorted(id_ for candidate in found for id_ in candidate.article_ids) == sorted(ids)
    assert detector.detect(articles) == found
    assert detector.detect(articles, context=context) == found


def test_cancelling_at_any_point_stops_the_run_and_spoils_nothing(detector):
    reports = []
    expected = detector.detect(ORDINARY, context=Context(lambda *report: reports.append(report)))
    assert reports
    for allowed in range(0, len(reports), max(1, len(reports) // 5)):
        calls, memory = iter(range(allowed)), {}

        def cancel_in_time(*_, calls=calls):
            if next(calls, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            detector.detect(ORDINARY, context=Context(cancel_in_time, memory=memory))
        assert detector.detect(ORDINARY, context=Context(memory=memory)) == expected


def test_every_setting_explains_itself(detector):
    for field in detector.settings.model_fields.values():
        assert field.title
        assert field.description
        assert not field.is_required()
