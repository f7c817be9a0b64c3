"""What the pack format promises to languages other than English."""

import pytest

from storyjudge_engine.detectors.events.extraction import extract
from storyjudge_engine.detectors.events.fusion.arithmetic import total
from storyjudge_engine.detectors.events.grammar.pack import Pack, load_pack, pack_languages
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article

SOURCE = """
[writing]
head = "first"
fold = { "ё" = "е" }
prefixes = "و, ال"
spelled_numbers = "it"

[numbers]
"трое" = 3
"خمسة" = 5
"عشرون" = 20

[people]
person = "/persone, человек*, /أشخاص"
soldier = "soldato/soldati"

[words]
plus = "و"
dead = "mort(o|i|e), погиб*, قتل"
filler = "ال"

[[groups]]
people = ["@number? @person @word?"]

[patterns]
sure = ["{killed} [@dead]", "[@dead] {killed}"]
"""


def mentions(title, pack):
    return extract(Article("a", title), pack, 1).mentions


@pytest.mark.parametrize(
    ("title", "number", "quote"),
    [
        ("Quarantaquattro soldati italiani morti", 44, "Quarantaquattro soldati italiani morti"),
        ("Morte 1.200 persone", 1200, "Morte 1.200 persone"),
        ("ПОГИБЛИ ТРОЁ ЧЕЛОВЕК", 3, "ПОГИБЛИ ТРОЁ ЧЕЛОВЕК"),
        ("وقتل خمسة وعشرون أشخاص", 25, "قتل خمسة وعشرون أشخاص"),
    ],
)
def test_endings_prefixes_adjectives_and_clitics(title, number, quote):
    (found,) = mentions(title, Pack("xx", SOURCE))
    assert (found.role, found.number, title[found.start : found.end]) == ("killed", number, quote)


def test_a_bad_pattern_is_named():
    with pytest.raises(StoryjudgeError, match="no class is called @alive"):
        Pack("xx", SOURCE.replace("[@dead] {killed}", "[@alive] {killed}"))


@pytest.mark.parametrize("lang", pack_languages())
def test_every_pack_survives_odd_text(lang):
    text = f"{'9' * 5000} 2024-13-45 31/31/2020 ²³ \ud83c {'a, ' * 400}"
    extract(Article("a", text, text, "0001-01-01"), load_pack(lang), 20)


def test_a_narrower_class_adds_nothing_to_a_wider_one():
    title = (
        "One journalist was beaten to death and two soldiers died in clashes in which four civilians lost their lives"
    )
    assert total([one for one in mentions(title, load_pack("en")) if one.role == "killed"]) == 6
