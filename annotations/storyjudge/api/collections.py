"""Runs and golds, with their ways in from files and out to them."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path

from storyjudge.exchange.incoming import as_candidates, from_annotations, trec_candidates
from storyjudge.exchange.outgoing import write_collection
from storyjudge.formats.candidates import read_candidates, write_candidates
from storyjudge.formats.tools import trec
from storyjudge.formats.tools.annotation import checked_span
from storyjudge.formats.tools.choosing import read_annotations, tool_for
from storyjudge.kinds import LABELS, PLACES, RELEVANCE, Kind
from storyjudge.model.paths import AnyPath
from storyjudge.store.articles import ArticleStore
from storyjudge.store.backups import Backups
from storyjudge.store.collections import Collection, Collections, Coverage
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

MAP_SUFFIXES = (".html", ".geojson", ".kml", ".georss", ".xml")


class FiledCollections(Collections):
    def import_file(
        self,
        path: AnyPath,
        name: str,
        *,
        encoding: str | None = None,
        covers_all: bool = False,
        part: str | None = None,
    ) -> Collection:
        """With `covers_all`, a gold also says that the project's other articles hold nothing."""
        self.check_new_name(name)
        path, articles = Path(path), ArticleStore(self._store)
        kind, candidates, coverage, new = self._read(path, encoding, part)
        coming = {article.id: article for article in new}
        if kind in (LABELS, RELEVANCE):
            key = "item" if kind is LABELS else "document"
            other = articles.unknown(found.fields[key] for found in candidates) - coming.keys()
            # An item that is one of the project's articles can be read. Items need not be articles at all.
            candidates = [
                found if found.fields[key] in other else replace(found, article_ids=(found.fields[key],))
                for found in candidates
            ]
        if kind is PLACES:
            stored = articles.get(list({span.article_ids[0] for span in candidates}))
            candidates = _with_surfaces(candidates, {article.id: article.text for article in (*stored, *new)}, path)
        unknown = articles.unknown(article for found in candidates for article in found.article_ids) - coming.keys()
        provenance = {"file": path.name, "unknown_articles": len(unknown), "articles_added": len(new)}
        if covers_all:
            coverage = Coverage([*articles.ids(), *coming])
        Backups(self._store).make_before_import()
        return self.add(name, kind, candidates, provenance, coverage, new)

    def _read(
        self, path: Path, encoding: str | None, part: str | None
    ) -> tuple[Kind, list[Candidate], Coverage, Sequence[Article]]:
        if trec.recognises(path, encoding):
            return RELEVANCE, trec_candidates(path, encoding), Coverage(), []
        if (annotations := read_annotations(path, encoding)) is not None:
            incoming = from_annotations(path, annotations, ArticleStore(self._store), part)
            candidates, read = as_candidates(path, incoming)
            return incoming.kind, candidates, Coverage(read), incoming.new_articles
        kind, candidates, covered = read_candidates(path, encoding)
        return kind, candidates, Coverage(covered.get("articles", []), covered.get("judged")), []

    def export(self, name: str, path: AnyPath, format: str | None = None) -> int:
        """Rows, another tool's format or, for events and places, a map. Returns how many were written."""
        path, source, articles = Path(path), self.get(name), ArticleStore(self._store)
        candidates, coverage = self.candidates(name), self.coverage(name)
        is_gold = source.role == "gold"
        if tool := tool_for(path, format):
            return write_collection(
                path, tool, source.name, source.kind, candidates, coverage.articles, articles, is_gold=is_gold
            )
        if path.suffix.lower() == ".graphml":
            from storyjudge.formats.graphs import write_graphs

            return write_graphs(path, source.kind, candidates, source.provenance.get("findings", {}))
        if path.suffix.lower() in MAP_SUFFIXES:
            from storyjudge.reports.maps.exports import write_map
            from storyjudge.reports.maps.points import map_points

            return write_map(path, name, map_points(articles, source.kind, candidates), candidates)
        covered = asdict(coverage) if coverage != Coverage() else {}
        return write_candidates(path, source.kind, candidates, covered, is_gold=is_gold)


def _with_surfaces(spans: list[Candidate], texts: Mapping[str, str], path: Path) -> list[Candidate]:
    """Check that each span is at its words, and quote it where the file does not."""
    quoted = []
    for span in spans:
        article, start, end = span.article_ids[0], span.fields["start"], span.fields["end"]
        if article in texts:
            try:
                start, end, _ = checked_span(texts[article], start, end, "", span.fields.get("surface"))
            except ValueError as error:
                raise StoryjudgeError(f"{path.name}: in article {article}, {error}.") from None
        surface = span.fields.get("surface") or texts.get(article, "")[start:end]
        quoted.append(replace(span, fields={**span.fields, "start": start, "end": end, "surface": surface}))
    return quoted
