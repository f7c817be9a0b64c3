"""Runs and golds, with their ways in from files and out to them."""

from pathlib import Path
from typing import Any

from storyjudge.exchange.candidate_files import preview_candidate_file, read_candidate_file
from storyjudge.exchange.candidate_rows import CandidateReport
from storyjudge.exchange.candidates import write_candidates
from storyjudge.exchange.options import CandidateOptions
from storyjudge.exchange.outgoing import write_collection
from storyjudge.formats.tools.choosing import tool_for
from storyjudge.model.coverage import Coverage, Gold
from storyjudge.model.filters import NO_FILTER, CandidateFilter
from storyjudge.model.imports import RowsRefused, TablePreview
from storyjudge.model.paths import AnyPath
from storyjudge.model.provenance import Provenance
from storyjudge.model.results import Table
from storyjudge.reports.exploring import Explorer
from storyjudge.reports.listings import runs_table
from storyjudge.reports.maps.points import map_points
from storyjudge.store.articles import ArticleStore
from storyjudge.store.backups import Backups
from storyjudge.store.bulk import bulk_write
from storyjudge.store.collections import Collection, CollectionStore
from storyjudge.store.database import Store
from storyjudge.store.schemes import ADD_SCHEME, scheme_row

MAP_SUFFIXES = (".html", ".geojson", ".kml", ".georss", ".xml")
REFERENCE_FORMATS = ("acled", "ucdp")


class Collections(CollectionStore):
    def table(self) -> Table:
        return runs_table(self.all())

    def import_file(self, path: AnyPath, name: str, *, covers_all: bool = False, **options: Any) -> Collection:
        """With `covers_all`, a gold also says that the project's other articles hold nothing.

        The other keywords are the fields of `CandidateOptions`.
        """
        self.check_new_name(name)
        path, articles, given = Path(path), ArticleStore(self._store), CandidateOptions(**options)
        report = CandidateReport()
        found = read_candidate_file(self._store, path, given, self._role, report)
        report.candidates = len(found.candidates)
        if report.refused and not (given.skip_bad and found.candidates):
            raise RowsRefused(report)
        coming = {article.id for article in found.new_articles}
        unknown = articles.unknown(article for one in found.candidates for article in one.article_ids) - coming
        provenance = Provenance(
            file=path.name,
            unknown_articles=len(unknown),
            articles_added=len(coming),
            unused_columns=found.unused_columns,
            findings={"notes": report.remarks()},
        )
        coverage = Coverage([*articles.ids(), *coming]) if covers_all else found.coverage
        Backups(self._store).make_before_import()
        with bulk_write(self._store) as bulk:
            if found.kind.scheme:  # It may have been made for this file.
                bulk.at_end(ADD_SCHEME, *scheme_row(found.kind.scheme))
            return self.add(name, found.kind, found.candidates, provenance, coverage, found.new_articles)

    def preview_file(self, path: AnyPath, **options: Any) -> TablePreview | None:
        """How `import_file` would read a table. None for another tool's file."""
        return preview_candidate_file(self._store, Path(path), CandidateOptions(**options))

    def export(
        self, name: str, path: AnyPath, format: str | None = None, *, wanted: CandidateFilter = NO_FILTER
    ) -> int:
        """Rows, another tool's format or, for what has a place, a map. Returns how many were written."""
        source, contents = self.get(name), self.contents(name)
        if wanted != NO_FILTER:
            kept = list(Explorer(ArticleStore(self._store), source.kind).matching(contents.candidates, wanted))
            # Part of a gold must not claim that the articles of the rest hold nothing.
            contents = Gold(kept, contents.coverage if len(kept) == len(contents.candidates) else Coverage())
        return write_collection_file(self._store, Path(path), source, contents, format)


def write_collection_file(store: Store, path: Path, source: Collection, contents: Gold, format: str | None) -> int:
    articles = ArticleStore(store)
    if format in REFERENCE_FORMATS:
        from storyjudge.exchange.reference_export import write_reference

        return write_reference(path, format, source.kind, contents.candidates, articles.get)
    if tool := tool_for(path, format):
        return write_collection(path, tool, source, contents, articles)
    if path.suffix.lower() == ".graphml":
        from storyjudge.formats.graphs import write_graphs

        return write_graphs(path, source.kind.plural, contents.candidates, source.provenance.findings)
    if path.suffix.lower() in MAP_SUFFIXES:
        from storyjudge.reports.maps.exports import write_map

        return write_map(
            path, source.reference, map_points(articles, source.kind, contents.candidates), contents.candidates
        )
    return write_candidates(path, source, contents, articles)
