"""How people and programs write that a cell has no value."""

from collections.abc import Iterable

from storyjudge.model.labels import label_key

# As R, pandas, SPSS, Stata, Excel and SQL write it, and as people type it.
MARKERS = frozenset(
    {
        *("na", "n/a", "n.a.", "<na>", "nan", "nat", "none", "null", "\\n", "missing"),
        *("#n/a", "#nv", "#null!", "#div/0!", "#value!", "#ref!"),
        *(".", "..", "-", "--", "---", "–", "—", "?", "*"),
    }
)


def missing_keys(declared: Iterable[str] = (), labels: Iterable[str] = ()) -> frozenset[str]:
    """The `label_key` of all that means no value. A marker that is one of the `labels` is a label."""
    return MARKERS.difference(map(label_key, labels)).union(map(label_key, declared))
