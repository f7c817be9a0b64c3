"""Runs and golds: named, immutable lists of candidates of one kind."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice
from typing import Any

import orjson

from storyjudge.kinds import Kind
from storyjudge.model.coverage import Coverage, Gold
from storyjudge.model.provenance import Provenance, Role
from storyjudge.model.wording import choices, tidy
from storyjudge.store.articles import ArticleStore
from storyjudge.store.bulk import Bulk, bulk_write
from storyjudge.store.database import Store, insert_statement, now, to_json
from storyjudge.store.schemes import SchemeStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate

_FIRST_ROWS = 500


@dataclass(frozen=True)
class Collection:
    """A run or a version of a gold."""

    key: int
    role: Role
    name: str
    version: int
    kind: Kind
    created: str
    size: int
    provenance: Provenance

    @property
    def reference(self) -> str:
        """The name that finds exactly this one, now and after further versions."""
        return f"{self.name}@{self.version}" if self.role == "gold" else self.name

    def __str__(self) -> str:
        return " ".join(
            [f"The {self.role} “{self.reference}” has {self.kind.count(self.size)}.", *self.provenance.remarks()]
        )


class CollectionStore:
    """The project's runs, or its golds. Saving a gold under a name in use makes its next version."""

    def __init__(self, store: Store, role: Role) -> None:
        self._store, self._role = store, role

    def all(self) -> list[Collection]:
        sql = "select key, name, version, kind, created, size, provenance from collections where role = ? order by key"
        kinds = SchemeStore(self._store).kinds()
        return [
            Collection(
                key, self._role, name, version, kinds[kind], created, size, Provenance.from_json(orjson.loads(made))
            )
            for key, name, version, kind, created, size, made in self._store.rows(sql, self._role)
        ]

    def get(self, name: str) -> Collection:
        """By name. A gold's name gives its latest version, and NAME@2 its second."""
        known = self.all()
        for found in reversed(known):
            if tidy(name) in (found.name, found.reference):
                return found
        raise StoryjudgeError(f"No {self._role} is called {name!r}. {choices(found.reference for found in known)}")

    def candidates(self, name: str) -> list[Candidate]:
        """Best first."""
        return list(self.each(name))

    def each(self, name: str) -> Iterator[Candidate]:
        """The candidates, read some at a time."""
        upgraded = self.get(name).kind.upgraded
        for articles, fields, score, details in self._rows(name, "article_ids, fields, score, details"):
            yield Candidate(tuple(orjson.loads(articles)), upgraded(orjson.loads(fields)), score, orjson.loads(details))

    def candidate_ids(self, name: str) -> list[str]:
        return [found for (found,) in self._rows(name, "c.id")]

    def is_reference(self, name: str) -> bool:
        """Whether it is a table of events that cites no articles, as its first rows show."""
        found = self.get(name)
        if not (found.kind.event_form and found.size):
            return False
        return all(cited == "[]" for (cited,) in islice(self._rows(name, "article_ids"), _FIRST_ROWS))

    def _rows(self, name: str, columns: str) -> Iterator[Any]:
        found, count = self.get(name), 0
        sql = f"select {columns} from json_each(?) cross join candidates c on collection = ? and rank = value"
        for row in self._store.look_up(sql, range(found.size), found.key):
            count += 1
            yield row
        if count < found.size:
            raise StoryjudgeError(f"The {self._role} {name!r} was deleted while it was being read.")

    def coverage(self, name: str) -> Coverage:
        stored = self._store.value("select coverage from collections where key = ?", self.get(name).key)
        coverage, upgraded = Coverage.from_json(orjson.loads(stored)), self.get(name).kind.upgraded
        alternatives = (
            one._replace(extra=[replace(found, fields=upgraded(found.fields)) for found in one.extra])
            for one in coverage.alternatives
        )
        return replace(coverage, alternatives=tuple(alternatives))

    def contents(self, name: str) -> Gold:
        return Gold(self.candidates(name), self.coverage(name))

    def check_new_name(self, name: str) -> str:
        name = tidy(name)
        if not name or (self._role == "gold" and "@" in name):
            raise StoryjudgeError(f"Give the {self._role} a name{' without @' if name else ''}.")
        if self._role == "run" and any(run.name == name for run in self.all()):
            raise StoryjudgeError(f"There is already a run called {name!r}. Runs never change, so pick another name.")
        return name

    def add(
        self,
        name: str,
        kind: Kind,
        candidates: Sequence[Candidate],
        provenance: Provenance | None = None,
        coverage: Coverage | None = None,
        new_articles: Sequence[Article] = (),
    ) -> Collection:
        kept: list[Candidate] = []
        provenance = replace(provenance or Provenance(), scheme_version=kind.scheme.version if kind.scheme else None)
        with bulk_write(self._store) as bulk:
            name = self.check_new_name(name)
            earlier = [found for found in self.all() if found.name == name]
            if earlier and earlier[-1].kind != kind:
                raise StoryjudgeError(f"The gold {name!r} holds {earlier[-1].kind.plural}. Pick another name.")
            if earlier and kind.grows and not provenance.corrects:
                # A new version keeps the old entries, but for those now judged wrong.
                gone = {*map(kind.candidate_id, candidates), *((coverage and coverage.judged) or ())}
                kept = [old for old in self.candidates(name) if kind.candidate_id(old) not in gone]
            if new_articles:
                ArticleStore(self._store).add(new_articles)
            saved = Collection(
                0, self._role, name, len(earlier) + 1, kind, now(), len(candidates) + len(kept), provenance
            )
            rows = (_row(kind, found) for found in chain(candidates, kept))
            return self._save(bulk, saved, rows, coverage or Coverage())

    def copy(self, found: Collection, source: "CollectionStore") -> None:
        """From another file, with its version and its date."""
        rows = [_row(found.kind, candidate) for candidate in source.candidates(found.reference)]
        with bulk_write(self._store) as bulk:
            self._save(bulk, found, rows, source.coverage(found.reference))

    def _save(self, bulk: Bulk, new: Collection, rows: Iterable[tuple[Any, ...]], coverage: Coverage) -> Collection:
        key = (self._store.value("select seq from sqlite_sequence where name = 'collections'") or 0) + 1
        bulk.run([insert_statement("candidates", 7)], ((key, rank, *row) for rank, row in enumerate(rows)))
        provenance = to_json(new.provenance)
        described = (
            new.name,
            new.version,
            new.kind.name,
            new.created,
            new.size,
            provenance,
            to_json(coverage.to_json()),
        )
        bulk.at_end(insert_statement("collections", 9), key, self._role, *described)
        return replace(new, key=key, provenance=Provenance.from_json(orjson.loads(provenance)))

    def delete(self, name: str) -> None:
        """Delete a run. Its tasks and their judgments stay."""
        if self._role == "gold":
            raise StoryjudgeError("A gold is frozen and cannot be deleted.")
        self.remove(self.get(name))

    def remove(self, found: Collection) -> None:
        with bulk_write(self._store) as bulk:
            with self._store.writing():
                self._store.rows("delete from collections where key = ?", found.key)
            ranks = ((found.key, rank) for rank in range(found.size))
            bulk.run(["delete from candidates where collection = ? and rank = ?"], ranks)


def _row(kind: Kind, found: Candidate) -> tuple[Any, ...]:
    return kind.candidate_id(found), found.score, *map(to_json, (found.article_ids, found.fields, found.details))
