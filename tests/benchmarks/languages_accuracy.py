"""Measures `stories` across languages, with rules that were fitted without what they are scored on.

    python tests/benchmarks/languages_accuracy.py DATA

It needs the multilingual model.
"""

from unittest.mock import patch

import numpy as np

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.stories.languages import joining, links
from storyjudge_engine.detectors.stories.settings import STORIES
from storyjudge_engine.detectors.stories.updating import story_numbers
from storyjudge_engine.learning.arrays import tally
from training.corpora import data_folder
from training.fit_languages import encyclopedia, examples, fit_rules, wires

WAYS = {"model": "with_model", "names": "without_model"}


def bcubed_f1(found, gold):
    table = tally(found, gold, (len(found), len(found))).tocoo()
    precision, recall = (np.sum(table.data**2 / np.bincount(side, table.data)[side]) for side in (table.row, table.col))
    return 2 * precision * recall / (precision + recall) / len(found)


def report(data, context):
    corpora = [encyclopedia(data), *wires(data)]
    parts = [list(examples(corpus, context)) for corpus in corpora]

    def fitted_without(*numbers):
        return fit_rules([both for number, own in enumerate(parts) if number not in numbers for both in own])

    articles, gold = corpora[0].articles, corpora[0].affairs
    for name, rules in (("shipped", links.shipped_rules()), ("left out", fitted_without(0))):
        with patch.object(links, "shipped_rules", return_value=rules):
            for way in (*WAYS, "off"):
                found = STORIES.detect(articles, STORIES.configure({"across_languages": way}), context.inner())
                print(f"wikipedia-itn, {name}, {way}: B-cubed F1 {bcubed_f1(story_numbers(articles, found), gold):.3f}")
    for left_out in ((1, 3), (2, 4)):
        rules = fitted_without(*left_out)
        for number in left_out:
            for way, (columns, answers) in zip(WAYS, parts[number][0], strict=True):
                rule, known = rules[WAYS[way]], ~np.isnan(answers)
                linked = rule.probabilities(rule.table_of_columns(columns))[known] >= joining.USUAL
                right, same = int(answers[known][linked].sum()), int(answers[known].sum())
                print(f"wire {number}, left out, {way}: {right} of {linked.sum()} links are right, of {same} to find")


if __name__ == "__main__":
    report(data_folder(__doc__), Context())
