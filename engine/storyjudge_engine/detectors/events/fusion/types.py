"""Gives an event its type from the taxonomy."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.evidence import Finding, Quote, prominence
from storyjudge_engine.detectors.events.incident_mention import IncidentMention
from storyjudge_engine.detectors.events.taxonomy import TYPES
from storyjudge_engine.detectors.events.wording import TYPE_NAMES

OTHER = "other"
_HINT = 0.4
_FOLLOW_UP = 0.2  # What a mention counts for although it reports nothing new.
_VAGUE = 0.6
_LEAST_GUESS = 0.25  # The chance that a type needs when no word names it.
_LISTED = 1.4  # A type that the pack finds named is not passed over for a wider one lightly.
_ALSO_COVERS = {
    "attack": ("killing", "armed conflict"),
    "killing": ("attack",),
    "accident": ("collapse", "poisoning", "stampede"),
}
_INHERITED = 1.0  # How much of a wider type's rank passes to a narrower one.
_HARMS = ("killed", "injured", "kidnapped", "displaced")
# For an event that no word gives a type. The first role found decides.
_BY_ROLE = {
    "kidnapped": "kidnapping",
    "killed": "casualties",
    "injured": "casualties",
    "displaced": "displacement",
    "arrested": "arrest",
}


def family(name: str) -> str:
    return TYPES.root(name) if name in TYPES else OTHER


def event_type(mentions: Sequence[IncidentMention], filled: Collection[str]) -> Finding[str]:
    """The type that the mentions' wording makes likeliest, unless a rule says otherwise."""
    listed = _listed_type([mention.report for mention in mentions], filled)
    chances: defaultdict[str, float] = defaultdict(float)
    for mention in mentions:
        for name, chance in mention.types.items():
            chances[name] += chance * (mention.reporting + _FOLLOW_UP)
    is_reported = any(mention.reporting > 0.5 for mention in mentions)
    if not chances or listed.value == "hostage release" or (listed.value == "arrest" and not is_reported):
        return listed
    if listed.value == "kidnapping" and "kidnapped" in filled and "killed" not in filled:
        return listed
    best = max(
        TYPE_NAMES,
        key=lambda name: _merit(name, chances, filled) * (_LISTED if name == listed.value and listed.quotes else 1),
    )
    related = sum(chance for name, chance in chances.items() if TYPES.is_a(name, best) or TYPES.is_a(best, name))
    quotes = [
        Quote(mention.article.id, signal)
        for mention in mentions
        for signal in mention.report.extraction.signals
        if signal.kind != "cue" and (TYPES.is_a(best, signal.name) or TYPES.is_a(signal.name, best))
    ]
    confidence = related / sum(chances.values())
    if not quotes and confidence < _LEAST_GUESS and listed.value in _BY_ROLE.values():
        return listed
    return Finding(best, confidence, quotes)


def _merit(name: str, chances: Mapping[str, float], filled: Collection[str]) -> float:
    """A wider type is worth less than the exact one, but more than a wrong guess at it."""
    covered = {name, *_ALSO_COVERS.get(name, ())} if name != "killing" or "killed" in filled else {name}
    vaguely = sum(chance for other, chance in chances.items() if any(TYPES.is_a(other, one) for one in covered))
    return (1 - _VAGUE) * chances.get(name, 0) + _VAGUE * vaguely


def _listed_type(reports: Sequence[Report], filled: Collection[str]) -> Finding[str]:
    """The type with the most words, where a narrower one also gets a wider one's. `filled` names the slots found."""
    ranks: defaultdict[str, float] = defaultdict(float)
    quotes = defaultdict(list)
    for article, extraction in reports:
        for signal in extraction.signals:
            if signal.kind != "cue":
                ranks[signal.name] += prominence(signal.sentence) * (1 if signal.kind == "type" else _HINT)
                quotes[signal.name].append(Quote(article.id, signal))
    boosted = {
        name: rank + _INHERITED * min(sum(ranks.get(wider, 0) for wider in TYPES.ancestors(name)), 3 * rank)
        for name, rank in ranks.items()
    }
    best = max(boosted, key=boosted.__getitem__, default="")
    roles = {mention.role for _, extraction in reports for mention in extraction.mentions if mention.number != 0}
    ruled = _by_rule(best, ranks, filled) or next((name for role, name in _BY_ROLE.items() if role in roles), "attack")
    related = sum(rank for name, rank in ranks.items() if TYPES.is_a(ruled, name) or name == best)
    return Finding(ruled, (related + 0.25) / (sum(ranks.values()) + 0.5), quotes.get(ruled) or quotes.get(best, []))


def _by_rule(best: str, ranks: dict[str, float], filled: Collection[str]) -> str:
    if "released" in filled and "killed" not in filled and ("kidnapped" in filled or best == "kidnapping"):
        return "hostage release"
    if "kidnapped" in filled and "killed" not in filled and family(best) in ("violence", OTHER):
        return "kidnapping"  # The gunmen who carry people off need not have fired.
    if "arrested" in filled and not any(slot in filled for slot in _HARMS) and ranks.get(best, 0) < 1:
        return "arrest"
    if best == "explosion" and ranks.get("bombing", 0) >= ranks[best] / 2:
        return "bombing"
    if best == "fire" and "arson" in ranks:
        return "arson"
    if not best and "killed" in filled and "perpetrators" in filled:
        return "killing"
    return best
