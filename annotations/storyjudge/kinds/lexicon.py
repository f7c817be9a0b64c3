"""Words and patterns for a team's scheme, or for a language pack."""

from collections.abc import Sequence
from types import MappingProxyType

from storyjudge.kinds.base import Kind, ReadArticles
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.coverage import Coverage
from storyjudge.model.fields import Field
from storyjudge.model.items import Description, Item
from storyjudge_engine.records import Candidate


class Lexicon(Kind):
    name, noun, plural = "lexicon", "lexicon entry", "lexicon entries"
    description = "Words and patterns that help to find events, such as names of weapons."
    signature = ("lang", "category", "entry")
    fields = (
        Field("lang", "Language", required=True),
        Field("category", "Class", required=True),
        Field("entry", "Entry", required=True),
        Field("scheme", "Scheme"),  # Empty for an entry of a language pack.
    )
    titled_by = ("entry",)
    columns = MappingProxyType({"meaning": 34, "category": 16, "lang": 8, "Score": 6})
    question = "Does this entry belong in its class?"
    grows = has_cutoff = True

    def item(self, candidate: Candidate, description: Description, with_evidence: bool) -> Item:
        if with_evidence and (meaning := candidate.details.get("meaning")):
            description = description._replace(title=str(meaning))  # An entry is written in a notation.
        return super().item(candidate, description, with_evidence)

    def examples(self, gold: Sequence[Candidate], coverage: Coverage, read: ReadArticles) -> Sequence[Candidate]:
        """The entries for language packs, so that one gold can hold those of schemes too."""
        return [entry for entry in gold if not entry.fields.get("scheme")]

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.rankings import score_list

        return score_list(self, contest)


LEXICON = Lexicon()
