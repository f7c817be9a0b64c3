"""Every detector, by name."""

from storyjudge_engine.boundaries.settings import BOUNDARIES
from storyjudge_engine.bursts.settings import BURSTS
from storyjudge_engine.contract import Detector
from storyjudge_engine.dominant.settings import DOMINANT
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.events.settings import EVENTS
from storyjudge_engine.infoboxes.settings import INFOBOX, KEYPHRASES
from storyjudge_engine.lexicon.settings import LEXICON
from storyjudge_engine.named_events.settings import NAMED_EVENTS
from storyjudge_engine.places.settings import PLACES
from storyjudge_engine.posts.settings import POSTS
from storyjudge_engine.sources.settings import SOURCES
from storyjudge_engine.stories.settings import STORIES

DETECTORS = {
    detector.name: detector
    for detector in (
        STORIES,
        POSTS,
        EVENTS,
        PLACES,
        BOUNDARIES,
        LEXICON,
        BURSTS,
        NAMED_EVENTS,
        KEYPHRASES,
        INFOBOX,
        SOURCES,
        DOMINANT,
    )
}


def find_detector(name: str) -> Detector:
    if name not in DETECTORS:
        raise StoryjudgeError(f"No detector is called {name!r}. Choose from: {', '.join(DETECTORS)}.")
    return DETECTORS[name]
