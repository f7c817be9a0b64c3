import pytest

from storyjudge import Article, Candidate, StoryjudgeError
from storyjudge.formats.articles import Reading, read_articles
from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.settings import EVENTS
from storyjudge_engine.detectors.lexicon.settings import LEXICON

TOWNS = ("Leeds", "Genoa", "Lyon", "Porto", "Bergen", "Cork")
PATTERN = {"lang": "en", "category": "killed", "entry": "{killed} @be+ smothered"}


def article(key, title, text=""):
    return Article(key, title, text, "2026-03-07", None, None, "en", 0.0)


# Each story says once in known words what it says again in new ones.
PAIRS = [
    (
        article(f"known{n}", f"{n} people killed in landslide in {town}", f"Some {n + 20} engineers surveyed it."),
        article(f"new{n}", f"Landslide in {town}", f"{n} people were smothered."),
    )
    for n, town in enumerate(TOWNS, 2)
]
ARTICLES = [one for pair in PAIRS for one in pair]
JUDGED = [Candidate((known.id, new.id), {"killed": n}) for n, (known, new) in enumerate(PAIRS, 2)]
ARMED = [
    article(f"{noun}{n}", sentence.format(noun))
    for noun in ("rifle", "pistol", "shotgun", "gunne")
    for n, sentence in enumerate(("He fired a {} twice", "They hid the loaded {} under straw", "One rusty {} jammed"))
]


def propose(articles, named=None, **settings):
    return LEXICON.detect(articles, LEXICON.configure(settings), Context(named=named or {}))


def test_judged_roles_teach_a_pattern_with_its_evidence():
    [found] = propose(ARTICLES, {"events": JUDGED}, events="judged", words=0)
    assert found.fields == PATTERN
    texts = {one.id: one.text for one in ARTICLES}
    assert [span["article_id"] for span in found.details["evidence"]] == list(found.article_ids)
    assert {texts[s["article_id"]][s["start"] + 2 : s["end"]] for s in found.details["evidence"]} == {
        "people were smothered"
    }


def test_doubtful_or_unlabelled_roles_teach_nothing():
    doubted = [Candidate(one.article_ids, one.fields, details={"confidence": {"killed": 0.2}}) for one in JUDGED]
    for events in (doubted, [Candidate(one.article_ids) for one in JUDGED]):
        assert propose(ARTICLES, {"events": events}, events="run", words=0) == []


def test_a_pattern_that_would_spoil_the_packs_is_not_proposed():
    def entries(usual):
        titles = ["Three men evacuating quietly"] * 6 + ["Police evacuating three men"] * usual
        articles = [article(f"a{n}", title) for n, title in enumerate(titles)]
        events = [Candidate((one.id,), {"displaced": 3}) for one in articles]
        return [one.fields["entry"] for one in propose(articles, {"events": events}, events="judged", words=0)]

    assert "{displaced} evacuating" in entries(0)
    assert "{displaced} evacuating" not in entries(20)


def test_what_the_lexicon_has_is_not_proposed_again():
    assert propose(ARTICLES, {"events": JUDGED, "lexicon": [Candidate((), PATTERN)]}, events="judged", words=0) == []
    accepted = propose(ARMED, patterns=0, seeds="weapon", likeness="contexts")
    assert accepted
    assert propose(ARMED, {"lexicon": accepted}, patterns=0, seeds="weapon", likeness="contexts") == []


@pytest.mark.parametrize("likeness", ["both", "contexts"])
def test_a_word_used_like_the_seeds_is_proposed(likeness):
    best = propose(ARMED, patterns=0, seeds="weapon", likeness=likeness)[0]
    assert best.fields == {"lang": "en", "category": "weapon", "entry": "gunne"}
    assert set(best.details["related"]) == {"rifle", "pistol", "shotgun"}


def test_typed_seeds_grow_their_class():
    articles = [
        article(f"{noun}{n}", sentence.format(noun))
        for noun in ("silo", "granary")
        for n, sentence in enumerate(("Grain filled the {} again", "A leaning {} stores barley"))
    ]
    found = propose(articles, patterns=0, seeds="Target: Silo", likeness="contexts")
    assert [one.fields["entry"] for one in found[:2]] == ["silo", "granary"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"seeds": "sabre, club"}, "no class called"),
        ({"seeds": "weapon", "words": 0}, "no effect"),
        ({"events": "run", "patterns": 0}, "no effect"),
        ({"words": 0, "patterns": 0}, "nothing to propose"),
    ],
)
def test_senseless_settings_are_refused(settings, message):
    with pytest.raises(StoryjudgeError, match=message):
        propose(ARTICLES, **settings)


def test_events_loads_all_that_the_demo_suggests(demo_files):
    articles = [one for one, _ in read_articles(demo_files / "articles.jsonl", Reading())]
    found = propose(articles)
    assert found
    assert EVENTS.detect(ARTICLES, context=Context(named={"lexicon": found}))


def test_a_round_of_judging_teaches_events(empty, judge, write):
    empty.articles.add([*ARTICLES, article("unseen", "Landslide in Graz", "Eleven miners were smothered.")])
    rows = [(key, event.article_ids[0]) for event in JUDGED for key in event.article_ids]
    empty.golds.import_file(write("stories.csv", [("article_id", "cluster"), *rows, ("unseen", "alone")]), "stories")

    def dead_in_graz(run):
        empty.detect("events", run, {"stories": "stories"})
        return [one.fields["killed"] for one in empty.runs.candidates(run) if "unseen" in one.article_ids]

    assert 11 not in dead_in_graz("before")
    empty.detect("lexicon", "proposals", {"events": "before", "words": 0})
    empty.tasks.create("Proposals", runs=["proposals"])
    judge(empty, "Proposals", "Ana")
    empty.golds.build("Proposals", "lexicon")
    assert dead_in_graz("after") == [11]
    empty.detect("lexicon", "again", {"events": "after", "words": 0})
    assert list(empty.runs.candidates("again")) == []


def test_a_soft_hyphen_is_no_word():
    hyphenated = [article(f"soft{n}", "He fired \xad a rifle twice") for n in range(4)]
    entries = [one.fields["entry"] for one in propose([*ARMED, *hyphenated], patterns=0)]
    assert "gunne" in entries
    assert all(entries)


def test_a_proposal_says_its_entry_in_words():
    [pattern] = propose(ARTICLES, {"events": JUDGED}, events="judged", words=0)
    assert pattern.details["meaning"] == "{killed} is/was smothered"
    articles = [
        article(f"{noun}{n}", sentence.format(noun))
        for noun in ("soldiers", "policemen", "troops", "zouaves")
        for n, sentence in enumerate(("Several {} guard the gate", "Those weary {} marched home"))
    ]
    embeddings = {
        one.fields["entry"]: one.details["meaning"] for one in propose(articles, patterns=0, likeness="contexts")
    }
    assert embeddings["/zouaves"] == "zouaves (plural)"
