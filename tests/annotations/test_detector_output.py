"""What detectors find, as a project shows, corrects and scores it."""

from dataclasses import replace

import pytest

from storyjudge import Candidate, CandidateFilter, StoryjudgeError
from storyjudge.kinds import KINDS
from storyjudge.model.keywords import keywords_in

SUMMER = [{"from": "2025-06", "to": "2025-08"}]
EVENTS = [
    Candidate(("a",), {"name": "Halcyon Cup", "durations": SUMMER}),
    Candidate(("d",), {"name": "Lantern Day", "durations": [{"from": "2025-11", "to": "2025-11"}]}),
]


def test_a_judge_corrects_durations_and_the_run_is_scored_on_them(project):
    project.runs.add("events", KINDS["named-events"], EVENTS, {})
    project.tasks.create("t", runs=["events"], way="form", judges=["Ana"])
    session = project.tasks.session("t", "Ana")
    with pytest.raises(StoryjudgeError, match="durations must be months like"):
        session.answer("Yes", durations="2025-09 to 2025-07")
    while session.item:
        session.answer("Yes", durations="2025-08 to 2025-09; 2026-06-14")
    project.golds.build("t", "gold")
    result = project.evaluate("events", "gold")
    assert result["durations_overlap"].value == 0.5
    assert (result["months"]["precision"].value, result["months"]["recall"].value) == pytest.approx((1 / 4, 1 / 6))


def test_durations_that_an_earlier_release_stored_are_shown_exported_and_scored(project, write, tmp_path):
    old = [
        replace(one, fields={"name": one.fields["name"]}, details={"durations": kept})
        for one, kept in zip(EVENTS, (SUMMER, "autumn"), strict=True)
    ]
    run = project.runs.add("old", KINDS["named-events"], old, {})
    assert [fact.value for fact in project.explorer(run).infobox(old[0])] == ["2025-06 to 2025-08"]
    project.runs.export("old", tmp_path / "old.csv")
    assert all(said in (tmp_path / "old.csv").read_text() for said in ("2025-06 to 2025-08", "autumn"))
    project.golds.import_file(write("g.csv", "name,durations\nHalcyon Cup,2025\nLantern Day,2025-11\n"), "gold")
    assert project.evaluate("old", "gold")["durations_overlap"].value == 0.5


def test_a_burst_goes_by_a_headline_and_judges_see_its_terms(project):
    days = {"start": "2026-03-04", "end": "2026-03-05"}
    bursts = [Candidate(("d", "e"), {"terms": ["fire", "Leeds"], **days}), Candidate((), {"terms": ["cup"], **days})]
    explorer = project.explorer(project.runs.add("bursts", KINDS["bursts"], bursts, {}))
    assert [explorer.overview(burst).title for burst in bursts] == ["Fire report d", "cup"]
    assert explorer.infobox(bursts[0])[0].value == "fire; Leeds"
    assert [explorer.matching(bursts, CandidateFilter(word)) for word in ("fire", "cup")] == [bursts[:1], bursts[1:]]


def test_dominance_is_the_share_in_the_gold(project, write):
    project.runs.import_file(write("r.csv", "item,label\na,1\nb,1\nc,1\nd,0\n"), "found")
    project.golds.import_file(write("g.csv", "item,label\na,1\nb,0\nc,0\nd,0\n"), "gold")
    result = project.evaluate("found", "gold")
    assert (result["dominance"].value, result["predicted_share"].value) == (0.25, 0.75)


@pytest.mark.parametrize(
    "columns",
    [{"Keywords": "flood, Leeds,flood"}, {"meta_keywords": "['flood', 'Leeds']"}, {"keywords": ["flood", "Leeds", 3]}],
)
def test_keywords_as_files_give_them(columns):
    assert keywords_in(columns | {"author": "Ana"}) == ["flood", "Leeds"]


def test_the_keywords_of_a_saved_page_reach_the_key_phrases(empty, write):
    head = '<meta name="Keywords" content="Bank of Arden, Weather desk, breaking news">'
    text = "<p>The river rose through the night, and water filled the vaults of the Bank of Arden by morning.</p>"
    page = f"<html><head>{head}</head><body><article><h1>River floods the town</h1>{text * 3}</article></body></html>"
    empty.articles.import_files(write("a.html", page))
    found = {}
    for method in ("learned", "thesis"):
        empty.detect("keyphrases", method, {"method": method})
        (candidate,) = empty.runs.candidates(method)
        found[method] = {"Bank of Arden", "Weather desk", "breaking news"} & set(candidate.fields["keyphrases"])
        assert {span["field"] for span in candidate.details["evidence"]} <= {"title", "text"}
    assert found == {"learned": {"Bank of Arden"}, "thesis": {"Bank of Arden", "Weather desk"}}
