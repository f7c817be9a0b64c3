"""F1 of the first ten key-phrases on DUC-2001, by each method and tagger.

python tests/benchmarks/keyphrases_accuracy.py DATA

The learned ranker was fitted on these articles. resources/fitting/fit_keyphrases.py prints its cross-validated F1.
"""

import gzip
import json
import re
import sys
import time
from pathlib import Path
from statistics import mean

from storyjudge_engine.contract import Context
from storyjudge_engine.infoboxes.settings import KEYPHRASES
from storyjudge_engine.language.models import find_model
from storyjudge_engine.records import Article


def matched(phrase):
    return tuple(w.removesuffix("s") for w in re.findall(r"\w+", phrase.lower()) if w not in ("a", "an", "the"))


def f1(found, wanted):
    gold = set(map(matched, wanted))
    return 2 * len(gold & set(map(matched, found))) / (10 + len(gold))


def main(folder):
    with gzip.open(folder / "articles.jsonl.gz", "rt", encoding="utf-8") as lines:
        articles = [Article(row["id"], row["title"], row["text"], lang=row["lang"]) for row in map(json.loads, lines)]
    rows = map(json.loads, (folder / "gold-keyphrases.jsonl").read_text(encoding="utf-8").splitlines())
    gold, context = {row["article_id"]: row["keyphrases"] for row in rows}, Context()
    for tagger in ("built-in", "spacy") if find_model("en").is_installed else ("built-in",):
        for method in ("learned", "thesis"):
            began = time.process_time()
            found = KEYPHRASES.detect(articles, KEYPHRASES.configure({"method": method, "tagger": tagger}), context)
            score = mean(f1(one.fields["keyphrases"], gold[one.article_ids[0]]) for one in found)
            print(f"{method:10}{tagger:10}F1 {score:.3f}{time.process_time() - began:8.1f} s of this process's CPU")


if __name__ == "__main__":
    main(Path(sys.argv[1]) / "duc2001")
