from itertools import pairwise

import numpy as np
import pytest

from storyjudge.judging.queue import PairQueue
from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.languages import links
from storyjudge_engine.detectors.stories.languages.joining import choose_joins, with_merges
from storyjudge_engine.detectors.stories.languages.links import Links
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.detectors.stories.tree import MergeTree
from storyjudge_engine.language import models
from storyjudge_engine.language.mixing import checked_languages, is_mixed
from storyjudge_engine.progress import silent
from storyjudge_engine.records import Article, Candidate
from storyjudge_engine.text.sounds import consonant_key, sound_key

# An id is a story's letter and a language. Stories a to c share names, and d to f only what they mean.
TITLES = {
    "a-en": "Earthquake of magnitude 6.8 kills 143 near Arequipa in Peru",
    "a-fr": "Pérou : un séisme de magnitude 6,8 fait 143 morts près d'Arequipa",
    "a-ru": "В Перу при землетрясении магнитудой 6,8 близ Арекипы погибли 143 человека",
    "b-en": "Marta Velkovska wins the Rotterdam marathon in record time",
    "b-ru": "Марта Велковска выиграла марафон в Роттердаме с рекордом",
    "c-fr": "Le romancier Tobias Lindgren reçoit le prix Halvorsen à Oslo",
    "c-ru": "Писатель Тобиас Линдгрен получил премию Халворсена в Осло",
    "d-en": "Whale rescued from a beach by volunteers",
    "d-ru": "Кит спасён на пляже волонтёрами",
    "e-en": "Bakers strike over the price of flour",
    "e-ru": "Пекари бастуют из-за роста цен и нехватки муки",
    "f-en": "Villagers flee as a volcano erupts on their island",
    "f-ru": "Жители бегут: на острове началось извержение вулкана",
    "x-en": "Library extends its opening hours for students",
    "y-fr": "Les vendanges commencent plus tôt que prévu cette année",
    "z-ru": "Зоопарк показал посетителям новорождённого жирафа",
}
NEWS = [Article(id_, title, lang=id_[2:], time=1.8e9 + 600 * at) for at, (id_, title) in enumerate(TITLES.items())]


def detect(articles=NEWS, context=None, **settings):
    return STORIES.detect(articles, STORIES.configure(settings), context or Context())


def joined(stories):
    """The letters of each story that has more than one article."""
    letters = ("".join(sorted(id_[0] for id_ in story.article_ids)) for story in stories)
    return " ".join(sorted(found for found in letters if len(found) > 1))


@pytest.mark.parametrize("names", ["Kipchoge Кипчоге", "Chechnya Чечня Tchetchnia", "Philippos Φίλιππος"])
def test_a_name_sounds_alike_in_other_scripts(names):
    assert len({consonant_key(name) for name in names.split()}) == 1
    assert sound_key(names.split()[0]) == sound_key(names.split()[1])


@pytest.mark.parametrize("lang", ["given", None, "en", "de"])
def test_without_the_model_stories_meet_by_names_whatever_lang_says(lang):
    articles, context = [one._replace(lang=one.lang if lang == "given" else lang) for one in NEWS], Context()
    assert checked_languages(articles, silent) == [one.lang for one in NEWS]
    assert joined(detect(articles, context)) == "aaa bb cc"
    assert "by names, places and numbers. The multilingual model would join more" in context.findings["notes"][0]


def test_the_model_is_used_once_it_is_installed(encoder):
    with pytest.raises(models.MissingModel):
        detect(across_languages="model")
    context = Context()
    detect(context=context)
    models.install("multilingual", source=encoder)
    assert joined(detect(context=context)) == "aaa bb cc dd ee ff"
    assert context.findings["notes"] == [
        "Stories were matched across languages (ru, en, fr) with the multilingual model."
    ]
    assert joined(detect(context=context, across_languages="names")) == "aaa bb cc"
    assert context.findings["across_languages"] == "names"
    assert "bb" not in joined(detect(context=context, across_languages="off"))


def test_beyond_its_budget_the_model_reads_the_likeliest(encoder, monkeypatch):
    models.install("multilingual", source=encoder)
    monkeypatch.setattr(links, "MOST_ENCODED", 4)
    context = Context()
    assert joined(detect(context=context)) == "aaa bb cc"
    assert "read the likeliest" in context.findings["notes"][0]


@pytest.mark.parametrize("langs", [["en"], [None], ["en", "fr", "ru", None]])
def test_one_language_is_left_alone_however_it_is_labelled(encoder, langs):
    models.install("multilingual", source=encoder)
    english = [one for one in NEWS if one.lang == "en"]
    articles, context = [one._replace(lang=langs[at % len(langs)]) for at, one in enumerate(english)], Context()
    assert detect(articles, context) == detect(articles, across_languages="off")
    assert not context.findings


def test_a_few_labelled_foreign_articles_are_noticed_among_many():
    many = [Article(str(number), f"The council meets again on day {number}", lang="en") for number in range(3000)]
    assert not is_mixed(many)
    assert is_mixed([*many, NEWS[2]])


def test_odd_articles_each_get_one_story(encoder):
    models.install("multilingual", source=encoder)
    odd = [Article("empty"), Article("emoji", "🌊 \ud83c ²"), Article("post", text=TITLES["b-ru"] * 99, lang="??")]
    for articles in (NEWS + odd, [NEWS[0], NEWS[-1]], [one._replace(time=None) for one in NEWS]):
        assert sorted(id_ for story in detect(articles) for id_ in story.article_ids) == sorted(a.id for a in articles)


def test_broader_stories_contain_narrower_ones():
    context = Context()
    cuts = [[set(one.article_ids) for one in detect(context=context, breadth=b)] for b in np.linspace(-1, 1, 9)]
    for narrow, broad in pairwise(cuts):
        assert all(any(story <= other for other in broad) for story in narrow)


@pytest.mark.parametrize("breadth", [0, 1])
def test_new_articles_join_earlier_stories_which_stay_apart(breadth):
    earlier = [Candidate(("b-en",)), Candidate(("c-fr",)), Candidate(("c-ru",))]
    found = joined(detect(context=Context(named={"extends": earlier}), extends="earlier", breadth=breadth))
    assert "bb" in found
    assert "cc" not in found


def test_one_link_does_not_chain_two_groups():
    found = Links(np.array([0, 2, 1]), np.array([1, 3, 2]), np.array([0.9, 0.9, 0.8]))
    assert choose_joins(found, np.arange(4), np.zeros(4, bool)).chances.round(1).tolist() == [0.9, 0.9]


def test_no_cut_puts_two_closed_groups_together():
    tree = MergeTree(3, np.array([0]), np.array([1]), np.array([0.2]), np.array([1.0]))
    merged = with_merges(tree, Links(np.array([1]), np.array([2]), np.array([0.9])), np.array([True, False, True]))
    assert merged.cut(0.1).tolist() == [0, 1, 1]


def test_the_queue_asks_first_about_one_story_in_two_languages(encoder):
    models.install("multilingual", source=encoder)
    queue, asked = PairQueue(NEWS), []
    for _ in range(9):
        offer = queue.next()
        asked.append(NEWS[offer.left].id[0] + NEWS[offer.right].id[0])
        queue.tell(offer.left, offer.right, len(set(asked[-1])) == 1)
    assert {"aa", "bb", "cc", "dd", "ee", "ff"} <= set(asked)
