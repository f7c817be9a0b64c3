"""WordLlama's static vectors, which relate texts that share no words."""

from array import array
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file
from scipy import sparse
from tokenizers import CompiledTokenizer, Tokenizer

from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.learning.arrays import Floats, unit_rows
from storyjudge_engine.progress import Progress, silent

DIMENSIONS = 256
_BATCH = 2000
_STAGE = "Looking up meanings"


def embed(texts: Sequence[str], progress: Progress = silent) -> Floats:
    """A unit vector for each text, centred on these texts. An empty text gives zeros."""
    return centre(token_sums(texts, progress))


def token_sums(texts: Sequence[str], progress: Progress = silent) -> Floats:
    """The sum of each text's token vectors. The first 64 or 128 columns also work on their own."""
    tokenizer, table = _model()
    tokens, ends = array("i"), [0]
    for start in range(0, len(texts), _BATCH):
        progress(_STAGE, start, len(texts))
        # The tokenizer refuses the lone surrogates that cut-off emoji leave behind.
        batch = [text.strip().encode(errors="ignore").decode() for text in texts[start : start + _BATCH]]
        for encoding in tokenizer.encode_batch(batch, add_special_tokens=False):
            tokens.fromlist(encoding.ids)
            ends.append(len(tokens))
    # The table has half-precision numbers, which are slow to widen. So each row in use is widened once.
    numbers = np.asarray(tokens)
    is_used = np.zeros(len(table), bool)
    is_used[numbers] = True
    vectors, columns = table[is_used].astype(np.float32), np.cumsum(is_used, dtype=np.int32)[numbers] - 1
    counts = sparse.csr_matrix((np.ones(len(columns), np.float32), columns, ends), (len(texts), len(vectors)))
    sums = np.empty((len(texts), DIMENSIONS), np.float32)
    for start in range(0, len(texts), _BATCH):
        progress(_STAGE)
        sums[start : start + _BATCH] = counts[start : start + _BATCH] @ vectors
    return sums


@cache
def familiar_words() -> frozenset[str]:
    """Those so often written with a capital that they have such a token of their own, here in lower case."""
    whole_words = [token[1:] for token in _model()[0].get_vocab() if token.startswith("▁")]
    return frozenset(word.lower() for word in whole_words if word == word.capitalize())


def centre(vectors: Floats) -> Floats:
    """Unit rows without the direction that all share, which says little more than what language they are in."""
    vectors = unit_rows(vectors)
    present = vectors.any(axis=1, keepdims=True)
    # The extra 1 keeps a few identical texts from cancelling out to nothing.
    np.subtract(vectors, vectors.sum(axis=0) / np.float32(present.sum() + 1), out=vectors, where=present)
    return unit_rows(vectors)


@cache
def _model() -> tuple[CompiledTokenizer, Floats]:
    # Importing wordllama is slow and its loader may go online, so read the two files that its wheel ships.
    package = find_spec("wordllama")
    if package is None or package.origin is None:
        raise StoryjudgeError("The wordllama package is missing. Install Storyjudge again.")
    folder = Path(package.origin).parent
    tokenizer = Tokenizer.from_file(folder / "tokenizers" / "l2_supercat_tokenizer_config.json")
    return tokenizer.compile(), load_file(folder / "weights" / "l2_supercat_256.safetensors")["embedding.weight"]
