"""The register's steps, on events that are taken from runs, so that no detector has to run."""

import json
import shutil
from itertools import count
from random import Random

import pytest

from storyjudge import Candidate, Project, Scheme, Selection, StoryjudgeError
from storyjudge.kinds.events import EVENTS

LEEDS = {"place": [["Leeds"], ["England"], ["United Kingdom"]], "lat": 53.8, "lon": -1.55}
RUNS = count()


def take(project, **events):
    """take(project, abc={"killed": 3}) has an event of the articles a, b and c."""
    name, usual = f"found {next(RUNS)}", {"type": "flood", "date": "2026-03-01", **LEEDS}
    project.runs.add(name, EVENTS, [Candidate(tuple(ids), usual | values, 0.9) for ids, values in events.items()])
    return project.register.take(name)


def by_articles(project):
    return {"".join(sorted(event.article_ids)): event for event in project.register.events(rejected=True)}


def ids(project):
    return [event.details["id"] for _, event in sorted(by_articles(project).items())]


def reasons(project):
    return [entry.reason for entry in project.register.inbox()]


@pytest.fixture(autouse=True)
def no_detector(monkeypatch):
    monkeypatch.setattr("storyjudge.api.register.Register._reader", lambda *_: None)


@pytest.fixture
def kept(project):
    take(project, abc={"killed": 3}, de={"type": "fire", "killed": 1}, fgh={"type": "riot"})
    return project


@pytest.fixture
def copy(kept, tmp_path):
    with Project(shutil.copy(kept.path, tmp_path / "copy.storyjudge")) as other:
        yield other


def test_more_reports_keep_the_id_and_move_an_unchecked_toll(kept):
    before = ids(kept)
    outcome = take(kept, abcl={"killed": 5})
    assert (outcome.new, outcome.extended) == ([], before[:1])
    assert ids(kept) == before
    assert by_articles(kept)["abcl"].fields["killed"] == 5
    assert reasons(kept) == ["new"] * 3


@pytest.mark.parametrize(("is_taken", "killed"), [(True, 5), (False, 4)])
def test_later_evidence_is_only_suggested_and_asked_once(kept, is_taken, killed):
    flood = ids(kept)[0]
    kept.register.set(flood, {"killed": "4"}, by="Ana")
    assert "changed" not in reasons(kept)  # She knew that the detector said 3.
    take(kept, abcl={"killed": 5, "injured": 2})
    event = kept.register.event(flood)
    assert (event.fields["killed"], event.fields["injured"], event.details["set_by"]) == (4, 2, {"killed": "Ana"})
    assert kept.register.inbox()[0].says == "Reports now give killed 5; Ana has 4."
    kept.register.settle(flood, take=is_taken, by="Ben")
    take(kept, abckl={"killed": 5})
    assert kept.register.event(flood).fields["killed"] == killed
    assert "changed" not in reasons(kept)


def test_accepting_holds_every_value_and_names_alone_do_not_fill_the_inbox(kept):
    flood = ids(kept)[0]
    kept.register.accept(flood.lower(), by="Ana")
    take(kept, abcl={"killed": 3, "perpetrators": [["Somebody"]]})
    event = kept.register.event(flood)
    assert (event.fields["perpetrators"], "perpetrators" in event.details["set_by"]) == ([], False)
    assert "changed" not in reasons(kept)
    assert [one.says for one in kept.register.suggestions(flood)] == [
        "Reports now give perpetrators Somebody; Ana has none."
    ]


def test_a_rejected_event_stays_rejected_until_a_person_takes_it_back(kept):
    fire = ids(kept)[1]
    kept.register.reject(fire, by="Ana")
    assert len(kept.register.events()) == 2
    take(kept, del_={"type": "fire"})
    assert kept.register.event(fire).details["status"] == "rejected"
    assert "since Ana rejected it" in kept.register.inbox()[0].says
    kept.register.settle(fire, take=True, by="Ana")
    assert kept.register.event(fire).details["status"] == "accepted"


def test_an_editor_confirms_only_what_was_on_the_screen(kept):
    flood = ids(kept)[0]
    editor = kept.register.editor("Ana", kept.register.state())
    take(kept, abcl={"killed": 30})
    editor.accept(flood)
    assert kept.register.event(flood).fields["killed"] == 3
    assert reasons(kept)[0] == "changed"


def test_merging_keeps_both_ids_and_every_decision(kept):
    flood, fire, _ = ids(kept)
    kept.register.set(flood, {"killed": 4}, by="Ana")
    kept.register.set(fire, {"killed": 6, "injured": 9}, by="Ben")
    kept.register.merge(flood, fire, by="Ana", why="One night")
    event = kept.register.event(fire)
    assert (event.details["id"], event.article_ids) == (flood, tuple("abcde"))
    assert (event.fields["killed"], event.fields["injured"]) == (4, 9)
    assert kept.register.inbox()[0].says == "Ben had killed 6 instead."
    assert ["Ana", f"Merged {fire} into {flood}", "One night"] in [
        row.cells[3:] for row in kept.register.history(flood).rows
    ]


STEPS = {
    "accept": lambda r, a, b: r.accept(a, b, by="Ana"),
    "reject": lambda r, a, b: r.reject(a, by="Ana"),
    "set": lambda r, a, b: r.set(a, {"killed": 9, "type": "storm"}, by="Ana"),
    "parent": lambda r, a, b: r.set(a, parent=b, by="Ana"),
    "merge": lambda r, a, b: r.merge(a, b, by="Ana"),
    "split": lambda r, a, b: r.split(a, r.event(a).article_ids[:1], by="Ana"),
    "attach": lambda r, a, b: r.attach(a, ["l"], by="Ana"),
    "detach": lambda r, a, b: r.detach(a, r.event(a).article_ids[:1], by="Ana"),
    "add": lambda r, a, b: r.add({"type": "fire"}, ["k"], by="Ana"),
}


def shape(project):
    return {
        event.details["id"]: (
            sorted(event.article_ids),
            {name: value for name, value in event.fields.items() if value},
            *map(event.details.get, ("status", "parent", "set_by")),
        )
        for event in project.register.events(rejected=True)
    }


@pytest.mark.parametrize("step", STEPS)
def test_every_step_can_be_undone_after_a_restart_and_done_again(kept, step):
    before = shape(kept)
    STEPS[step](kept.register, *ids(kept)[:2])
    after = shape(kept)
    assert after != before
    with kept.reopen() as again:
        assert shape(again) == after
        again.register.undo(by="ana")
    assert shape(kept) == before
    for undo in [line for line in kept.register.history().records() if line["What"].startswith("Undid")]:
        kept.register.undo(undo["Step"], by="Ben")
    assert shape(kept) == after


def test_a_step_that_others_rest_on_is_not_undone_in_silence(kept):
    new = kept.register.split(ids(kept)[0], ["a"], by="Ana").details["id"]
    kept.register.accept(new, by="Ben")
    with pytest.raises(StoryjudgeError, match=r"First undo S\w+, by Ben"):
        kept.register.undo(by="Ana")


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (lambda r, a, b: r.accept("E0", by="Ana"), "no event 'E0'"),
        (lambda r, a, b: r.accept(a, by=" "), "Give your name"),
        (lambda r, a, b: r.set(a, {"dead": 3}, by="Ana"), "no field 'dead'"),
        (lambda r, a, b: r.set(a, {"killed": "many"}, by="Ana"), "killed must be a whole number"),
        (lambda r, a, b: r.set(a, {"lat": ""}, by="Ana"), "both lat and lon"),
        (lambda r, a, b: r.set(a, status="ok", by="Ana"), "A status is"),
        (lambda r, a, b: r.set(a, parent=a, by="Ana"), "part of itself"),
        (lambda r, a, b: r.set(a, {"place": "Springfield"}, by="Ana"), "Several places are called"),
        (lambda r, a, b: r.merge(a, a, by="Ana"), "Name another event"),
        (lambda r, a, b: r.split(a, "abc", by="Ana"), "Leave it at least one"),
        (lambda r, a, b: r.split(a, ["d"], by="Ana"), "has no article 'd'"),
        (lambda r, a, b: r.attach(a, ["z"], by="Ana"), "project has no article 'z'"),
        (lambda r, a, b: r.undo(by="Ana"), "no step to undo"),
        (lambda r, a, b: r.freeze("gold"), "Nobody has accepted"),
        (lambda r, a, b: r.take("run"), "a register holds events"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(kept, step, message):
    before = shape(kept)
    with pytest.raises(StoryjudgeError, match=message):
        step(kept.register, *ids(kept)[:2])
    assert shape(kept) == before


def test_a_new_place_never_keeps_the_old_point(kept):
    flood = ids(kept)[0]
    kept.register.set(flood, {"place": "Lyon"}, by="Ana")
    fields = kept.register.event(flood).fields
    assert (fields["place"][-1], round(fields["lat"])) == (["France"], 46)
    kept.register.set(flood, {"place": "Qwxz Farm"}, by="Ana")
    fields = kept.register.event(flood).fields
    assert (fields["place"], fields["lat"], fields["lon"]) == ([["Qwxz Farm"]], None, None)


def test_an_event_entered_by_hand_meets_its_likely_duplicate_once(kept):
    made = kept.register.add({"type": "Flood", "date": "2026-03-02", **LEEDS}, by="Ana").details["id"]
    entry = kept.register.inbox()[0]
    assert (entry.reason, entry.id, entry.other_id) == ("duplicate", made, by_articles(kept)["abc"].details["id"])
    kept.register.keep_apart(entry.id, entry.other_id, by="Ana")
    assert "duplicate" not in reasons(kept)


def test_two_copies_that_differ_overwrite_nothing(kept, copy):
    flood, fire, riot = ids(kept)
    kept.register.set(flood, {"killed": 14}, by="Ana")
    kept.register.merge(riot, fire, by="Ana")
    copy.register.set(flood, {"killed": 15, "injured": 2}, by="Ben")
    copy.register.reject(fire, by="Ben")  # As a duplicate, which must not reject the riot.
    kept.tasks.merge(copy.path)
    assert [kept.register.event(flood).fields[name] for name in ("killed", "injured")] == [14, 2]
    assert kept.register.event(riot).details["status"] == "proposed"
    assert [entry.says for entry in kept.register.inbox() if entry.says] == ["Ben had killed 15 instead."]
    kept.register.settle(flood, take=True, by="Ana")
    copy.tasks.merge(kept.path)
    assert copy.register.event(flood).fields["killed"] == 15
    assert "changed" not in reasons(copy)


@pytest.mark.parametrize("seed", range(6))
def test_copies_agree_after_any_steps_and_merging_both_ways(kept, copy, seed):
    random = Random(seed)
    for _ in range(20):
        project = random.choice([kept, copy])
        step = random.choice([*STEPS.values(), lambda r, a, b: r.undo(by="Ana")])
        try:
            step(project.register, *random.choices(sorted(shape(project)), k=2))
        except StoryjudgeError:
            continue
        with project.reopen() as again:
            assert shape(again) == shape(project)
    kept.tasks.merge(copy.path)
    copy.tasks.merge(kept.path)
    assert shape(kept) == shape(copy)
    assert [entry.says for entry in kept.register.inbox()] == [entry.says for entry in copy.register.inbox()]


def test_a_packet_comes_back_after_the_register_has_moved_on(kept, tmp_path):
    flood, fire, riot = ids(kept)
    kept.register.reject(riot, by="Ana")
    path = kept.register.write_packet(tmp_path / "out", "Ben")
    take(kept, abcl={"killed": 8})
    with Project(path) as packet:
        assert len(packet.register.events()) == 2
        packet.register.accept(flood, by="Ben")
        packet.register.split(fire, ["e"], by="Ben")
        with pytest.raises(StoryjudgeError, match="Ben's packet"):
            packet.register.accept(fire, by="Ana")
    assert "Merged 2 answers" in str(kept.tasks.merge(path))
    assert sorted(by_articles(kept)) == ["abcl", "d", "e", "fgh"]
    assert kept.register.inbox()[0].says == "Reports now give killed 8; Ben has 3."


def test_restoring_a_backup_loses_no_decision(kept):
    backup = kept.backups.make("by hand")
    take(kept, ijk={"type": "storm"})
    kept.register.accept(*ids(kept), by="Ana")
    after = shape(kept)
    kept.backups.restore(backup)
    assert shape(kept) == after


def test_removing_articles_spares_what_people_decided_on(kept):
    flood, fire, riot = ids(kept)
    kept.register.accept(flood, by="Ana")
    kept.articles.remove(Selection(source="outlet 1"))
    assert [kept.register.event(one).article_ids for one in (flood, fire, riot)] == [
        ("a", "b", "c"),
        ("e",),
        ("f", "h"),
    ]


def test_only_judged_and_latest_proposals_are_stored(kept):
    kept.register.accept(ids(kept)[0], by="Ana")
    for articles in ("abci", "abcij", "abcijk"):
        take(kept, **{articles: {"killed": len(articles)}})
    assert len(kept.register.state().proposals) == 4


def test_the_gold_has_only_what_people_checked(kept):
    flood, fire, _ = ids(kept)
    kept.register.accept(flood, by="Ana")
    kept.register.reject(fire, by="Ben")
    take(kept, abcl={"killed": 8})
    kept.register.freeze("checked")
    answers, coverage = kept.golds.contents("checked")
    assert [(one.article_ids, one.fields["killed"]) for one in answers] == [(tuple("abc"), 3)]
    assert "perpetrators" not in answers[0].fields
    assert coverage.articles == list("abcde")
    assert kept.evaluate(kept.runs.all()[1].name, "checked")["detection"]["precision"].value == 0.5


@pytest.mark.parametrize("name", ["out.jsonl", "out.csv"])
def test_an_export_has_ids_and_reads_back(kept, tmp_path, name):
    flood, fire, riot = ids(kept)
    kept.register.reject(fire, by="Ana")
    kept.register.set(flood, {"killed": 4}, by="Ana")
    assert kept.register.export(tmp_path / name) == 2
    kept.runs.import_file(tmp_path / name, "back")
    back = {one.details["id"]: (one.article_ids, one.fields.get("killed")) for one in kept.runs.candidates("back")}
    assert back == {flood: (tuple("abc"), 4), riot: (tuple("fgh"), None)}


def test_the_register_is_no_task(kept):
    assert kept.tasks.all() == []
    with pytest.raises(StoryjudgeError, match="has its own commands"):
        kept.agreement("Register of events")


def test_a_schemes_register_follows_its_revisions(project, tmp_path):
    def protests(**size):
        fields = [{"name": "status", "type": "choice", "labels": ["Banned", "Allowed"]}, {"type": "count", **size}]
        return Scheme.from_data({"name": "protests", "unit": "event", "field": fields})

    project.schemes.add(protests(name="size"))
    made = project.register.of("protests").add({"status": "banned", "size": "200-300"}, ["f"], by="Ana")
    project.schemes.add(protests(name="crowd", was="size"))
    assert project.register.event(made.details["id"]).fields == {"status": "Banned", "crowd": "200-300"}
    project.register.export(tmp_path / "out.jsonl")
    row = json.loads((tmp_path / "out.jsonl").read_text())
    assert (row["status"], row["register_status"]) == ("Banned", "accepted")
