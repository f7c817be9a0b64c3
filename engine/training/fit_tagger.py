"""Fits the built-in English tagger to the labels that spaCy's en_core_web_sm gives to public news.

    python -m training.fit_tagger DATA SCRATCH

DATA needs each of CORPORA. The labels are kept in SCRATCH, because making them takes longer than fitting.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import spacy
from spacy.tokens import DocBin
from thinc.api import Adam

from storyjudge_engine.detectors.keyphrases.tagging.passages import KINDS, TAGS, Passage, split
from storyjudge_engine.detectors.keyphrases.tagging.spacy_tags import copy_tags
from storyjudge_engine.detectors.keyphrases.tagging.tagger import (
    REACH,
    TAGGER_FILE,
    Tagger,
    embeddings,
    in_a_row,
    trait_matrix,
    traits,
    windows,
)
from storyjudge_engine.language.models import find_model
from storyjudge_engine.learning.arrays import Floats, Ints, Sparse, membership
from storyjudge_engine.learning.network import Network, relu
from training.corpora import (
    data_parser,
    raw_articles,
)

# Articles taken from each set.
CORPORA = {
    "allsides-stream": 2200,
    "allsides-stories": 400,
    "gun-violence": 500,
    "lgl": 274,
    "tr-news": 55,
    "satp": 500,
    "event-types": 526,
    "headlines-reuters": 5000,
    "headlines-rss": 5000,
    "headlines-india": 2000,
}
WIDTH, HIDDEN = 48, 192
EPOCHS, BATCH, DROPOUT = 8, 2000, 0.2
FEWEST_USES = 8
HELD_OUT = 800


def texts(data: Path) -> list[str]:
    """Openings and headlines, except those in Title Case, which spaCy reads badly."""
    random, found = Random(0), []
    for name, count in CORPORA.items():
        articles = raw_articles(data / name)
        for article in random.sample(articles, min(count, len(articles))):
            text = article.text[: 3000 if count < 300 else 1000].rpartition(" ")[0] or article.title
            if sum(word[0].isupper() for word in text.split()) < 0.6 * len(text.split()):
                found.append(text)
    random.shuffle(found)
    return found


def labelled(data: Path, scratch: Path) -> Iterator[Passage]:
    if not any(scratch.glob("*.spacy")):
        scratch.mkdir(parents=True, exist_ok=True)
        nlp = spacy.load(find_model("en").folder, exclude=["parser", "lemmatizer", "senter"])
        DocBin(docs=nlp.pipe(texts(data), batch_size=32)).to_disk(scratch / "labels.spacy")
    for path in sorted(scratch.glob("*.spacy")):
        for doc in DocBin().from_disk(path).get_docs(spacy.blank("en").vocab):
            passage = split("text", doc.text, "en")
            copy_tags(doc, passage)
            yield passage


def make_consistent(passages: list[Passage]) -> None:
    """spaCy often calls a lone surname an organisation. Give each name the kind that it has in most of its uses."""
    uses: dict[str, list[tuple[Passage, int, int]]] = defaultdict(list)
    for passage in passages:
        for run in re.finditer("p+|l+|o+", passage.kinds):
            uses[" ".join(passage.words[run.start() : run.end()])].append((passage, *run.span()))
    surnames = {
        (id(passage), passage.words[stop - 1])
        for found in uses.values()
        for passage, first, stop in found
        if stop - first > 1 and passage.kinds[first] == "p"
    }
    for name, found in uses.items():
        kinds = ["p" if (id(passage), name) in surnames else passage.kinds[first] for passage, first, _ in found]
        usual, count = Counter(kinds).most_common(1)[0]
        for (passage, first, stop), kind in zip(found, kinds, strict=True):
            best = usual if count > max(2, len(found) / 2) and (id(passage), name) not in surnames else kind
            passage.kinds = passage.kinds[:first] + best * (stop - first) + passage.kinds[stop:]


def recased(passages: list[Passage]) -> Iterator[Passage]:
    """Copies in Title Case and in capitals, with the labels of the originals."""
    for number, passage in enumerate(passages):
        if len(passage.words) < 30 and number % 2:
            small = 3 if number % 4 == 1 else 0  # Some styles leave short function words in lower case.
            pairs = zip(passage.words, passage.tags, strict=True)
            words = [w if len(w) <= small and tag in "TICO" else w[0].upper() + w[1:] for w, tag in pairs]
            yield replace(passage, words=words)
        elif number % 25 == 0:
            yield replace(passage, words=[word.upper() for word in passage.words])


def gradients(tagger: Tagger, marks: Sparse, senses: Floats, uses: Ints, answers: Ints, kept: Floats) -> list[Floats]:
    """Of the cross-entropy of both labels, for each of the tagger's arrays. `kept` is the dropout mask."""
    seen = windows((marks @ tagger.of_traits + senses @ tagger.of_meanings)[uses] * kept)
    network = tagger.network
    hidden = relu(seen @ network.hidden + network.hidden_bias)
    error = hidden @ network.output + network.output_bias
    for scores, answer in zip(np.split(error, [len(TAGS)], axis=1), answers[:, REACH:-REACH], strict=True):
        np.exp(scores - scores.max(axis=1, keepdims=True), out=scores)
        scores /= scores.sum(axis=1, keepdims=True)
        scores[np.arange(len(answer)), answer] -= 1
    error /= len(error)
    at_hidden = error @ network.output.T * (hidden > 0)
    at_uses = np.zeros_like(kept)
    for shift, part in enumerate(np.split(at_hidden @ network.hidden.T, 2 * REACH + 1, axis=1)):
        at_uses[shift : shift + len(part)] += part
    at_words = membership(uses) @ (at_uses * kept)
    at_layers = [seen.T @ at_hidden, at_hidden.sum(axis=0), hidden.T @ error, error.sum(axis=0)]
    return [marks.T @ at_words, senses.T @ at_words, *at_layers]


def fit(passages: list[Passage]) -> Tagger:
    random = np.random.default_rng(0)
    passages = [passages[at] for at in random.permutation(len(passages))]
    numbers, distinct = in_a_row([passage.words for passage in passages])
    uses: Counter[str] = Counter()
    for word, count in zip(distinct, np.bincount(numbers).tolist(), strict=True):
        uses.update(dict.fromkeys(traits(word), count))
    known = {trait: at for at, trait in enumerate(sorted(t for t, count in uses.items() if count >= FEWEST_USES))}
    marks, senses = trait_matrix(distinct, known), embeddings(distinct)
    tags = "." * REACH + "".join(passage.tags + "." * REACH for passage in passages)
    kinds = "-" * REACH + "".join(passage.kinds + "-" * REACH for passage in passages)
    answers = np.array([[TAGS.index(tag) for tag in tags], [KINDS.index(kind) for kind in kinds]])
    labels = len(TAGS + KINDS)
    shapes = [(len(known), WIDTH), (senses.shape[1], WIDTH), ((2 * REACH + 1) * WIDTH, HIDDEN), (HIDDEN,)]
    arrays = [random.normal(0, 0.05, shape).astype(np.float32) for shape in (*shapes, (HIDDEN, labels), (labels,))]
    tagger, optimiser = Tagger(known, arrays[0], arrays[1], Network(*arrays[2:])), Adam(use_averages=False)
    starts = np.concatenate([random.permutation(np.arange(0, len(numbers) - BATCH, BATCH)) for _ in range(EPOCHS)])
    for step, start in enumerate(starts):
        optimiser.learn_rate = 0.006 * (1 - step / len(starts))
        words, used = np.unique(numbers[start : start + BATCH], return_inverse=True)
        some = marks[words]
        some.data *= random.random(some.nnz) > DROPOUT / 2  # So that it learns to do without knowing the word.
        kept = (random.random((BATCH, WIDTH), np.float32) > DROPOUT) / np.float32(1 - DROPOUT)
        found = gradients(tagger, some, senses[words], used, answers[:, start : start + BATCH], kept)
        for key, (array, gradient) in enumerate(zip(arrays, found, strict=True)):
            array[...] = optimiser((key, ""), array, np.ascontiguousarray(gradient, np.float32))[0]
    return tagger


def report(tagger: Tagger, held_out: list[Passage]) -> None:
    guessed = [replace(passage) for passage in held_out]
    tagger.tag(guessed)
    tags, kinds = (
        [np.array(list("".join(getattr(passage, name) for passage in side))) for side in (held_out, guessed)]
        for name in ("tags", "kinds")
    )
    print(f"Agreement with spaCy on {len(tags[0]):,} held-out words: tags {np.mean(tags[0] == tags[1]):.3f}")
    for kind in "plo":
        theirs, ours = (side == kind for side in kinds)
        print(f"F1 by words of kind {kind}: {2 * (theirs & ours).sum() / (theirs.sum() + ours.sum()):.3f}")


def main(data: Path, scratch: Path) -> None:
    passages = list(labelled(data, scratch))
    training = passages[HELD_OUT:]
    make_consistent(training)
    print(f"Fitting to {sum(len(passage.words) for passage in training):,} words")
    tagger = fit([*training, *recased(training)])
    report(tagger, passages[:HELD_OUT])
    # Rounding halves the file, and changes hardly any tag.
    exact = {"of_traits": tagger.of_traits, "of_meanings": tagger.of_meanings, **tagger.network._asdict()}
    arrays = {name: (np.round(values * 128) / 128).astype(np.float16) for name, values in exact.items()}
    known = np.frombuffer("\n".join(tagger.known).encode(), np.uint8)
    np.savez_compressed(TAGGER_FILE, allow_pickle=False, known=known, **arrays)


if __name__ == "__main__":
    parser = data_parser(__doc__)
    parser.add_argument("scratch", type=Path, metavar="SCRATCH")
    main(**vars(parser.parse_args()))
