"""Fits the weights by which `named-events` tells events from other names.

    python -m training.fit_named_events DATA

DATA needs each corpus of named_event_labels.csv. The labels are model-labelled. Those whose use is "measuring" are
never fitted on.
"""

import csv
import json
from collections import defaultdict
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from storyjudge_engine.detectors.named_events.detector import survey
from storyjudge_engine.detectors.named_events.evidence import WEIGHTS_FILE, Evidence
from storyjudge_engine.detectors.named_events.names import spellings
from storyjudge_engine.learning.linear import BIAS, log_odds
from storyjudge_engine.progress import silent
from training.corpora import (
    data_folder,
    imported_articles,
)

LABELS = Path(__file__).with_name("named_event_labels.csv")

Example = tuple[dict[str, float], bool]


def examples(folder: Path, labels: dict[str, bool]) -> list[Example]:
    corpus, calendar, names = survey(imported_articles(folder), as_thesis=False, fewest=2, progress=silent)
    evidence = Evidence(names, corpus, calendar)
    spelt = ((name, spellings(name, corpus)[0]) for name in names)
    return [(evidence.features(name), labels[text]) for name, text in spelt if text in labels]


def fit(labelled: list[Example]) -> dict[str, float]:
    columns = DictVectorizer(sparse=False)
    table = columns.fit_transform([{BIAS: 1, **features} for features, _ in labelled])
    model = LogisticRegression(C=1.5, fit_intercept=False, max_iter=2000).fit(table, [label for _, label in labelled])
    return dict(zip(columns.feature_names_, model.coef_[0].round(3).tolist(), strict=True))


def main(data: Path) -> None:
    labels: dict[str, dict[str, bool]] = defaultdict(dict)
    for row in csv.DictReader(LABELS.read_text("utf-8").splitlines()):
        if row["use"] == "fitting":
            labels[row["corpus"]][row["name"]] = row["event"] == "1"
    corpora = {name: examples(data / name, own) for name, own in labels.items()}
    for name, held_out in corpora.items():
        weights = fit([example for other, own in corpora.items() if other != name for example in own])
        scores = [log_odds(weights, features) for features, _ in held_out]
        truth = [label for _, label in held_out]
        print(f"{name}, left out: {len(truth)} names, ROC AUC {roc_auc_score(truth, scores):.3f}")
    weights = fit([example for own in corpora.values() for example in own])
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n", "utf-8")


if __name__ == "__main__":
    main(data_folder(__doc__))
