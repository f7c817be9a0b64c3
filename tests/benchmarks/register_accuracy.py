"""Measures the register on periods that no weight was fitted on, fed in seven parts.

OMP_NUM_THREADS=1 python tests/benchmarks/register_accuracy.py DATA
"""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from events_accuracy import judged
from sklearn.metrics import average_precision_score

from storyjudge import Project
from storyjudge.register.teaching import untaught
from training.corpora import data_and_parts, read_articles, read_lines
from training.incident_corpora import Period, read_periods

PARTS = 7


def scores(period, events):
    """F1 of the events found, and of those that are wholly right."""
    claims, firm = judged(period, events), sum(not incident.get("optional") for incident in period.incidents)
    hits = [slots for _, slots in claims if slots]
    right = sum(all(slots.values()) for slots in hits)
    return f"{2 * len(hits) / (len(claims) + firm):.2f} {2 * right / (len(claims) + firm):.2f}"


def incident_of(period, event):
    found = Counter(one for key in event.article_ids for one in period.incidents_of.get(key, ()))
    return next((one for one, times in found.most_common(1) if 2 * times >= len(event.article_ids)), None)


def fed(project, period):
    """Stops after each update."""
    articles = sorted(period.articles, key=lambda article: article.time)
    size = len(articles) // PARTS + 1
    for start in range(0, len(articles), size):
        project.articles.add(articles[start : start + size])
        yield project.register.update()


def untouched(project, period):
    list(fed(project, period))
    events = project.register.events()
    pairs = [(one.event, one.other) for one in project.register.inbox() if one.other]
    true = sum(incident_of(period, one) == incident_of(period, other) is not None for one, other in pairs)
    surplus = sum(n - 1 for key, n in Counter(incident_of(period, one) for one in events).items() if key is not None)
    project.detect("events", "once")
    once = scores(period, project.runs.candidates("once"))
    return (
        f"register {scores(period, events)}, one run {once}; duplicates: {true} true of {len(pairs)}, {surplus} there"
    )


def teaching(project, period, families):
    """An editor accepts the real events of some families. The figure is the average precision of the new ones."""
    outcomes = []
    for number, update in enumerate(fed(project, period)):
        for event in map(project.register.event, update.new):
            is_wanted = incident_of(period, event) is not None and event.details["family"] in families
            (project.register.accept if is_wanted else project.register.reject)(event.details["id"], by="Ana")
            outcomes += [(is_wanted, untaught(event).score, event.score)] if number else []
    wanted, before, after = zip(*outcomes, strict=True)
    return (
        f"{average_precision_score(wanted, before):.2f} untaught, {average_precision_score(wanted, after):.2f} taught"
    )


def all_events(project, period):
    return teaching(project, period, ("violence", "natural disaster", "man-made disaster", "other"))


def only_disasters(project, period):
    return teaching(project, period, ("natural disaster", "man-made disaster"))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (untouched, all_events, only_disasters)}
    data, chosen = data_and_parts(__doc__, parts)
    folders = [data / f"incidents-{name}" for name in ("wire", "french", "politics")]
    periods = [Period(one.name, read_articles(one), read_lines(one / "gold-incidents.jsonl")) for one in folders]
    for one in [*periods, *read_periods(data, held_out=True)]:
        for name in chosen:
            with TemporaryDirectory() as folder, Project(Path(folder) / "news.storyjudge", create=True) as news:
                print(f"{one.name:40}{name:16}{parts[name](news, one)}", flush=True)
