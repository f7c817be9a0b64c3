"""Derives places/lower_case.json.xz: how often Spanish words are in lower case. We have no Spanish news to count.

    python -m training.derive_lower_case FOLDER

FOLDER is `data` in the package spacy-lookups-data, which has the log probability of each spelling.
"""

import gzip
import json
import lzma
import sys
from collections import defaultdict
from itertools import islice
from math import exp
from pathlib import Path

from storyjudge_engine.places.habits import LOWER_CASE_FILE
from storyjudge_engine.places.spelling import word_key

MOST_SPELLINGS = 100_000
CARELESS = 0.2  # The source has even "madrid" and "chile" in lower case nearly this often.


def shares(path: Path) -> dict[str, float]:
    lower, total = defaultdict[str, float](float), defaultdict[str, float](float)
    for word, log_probability in islice(json.loads(gzip.decompress(path.read_bytes())).items(), MOST_SPELLINGS):
        if word.isalpha() and not word.isupper():
            total[word_key(word)] += exp(log_probability)
            lower[word_key(word)] += exp(log_probability) * word.islower()
    found = {key: round((lower[key] / total[key] - CARELESS) / (1 - CARELESS), 1) for key in total}
    return {key: share for key, share in found.items() if share > 0}


if __name__ == "__main__":
    table = {"es": shares(Path(sys.argv[1]) / "es_lexeme_prob.json.gz")}
    LOWER_CASE_FILE.write_bytes(lzma.compress(json.dumps(table, separators=(",", ":"), sort_keys=True).encode()))
