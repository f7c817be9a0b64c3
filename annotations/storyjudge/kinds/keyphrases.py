"""Key-phrases: a ranked list for each article."""

from collections.abc import Sequence
from dataclasses import replace
from types import MappingProxyType

from storyjudge.kinds.base import CORRECTED, Kind, Marked
from storyjudge.measures.similarity import phrase_key
from storyjudge.measures.tally import Contest, Tally
from storyjudge.model.fields import Phrases
from storyjudge.model.labels import label_key
from storyjudge.model.results import Case, Correction
from storyjudge_engine.records import Candidate


class Keyphrases(Kind):
    name, noun, plural = "keyphrases", "list of key-phrases", "lists of key-phrases"
    description = "The few phrases that sum up each article."
    signature = ("article_id", "keyphrases")
    fields = (Phrases("keyphrases", "Key-phrases"),)
    columns = MappingProxyType({"keyphrases": 45})
    ways, ways_without_runs = ("form", "verdict", "marking"), ("form", "marking")
    question = "Do these phrases sum up the article?"
    span_label = "Keyphrase"
    has_cutoff = True

    def from_marks(self, marked: Marked) -> list[Candidate]:
        found = []
        for article, marks in marked.items():
            phrases = {label_key(mark.surface): mark.surface for mark, _ in marks}
            found.append(
                Candidate((article,), {"keyphrases": list(phrases.values())}, None, marks[0][1] if marks else {})
            )
        return found

    def corrected(self, gold: Sequence[Candidate], corrections: Sequence[Correction]) -> list[Candidate]:
        """A correction names only the phrases that come or go."""
        lists = {answer.article_ids: answer for answer in gold}
        for correction in corrections:
            for change in (*correction.add, *correction.remove):
                before, named = lists[change.article_ids].fields["keyphrases"], change.fields["keyphrases"]
                if change in correction.add:
                    after = list(dict.fromkeys([*before, *named]))
                else:
                    after = [phrase for phrase in before if phrase not in named]
                lists[change.article_ids] = Candidate(change.article_ids, {"keyphrases": after}, details=CORRECTED)
        return list(lists.values())

    def score(self, contest: Contest) -> Tally:
        from storyjudge.kinds.scoring.detection import FALSE_ALARMS, MISSES
        from storyjudge.kinds.scoring.rankings import Queries

        queries = Queries(contest)
        lists = {found.article_ids[0]: found.fields["keyphrases"] for found in reversed(contest.found) if found.fields}
        for answer in contest.gold:
            article = answer.article_ids[0]
            ours = {phrase_key(phrase): phrase for phrase in lists.get(article, [])}
            theirs = {phrase_key(phrase): phrase for phrase in answer.fields["keyphrases"]}
            queries.add(article, [key in theirs for key in ours], [1] * len(theirs))
            for key in list(ours)[: contest.cutoff]:
                if key not in theirs:
                    fix = Correction("Add it to the gold", add=[Candidate((article,), {"keyphrases": [ours[key]]})])
                    case = Case(ours[key], "Only the run has this", {"": [article]}, fix=fix)
                    queries.sheet.mistake(FALSE_ALARMS, article, case)
            for key in sorted(theirs.keys() - ours.keys()):
                fix = Correction("Remove it from the gold", [replace(answer, fields={"keyphrases": [theirs[key]]})])
                case = Case(theirs[key], "Only the gold has this", {"": [article]}, fix=fix)
                queries.sheet.mistake(MISSES, article, case)
        note = "Phrases match whatever their letter case, punctuation, English articles or plural s."
        return queries.tally("articles", "f1_at_k", (len(lists.keys() & contest.articles()), len(lists)), note)


KEYPHRASES = Keyphrases()
