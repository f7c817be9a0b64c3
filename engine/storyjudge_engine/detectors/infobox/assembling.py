"""Makes an infobox of gathered entries: chooses them, and adds status, roles, connections and evidence."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from storyjudge_engine.detectors.infobox.entry import Entry, Mention
from storyjudge_engine.detectors.infobox.gathering import Gathered
from storyjudge_engine.detectors.infobox.name_types import checked_type
from storyjudge_engine.detectors.infobox.novelty import Background
from storyjudge_engine.detectors.infobox.roles import Role, co_occurring_role, described_role
from storyjudge_engine.detectors.infobox.settings import InfoboxSettings
from storyjudge_engine.detectors.keyphrases.tagging.phrases import singular
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.records import Candidate

_CONNECTIONS = 3
_EVIDENCE_ARTICLES, _EVIDENCE_AN_ARTICLE = 5, 2
# From this many articles up, one alone cannot make an entry.
_SEVERAL_FOR_A_CONCEPT, _SEVERAL_FOR_A_NAME = 3, 8
_EVERYDAY_PENALTY = 0.7  # For a phrase that is as common at other times as in the event.
_CONSIDERED = 600
_LEAST_SCORE = 0.02  # As a share of the best entry's.


def assemble(
    subject: str, read: int, gathered: Gathered, background: Background, settings: InfoboxSettings, progress: Progress
) -> Iterator[Candidate]:
    """`read` is the number of articles that the entries come from."""
    supported = [entry for entry in gathered.entries if _is_supported(entry, read)]
    shortlist = _balanced(_distinct((supported or gathered.entries)[:_CONSIDERED]), 2 * settings.entries + 10)
    shares, scores = {}, {}
    for entry in paced(shortlist, "Comparing with other times", progress, every=1):
        shares[entry.phrase] = background.share(entry)
        everyday = min(1, shares[entry.phrase] * read / len(entry.article_ids))
        scores[entry] = entry.score * (1 - _EVERYDAY_PENALTY * everyday)
    best = _balanced(sorted(shortlist, key=lambda entry: -scores[entry]), settings.entries)
    chosen = [
        replace(entry, type=checked_type(entry, progress), score=scores[entry])
        for entry in best
        if scores[entry] >= _LEAST_SCORE * scores[best[0]]
    ]
    names = [entry for entry in chosen if entry.type != "concept"]
    for entry in paced(chosen, "Finding roles", progress, every=1):
        role = _role(entry, gathered, settings)
        fields = {
            "subject": subject,
            "phrase": entry.phrase,
            "aliases": list(entry.aliases),
            "type": entry.type,
            "status": background.status(shares[entry.phrase]),
            "role": role.text if role else None,
            "connections": [other.phrase for other in _connected(entry, names)[:_CONNECTIONS]],
        }
        evidence = _evidence(entry, role)
        details = {"evidence": evidence, "support": len(entry.article_ids), "articles": read}
        ids = tuple(dict.fromkeys(span["article_id"] for span in evidence))
        yield Candidate(ids, fields, round(entry.score, 3), details | ({"role_basis": role.basis} if role else {}))


def _is_supported(entry: Entry, read: int) -> bool:
    if len(entry.article_ids) > 1 or read < _SEVERAL_FOR_A_CONCEPT:
        return True
    return entry.is_name and read < _SEVERAL_FOR_A_NAME and (len(entry.mentions) > 1 or " " in entry.phrase)


def _balanced(ranked: list[Entry], most: int) -> list[Entry]:
    """The best, with a quarter of the room kept for concepts. In a large event, names would crowd them out."""
    reserved = [entry for entry in ranked if not entry.is_name][: most // 4]
    kept = {*reserved, *[entry for entry in ranked if entry not in reserved][: most - len(reserved)]}
    return [entry for entry in ranked if entry in kept]


def _distinct(entries: Sequence[Entry]) -> list[Entry]:
    """Leaves out a concept that only shortens a better entry or lengthens a better phrase."""
    kept: dict[Entry, set[str]] = {}
    for entry in entries:
        stems = set(map(singular, entry.phrase.replace("-", " ").split()))
        if not any(_repeats(entry, stems, theirs) for theirs in kept.values()):
            kept[entry] = stems
    return list(kept)


def _repeats(entry: Entry, stems: set[str], better: set[str]) -> bool:
    lengthens = stems > better and len(better) > 1 and not entry.is_name
    return stems == better or (entry.type == "concept" and (stems < better or lengthens))


def _role(entry: Entry, gathered: Gathered, settings: InfoboxSettings) -> Role | None:
    if entry.type not in ("person", "organisation"):
        return None
    return (described_role if settings.roles == "described" else co_occurring_role)(entry, gathered)


def _connected(entry: Entry, others: Sequence[Entry]) -> list[Entry]:
    """Those that share its sentences, and to a lesser degree its articles. Being everywhere counts against one."""

    def strength(other: Entry) -> float:
        shared = len(entry.sentences & other.sentences) + 0.1 * len(entry.article_ids & other.article_ids)
        return float(shared / len(other.sentences) ** 0.3)

    return sorted((other for other in others if other is not entry and strength(other)), key=strength, reverse=True)


def _evidence(entry: Entry, role: Role | None) -> list[dict[str, Any]]:
    """The sentence that gave the role, then different sentences from the articles that say most about the entry."""
    by_article: dict[str, list[Mention]] = {}
    for mention in sorted(entry.mentions, key=lambda one: (one.use.passage.field == "text", one.use.first)):
        by_article.setdefault(mention.article.id, []).append(mention)
    fullest = sorted(by_article.values(), key=len, reverse=True)[: 3 * _EVIDENCE_ARTICLES]
    first = [role.mention] if role and role.mention else []
    spans: dict[str, dict[str, Any]] = {}
    shown: set[str] = set()
    for article, use in (*first, *(mention for found in fullest for mention in found[:_EVIDENCE_AN_ARTICLE])):
        start, end = use.passage.offsets(*use.passage.sentence(use.first))
        sentence = use.passage.text[start:end].rstrip()
        if sentence not in spans and len(shown | {article.id}) <= _EVIDENCE_ARTICLES:
            spans[sentence] = use.span(article.id) | {"sentence": [start, start + len(sentence)]}
            shown.add(article.id)
    return list(spans.values())
