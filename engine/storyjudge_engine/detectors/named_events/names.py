"""Gathers the mentions of phrases that are spellings of one name."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np

from storyjudge_engine.detectors.named_events.mentions import Corpus, Table, has_sign
from storyjudge_engine.detectors.named_events.phrases import Phrase
from storyjudge_engine.detectors.named_events.timing import Nature
from storyjudge_engine.progress import Progress, paced


@dataclass
class Name:
    phrase: Phrase  # The most used of `numbers`.
    numbers: list[int]  # Of its phrases.
    mentions: Table  # One for each different headline.
    confidence: float = 1.0
    variants: list[int] = field(default_factory=list)  # Phrases with more or fewer words that name the same event.

    @property
    def own_numbers(self) -> list[int]:
        """The phrases by which it may be listed. Its mentions can also be of rare variants and of rejected names."""
        return [*self.numbers, *self.variants]

    def nature(self) -> Nature:
        """An earthquake or the 2014 World Cup does not come round, though the news marks its anniversaries."""
        years = self.mentions["year"]
        if self.phrase.pattern in ("incident", "storm") or (years[0] and (years == years[0]).all()):
            return "one-off"
        return "occasion" if self.phrase.pattern in ("gathering", "day", "feast") else "unknown"


def terms(phrase: Phrase) -> list[str]:
    """Its words, without plurals, links or short forms."""
    lexicon = phrase.lexicon
    spelt = " ".join(lexicon.spellings.get(key, key) for key in phrase.keys if key not in lexicon.links)
    return [word.rstrip("s") if len(word) > 3 else word for word in spelt.split()]


def distinct(parts: Sequence[Table]) -> Table:
    """The first mention in each different headline."""
    mentions = parts[0] if len(parts) == 1 else np.concatenate(parts)
    mentions = mentions[np.argsort(mentions["row"], kind="stable")]
    return mentions[np.sort(np.unique(mentions["headline"], return_index=True)[1])]


def gather_names(corpus: Corpus, as_thesis: bool, progress: Progress) -> list[Name]:
    """Most used first. Word order and spacing do not matter, except in the thesis's method."""
    order = np.argsort(corpus.mentions["phrase"], kind="stable")
    sizes = np.bincount(corpus.mentions["phrase"], minlength=len(corpus.phrases))
    ends = np.cumsum(sizes)
    starts = ends - sizes
    groups: dict[int, list[int]] = defaultdict(list)
    leaders: dict[Hashable, int] = {}
    used = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist()
    for number in paced(used, "Merging spellings", progress, every=5000):
        words = terms(corpus.phrases[number])
        forms = [] if as_thesis else [tuple(sorted(words)), "".join(words)]
        leader = next((leaders[form] for form in forms if form in leaders), number)
        for form in forms:
            leaders.setdefault(form, leader)
        groups[leader].append(number)
    names = []
    for leader, numbers in paced(groups.items(), "Gathering mentions", progress, every=500):
        rows = [order[starts[number] : ends[number]] for number in numbers]
        mentions = distinct([corpus.mentions[some] for some in rows])
        if as_thesis or not _is_outlet(mentions):
            names.append(Name(corpus.phrases[leader], numbers, mentions))
    return names


def _is_outlet(mentions: Table) -> bool:
    """A name that one source appends to its headlines is that of the outlet or a programme."""
    sources = mentions["source"][has_sign(mentions, "trailing")]
    return len(sources) > 1 and bool(np.unique(sources, return_counts=True)[1].max() > 0.6 * len(mentions))


def spellings(name: Name, corpus: Corpus) -> list[str]:
    """How it is written, most usual first. Forms that differ only in case count as one."""
    years = set(name.mentions["year"].tolist())
    written = [spelt for number in name.own_numbers for spelt in corpus.spellings[number].items()]
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    # Where two variants share a headline only one counts as its mention, so no spelling may have the right year.
    for (text, _), count in [((text, year), count) for (text, year), count in written if year in years] or written:
        forms[text.casefold()][text] += count
    ranked = sorted(forms.values(), key=lambda cases: -cases.total())
    return [max(cases, key=lambda text: (text[0].isupper(), cases[text])) for cases in ranked]
