"""F1 of the first ten key-phrases on DUC-2001, by each method and tagger.

python tests/benchmarks/keyphrases_accuracy.py DATA

The learned ranker was fitted on these articles. engine/training/fit_keyphrases.py prints its cross-validated F1.
"""

from statistics import mean

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.keyphrases.settings import KEYPHRASES
from storyjudge_engine.language.models import find_model
from training.corpora import (
    data_folder,
    raw_articles,
)
from training.fit_keyphrases import matched, read_gold


def f1(found, gold):
    return 2 * len(gold & set(map(matched, found))) / (10 + len(gold))


def main(folder):
    articles, gold, context = raw_articles(folder), read_gold(folder), Context()
    for tagger in ("built-in", "spacy") if find_model("en").is_installed else ("built-in",):
        for method in ("learned", "thesis"):
            found = KEYPHRASES.detect(articles, KEYPHRASES.configure({"method": method, "tagger": tagger}), context)
            score = mean(f1(one.fields["keyphrases"], gold[one.article_ids[0]]) for one in found)
            print(f"{method:10}{tagger:10}F1 {score:.3f}")


if __name__ == "__main__":
    main(data_folder(__doc__) / "duc2001")
