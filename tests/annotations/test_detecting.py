import pytest

from storyjudge import Article, CandidateFilter, Project, Selection, StoryjudgeError
from storyjudge.kinds import CLUSTERING
from storyjudge.reports.exploring import Explorer
from storyjudge.store import streaming
from storyjudge_engine.detectors.stories import detector
from storyjudge_engine.registry import DETECTORS


def test_another_breadth_reuses_the_work_and_can_be_kept(demo, monkeypatch):
    narrower = demo.vary("stories", {"breadth": -1})
    monkeypatch.setattr(detector, "read_words", lambda *_: pytest.fail("the articles were read again"))
    assert len(narrower) > demo.runs.get("stories").size > len(demo.vary("stories", {"breadth": 1}))
    demo.save_varied("stories", {"breadth": -1}, "kept")
    assert demo.runs.candidates("kept") == narrower


def test_an_update_extends_stories_and_judgments_on_the_rest_carry_over(demo, judge, tmp_path):
    articles = demo.articles.select()
    with Project(tmp_path / "growing.storyjudge", create=True) as project:
        project.articles.add(articles[:120])
        project.detect("stories", "monday")
        project.tasks.create("monday", runs=["monday"], judges=["Ana"])
        judge(project, "monday", "Ana")
        project.articles.add(articles[120:])
        assert project.new_articles("monday") == 30
        project.update("monday", "tuesday")
        before, after = (
            [set(story.article_ids) for story in project.runs.candidates(run)] for run in ("monday", "tuesday")
        )
        assert sum(map(len, after)) == 150
        assert all(any(old <= new for new in after) for old in before)
        project.tasks.create("tuesday", runs=["tuesday"], judges=["Ana"])
        assert (
            project.tasks.session("tuesday", "Ana").answered
            == sum(len(story) > 1 and story in before for story in after)
            > 0
        )


def test_a_setting_that_names_a_gold_is_pinned_to_its_version(demo):
    run = demo.detect("stories", "taught", {"learn_from": "model-labelled"})
    assert run.provenance.settings["learn_from"] == "model-labelled@1"
    assert "not a fair test" in demo.evaluate("taught", "model-labelled").notes[0]
    with pytest.raises(StoryjudgeError, match="none is called 'absent'"):
        demo.detect("stories", "x", {"learn_from": "absent"})


@pytest.mark.parametrize("sweep", ["grid", "one-at-a-time"])
def test_tuning_chooses_on_one_half_and_its_winner_is_a_preset(demo, sweep):
    vary = {"threshold": [0.02, 0.2], "title_weight": ["1", "2"]}
    result = demo.tune("stories", "model-labelled", vary, {"method": "average", "threshold": 0.01}, sweep=sweep)
    trials = result.table().records()
    assert len(trials) == 5
    assert (trials[0]["Role"], trials[0]["threshold"]) == ("winner", "0.2")
    assert trials[0]["Choosing half"]["n"] + result["held_out"].n == demo.golds.get("model-labelled").size
    assert result["gain"].low > 0
    demo.presets.save("stories", "best", result["best"])
    assert demo.detect("stories", "tuned", preset="best").provenance.settings["threshold"] == 0.2


def test_tuning_refuses_to_show_the_detector_the_gold(demo):
    with pytest.raises(StoryjudgeError, match="would be shown"):
        demo.tune("stories", "model-labelled", {"breadth": [0.2]}, {"learn_from": "model-labelled"})


def test_a_detector_that_streams_finds_what_it_would_in_memory(demo, monkeypatch):
    monkeypatch.setattr(streaming, "_AT_ONCE", 7)
    english = Selection(lang="en")
    demo.detect("named-events", "streamed", selection=english)
    assert demo.runs.candidates("streamed") == DETECTORS["named-events"].detect(demo.articles.select(english)) != []


def test_a_story_has_a_typical_headline_terms_and_a_chart(project, stories):
    explorer, (flood, lone) = Explorer(project.articles, CLUSTERING), stories("abcl z")
    overview = explorer.overview(flood)
    assert overview.title.startswith("Flood")
    assert (overview.terms[0], overview.days, len(overview.sources)) == ("flood", "2026-03-01 to 2026-03-12", 3)
    assert explorer.chart(flood).series["In all"][1] == [1, 2, *[3] * 9, 4]
    project.articles.add([Article("z", "Undated")])
    assert explorer.chart(lone) is None
    assert explorer.matching([flood, lone], CandidateFilter("cup")) == [flood]
