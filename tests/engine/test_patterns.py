import pytest

from storyjudge import Article, Candidate, Scheme, StoryjudgeError
from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.patterns.settings import PATTERNS

FIELDS = [
    {"name": "action", "type": "choice", "labels": ["March", "Stoppage > Strike", "Hunger strike"]},
    {"name": "date", "type": "date"},
    {"name": "size", "type": "count", "was": "crowd"},
    {"name": "arrested", "type": "count"},
    {"name": "who", "type": "names"},
    {"name": "against", "type": "text"},
    {"name": "violent", "type": "yes-no"},
]
SCHEME = Scheme.from_data({"name": "protests", "unit": "event", "field": FIELDS}).to_data()
ENTRIES = [
    *[("trigger", text) for text in ("protest*", "strike", "took to the streets")],
    *[("ignore", text) for text in ("air strike", "planned ... @trigger")],
    ("size", "{} ... @trigger"),
    ("arrested", "{arrested} ... arrested"),
    ("who", "{} took to the streets"),
    ("who", "called by {}"),
    ("against", "@trigger against {}"),
    ("action=strike", "strike"),
    ("action = Hunger strike", "hunger strike"),
    ("violent=yes", "clash*"),
]


def lexicon(entries, lang="en"):
    return [
        Candidate((), {"lang": lang, "category": one, "entry": text, "scheme": "protests"}) for one, text in entries
    ]


def detect(*texts, entries=None, lang="en", context=None):
    # 4 March 2026 is a Wednesday.
    articles = [Article(f"a{at}", "", text, "2026-03-04", lang=lang) for at, text in enumerate(texts)]
    context = context or Context()
    context.scheme, context.named = SCHEME, {"lexicon": entries or lexicon(ENTRIES), **context.named}
    return PATTERNS.detect(articles, context=context)


def filled(text, **more):
    [record] = detect(text, **more)
    return {name: value for name, value in record.fields.items() if value}


def test_a_record_has_evidence_for_every_value():
    text = "Rain fell. On Monday 1,200 “angry” nurses took to the streets against the pay freeze. Two were arrested."
    [record] = detect(text)
    assert record.fields["date"] == "2026-03-02"
    assert {span.get("slot"): text[span["start"] : span["end"]] for span in record.details["evidence"]} == {
        None: "took to the streets",
        "date": "Monday",
        "size": "1,200",
        "arrested": "Two",
        "who": "angry” nurses",
        "against": "pay freeze",
    }


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Twenty-five people protested.", {"size": 25}),
        ("Some 1.5 million protested.", {"size": 1_500_000}),
        ("About 30 000 protested.", {"size": 30_000}),
        ("Two hundred and five protested.", {"size": 205}),
        ("Tens of thousands of people protested.", {"size": "20000-90000"}),
        ("The 2019 protests, the Covid-19 protests and a 48-hour protest.", {}),
        ("30 protesters were arrested.", {"arrested": 30}),
        ("A protest. It rained. It snowed. Elsewhere 30 thieves were arrested.", {}),
        ("A protest called by the Union of Welders ended.", {"who": [["Union of Welders"]]}),
        ("The hunger strike led to clashes.", {"action": "Hunger strike", "violent": True}),
        ("The strike began yesterday.", {"action": "Stoppage > Strike", "date": "2026-03-03"}),
    ],
)
def test_values(text, values):
    assert filled(text) == values


def test_what_is_ignored_makes_no_record():
    assert detect("An air strike hit the port.", "Nurses planned a new protest.", "Nothing happened.") == []


def test_a_language_needs_no_pack():
    entries = [("trigger", "prosvjed*"), ("size", "{} ... @trigger"), ("2000-9000", "tisuće"), ("1000", "tisuća")]
    croatian = {"entries": lexicon(entries, "hr") + lexicon(ENTRIES), "lang": "hr"}
    assert filled("Tisuće ribara prosvjedovale jučer.", **croatian) == {"size": "2000-9000", "date": "2026-03-03"}
    assert filled("Oko 5 tisuća ribara na prosvjedu.", **croatian) == {"size": 5000}
    assert detect("Novi film: Strike.", **croatian) == []


def test_a_story_gives_one_record_with_its_commonest_value():
    context = Context(named={"stories": [Candidate(("a0", "a1", "a2", "a3"))]})
    [record] = detect("90 protested.", "400 protested.", "400 people protest.", "It rained.", context=context)
    assert (record.article_ids, record.fields["size"]) == (("a0", "a1", "a2"), 400)


def test_entries_outlive_a_revision_of_the_scheme():
    context, entries = Context(), lexicon([("trigger", "protest"), ("crowd", "{crowd} protest"), ("gone", "{} left")])
    assert filled("400 protest", entries=entries, context=context) == {"size": 400}
    assert "'{} left' was left out" in context.findings["notes"][0]


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        (("size", "people"), "one slot at an end"),
        (("size", "some {} people"), "one slot at an end"),
        (("size", "{} ..."), "one slot at an end"),
        (("trigger", "{} marched"), "a word or a phrase"),
        (("trigger", "*"), "a word or a phrase"),
    ],
)
def test_a_bad_entry_is_named(entry, message):
    with pytest.raises(StoryjudgeError, match=message):
        detect("A protest.", entries=lexicon([*ENTRIES, entry]))


def test_a_project_is_told_what_it_lacks(project):
    with pytest.raises(StoryjudgeError, match="needs a scheme"):
        project.detect("patterns", "found")
    project.schemes.add("protests")
    with pytest.raises(StoryjudgeError, match="No lexicon has a trigger for 'protests'"):
        project.detect("patterns", "found")
    with pytest.raises(StoryjudgeError, match="none is called 'riots'"):
        project.detect("patterns", "found", {"scheme": "riots"})
