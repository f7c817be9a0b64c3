"""A run or a gold from any file: a table, TREC's, or another annotation tool's."""

from collections.abc import Sequence
from pathlib import Path

from storyjudge.exchange.candidate_columns import (
    BY_TEXT,
    best_match,
    first_rows,
    nearest_match,
    offered_columns,
    possible_matches,
)
from storyjudge.exchange.candidate_rows import CandidateFile, CandidateReport, read_candidates
from storyjudge.exchange.code_sheets import PREVIEW_ROWS
from storyjudge.exchange.incoming import Wanted, as_candidates, from_annotations, one_model, people_only
from storyjudge.exchange.options import CandidateOptions
from storyjudge.formats.tools import trec
from storyjudge.formats.tools.choosing import read_annotations
from storyjudge.kinds.base import Kind
from storyjudge.kinds.relevance import RELEVANCE
from storyjudge.model.coverage import Coverage
from storyjudge.model.imports import RowsRefused, TablePreview
from storyjudge.model.problems import bad_line
from storyjudge.model.provenance import Role
from storyjudge.store.articles import ArticleStore
from storyjudge.store.database import Store
from storyjudge.store.schemes import SchemeStore
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.records import Article, Candidate


def _kinds(store: Store, options: CandidateOptions) -> list[Kind]:
    schemes = SchemeStore(store)
    return [schemes.kind(options.kind)] if options.kind else list(schemes.kinds().values())


def read_candidate_file(
    store: Store, path: Path, options: CandidateOptions, role: Role, report: CandidateReport
) -> CandidateFile:
    kinds, articles = _kinds(store, options), ArticleStore(store)
    if trec.recognises(path, options.encoding):
        found = CandidateFile(RELEVANCE, RELEVANCE.read_trec(path, options.encoding, report.refuse), Coverage())
    elif (annotations := read_annotations(path, options.encoding, report.refuse_or_note)) is not None:
        if not annotations and report.refused:
            raise RowsRefused(report)
        if role == "run":
            taken = one_model(path.name, annotations, options.model, report)
        else:
            taken = people_only(path.name, annotations, report)
        incoming = from_annotations(
            path.name, taken, store, Wanted(kinds[0] if options.kind else None, options.part), report
        )
        candidates, read = as_candidates(path, incoming, report.refuse)
        found = CandidateFile(incoming.kind, candidates, Coverage(read), (), incoming.new_articles)
    elif path.is_dir() or path.suffix.lower() == ".zip":
        raise StoryjudgeError(f"{path.name} holds no files of an annotation tool, such as brat or doccano.")
    else:
        strict, loose = possible_matches(kinds, options)
        match = best_match(path, first_rows(path, options, [*strict, *loose]), options, strict, loose)
        found = read_candidates(path, match, options, articles, report)
    if options.kind and found.kind not in kinds:
        raise StoryjudgeError(f"{path.name} holds {found.kind.plural}, not {options.kind}.")
    return found._replace(candidates=_linked(path, found, articles, report))


def _linked(path: Path, found: CandidateFile, articles: ArticleStore, report: CandidateReport) -> list[Candidate]:
    new = {article.id: article for article in found.new_articles}

    def read(ids: Sequence[str]) -> list[Article]:
        return [*articles.get(ids), *(new[id_] for id_ in ids if id_ in new)]

    try:
        return found.kind.linked(found.candidates, read)
    except ValueError:
        pass  # Some do not fit their articles. Find them all.
    linked = []
    for candidate in found.candidates:
        try:
            linked += found.kind.linked([candidate], read)
        except ValueError as error:
            report.refuse(bad_line(path, "", error))
    return linked


def preview_candidate_file(store: Store, path: Path, options: CandidateOptions) -> TablePreview | None:
    if trec.recognises(path, options.encoding) or read_annotations(path, options.encoding, lambda _: None) is not None:
        return None
    strict, loose = possible_matches(_kinds(store, options), options)
    rows = first_rows(path, options, [*strict, *loose])
    own = list(dict.fromkeys(name for row in rows for name in row))
    try:
        match = best_match(path, rows, options, strict, loose)
        remark, is_doubtful = f"It holds {match.kind.plural}.", False
    except StoryjudgeError as error:
        match, remark, is_doubtful = nearest_match(own, loose)[0], str(error), True
    offered = offered_columns(match.kind)
    used = set(offered) & match.columns.names.keys()
    roles = {name: ours if ours in used else "" for name, ours in zip(own, match.columns.rename(own), strict=True)}
    captions = {"title or text" if name == BY_TEXT else name: name for name in offered}
    shown = [{name: "" if row.get(name) is None else str(row[name]) for name in own} for row in rows[:PREVIEW_ROWS]]
    return TablePreview(path.name, shown, roles, captions, remark, is_doubtful, kind=match.kind.name)
