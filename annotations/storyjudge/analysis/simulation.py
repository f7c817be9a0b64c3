"""A faultless judge answers the grouping queue from a gold. The queue sees only the answers."""

from collections import Counter
from collections.abc import Sequence

from storyjudge.judging.queue import PairQueue
from storyjudge.model.results import Lines, Result, Row, Table
from storyjudge.model.wording import counted
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.progress import Progress
from storyjudge_engine.records import Article, Candidate

_STEPS_SHOWN = (0.8, 0.9, 0.95, 0.98, 0.99)


def simulate(articles: Sequence[Article], gold: Sequence[Candidate], until: float, progress: Progress) -> Result:
    if not 0 < until <= 1:
        raise StoryjudgeError("The F1 to reach must be more than 0 and at most 1.")
    if not articles:
        raise StoryjudgeError("The project has none of the gold's articles.")
    story_of = {article: at for at, story in enumerate(gold) for article in story.article_ids}
    truth = [story_of[article.id] for article in articles]
    true_sizes, queue = Counter(truth), PairQueue(articles, progress)
    groups = [[index] for index in range(len(articles))]
    # Only confirmed links are made, so B-cubed precision stays 1 and recall can be kept up as groups join.
    recalls, confirmed, links = [len(true_sizes) / len(articles)], 0, len(articles) - len(true_sizes)
    while _f1(recalls[-1]) < until - 1e-9 and (offer := queue.next()):
        progress("Answering", confirmed, links)
        same, gain = truth[offer.left] == truth[offer.right], 0.0
        if same:
            smaller, larger = sorted((groups[offer.left], groups[offer.right]), key=len)
            gain = 2 * len(smaller) * len(larger) / true_sizes[truth[offer.left]] / len(articles)
            larger += smaller
            for index in smaller:
                groups[index] = larger
            confirmed += 1
        queue.tell(offer.left, offer.right, same)
        recalls.append(recalls[-1] + gain)

    decisions, f1 = len(recalls) - 1, min(1.0, _f1(recalls[-1]))
    needed = {
        step: next((at for at, recall in enumerate(recalls) if _f1(recall) >= step), None) for step in _STEPS_SHOWN
    }
    rows = [Row([f"{step}", count, count / len(articles)]) for step, count in needed.items() if count is not None]
    ending = "" if f1 >= until - 1e-9 else " Then the queue ran out of questions."
    workload = [at / len(articles) for at in range(len(recalls))]
    return Result(
        "Simulated grouping",
        f"{counted(decisions, 'decision')}, {decisions / len(articles):.2f} an article, "
        f"reach B-cubed F1 {f1:.3f}.{ending}",
        {"decisions": decisions, "bcubed_f1": f1, "articles": len(articles), "yes": confirmed},
        [Table("workload", "Workload", ["B-cubed F1", "Decisions", "Decisions an article"], rows)],
        [
            Lines(
                "workload",
                "Workload against recall",
                ("Decisions an article", "B-cubed recall"),
                {"Queue": (workload, recalls)},
            )
        ],
        ["The simulated judge never errs, and only the links that it confirms count."],
    )


def _f1(recall: float) -> float:
    return 2 * recall / (1 + recall)
