"""What the ranker knows of each candidate."""

import numpy as np

from storyjudge_engine.detectors.keyphrases.candidates import LONGEST, Candidates
from storyjudge_engine.detectors.keyphrases.tagging.frequencies import UNSEEN_RARITY, frequencies
from storyjudge_engine.detectors.keyphrases.tagging.passages import NAME_KINDS
from storyjudge_engine.detectors.keyphrases.tagging.phrases import plain, singular
from storyjudge_engine.detectors.keyphrases.tagging.reader import TaggedArticle
from storyjudge_engine.learning.arrays import Bools, Floats, Ints, unit_rows
from storyjudge_engine.text.embeddings import token_sums

Features = dict[str, Floats | Bools | Ints]

_LEAD = 60  # Words.


def describe(tagged: TaggedArticle, found: Candidates) -> Features:
    return _of_uses(tagged, found) | _of_nesting(found) | _of_words(tagged, found)


def _of_uses(tagged: TaggedArticle, found: Candidates) -> Features:
    """How often, how early and in what company the phrase is used."""
    size = len(tagged.title.words) + len(tagged.text.words)
    uses = np.bincount(found.phrase)
    whole = found.opens & found.closes

    def total(values: Floats | Bools) -> Floats:
        return np.bincount(found.phrase, values).astype(float)

    def least(values: Ints) -> Ints:
        result = np.full(len(uses), size)
        np.minimum.at(result, found.phrase, values)
        return result

    # The extra letter stands both before the first word and after the last.
    tags = np.array([*tagged.title.tags, *tagged.text.tags, "."])
    kinds = np.array([*tagged.title.kinds, *tagged.text.kinds, "-"])
    first, last = found.first, found.stop - 1
    earliest = least(first)
    named = np.isin(kinds, list(NAME_KINDS))
    shares = {
        "whole": whole,
        "opens": found.opens,
        "closes": found.closes,
        "cuts a name's start": named[first] & (kinds[first - 1] == kinds[first]),
        "cuts a name's end": named[last] & (kinds[last + 1] == kinds[last]),
        "whole name": named[first] & (kinds[first] == kinds[last]) & (kinds[first - 1] != kinds[first]),
        **{f"starts with {tag}": tags[first] == tag for tag in "NPJGD"},
        "ends with P": tags[last] == "P",
        **{f"ends in kind {kind}": kinds[last] == kind for kind in "plont"},
        **{f"starts in kind {kind}": kinds[first] == kind for kind in "lg"},
        **{f"after {tag}": tags[first - 1] == tag for tag in "TIJV."},
        **{f"before {tag}": tags[last + 1] == tag for tag in "IV."},
    }
    return {
        "uses": np.log(uses),
        "used once": uses == 1,
        "whole uses": np.log1p(total(whole)),
        "closing uses": np.log1p(total(found.closes)),
        "early uses": np.log(total(1 / (first + 20))),
        "first use": np.log(earliest + 10),
        "first use, relative": earliest / size,
        "first whole use": np.log(least(np.where(whole, first, size)) + 10),
        "spread": (size - least(size - first) - earliest) / size,
        "article's length": np.full(len(uses), np.log(size + 100)),
        **{name: total(values) / uses for name, values in shares.items()},
    }


def _of_nesting(found: Candidates) -> Features:
    """Whether the phrase is mostly part of a longer one, or holds a much commoner one."""
    numbers = {key: number for number, key in enumerate(found.phrases)}
    uses = np.bincount(found.phrase)
    longer, shorter, extensions = np.zeros((3, len(uses)))
    for key, number in numbers.items():
        for part in (key[1:], key[:-1]):
            if (inner := numbers.get(part)) is not None:
                longer[inner] = max(longer[inner], uses[number])
                extensions[inner] += 1
                if len(part) > 1:
                    shorter[number] = max(shorter[number], uses[inner])
    return {"in a longer phrase": longer / uses, "extensions": np.log1p(extensions), "inner uses": np.log1p(shorter)}


def _of_words(tagged: TaggedArticle, found: Candidates) -> Features:
    """How much its words matter to the article, by their counts and by their meaning."""
    words, tags = tagged.title.words + tagged.text.words, tagged.title.tags + tagged.text.tags
    content = [(at, word) for at, word in enumerate(words) if tags[at] in "NPJGV"]
    spellings = {singular(word): word for _, word in reversed(content)}
    stems = list(dict.fromkeys([*spellings, *(stem for key in found.phrases for stem in key)]))
    numbers = {stem: number for number, stem in enumerate(stems)}
    positions = np.array([at for at, _ in content], int)
    used = np.array([numbers[singular(word)] for _, word in content], int)
    counts = np.bincount(used, minlength=len(stems))
    early = np.bincount(used, _LEAD / (positions + _LEAD), len(stems))
    rarities = frequencies().rarities
    rarity = np.array([rarities.get(stem, UNSEEN_RARITY) for stem in stems])
    sums = token_sums([plain(spellings.get(stem, stem)) for stem in stems])
    vectors = unit_rows(sums)
    lead = np.bincount(used[positions < _LEAD], minlength=len(stems))
    weight = counts * rarity
    gist, lead_gist = unit_rows(np.array([weight, lead * rarity], np.float32) @ vectors)
    # Counting its near synonyms too, so that "blaze" gains from "fire".
    echoes = np.maximum(vectors @ vectors.T - 0.25, 0) @ weight
    of_word = {
        "count": np.log1p(counts),
        "early count": np.log(early + 0.05),
        "rarity": rarity,
        "weight": np.sqrt(weight / max(weight.max(), 1)),
        "echoes": np.sqrt(echoes / max(echoes.max(), 1)),
        "likeness": vectors @ gist,
        "salience": np.log1p(np.linalg.norm(sums, axis=1)),
    }
    lengths = np.array([len(key) for key in found.phrases])
    # Short phrases repeat their last word, which changes neither the least nor the most.
    table = np.array([[numbers[stem] for stem in (*key, *key[-1:] * (LONGEST - len(key)))] for key in found.phrases])
    present = np.arange(LONGEST) < lengths[:, None]
    meaning = unit_rows(np.einsum("pw,pwd->pd", present.astype(np.float32), sums[table]))
    features: Features = {f"{length} words": lengths == length for length in range(1, LONGEST)}
    features |= {
        "likeness to the article": meaning @ gist,
        "likeness to the lead": meaning @ lead_gist,
        "hyphen": np.array(["-" in "".join(key) for key in found.phrases]),
        "plural": np.array([uses[0].words[-1].endswith("s") for uses in found.phrases.values()]),
    }
    for name, values in of_word.items():
        cells = values[table]
        features |= {f"least {name}": cells.min(axis=1), f"most {name}": cells.max(axis=1)}
        features |= {f"first word's {name}": cells[:, 0], f"last word's {name}": cells[:, -1]}
    return features
