"""How `events` reads a sentence: clauses, roles, counts, days and types, on invented news."""

import pytest

from storyjudge_engine.detectors.events.extraction import extract
from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.arithmetic import total
from storyjudge_engine.detectors.events.fusion.conflicts import settle_roles
from storyjudge_engine.detectors.events.fusion.names import entities
from storyjudge_engine.detectors.events.grammar.pack import load_pack
from storyjudge_engine.records import Article

TUESDAY = "2026-03-10"


def read(text, lang="en"):
    article = Article(text, "", text, TUESDAY)
    return settle_roles([Report(article, extract(article, load_pack(lang), 20))])[0]


def named(slot, *texts, lang="en"):
    found = entities([read(text, lang) for text in texts], slot)
    return found.value if found else []


def count(text, role, lang="en"):
    return total([one for one in read(text, lang).extraction.mentions if one.role == role])


@pytest.mark.parametrize(
    ("lang", "text", "clauses"),
    [
        ("en", "Five dead after bus crash", [{5, "road accident"}]),
        ("en", "Fire kills 3 in Orvel, and a shooting in Kest leaves 2 dead", [{3, "fire"}, {2, "shooting"}]),
        ("en", "Two hurt in stabbing, years after bombing killed 30", [{2, "stabbing"}, {30, "bombing"}]),
        ("fr", "Un incendie fait 3 morts à Orvel ; une fusillade à Kest", [{3, "fire"}, {"shooting"}]),
        ("es", "Tiroteo con dos heridos donde un sismo dejó 30 muertos", [{2, "shooting"}, {30, "earthquake"}]),
    ],
)
def test_each_incident_of_a_sentence_has_its_clause(lang, text, clauses):
    mentions, signals, _ = read(text, lang).extraction
    facts = [(one.clause, one.number) for one in mentions]
    facts += [(one.clause, one.name) for one in signals if one.kind != "cue"]
    assert [{fact for clause, fact in facts if clause == number} for number in sorted(dict(facts))] == clauses


@pytest.mark.parametrize(
    ("lang", "text", "perpetrators"),
    [
        ("en", "Speaker Ida Voss demanded a briefing on the military strike that killed a rebel chief.", ["military"]),
        ("en", "A pilot opened fire, leaving three dead. A deputy shot and killed the gunman.", ["pilot"]),
        ("en", "A man was shot by police after he stabbed two people.", []),
        ("en", "Police shot and killed a cyclist.", ["Police"]),
        ("en", "The president attacked the rebels and blamed the governor.", []),
        ("en", "The rebels condemned the attack, which killed two farmers.", []),
        ("en", "The rebels did not kill the farmers.", []),
        ("en", "A man was charged with the murder of a farmer.", []),
        ("en", "A toddler shot himself with a pistol.", []),
        ("en", "A truck carrying soldiers fell into a gorge, killing 16.", []),
        ("en", "Members of Boko Haram killed nine fishermen.", ["Boko Haram"]),
        ("en", "Two nurses were abducted by suspected bandits.", ["suspected bandits"]),
        ("es", "Un sicario asesinó a dos comerciantes.", ["sicario"]),
        ("es", "La policía abate a un atacante.", []),
        ("fr", "Cinq élèves ont été enlevés par des séparatistes.", ["séparatistes"]),
        ("fr", "Le ministre dénonce des attaques terroristes.", []),
    ],
)
def test_a_perpetrator_is_named_only_if_the_text_says_so(lang, text, perpetrators):
    assert named("perpetrators", text, lang=lang) == [[name] for name in perpetrators]


def test_an_entity_has_one_spelling_which_is_the_fullest():
    assert named("victims", "Four other people were killed.", "People were killed.") == [["Four other people"]]
    assert named("victims", "A teenager was killed.", "A 16-year-old boy was killed.") == [["16-year-old boy"]]
    assert named("victims", "A teenager was killed.", "The fire killed Tam Orrin.") == [["Tam Orrin"]]


def test_people_whom_the_text_tells_apart_stay_apart():
    assert named("victims", "A driver and a passenger were killed.") == [["driver"], ["passenger"]]
    assert named("victims", "A man was killed. A woman was injured.") == [["man"], ["woman"]]


def test_a_relative_or_a_home_town_is_not_the_victim():
    assert named("victims", "Senator Ida Voss's husband died in a crash.") == [["Senator Ida Voss's husband"]]
    assert named("victims", "A boy from Kest County was wounded.") == [["boy from Kest County"]]


@pytest.mark.parametrize(
    ("lang", "text", "role", "number"),
    [
        ("en", "It follows one death and nearly 150 hospitalizations.", "killed", 1),
        ("en", "It follows one death and nearly 150 hospitalizations.", "injured", 150),
        ("en", "800 people missing and feared dead after floods", "killed", 0),
        ("en", "Eighteen people are dead and 200 more are feared dead.", "killed", 18),
        ("en", "Two more people died, bringing the death toll to nine.", "killed", 9),
        ("en", "Three nurses, two men and one woman, were kidnapped.", "kidnapped", 3),
        ("en", "Four nurses were ambushed and kidnapped near Kest.", "kidnapped", 4),
        ("en", "Four nurses were detained by rebels.", "kidnapped", 4),
        ("en", "Eight nurses (7 local, 1 foreign) were killed.", "killed", 8),
        ("en", "One nurse was killed and two nurses died in the fire.", "killed", 3),
        ("en", "One guard was injured in the blast. He died the next day.", "injured", 0),
        ("en", "A guard was shot and killed not far from his home.", "killed", 1),
        ("en", "Rebels kill between 26 and 32 civilians", "killed", 26),
        ("en", "Troops neutralise 23 terrorists in Kest", "killed", 23),
        ("en", "Troops neutralise a rebel camp in Kest", "killed", 0),
        ("fr", "Séisme : 12 morts et 338 000 personnes déplacées", "displaced", 338_000),
        ("fr", "Séisme : 1 338 000 personnes déplacées", "displaced", 1_338_000),
        ("fr", "Naufrage : 60 personnes disparues et présumées mortes", "killed", 0),
        ("fr", "Des miliciens tuent neuf déplacés", "killed", 9),
        ("es", "Triple homicidio en Orvel", "killed", 3),
        ("it", "Lite in stazione: uno dei due muore", "killed", 1),
    ],
)
def test_counts(lang, text, role, number):
    assert count(text, role, lang) == number


@pytest.mark.parametrize(
    ("lang", "text", "days"),
    [
        ("en", "Two were killed on the 12th of October 2003.", ["2003-10-12"]),
        ("en", "Two were killed on March 2nd.", ["2026-03-02"]),
        ("en", "Wednesday Briefing: 300 dead in floods", []),
        ("en", "Schools will reopen on Friday after Sunday's flood.", ["2026-03-08"]),
        ("en", "He will be tried for the shooting on Friday.", ["2026-03-06"]),
        ("fr", "Attaque : 30 morts, des vols seront organisés vendredi", []),
        ("fr", "Attaque le 1er mars", ["2026-03-01"]),
        ("es", "Tiroteo en Santo Domingo", []),
    ],
)
def test_days(lang, text, days):
    assert [one.day for one in read(text, lang).extraction.days] == days


@pytest.mark.parametrize(
    ("lang", "text", "name"),
    [
        ("en", "Matatu carrying traders overturns, nine dead", "road accident"),
        ("es", "Bus con turistas cae a un barranco y mueren 24 pasajeros", "road accident"),
        ("fr", "Un mur de l'école s'écroule : quatre morts", "collapse"),
        ("it", "Camion carico di legna investe i passanti: due morti", "road accident"),
        ("pt", "Jato com oito pessoas cai: oito mortos", "air accident"),
        ("ru", "Лодка с туристами перевернулась, двое погибли", "shipwreck"),
        ("ar", "مقتل 3 في انهيار جزء من مبنى", "collapse"),
    ],
)
def test_two_words_apart_name_a_type(lang, text, name):
    assert name in [one.name for one in read(text, lang).extraction.signals if one.kind == "type"]


def test_two_words_are_only_a_hint_without_victims():
    signals = read("Car sales plunge").extraction.signals
    assert [(one.kind, one.name) for one in signals] == [("hint", "road accident")]
