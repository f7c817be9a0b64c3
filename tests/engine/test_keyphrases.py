import pytest

from storyjudge_engine.detectors.keyphrases.settings import KEYPHRASES
from storyjudge_engine.detectors.keyphrases.tagging.passages import split
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.language.models import MissingModel
from storyjudge_engine.records import Article

SPILL = Article(
    "spill",
    "Oil spill closes Milford Haven",
    "An oil spill closed the port of Milford Haven on Monday after a tanker struck a reef. The Coast Guard said that "
    "crude oil had reached two beaches.\n\nCleanup crews worked through the night. The oil spill is the worst in "
    "years, and many people fear for the sea birds. Video and photos: Getty Images.",
    lang="en",
)


def phrases(article, **settings):
    (found,) = KEYPHRASES.detect([article], KEYPHRASES.configure(settings))
    return found.fields["keyphrases"]


def test_the_subject_comes_first_and_news_talk_is_left_out():
    found = phrases(SPILL, phrases=30)
    assert {"oil spill", "Milford Haven"} <= set(found[:4])
    assert not {"Monday", "many people", "Video", "photos", "Getty Images"} & set(found)
    assert phrases(SPILL, phrases=3) == found[:3]


def test_every_article_has_a_candidate_whose_evidence_quotes_it():
    waves = SPILL._replace(id="waves", text="🌊🌊\r\n" + SPILL.text)
    empty, found = KEYPHRASES.detect([Article("empty"), waves])
    assert empty.fields == {"keyphrases": []}
    quotes = [getattr(waves, span["field"])[span["start"] : span["end"]] for span in found.details["evidence"]]
    assert [quote.lower() for quote in quotes] == [phrase.lower() for phrase in found.fields["keyphrases"]]


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Bihar polls: voters queue from dawn in the capital", ["Bihar polls"]),
        ("Voters queue from dawn in the capital: Bihar polls", ["Bihar polls"]),
        ("Kumar's 'Grand Alliance' isn't done", ["Grand Alliance"]),
        ("Rain again #ChennaiFloods2015", ["Chennai Floods 2015"]),
        ("Live updates: the count goes on at 10:30", []),
    ],
)
def test_the_syntactic_extractor_reads_colons_quotes_and_hashtags(title, expected):
    assert phrases(Article("a", title, "The election was close.", lang="en"), method="syntactic") == expected


def test_the_linguistic_extractor_ranks_runs_of_nouns_by_frequency():
    text = "The mayor praised the new tram line. Critics hate the new tram line and its bells and whistles."
    found = phrases(Article("a", "Trams: a success", text, lang="en"), method="linguistic")
    assert found[0] == "new tram line"
    assert "bells and whistles" in found
    assert "Trams" not in found


def test_a_language_without_a_model_is_cut_at_its_stop_words():
    text = "Due dirigenti della Edilgreto sono stati arrestati nell'inchiesta sull'alluvione di Alessandria."
    found = phrases(Article("a", "", text, lang="it"))
    assert {"Edilgreto", "alluvione", "Alessandria"} <= set(found)
    assert not any("della" in phrase for phrase in found)


def test_abbreviations_and_wrapped_lines_end_no_sentence():
    passage = split("text", 'Sen. Ann B. Lee left the\nport. "Why?" she asked in the U.S. today.\nNext', "en")
    assert [passage.words[at] for at in passage.openings] == ["Sen.", '"', "Next"]


def test_settings_that_cannot_work_are_refused():
    with pytest.raises(MissingModel):
        phrases(SPILL, tagger="spacy")
    with pytest.raises(StoryjudgeError, match="no effect"):
        phrases(SPILL, method="syntactic", tagger="built-in")
