import pytest

from storyjudge import Article, StoryjudgeError

TRADES = ("nurses", "dockers", "teachers", "miners", "farmers", "pilots")
ROUTINE = [f"The {thing} {news}." for thing in ("museum", "library", "zoo", "pool") for news in ("opens", "is shut")]
# Each report says once in the seeds' words what it says again in others.
REPORTS = [
    f"A protest by {n} {trade} filled the square. Later the {trade} picketed the gates. "
    f"Police counted {n} there, and {n + 1} were detained."
    for n, trade in enumerate(TRADES, 20)
]
SEEDS = {"scheme": "protests", "seeds": "protest; size: protest by {}"}


def articles(texts, prefix="a", lang="en"):
    return [Article(f"{prefix}{at}", "", text, "2026-03-07", lang=lang) for at, text in enumerate(texts)]


@pytest.fixture
def news(empty):
    empty.schemes.add("protests")
    empty.articles.add(articles([*REPORTS, *ROUTINE, "Some 77 bakers picketed in Leeds. Police counted 80 there."]))
    return empty


def propose(project, run, **settings):
    project.detect("lexicon", run, settings)
    return [(one.fields["category"], one.fields["entry"]) for one in project.runs.candidates(run)]


def accept(project, run, *entries):
    project.tasks.create(run, runs=[run])
    session = project.tasks.session(run, "Ana")
    while session.item:
        session.answer("Yes" if session.item.fields["entry"] in entries else "No")
    project.golds.build(run, "lexicon")


def test_a_judged_round_finds_events_that_the_seeds_miss(news):
    first = propose(news, "first", **SEEDS)
    assert first[:2] == [("trigger", "protest"), ("size", "protest by {size}")]
    assert {("trigger", "picketed"), ("size", "counted {size}")} <= set(first)
    accept(news, "first", "protest", "protest by {size}", "picketed", "counted {size}")
    news.detect("patterns", "found")
    [bakers] = [one for one in news.runs.candidates("found") if one.article_ids == ("a14",)]
    assert (bakers.fields["size"], bakers.fields["place"]["name"][:5]) == (80, "Leeds")

    news.tasks.create("Coding", runs=["found"], proposals=True)
    session = news.tasks.session("Coding", "Ana")
    while session.item:
        session.answer(action="Demonstration")
    news.golds.build("Coding", "coded")
    assert news.evaluate("found", "coded", resamples=0)["size_exact"].value == 1


def test_a_proposal_shows_its_uses_and_says_what_it_claims(news):
    propose(news, "first", **SEEDS)
    [found] = [one for one in news.runs.candidates("first") if one.fields["entry"] == "counted {size}"]
    assert found.details["meaning"] == "“counted X”: X is size"
    span = found.details["evidence"][0]
    assert (span["article_id"], REPORTS[0][span["start"] : span["end"]]) == ("a0", "counted 20")


def test_no_entry_is_asked_about_twice(news):
    seen = []
    for run in ("first", "second", "third"):
        seen += propose(news, run, **SEEDS, words=2, patterns=2)
        accept(news, run, "protest", "protest by {size}")
    assert len(seen) == len(set(seen)) > 6


def test_coded_events_can_take_the_place_of_seeds(news, write):
    rows = [{"article_ids": [f"a{at}"], "action": "Strike", "arrested": 21 + at} for at in range(len(REPORTS))]
    news.golds.import_file(write("coded.jsonl", rows), "coded")
    found = propose(news, "first", scheme="protests", coded="coded")
    assert ("trigger", "protest") in found
    assert any(category == "arrested" and entry.endswith("detained") for category, entry in found)


def test_a_stem_is_proposed_in_a_language_without_a_pack(empty):
    empty.schemes.add("protests")
    titles = ["Prosvjed u luci", "Ribari na prosvjedu", "Prosvjednici pred vladom", "Ribari najavili prosvjed"]
    empty.articles.add(articles([*titles, "Vrijeme je lijepo", "Luka je otvorena"], lang="hr"))
    found = propose(empty, "first", scheme="protests", seeds="prosvjed; ignore: najavio ... @trigger")
    assert found[2:] == [("trigger", "prosvjed*"), ("ignore", "najavili ... @trigger")]


def test_events_passes_over_a_schemes_entries(news):
    propose(news, "first", **SEEDS)
    accept(news, "first", "protest")
    assert news.detect("events", "crises").provenance.settings["lexicon"] == "lexicon@1"


def test_without_a_scheme_a_round_teaches_events(empty, write):
    texts = [f"A landslide hit the town. {n} people were smothered." for n in range(2, 8)]
    known = [f"A landslide hit the town. {n} people were killed." for n in range(12, 18)]
    empty.articles.add(articles([*texts, *known]))
    rows = [
        {"article_ids": [f"a{at}"], "type": "landslide", "killed": n}
        for at, n in enumerate([*range(2, 8), *range(12, 18)])
    ]
    empty.golds.import_file(write("judged.jsonl", rows), "judged")
    found = propose(empty, "first", events="judged")
    assert ("killed", "{killed} were smothered") in found
    assert not any("killed" in entry.replace("{killed}", "") for _, entry in found)
    accept(empty, "first", "{killed} were smothered")
    empty.articles.add(articles(["A landslide hit Graz on Friday. Eleven miners were smothered."], "new"))
    empty.detect("events", "after", {"stories": "none"})
    assert [one.fields["killed"] for one in empty.runs.candidates("after") if "new0" in one.article_ids] == [11]


def test_without_a_scheme_seeds_grow_a_class_of_the_packs(empty):
    empty.articles.add(articles([*(f"The {trade} found a halberd and a falchion." for trade in TRADES), *ROUTINE]))
    assert propose(empty, "first", seeds="Weapon: Halberd", patterns=0)[:2] == [
        ("weapon", "halberd"),
        ("weapon", "falchion"),
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"scheme": "protests"}, "give a few words"),
        ({"scheme": "protests", "seeds": "protest; crowd: {} came"}, "no class 'crowd'. Choose from: trigger"),
        ({"scheme": "protests", "seeds": "protest; size: people"}, "one slot"),
        ({"scheme": "protests", "coded": "nothing"}, "a gold of protests"),
        ({"scheme": "protests", "events": "run"}, "no effect"),
        ({"seeds": "sabre, club"}, "no class 'sabre'. Choose a scheme"),
        ({"words": 0, "patterns": 0}, "nothing to propose"),
    ],
)
def test_senseless_settings_are_refused(news, settings, message):
    with pytest.raises(StoryjudgeError, match=message):
        news.detect("lexicon", "first", settings)
