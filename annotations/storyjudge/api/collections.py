"""Runs and golds, with their ways in from files and out to them."""

from collections.abc import Mapping
from pathlib import Path

from storyjudge.exchange.candidates import CandidateFile, read_candidates, write_candidates
from storyjudge.exchange.incoming import as_candidates, from_annotations
from storyjudge.exchange.outgoing import write_collection
from storyjudge.formats.tools import trec
from storyjudge.formats.tools.choosing import read_annotations, tool_for
from storyjudge.kinds.relevance import RELEVANCE
from storyjudge.model.coverage import Coverage
from storyjudge.model.paths import AnyPath
from storyjudge.model.problems import at_line
from storyjudge.model.provenance import Provenance
from storyjudge.model.results import Table
from storyjudge.reports.listings import runs_table
from storyjudge.reports.maps.points import map_points
from storyjudge.store.articles import ArticleStore
from storyjudge.store.backups import Backups
from storyjudge.store.collections import Collection, CollectionStore
from storyjudge.store.schemes import SchemeStore
from storyjudge_engine.errors import StoryjudgeError

MAP_SUFFIXES = (".html", ".geojson", ".kml", ".georss", ".xml")


class Collections(CollectionStore):
    def table(self) -> Table:
        return runs_table(self.all())

    def import_file(
        self,
        path: AnyPath,
        name: str,
        *,
        kind: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        covers_all: bool = False,
        part: str | None = None,
    ) -> Collection:
        """With `covers_all`, a gold also says that the project's other articles hold nothing."""
        self.check_new_name(name)
        path, articles = Path(path), ArticleStore(self._store)
        found = self._read(path, kind, columns, encoding, part)
        coming = {article.id: article for article in found.new_articles}
        with at_line(path, ""):
            candidates = found.kind.linked(found.candidates, lambda ids: [*articles.get(ids), *coming.values()])
        unknown = articles.unknown(article for one in candidates for article in one.article_ids) - coming.keys()
        provenance = Provenance(
            file=path.name,
            unknown_articles=len(unknown),
            articles_added=len(coming),
            unused_columns=found.unused_columns,
        )
        coverage = Coverage([*articles.ids(), *coming]) if covers_all else found.coverage
        Backups(self._store).make_before_import()
        return self.add(name, found.kind, candidates, provenance, coverage, found.new_articles)

    def _read(
        self, path: Path, kind: str | None, columns: Mapping[str, str] | None, encoding: str | None, part: str | None
    ) -> CandidateFile:
        schemes = SchemeStore(self._store)
        wanted = schemes.kind(kind) if kind else None
        if trec.recognises(path, encoding):
            found = CandidateFile(RELEVANCE, RELEVANCE.read_trec(path, encoding), Coverage())
        elif (annotations := read_annotations(path, encoding)) is not None:
            incoming = from_annotations(path, annotations, ArticleStore(self._store), part, wanted)
            candidates, read = as_candidates(path, incoming)
            found = CandidateFile(incoming.kind, candidates, Coverage(read), (), incoming.new_articles)
        else:
            return read_candidates(path, [wanted] if wanted else list(schemes.kinds().values()), encoding, columns)
        if wanted not in (None, found.kind):
            raise StoryjudgeError(f"{path.name} holds {found.kind.plural}, not {kind}.")
        return found

    def export(self, name: str, path: AnyPath, format: str | None = None) -> int:
        """Rows, another tool's format or, for what has a place, a map. Returns how many were written."""
        path, source, articles = Path(path), self.get(name), ArticleStore(self._store)
        contents = self.contents(name)
        if tool := tool_for(path, format):
            return write_collection(path, tool, source, contents, articles)
        if path.suffix.lower() == ".graphml":
            from storyjudge.formats.graphs import write_graphs

            return write_graphs(path, source.kind.plural, contents.candidates, source.provenance.findings)
        if path.suffix.lower() in MAP_SUFFIXES:
            from storyjudge.reports.maps.exports import write_map

            return write_map(path, name, map_points(articles, source.kind, contents.candidates), contents.candidates)
        return write_candidates(path, source, contents, articles)
