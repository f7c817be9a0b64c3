"""Fits all the models of the event detector, each on what the earlier ones give."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.events.extractor import Extractor, Report
from storyjudge_engine.detectors.events.fusion.template import fill_template
from storyjudge_engine.detectors.events.incidents.confidence import confidence_features
from storyjudge_engine.detectors.events.incidents.finding import (
    WORTH_READING,
    find_mentions,
    first_impressions,
    impressions_of,
)
from storyjudge_engine.detectors.events.incidents.linking import is_worth_linking, link_mentions
from storyjudge_engine.detectors.events.incidents.mentions import IncidentMention
from storyjudge_engine.detectors.events.incidents.profiles import make_profiles
from storyjudge_engine.detectors.events.incidents.status import Impression, classified, status_features
from storyjudge_engine.detectors.events.settings import EventSettings
