"""Every detector, by name."""

from storyjudge_engine.contract import Detector
from storyjudge_engine.detectors.boundaries.settings import BOUNDARIES
from storyjudge_engine.detectors.bursts.settings import BURSTS
from storyjudge_engine.detectors.dominant.settings import DOMINANT
from storyjudge_engine.detectors.events.settings import EVENTS
from storyjudge_engine.detectors.infobox.settings import INFOBOX
from storyjudge_engine.detectors.keyphrases.settings import KEYPHRASES
from storyjudge_engine.detectors.lexicon.settings import LEXICON
from storyjudge_engine.detectors.named_events.settings import NAMED_EVENTS
from storyjudge_engine.detectors.places.settings import PLACES
from storyjudge_engine.detectors.posts.settings import POSTS
from storyjudge_engine.detectors.sources.settings import SOURCES
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.errors import StoryjudgeError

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
