import pytest

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.infobox.settings import INFOBOX
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate


def article(id_, day, title, text):
    return Article(id_, title, text, f"1970-01-{day:02}", "Harbour Herald", None, "en", (day - 1) * 86400.0)


EARLIER = article("fair", 1, "Book fair opens", "A book fair opened in Liverpool. Crowds came to Mothers Day readings.")
STRIKE = [
    article(
        "a",
        20,
        "Dock strike shuts Liverpool",
        "🚢 A dock strike shut the port in Liverpool on Monday. Transport Minister Helen Marsh urged the National "
        "Dockers Union to talk. Marsh blamed night shifts. Peter Okafor, the union's treasurer, refused.",
    ),
    article(
        "b",
        21,
        "Dock strike enters second day",
        "The dock strike in Liverpool went on, the Harbour Herald has learnt. The NDU rejected a pay offer on Tuesday. "
        "Helen J. Marsh met Peter Okafor at noon. Mr. Okafor said that night shifts must end.",
    ),
    article(
        "c",
        22,
        "Dockers go back",
        "The dock strike in Liverpool is over. The National Dockers Union accepted a better offer, Ms. Marsh said.",
    ),
]
LATER = article("talk", 30, "Okafor speaks", "Peter Okafor spoke at a college about Mother's Day.")
ARTICLES = [EARLIER, *STRIKE, LATER]
STORIES = [Candidate(("fair",)), Candidate(("a", "b", "c")), Candidate(("talk",))]


def detect(articles=ARTICLES, context=None, **settings):
    return INFOBOX.detect(articles, INFOBOX.configure(settings), context)


def entries(*arguments, **settings):
    return {entry.fields["phrase"]: entry.fields for entry in detect(*arguments, **settings)}


def subjects(named, **settings):
    context = Context(named=named)
    detect(context=context, **settings)
    return context.findings["subjects"]


@pytest.fixture
def strike():
    return entries(query="dock strike")


def test_entries_are_typed_and_the_outlet_is_none_of_them(strike):
    expected = {
        "Helen Marsh": "person",
        "Liverpool": "place",
        "National Dockers Union": "organisation",
        "dock strike": "concept",
    }
    assert {phrase: strike[phrase]["type"] for phrase in expected} == expected
    assert "Harbour Herald" not in strike


def test_variants_of_a_name_are_one_entry(strike):
    assert set(strike["Helen Marsh"]["aliases"]) == {"Marsh", "Helen J. Marsh"}
    assert strike["National Dockers Union"]["aliases"] == ["NDU"]
    assert "Marsh" not in strike


def test_a_surname_goes_to_the_bearer_in_its_own_article():
    texts = ["Anna Berg won the vote. Mrs. Berg smiled.", "Tom Berg lost the vote. Mr. Berg left. Mr. Berg wept."]
    found = detect([article(str(at), 1, "", text) for at, text in enumerate(texts)], query="vote")
    assert {one.fields["phrase"]: one.article_ids for one in found if one.fields["type"] == "person"} == {
        "Anna Berg": ("0",),
        "Tom Berg": ("1",),
    }


def test_roles_are_descriptions_or_else_deeds(strike):
    assert strike["Helen Marsh"]["role"] == "Transport Minister"
    assert strike["Peter Okafor"]["role"] == "union's treasurer"
    assert strike["National Dockers Union"]["role"] in ("rejected a pay offer", "accepted a better offer")
    assert strike["Liverpool"]["role"] is None
    assert entries(query="dock strike", roles="co-occurring")["Peter Okafor"]["role"] == "night shifts"


def test_connections_are_other_entries_that_share_sentences(strike):
    assert strike["Peter Okafor"]["connections"][0] == "Helen Marsh"
    assert all(set(fields["connections"]) <= set(strike) - {phrase} for phrase, fields in strike.items())


def test_a_phrase_is_novel_unless_it_was_in_the_news_before(strike):
    assert (strike["Liverpool"]["status"], strike["Peter Okafor"]["status"]) == ("active", "novel")
    assert entries(query="dock strike", novelty="around")["Peter Okafor"]["status"] == "active"


def test_a_subject_that_never_leaves_the_news_is_active():
    daily = [STRIKE[0]._replace(id=str(day), time=day * 86400.0) for day in range(40)]
    assert entries(daily, query="strike")["Helen Marsh"]["status"] == "active"


def test_without_dates_there_is_no_status_and_a_note_says_so():
    context = Context()
    found = entries([one._replace(time=None, published=None) for one in ARTICLES], context, query="strike")
    assert {fields["status"] for fields in found.values()} == {None}
    assert "5 of 5" in context.findings["notes"][0]


def test_evidence_quotes_the_entry_within_its_sentence():
    known = {one.id: one for one in ARTICLES}
    for entry in detect(query="dock strike"):
        forms = {form.lower() for form in (entry.fields["phrase"], *entry.fields["aliases"])}
        assert set(entry.article_ids) == {span["article_id"] for span in entry.details["evidence"]}
        for span in entry.details["evidence"]:
            text, (start, end) = getattr(known[span["article_id"]], span["field"]), span["sentence"]
            assert text[span["start"] : span["end"]].lower() in forms
            assert start <= span["start"] < span["end"] <= end
            assert span["field"] == "title" or text[start:end].endswith(".")


def test_an_article_that_mentions_the_query_in_passing_gives_only_that_paragraph():
    text = "Mayor Carl Dunn opened a garden. " * 15 + "\n\nSenator Ruth Vane mentioned the dock strike."
    (vane,) = [one for one in detect([article("x", 1, "", text)], query="strike") if one.fields["type"] == "person"]
    assert text[slice(*vane.details["evidence"][0]["sentence"])] == "Senator Ruth Vane mentioned the dock strike."


def test_queries_match_whole_words_phrases_and_prefixes():
    assert subjects({}, query='"dock strike" tuesday') == {'"dock strike" tuesday': 1}
    assert subjects({}, query="liver*") == {"liver*": 4}
    for query in ("liver", '"strike dock"', "?!"):
        with pytest.raises(StoryjudgeError, match="word"):
            detect(query=query)


def test_the_largest_stories_or_one_articles_story_get_infoboxes():
    named = {"stories": STORIES}
    assert list(subjects(named, stories="run", count=2).values()) == [3, 1]
    assert subjects(named, stories="run", article="talk") == {"Okafor speaks": 1}
    with pytest.raises(StoryjudgeError, match="'missing'"):
        detect(article="missing")


def test_a_named_event_has_every_article_with_its_name_or_an_alias():
    events = [
        Candidate((), {"name": "Unheard Fest"}),
        Candidate(("fair",), {"name": "Mothering Sunday", "aliases": ["Mother’s Day"]}),
    ]
    assert subjects({"named_events": events}, named_events="run") == {"Mothering Sunday": 2}


def test_a_large_subject_is_sampled_with_a_note():
    context = Context()
    assert {one.details["articles"] for one in detect(context=context, query="strike", most_articles=2)} == {2}
    assert "sample of 2" in context.findings["notes"][0]


def test_a_cached_infobox_is_reused_only_for_the_same_articles():
    stages, first = [], Context()
    expected = detect(context=first, query="strike")
    again = Context(lambda stage, *_: stages.append(stage), cache=first.cache)
    assert detect(context=again, query="strike") == expected
    assert (again.findings, "Tagging words" in stages) == (first.findings, False)
    assert detect(STRIKE[:1], Context(cache=first.cache), query="strike") != expected


@pytest.mark.parametrize(
    "settings", [{"query": "a", "stories": "b"}, {"named_events": "a", "article": "b"}, {"query": "a", "count": 3}]
)
def test_settings_without_effect_are_refused(settings):
    with pytest.raises(StoryjudgeError, match="not valid"):
        INFOBOX.configure(settings)


def test_a_storm_is_one_concept_under_all_its_names():
    texts = [
        "Tropical Cyclone Gloria struck Malawi on Monday. Gloria killed nine people, officials said.",
        "Cyclone Gloria has weakened. Rescuers said that Gloria left Malawi without power.",
        "Roads are shut after Tropical Storm Gloria. Helen Marsh, who runs a shelter, blamed Gloria.",
    ]
    found = entries([article(str(at), 5, "", text) for at, text in enumerate(texts)], query="Gloria")
    (storm,) = (fields for phrase, fields in found.items() if "Gloria" in phrase)
    assert (storm["type"], "Gloria" in storm["aliases"]) == ("concept", True)


def test_initials_are_a_place_only_if_a_place_goes_by_them():
    titles = ["Aid convoy held at UN as UK objects", "Row in UN over aid to UK", "Aid talks move from UK to UN"]
    found = entries([article(str(at), 5, title, "") for at, title in enumerate(titles)], query="aid")
    assert (found["UN"]["type"], found["UK"]["type"]) == ("organisation", "place")
