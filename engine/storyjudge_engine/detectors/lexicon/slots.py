"""Proposes the patterns that lead to a field's known values, or are worded like its accepted patterns."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from storyjudge_engine.detectors.lexicon.proposals import EXAMPLES, Proposal
from storyjudge_engine.detectors.patterns.entries import ANY_TRIGGER, GAP, TRIGGER, Entry, Pattern, Phrase, is_word
from storyjudge_engine.detectors.patterns.reader import LONGEST_GAP, Reader, Use, filler, is_plain
from storyjudge_engine.detectors.patterns.sentences import Sentence
from storyjudge_engine.learning.arrays import Floats, unit_rows
from storyjudge_engine.learning.sampling import evenly_spaced
from storyjudge_engine.progress import Progress, paced
from storyjudge_engine.text.dates import written_day
from storyjudge_engine.text.embeddings import embed
from storyjudge_engine.text.terms import count_terms
from storyjudge_engine.text.wording import is_content
from storyjudge_engine.text.words import lower

_LONGEST = 3  # Elements beside the slot.
_TELLING = 10  # A smaller figure recurs in a day's news by chance.
_BREVITY = 0.9  # For each element. Of two patterns that fare alike, the shorter finds more.
_LEAST_SCORE = 0.01

Coded = Mapping[str, Sequence[Mapping[str, Any]]]  # The records that cite each article.


def _key(use: Use) -> tuple[int, int]:
    return id(use.sentence), use.places[0]


def propose_patterns(
    reader: Reader,
    sentences: Sequence[Sentence],
    coded: Coded,
    with_meaning: bool,
    is_new: Callable[[Entry], bool],
    progress: Progress,
) -> dict[str, list[Proposal]]:
    """For each field, best first."""
    known, read = _known_values(reader, sentences, coded, progress)
    found: dict[str, list[Proposal]] = {}
    for type_ in dict.fromkeys(reader.categories.slots.values()):
        fields = [field for field, other in reader.categories.slots.items() if other == type_]
        uses = _uses(type_, sentences, progress)
        if not uses:
            continue
        merits = np.array([[_confirmed(some, known[field]) for field in fields] for some in uses.values()])
        wording = _wording(list(uses), fields, reader) if with_meaning else np.zeros_like(merits)
        if type_ != "count":
            merits += _kinship(list(uses.values()), [known[field] for field in fields]) if with_meaning else 0
            # A name stands beside all sorts of words, so that says little about a pattern without a trigger.
            has_trigger = [any(map(some[0].sentence.is_trigger, some[0].extent)) for some in uses.values()]
            merits *= np.maximum(np.array(has_trigger)[:, None], wording**2 + 0.1)
        merits += wording**2 * (0.3 + merits)
        scored = defaultdict[str, list[tuple[float, Pattern, list[Use]]]](list)
        for (pattern, matches), merit in zip(uses.items(), merits, strict=True):
            new = [use for use in matches if _key(use) not in read]
            score = merit.max() * len(new) / (len(new) + 6) * _BREVITY ** len(pattern.elements)
            if score >= _LEAST_SCORE:
                scored[fields[merit.argmax()]].append((float(score / (1 + score)), pattern, new))
        found |= {field: list(_distinct(field, scored[field], is_new)) for field in fields}
    return found


def _scopes(sentence: Sentence, value: Any) -> Iterator[tuple[str, str]]:
    """Where a value keeps its role: a figure in its article and perhaps its day, and a name anywhere."""
    if isinstance(value, str) and not value[0].isdecimal():
        yield "", lower(value)
    else:
        yield sentence.article.id, str(value)
        if isinstance(value, int) and value >= _TELLING and (day := written_day(sentence.article)):
            yield day, str(value)


def _known_values(
    reader: Reader, sentences: Sequence[Sentence], coded: Coded, progress: Progress
) -> tuple[dict[str, set[tuple[str, str]]], set[tuple[int, int]]]:
    """Each field's values, whether coded or read by its patterns; and where those patterns read them."""
    known, read = defaultdict[str, set[tuple[str, str]]](set), set[tuple[int, int]]()
    for sentence in paced(sentences, "Reading with the accepted patterns", progress):
        for finding in reader.findings(sentence):
            if finding.field in reader.categories.slots:
                known[finding.field].update(_scopes(sentence, finding.value))
                read.update((id(sentence), at) for at in finding.places)
        for record in coded.get(sentence.article.id, ()):
            for field in reader.categories.slots:
                value = record.get(field)
                for one in [name for names in value for name in names] if isinstance(value, list) else [value]:
                    known[field].update(_scopes(sentence, one) if one else ())
    return known, read


def _confirmed(uses: Sequence[Use], known: set[tuple[str, str]]) -> float:
    """The share of a pattern's distinct values that the field is known to have, drawn towards 0 if they are few."""
    values = {tuple(_scopes(use.sentence, use.value)) for use in uses}
    hits = sum(not known.isdisjoint(scopes) for scopes in values)
    return max(0, hits - 1) / (len(values) + 2)


def _uses(type_: str, sentences: Sequence[Sentence], progress: Progress) -> dict[Pattern, list[Use]]:
    """Every pattern that stands beside a possible value in two articles."""
    uses = defaultdict[Pattern, list[Use]](list)
    for sentence in paced(sentences, "Looking for patterns", progress):
        for step in (1, -1):
            edges = (
                [places[::step][-1] for places in sentence.numbers] if type_ == "count" else range(len(sentence.words))
            )
            for edge in edges:
                contexts = list(_contexts(sentence, edge + step, step, may_skip=type_ == "count"))
                if contexts and (use := filler(type_, sentence, edge, -step)):
                    for elements, last in contexts:
                        # In "a strike over pay", the pattern is "strike over X", and not "strike X".
                        if edge in use.places or not is_content(sentence.words[edge + step], sentence.lang):
                            uses[Pattern(elements, step)].append(use.reaching(last))
    return {pattern: some for pattern, some in uses.items() if len({use.sentence.article.id for use in some}) > 1}


def _contexts(sentence: Sentence, first: int, step: int, may_skip: bool) -> Iterator[tuple[Phrase, int]]:
    """The runs of words that reach out to a trigger or to a word with a meaning, each with its last place."""
    elements: list[str] = []
    for at in range(first, first + (LONGEST_GAP + 1) * step, step):
        if not is_plain(sentence, at) or sentence.is_name(at):
            return
        word = sentence.words[at]
        if sentence.is_trigger(at) and elements[-1:] == [ANY_TRIGGER]:
            return
        elements.append(ANY_TRIGGER if sentence.is_trigger(at) else word)
        if sentence.is_trigger(at) or is_content(word, sentence.lang):
            is_whole = range(at, at + 1) in sentence.triggers  # Then it may also stand for itself.
            for last in (ANY_TRIGGER, word) if is_whole else elements[-1:]:
                if len(elements) <= _LONGEST:
                    yield (*elements[:-1], last), at
                if may_skip:
                    yield (GAP, last), at


def _kinship(uses: Sequence[Sequence[Use]], known: Sequence[set[tuple[str, str]]]) -> Floats:
    """For each pattern and field, how much more its values mean what the field's do than any pattern's values do."""
    values = [sorted({lower(use.value) for use in some}) for some in uses] + [
        sorted(one for _, one in own) for own in known
    ]
    counts, terms = count_terms(values)
    sums, sizes = counts @ embed(terms), np.array(list(map(len, values)))[:, None]
    alike = (sums / (sizes + 4))[: len(uses)] @ unit_rows(sums[len(uses) :]).T
    return np.asarray(alike - alike.mean(axis=0)).clip(0)


def _wording(patterns: Sequence[Pattern], fields: Sequence[str], reader: Reader) -> Floats:
    """For each pattern and field, the cosine of its words with those of the field's most like pattern."""
    trigger = "".join(word for phrase in reader.phrases[TRIGGER][:1] for word in phrase[-1:])
    own = [(pattern, field) for pattern, field in reader.patterns if field in fields]
    own += [(_generalised(pattern, reader), field) for pattern, field in own]
    is_count = reader.categories.slots[fields[0]] == "count"
    if is_count:  # What is counted is often said by the field itself.
        own += [
            (Pattern((text,), 1), one)
            for one in fields
            for text in (one.replace("_", " "), reader.categories.help[one])
        ]

    def text(pattern: Pattern) -> str:
        return pattern.written("").replace(ANY_TRIGGER, trigger).replace(GAP, "").replace("*", "")

    def shape(pattern: Pattern) -> int:
        """A name has another role in each of "called by X", "called X" and "X called"."""
        return 0 if is_count else pattern.step * (1 + is_content(pattern.elements[0], reader.lang))

    every = [*patterns, *(pattern for pattern, _ in own)]
    vectors, shapes, first = embed(list(map(text, every))), np.array(list(map(shape, every))), len(patterns)
    cosines = vectors[:first] @ vectors[first:].T * (shapes[:first, None] == shapes[first:])
    return np.column_stack(
        [cosines[:, np.array([one == field for _, one in own], bool)].max(axis=1, initial=0) for field in fields]
    )


def _generalised(pattern: Pattern, reader: Reader) -> Pattern:
    """With any trigger in the place of one."""
    triggers = [phrase[0] for phrase in reader.phrases[TRIGGER] if len(phrase) == 1]
    elements = (ANY_TRIGGER if any(is_word(one, word) for one in triggers) else word for word in pattern.elements)
    return pattern._replace(elements=tuple(elements))


def _distinct(
    field: str, scored: Sequence[tuple[float, Pattern, list[Use]]], is_new: Callable[[Entry], bool]
) -> Iterator[Proposal]:
    """Without those whose values a better one mostly finds, which can come in a later round."""
    taken: set[tuple[int, int]] = set()
    for score, pattern, uses in sorted(scored, key=lambda one: -one[0]):
        entry, keys = Entry(field, pattern.written(f"{{{field}}}")), {_key(use) for use in uses}
        if is_new(entry) and len(keys - taken) * 2 > len(keys):
            taken |= keys
            yield Proposal(entry, score, [(use.sentence, use.extent) for use in evenly_spaced(uses, EXAMPLES)])
