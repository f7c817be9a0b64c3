"""The tables of a project. A released migration is never edited: add another."""

from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID = 0x53744A75  # "StJu"

Migration = Callable[["Database"], None]
# By name, in order. sqlite-utils applies them, and is imported only then, since most commands need none.
MIGRATIONS: dict[str, Migration] = {}


def migration(step: Migration) -> Migration:
    MIGRATIONS[step.__name__] = step
    return step


_FIRST_TABLES = f"""
pragma application_id = {APPLICATION_ID};

create table meta (name text primary key, value text not null);
insert into meta values ('project_id', lower(hex(randomblob(16))));

-- The long columns come last, so that scans need not read them.
create table articles (
    key integer primary key, id text not null unique, published text, time real, source text, lang text,
    url text, title text not null, extra text, text text not null
);
create index articles_time on articles (time);
create index articles_published on articles (published);
create index articles_source on articles (source);
create index articles_lang on articles (lang);
create virtual table articles_search using fts5 (
    title, text, content = articles, content_rowid = key, tokenize = 'unicode61 remove_diacritics 2'
);

-- Runs and golds have the same shape.
create table collections (
    key integer primary key autoincrement, role text not null, name text not null, version integer not null,
    kind text not null, created text not null, size integer not null, provenance text not null,
    coverage text not null, unique (role, name, version)
);
create table candidates (
    collection integer not null references collections on delete cascade, rank integer not null,
    id text not null, score real, article_ids text not null, fields text not null, details text not null,
    primary key (collection, rank)
) without rowid;

-- Results that can be computed again, such as the parse of an article.
create table shelf (key text primary key, value blob not null);

create table feeds (url text primary key, etag text, modified text, polled text, outcome text);

create table presets (detector text not null, name text not null, settings text not null, primary key (detector, name));

-- A task holds copies of its candidates, so it outlives their runs. `private` and `expected` stay out of packets.
create table tasks (
    id text primary key, name text not null unique, kind text not null, way text not null, judges text not null,
    seed integer not null, created text not null, private text not null
);
create table revisions (
    task text not null references tasks, number integer not null, created text not null,
    questions text not null, guidelines text not null, primary key (task, number)
);
create table items (
    task text not null references tasks, id text not null, article_ids text not null, fields text not null,
    shown text not null, judges text, expected text, primary key (task, id)
) without rowid;

-- `supersedes` has ids with spaces between. `created` counts microseconds since 1970, and always exceeds theirs.
create table judgments (
    id text primary key, task text not null references tasks, item text not null, judge text not null,
    adjudicated integer not null, status text not null, answer text not null, note text not null, seconds real,
    origin text not null, revision integer not null, supersedes text, created integer not null
);
create index judgments_by_judge on judgments (task, judge, created);
"""


@migration
def create_project(db: "Database") -> None:
    for statement in _FIRST_TABLES.split(";\n"):
        db.execute(statement)
    for table in ("articles", "judgments"):
        for change in ("update", "delete"):
            db.execute(
                f"create trigger {table}_no_{change} before {change} on {table} "
                f"begin select raise(abort, '{table} are never altered'); end"
            )


_BULK_WRITES = """
-- Its one row says which rows can be seen, and who is adding more: see bulk.py. `articles` counts those that can.
create table bulk (
    done integer not null, last_article integer not null, articles integer not null,
    owner text, beat integer not null, untidy integer not null
);
insert into bulk select 0, coalesce(max(key), 0), count(*), null, 0, 0 from articles;
alter table items add column batch integer not null default 0;
alter table judgments add column batch integer not null default 0;
drop index judgments_by_judge;
create index judgments_by_judge on judgments (task, judge, batch);

drop trigger articles_no_delete;
create trigger articles_no_delete before delete on articles when (select owner from bulk) is null
begin select raise(abort, 'articles are never altered'); end;
drop trigger judgments_no_delete;
create trigger judgments_no_delete before delete on judgments
when old.batch <= (select done from bulk) and old.task in (select id from tasks)
begin select raise(abort, 'judgments are never altered'); end;

-- Each step of a judge's unfinished edits. `answer` is the judgment that took them in, and is null until then.
create table drafts (
    task text not null, judge text not null, item text not null, created integer not null, answer text,
    content text not null
);
create index drafts_by_judge on drafts (task, judge, item)
"""


@migration
def add_bulk_writes_and_drafts(db: "Database") -> None:
    for statement in _BULK_WRITES.split(";\n"):
        db.execute(statement)


@migration
def add_schemes(db: "Database") -> None:
    db.execute(
        "create table schemes (name text not null, version integer not null, definition text not null, "
        "primary key (name, version))"
    )
    # A task has its own copy, so that a packet needs nothing else.
    db.execute("alter table revisions add column scheme text")


_FOLDED_SEARCH = """
-- The index is given folded text (see model/folding.py), and keeps no copy. The next search or import fills it.
drop table articles_search;
create virtual table articles_search using fts5 (title, text, content = '', columnsize = 0, tokenize = ascii);
delete from meta where name = 'indexed';

create table searches (name text primary key, selection text not null);

-- When the server said that it may next be asked, in UTC; or 'never'.
alter table feeds add column next_poll text
"""


@migration
def fold_search_and_let_feeds_wait(db: "Database") -> None:
    for statement in _FOLDED_SEARCH.split(";\n"):
        db.execute(statement)


_TEAMS = """
-- The judges and the course of a task at this revision. Null means as it was made.
alter table revisions add column course text;
create table packets (task text not null, judge text not null, written text, merged text, primary key (task, judge));
create table imports (first_key integer primary key, last_key integer not null,
    created text not null, files text not null)
"""


@migration
def let_teams_change(db: "Database") -> None:
    for statement in _TEAMS.split(";\n"):
        db.execute(statement)


@migration
def add_model_marks(db: "Database") -> None:
    db.execute(
        "create table model_marks (task text not null, created integer not null, judge text not null, "
        "is_model integer not null, primary key (task, created, judge))"
    )
