"""The kinds of candidate. Each reads, writes, describes, compares and scores itself, in a module of its own."""

from storyjudge.kinds.base import Kind
from storyjudge.kinds.boundaries import BOUNDARIES
from storyjudge.kinds.bursts import BURSTS
from storyjudge.kinds.clustering import CLUSTERING
from storyjudge.kinds.events import EVENTS
from storyjudge.kinds.infobox import INFOBOX
from storyjudge.kinds.keyphrases import KEYPHRASES
from storyjudge.kinds.labels import LABELS
from storyjudge.kinds.lexicon import LEXICON
from storyjudge.kinds.named_events import NAMED_EVENTS
from storyjudge.kinds.places import PLACES
from storyjudge.kinds.relevance import RELEVANCE
from storyjudge.kinds.sources import SOURCES

KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in (
        *(CLUSTERING, LABELS, EVENTS, PLACES, KEYPHRASES, NAMED_EVENTS),
        *(BURSTS, BOUNDARIES, INFOBOX, SOURCES, RELEVANCE, LEXICON),
    )
}

__all__ = [
    "BOUNDARIES",
    "BURSTS",
    "CLUSTERING",
    "EVENTS",
    "INFOBOX",
    "KEYPHRASES",
    "KINDS",
    "LABELS",
    "LEXICON",
    "NAMED_EVENTS",
    "PLACES",
    "RELEVANCE",
    "SOURCES",
    "Kind",
]
