"""The project's articles, with their ways in from files and out to them."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import starmap
from pathlib import Path

from storyjudge.api.searches import Searches
from storyjudge.formats.articles import COLUMNS, Reading, article_row, has_columns, preview, read_articles
from storyjudge.formats.readers import ArticleReader, TableReader, suffixes_of
from storyjudge.formats.writing import write_rows
from storyjudge.model.article_imports import ImportedArticles, Preview
from storyjudge.model.dates import DateOrder
from storyjudge.model.imports import RowsRefused
from storyjudge.model.paths import AnyPath
from storyjudge.model.problems import Refusal
from storyjudge.model.results import Row, Table
from storyjudge.model.selection import EVERYTHING, Selection
from storyjudge.store.articles import ArticleStore
from storyjudge.store.backups import Backups
from storyjudge.store.intake import Intake
from storyjudge.store.search import index_new_articles
from storyjudge.tasks.removing import Removal, plan_removal, remove_articles
from storyjudge_engine.errors import Cancelled, StoryjudgeError
from storyjudge_engine.progress import Progress, silent
from storyjudge_engine.records import Article


class Articles(ArticleStore):
    @property
    def searches(self) -> Searches:
        return Searches(self._store)

    @staticmethod
    def suffixes() -> list[str]:
        """Of the files that can be imported."""
        return [*suffixes_of(TableReader, ArticleReader), ".zip", ".gz"]

    @staticmethod
    def preview(path: AnyPath, *, encoding: str | None = None, header: bool = True) -> Preview | None:
        """A table's first rows, and the columns that an import would use. None for any other sort of file."""
        path, reading = Path(path), Reading(encoding, header=header)
        return preview(path, reading) if path.is_file() and has_columns(path, reading) else None

    def import_files(
        self,
        *paths: AnyPath,
        encoding: str | None = None,
        date_order: DateOrder | None = None,
        columns: Mapping[str, str] | None = None,
        header: bool = True,
        skip_bad: bool = False,
        progress: Progress = silent,
    ) -> ImportedArticles:
        """Add the articles of files, folders and archives. Unless `skip_bad`, one bad row means that none is added."""
        counts, spoilt = ImportedArticles(), False
        reading = Reading(encoding, date_order, columns or {}, header, counts.note, counts.note_columns)

        def refuse(refusal: Refusal) -> None:
            nonlocal spoilt
            progress("Importing")
            counts.refuse(refusal)
            spoilt |= not (refusal.harmless or skip_bad)

        found = (article for path in paths for article in read_articles(Path(path), reading, refuse))
        with Intake(self._store, counts, progress) as intake:
            intake.take(found)
            if spoilt:
                raise RowsRefused(counts)
            if counts.added:
                Backups(self._store).make_before_import(progress)
            intake.save([Path(path).name for path in paths])
        # The articles are in. If this is cut short, the next search finishes it.
        with suppress(Cancelled):
            index_new_articles(self._store, progress)
        return counts

    def imports(self) -> Table:
        """Each import of files, with the number by which it can be removed."""
        left = "select count(*) from articles where key between first_key and last_key"
        sql = f"select created, files, ({left}) from imports"
        rows = [
            Row([n, when[:16].replace("T", " "), *rest])
            for n, (when, *rest) in enumerate(self._store.rows(f"{sql} order by first_key"), 1)
        ]
        return Table("imports", "Imports", ["Import", "Made (UTC)", "Files", "Articles left"], rows)

    def preview_removal(self, selection: Selection = EVERYTHING, *, of_import: int | None = None) -> Removal:
        return plan_removal(self._store, self._chosen(selection, of_import))

    def remove(
        self, selection: Selection = EVERYTHING, *, of_import: int | None = None, progress: Progress = silent
    ) -> Removal:
        """Back up, and remove the chosen articles but for those that have been judged."""
        if self._store.packet_judge:
            raise StoryjudgeError("A packet's articles cannot be removed.")
        return remove_articles(self._store, self._chosen(selection, of_import), progress)

    def _chosen(self, selection: Selection, of_import: int | None) -> Sequence[int]:
        if of_import is None and selection == EVERYTHING:
            raise StoryjudgeError(
                "Choose the articles to remove: by an import, a search, days, a source or a language."
            )
        keys = self.keys(selection)
        if of_import is None:
            return keys
        imports = self._store.rows("select first_key, last_key from imports order by first_key")
        if not 1 <= of_import <= len(imports):
            raise StoryjudgeError(f"There is no import {of_import}. The project has {len(imports)} on record.")
        first, last = imports[of_import - 1]
        return [key for key in keys if first <= key <= last]

    @staticmethod
    def table(articles: Sequence[Article]) -> Table:
        rows = [
            Row([article.id, article.published, article.source, article.lang, article.headline]) for article in articles
        ]
        return Table("articles", "Articles", ["Id", "Published", "Source", "Language", "Headline"], rows)

    def export(self, path: AnyPath, selection: Selection = EVERYTHING) -> int:
        keys = self.keys(selection)
        return write_rows(Path(path), lambda: starmap(article_row, self.with_extras(keys)), list(COLUMNS.names))
