"""The entries of an event's infobox."""

from collections.abc import Hashable
from types import MappingProxyType

from storyjudge.kinds.base import Kind
from storyjudge.measures.similarity import phrase_key, spellings
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.fields import Field, Phrases, Value
from storyjudge.model.items import Item
from storyjudge_engine.records import Candidate


class Infobox(Kind):
    name, noun, plural = "infobox", "infobox entry", "infobox entries"
    description = "The people, places, organisations and concepts that sum up an event."
    signature = ("subject", "phrase")
    fields = (
        Field("subject", "Infobox of", required=True),
        Field("phrase", "Entry", required=True),
        Phrases("aliases", "Also called"),
        Field("type", "Type"),
        Field("status", "Status"),
        Field("role", "Role"),
        Phrases("connections", "Connections"),
    )
    titled_by = ("phrase",)
    typed_by = "type"
    columns = MappingProxyType({"type": 11, "role": 18, "subject": 20})
    is_infobox = cites_examples = can_be_missed = True
    ways, ways_without_runs = ("form", "verdict"), ("form",)
    question = "Does this entry belong in the infobox?"

    def new_record(self, item: Item) -> dict[str, Value]:
        return {"subject": item.fields.get("subject")}

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.detection import Detections

        entries = Detections(self, contest, _names, lambda *_: 1, lambda e: (e.fields["subject"], e.fields["phrase"]))
        entries.report_found("Entries found")
        entries.score_matched("type", "status", "role")
        return entries.tally("entries", notes=["Entries match if they are of one subject, and share a name."])


def _names(entry: Candidate) -> list[Hashable]:
    names = spellings([entry.fields["phrase"], *entry.fields.get("aliases", [])])
    return [(phrase_key(entry.fields["subject"]), name) for name in names]


INFOBOX = Infobox()
