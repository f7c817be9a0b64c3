"""How well `sources` counts and ranks, with every URL, with those of some sites hidden, and with none.

    python tests/benchmarks/sources_accuracy.py DATA

A gain is the category's articles at the sources that are listed first, as a share of those at the best
possible choice of as many sources. Rho is Spearman's, between the counts by words and by the hidden URLs.
"""

from collections import Counter

from scipy.stats import spearmanr

from storyjudge_engine.contract import Context
from storyjudge_engine.detectors.sources.settings import SOURCES
from storyjudge_engine.detectors.sources.urls import tag_url
from training.corpora import data_folder, read_articles, read_lines

SUBJECTS = ("technology", "sports", "entertainment", "science", "health")
SECTIONS = {
    "headlines-rss": (*SUBJECTS, "politics", "business"),
    "headlines-india": (*SUBJECTS, "business"),
    "headlines-fr": ("sports", "politique", "economie", "culture", "sante", "international"),
}
FILES = 20  # A site with so many URLs in a section is taken to file all such articles there.


def counts(articles, category, context):
    """Articles by source, best source first."""
    found = SOURCES.detect(articles, SOURCES.configure({"query": category, "top": 1000, "weeks": 5200}), context)
    return {one.fields["source"]: one.details["figures"]["Articles"] for one in found}


def gain(listed, truth, top):
    return sum(truth[source] for source in list(listed)[:top]) / sum(count for _, count in truth.most_common(top))


def filed(articles, category):
    return Counter(one.source for one in articles if (url := tag_url(one.url)) and category in url.categories())


def against_labels(folder):
    """The corpus gives nearly every article a category, whatever its URL."""
    articles, rows = read_articles(folder), read_lines(folder / "articles.jsonl.gz")
    bare, whole_context, bare_context = [one._replace(url=None) for one in articles], Context(), Context()
    for subject in SUBJECTS:
        truth = Counter(row["source"] for row in rows if row.get("category") == subject)
        lists = {
            "sections alone": dict(filed(articles, subject).most_common()),
            "sections and words": counts(articles, subject, whole_context),
            "no URLs": counts(bare, subject, bare_context),
        }
        print(f"{subject:14}", ", ".join(f"{name} {gain(listed, truth, 10):.2f}" for name, listed in lists.items()))


def with_hidden_urls(folder):
    """A third of the sites lose their URLs at a time, and each is counted by its words."""
    articles = read_articles(folder)
    sites = [source for source, _ in Counter(one.source for one in articles).most_common()]
    found = {category: {} for category in SECTIONS[folder.name]}
    for third in range(3):
        hidden, context = set(sites[third::3]), Context()
        masked = [one._replace(url=None) if one.source in hidden else one for one in articles]
        for category, known in found.items():
            known |= {site: count for site, count in counts(masked, category, context).items() if site in hidden}
    for category, known in found.items():
        truth = Counter({site: count for site, count in filed(articles, category).items() if count >= FILES})
        listed = sorted(truth, key=lambda site: -known.get(site, 0))
        rho = spearmanr([known.get(site, 0) for site in truth], list(truth.values())).statistic
        print(
            f"{folder.name:16}{category:14} sites {len(truth):2}  gain at 3 {gain(listed, truth, 3):.2f}  rho {rho:.2f}"
        )


if __name__ == "__main__":
    data = data_folder(__doc__)
    against_labels(data / "headlines-india")
    for name in SECTIONS:
        with_hidden_urls(data / name)
