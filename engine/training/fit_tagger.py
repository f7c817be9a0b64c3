"""Fits the built-in English tagger to the labels that spaCy's en_core_web_sm gives to public news."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import spacy
from scipy.special import softmax
from thinc.api import Adam, Dropout, Embed, Linear, Model, Relu, chain, expand_window, fix_random_seed

from storyjudge_engine.detectors.keyphrases.tagging.passages import KINDS, TAGS, Passage, split
from storyjudge_engine.detectors.keyphrases.tagging.spacy_tags import copy_tags
from storyjudge_engine.detectors.keyphrases.tagging.tagger import (
    REACH,
    TRAITS,
    Tagger,
    embeddings,
    in_a_row,
    trait_numbers,
    traits,
)
from storyjudge_engine.language.models import find_model
from storyjudge_engine.learning.arrays import Floats
from storyjudge_engine.learning.network import Network
from storyjudge_engine.text.embeddings import DIMENSIONS
from training.corpora import read_articles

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
        articles = read_articles(data / name)
        for article in random.sample(articles, min(count, len(articles))):
            text = article.text[: 3000 if count < 300 else 1000].rpartition(" ")[0] or article.title
            if sum(word[0].isupper() for word in text.split()) < 0.6 * len(text.split()):
                found.append(text)
    random.shuffle(found)
    return found


def labelled(data: Path) -> Iterator[Passage]:
    if not (model := find_model("en")).is_installed:
        raise SystemExit("The tagger learns from spaCy's English model. Run: storyjudge models install en")
    nlp = spacy.load(model.folder, exclude=["parser", "lemmatizer", "senter"])
    for doc in nlp.pipe(texts(data), batch_size=32):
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


def one_hot(labels: str, letters: str) -> Floats:
    return np.eye(len(letters), dtype=np.float32)[[letters.index(label) for label in labels]]


def as_network(*layers: Model[Any, Any]) -> Network:
    """Half precision halves the file, and changes hardly any tag."""
    weights = [np.asarray(layer.get_param("W"), np.float16).T for layer in layers]
    return Network(weights, [np.asarray(layer.get_param("b"), np.float16) for layer in layers])


def fit(passages: list[Passage]) -> Tagger:
    """Thinc, the library that trains spaCy's own models, gives the layers, their gradients and the optimiser."""
    fix_random_seed(0)
    random = np.random.default_rng(0)
    passages = [passages[at] for at in random.permutation(len(passages))]
    numbers, distinct = in_a_row([passage.words for passage in passages])
    uses = Counter(trait for number in numbers.tolist() for trait in traits(distinct[number]))
    known = {trait: at for at, trait in enumerate(sorted(t for t, count in uses.items() if count >= FEWEST_USES), 1)}
    word_traits, word_embeddings = trait_numbers(distinct, known), embeddings(distinct)
    tags = one_hot("." * REACH + "".join(passage.tags + "." * REACH for passage in passages), TAGS)
    kinds = one_hot("-" * REACH + "".join(passage.kinds + "-" * REACH for passage in passages), KINDS)

    of_traits: Model[Any, Any] = Embed(WIDTH, len(known) + 1).initialize()
    projection, hidden = Linear(WIDTH, DIMENSIONS).initialize(), Relu(HIDDEN, (2 * REACH + 1) * WIDTH)
    output = Linear(len(TAGS + KINDS), HIDDEN)
    network: Model[Any, Any] = chain(Dropout(DROPOUT), expand_window(REACH), hidden, output).initialize()
    optimiser = Adam(use_averages=False)
    starts = np.concatenate([random.permutation(np.arange(0, len(numbers) - BATCH, BATCH)) for _ in range(EPOCHS)])
    for step, start in enumerate(starts):
        batch = slice(start, start + BATCH)
        # Hiding some traits teaches it to do without knowing the word.
        shown = word_traits[numbers[batch]] * (random.random((BATCH, TRAITS)) > DROPOUT / 2)
        by_trait, update_traits = of_traits.begin_update(shown.ravel())
        projected, update_projection = projection.begin_update(word_embeddings[numbers[batch]])
        scores, update_network = network.begin_update(by_trait.reshape(BATCH, TRAITS, WIDTH).sum(axis=1) + projected)
        tag_scores, kind_scores = np.hsplit(scores, [len(TAGS)])
        errors = np.hstack([softmax(tag_scores, axis=1) - tags[batch], softmax(kind_scores, axis=1) - kinds[batch]])
        gradient = update_network(errors / BATCH)
        update_traits(gradient.repeat(TRAITS, axis=0))
        update_projection(gradient)
        optimiser.learn_rate = 0.006 * (1 - step / len(starts))
        for model in (of_traits, projection, network):
            model.finish_update(optimiser)
    trait_vectors = np.asarray(of_traits.get_param("E"), np.float16)
    return Tagger(known, trait_vectors, as_network(projection), as_network(hidden, output))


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


def train(data: Path) -> Tagger:
    passages = list(labelled(data))
    training = passages[HELD_OUT:]
    make_consistent(training)
    print(f"Fitting to {sum(len(passage.words) for passage in training):,} words")
    tagger = fit([*training, *recased(training)])
    report(tagger, passages[:HELD_OUT])
    return tagger
