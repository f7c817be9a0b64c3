"""How much of each run the judges of a pooled task accepted."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from storyjudge.kinds.ways.ballots import Ballots
from storyjudge.measures.resampling import Resampler
from storyjudge.model.results import Bars, Case, Result, Row, Table
from storyjudge.runs.describing import settings_text
from storyjudge.store.collections import CollectionStore
from storyjudge.store.database import Store
from storyjudge_engine.errors import StoryjudgeError


def judged_pool(store: Store, ballots: Ballots, rule_name: str, resampler: Resampler) -> Result:
    task, runs = ballots.task, CollectionStore(store, "run")
    if not task.accepting:
        raise StoryjudgeError(f"The share of yes needs a task with a yes-or-no question, and {task.name!r} has none.")
    question = task.questions[0]
    vote = ballots.vote(rule_name)
    rule, decisions = vote.rule, vote.decide(question)

    def cases(ids: Sequence[str]) -> list[Case]:
        rejected_first = sorted(ids, key=lambda id_: decisions[id_].value in question.accepting)
        said = {id_: f"{question.labels()[str(decisions[id_].value)]}: {decisions[id_].how}" for id_ in ids}
        return [
            Case(ballots.items[id_].title, said[id_], {"": ballots.items[id_].article_ids}) for id_ in rejected_first
        ]

    rows, shares = [], {}
    for run in runs.all():
        ids = dict.fromkeys(runs.candidate_ids(run.name)) if run.kind == task.kind else {}
        judged = [id_ for id_ in ids if id_ in decisions]
        if judged or run.name in task.setup.runs:
            accepted = np.array([(decisions[id_].value in question.accepting, 1) for id_ in judged], float).reshape(
                -1, 2
            )
            found = resampler.estimate(accepted, lambda totals: {"yes": totals[:, 0] / totals[:, 1]})
            shares[run.name] = found.figure("yes", "none of its candidates is settled")
            yes = int(accepted[:, 0].sum())
            rows.append(
                Row(
                    [run.name, settings_text(run), run.size, len(judged), yes, len(judged) - yes, shares[run.name]],
                    partial(cases, judged),
                )
            )
    known = {name: figure.value for name, figure in shares.items() if figure.value is not None}
    best = max(known, key=known.__getitem__, default=None)
    notes = [
        f"Rule: {rule.name}. Candidates that it leaves open count as not judged. {resampler.method} over candidates."
    ]
    if others := [name for name in shares if name not in task.setup.runs]:
        notes.append(f"Not pooled, and so judged only where they match a pooled run: {', '.join(others)}.")
    return Result(
        f"The judged pool of {task.name}",
        f"The run “{best}” has the largest share of yes, {known[best]:.0%}."
        if best
        else "Nothing has been settled yet.",
        {"share_of_yes": shares},
        [Table("pool", "Share of yes", ["Run", "Settings", "Candidates", "Judged", "Yes", "No", "Share of yes"], rows)],
        [Bars("pool", "Share of yes", list(shares), {"Yes": list(shares.values())})],
        notes,
    )
