"""Vectors that are alike for texts that say the same, whatever their languages."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from hashlib import blake2b

import numpy as np
from tokenizers import Tokenizer

from storyjudge_engine.contract import Context
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.language.bert import load_bert
from storyjudge_engine.language.models import MULTILINGUAL, MissingModel
from storyjudge_engine.learning.arrays import Floats, Ints, members, membership, unit_rows
from storyjudge_engine.progress import paced

_STAGE = "Reading with the multilingual model"
_MOST_CHARACTERS = 1000
_MOST_TOKENS = 128  # As in the model's training.
_JOB_TOKENS = 600  # A third of a second's work, which fits in a processor's cache.
_TOKENS_A_SECOND = 2000
_BATCH = 500  # Texts read from, or written to, the cache at once.
_CENTRING_CAUTION = 10  # A few texts on one subject must not be taken for their language's direction.


def encode(texts: Sequence[str], context: Context) -> Floats:
    """A unit vector for the first 128 tokens of each text. Raises `MissingModel` without the multilingual model.

    Vectors are kept in the context's cache. Compare those of different languages after `centre_by_language`.
    """
    if not MULTILINGUAL.is_installed:
        raise MissingModel(MULTILINGUAL.lang)
    # The tokenizer refuses the lone surrogates that cut-off emoji leave behind.
    texts = [" ".join(text[:_MOST_CHARACTERS].encode(errors="ignore").decode().split()) for text in texts]
    keys = {text: f"vectors/{MULTILINGUAL.name}/{blake2b(text.encode(), digest_size=16).hexdigest()}" for text in texts}
    wanted, stored = list(keys.values()), dict[str, bytes]()
    for start in paced(range(0, len(wanted), _BATCH), "Looking for earlier readings", context.progress, every=1):
        stored |= context.cache.get(wanted[start : start + _BATCH])
    if missing := {key: text for text, key in keys.items() if key not in stored}:
        stored |= _encode_and_keep(missing, context)
    rows = [np.frombuffer(stored[keys[text]], np.float16) for text in texts]
    return unit_rows(np.array(rows, np.float32, ndmin=2))[: len(texts)]


def centre_by_language(vectors: Floats, languages: Ints) -> Floats:
    """Unit rows without the direction of their own language. `languages` numbers each row's from 0."""
    overall = vectors.sum(axis=0) / (len(vectors) + _CENTRING_CAUTION)
    sums = membership(languages) @ vectors + _CENTRING_CAUTION * overall
    centres = sums / (np.bincount(languages)[:, None] + _CENTRING_CAUTION)
    return unit_rows(vectors - centres[languages].astype(np.float32))


def _encode_and_keep(texts: dict[str, str], context: Context) -> dict[str, bytes]:
    """`texts` and the result go by the cache's keys."""
    keys, tokens = list(texts), _tokens(list(texts.values()), context)
    lengths = np.array(list(map(len, tokens)))
    batches = [
        batch
        for alike in members(lengths)
        if len(alike)
        for batch in np.array_split(alike, 1 + lengths[alike].sum() // _JOB_TOKENS)
    ]
    jobs = (np.array([tokens[row] for row in batch]) for batch in batches)
    found, unsaved = dict[str, bytes](), dict[str, bytes]()

    def tick() -> None:
        context.progress(_STAGE, len(found), len(keys))

    with closing(context.workers.map(_run_model, jobs, tick, lengths.sum() / _TOKENS_A_SECOND)) as results:
        for batch, vectors in zip(batches, results, strict=True):
            for row, vector in zip(batch, vectors, strict=True):
                found[keys[row]] = unsaved[keys[row]] = vector.tobytes()
            if len(unsaved) >= _BATCH or len(found) == len(keys):
                context.cache.put(unsaved)
                unsaved = {}
    return found


def _tokens(texts: list[str], context: Context) -> list[list[int]]:
    context.progress(_STAGE)
    with _reporting_damage():
        tokenizer = Tokenizer.from_file(MULTILINGUAL.folder / "tokenizer.json").compile()
    encodings = (
        tokenizer.encode(text, padding=None, truncation=None) for text in paced(texts, _STAGE, context.progress)
    )
    return [[*ids[:-1][: _MOST_TOKENS - 1], ids[-1]] for ids in (encoding.ids for encoding in encodings)]


def _run_model(tokens: Ints) -> Floats:
    if not MULTILINGUAL.is_installed:
        raise StoryjudgeError(
            "A worker lacks the multilingual language model. On each, run: storyjudge models install multilingual"
        )
    with _reporting_damage():
        bert = load_bert(MULTILINGUAL.folder)
    return unit_rows(bert.sentence_vectors(tokens)).astype(np.float16)


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # The errors of tokenizers and safetensors share no other base class.
        raise StoryjudgeError(
            f"The language model in {MULTILINGUAL.folder} is damaged. Delete it and install it again."
        ) from error
