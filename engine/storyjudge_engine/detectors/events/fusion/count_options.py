"""Describes each possible value of a count for the learned fusion.

No feature is a word, or a number's size beyond 0, 1 and more: the same weights serve every language, and
an earthquake as well as a shooting.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import dropwhile
from math import log

from storyjudge_engine.detectors.events.extraction import LEAD, TITLE
from storyjudge_engine.detectors.events.extractor import Report
from storyjudge_engine.detectors.events.fusion.evidence import Quote, prominence
from storyjudge_engine.detectors.events.fusion.figures import Figure, each_articles_own, weight
from storyjudge_engine.detectors.events.fusion.scorer import Features
from storyjudge_engine.detectors.events.taxonomy import TYPES

# A "deadly shooting" has a victim though no phrase names one. Wider disasters and wars seldom have just one.
_IMPLYING_CUES = {"killed": ("death",), "injured": ("injury", "survival", "hospital")}
_ONE_VICTIM_TYPES = ("shooting", "stabbing", "killing", "road accident", "fire")
_LEAST_SHARE = 0.25
_MOST_OPTIONS = 12


def implied_victim(reports: Sequence[Report], slot: str) -> list[Quote]:
    """The words that suggest one victim."""
    signals = [Quote(article.id, signal) for article, extraction in reports for signal in extraction.signals]
    names = {signal.name for report in reports for signal in report.extraction.signals if signal.sentence <= LEAD}
    if not any(TYPES.is_a(name, narrow) for name in names for narrow in _ONE_VICTIM_TYPES):
        return []
    cues = _IMPLYING_CUES.get(slot, ())
    quotes = [quote for quote in signals if getattr(quote.span, "name", "") in cues]
    # Had someone died, more than a stray one of many reports would say so.
    return quotes if len({quote.article_id for quote in quotes}) >= _LEAST_SHARE * len(reports) else []


def story_features(reports: Sequence[Report]) -> Features:
    """For each cue and role, how prominent it is in the average article and at most."""
    features: defaultdict[str, float] = defaultdict(float)
    for _, extraction in reports:
        own: defaultdict[str, float] = defaultdict(float)
        for signal in extraction.signals:
            if signal.kind == "cue":
                own[f"cue {signal.name}"] = max(own[f"cue {signal.name}"], prominence(signal.sentence))
                own[f"cues {signal.name}"] = min(own[f"cues {signal.name}"] + 0.2, 1)
            elif signal.sentence <= LEAD:
                own[f"family {TYPES.root(signal.name)}"] = 1
        for mention in extraction.mentions:
            if mention.number != 0 and mention.role not in ("target", "weapon", "released", "displaced"):
                name = f"role {mention.role}"
                own[name] = max(own[name], weight(mention))
        for name, value in own.items():
            features[name] += value / len(reports)
            features[f"top {name}"] = max(features[f"top {name}"], value)
    features["single"] = 1 / len(reports)
    features["headlines"] = sum(not report.article.text for report in reports) / len(reports)
    return features


def count_options(
    reports: Sequence[Report], slot: str, found: Sequence[Figure], killed: int, story: Features, trust: Sequence[float]
) -> dict[int, Features]:
    """0 is always an option, and stands for "not reported" too."""
    by_value: defaultdict[int, list[Figure]] = defaultdict(list)
    for figure in found:
        by_value[figure.value].append(figure)
    support = {value: sum(figure.weight for figure in same) for value, same in by_value.items()}
    strongest = {value: max(figure.weight for figure in same) for value, same in by_value.items()}
    values = {0, *sorted(support, key=support.__getitem__)[-_MOST_OPTIONS:]}
    if implied_victim(reports, slot):
        values.add(1)
    own = each_articles_own(found)
    late = own[len(own) * 2 // 3 :]
    vague = [weight(m) for _, extraction in reports for m in extraction.mentions if m.role == slot and m.number is None]
    shared = {**story, f"slot {slot}": 1.0, "vague": max(vague, default=0), "killed": min(killed, 2) / 2}
    options: dict[int, Features] = {}
    most_trust = max(trust)
    for value in sorted(values):
        larger = [other for other in support if other > value]
        smaller = [other for other in support if 0 < other < value]
        options[value] = {
            **shared,
            **_support(by_value.get(value, []), len(reports)),
            "zero": value == 0,
            "one": value == 1,
            "as killed": value == killed > 0,
            "share": support.get(value, 0) / (sum(support.values()) + 0.1),
            "own": sum(figure.value == value for figure in own) / len(reports),
            "latest own": bool(own) and own[-1].value == value,
            "late share": sum(figure.value == value for figure in late) / (len(late) + 0.5),
            "later than smaller": _later_share(value, own),
            "doubted": most_trust - max((trust[one.report] for one in by_value.get(value, [])), default=most_trust),
            "leap": _leap(value, own),
            "earliest own": bool(own) and own[0].value == value,
            "larger": max((strongest[other] for other in larger), default=0),
            "larger share": sum(support[other] for other in larger) / (sum(support.values()) + 0.1),
            "smaller": max((strongest[other] for other in smaller), default=0),
            "largest": not larger,
        }
    # What a funeral or a hospital says about "none" differs from slot to slot.
    options[0] = {**options[0], **{f"no {slot}: {name}": value for name, value in shared.items()}}
    return options


def _leap(value: int, own: Sequence[Figure]) -> float:
    """From 0 to 1, as a figure is from three to a hundred times the next one that any other report gives."""
    below = max((figure.value for figure in own if figure.value < value), default=0)
    is_lone = sum(figure.value == value for figure in own) < 2
    return min(max(log(value / below / 3) / log(33), 0), 1) if below and is_lone else 0


def _later_share(value: int, own: Sequence[Figure]) -> float:
    """Of the reports since the first with this figure, the share that give no smaller one. Tolls rise."""
    since = list(dropwhile(lambda figure: figure.value != value, own))
    return sum(figure.value >= value for figure in since) / (len(since) + 1)


def _support(same: Sequence[Figure], size: int) -> Features:
    features: defaultdict[str, float] = defaultdict(float)
    if not same:
        return features
    for figure in same:
        first = min(mention.sentence for mention in figure.mentions)
        place = "title" if first == TITLE else "lead" if first <= LEAD else "body"
        features[figure.way] = max(features[figure.way], figure.weight)
        features[f"{figure.way} in {place}"] = min(features[f"{figure.way} in {place}"] + 1 / size, 2)
    best = max(same, key=lambda figure: figure.weight)
    for mention in best.mentions:
        for mark in mention.marks:
            features[f"mark {mark}"] += 1 / len(best.mentions)
    return {
        **features,
        "reliability": min(mention.reliability for mention in best.mentions),
        "phrases": min(len(best.mentions) - 1, 2) / 2,
        "sentences": min(len({mention.sentence for mention in best.mentions}) - 1, 2) / 2,
        "articles": len({figure.report for figure in same}) / size,
        "repeats": min(len(same) - 1, 5) / 5,
    }
