import sqlite3
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storyjudge import Article, Cancelled, Project, Selection, StoryjudgeError
from storyjudge.model.query import MAX_DEPTH, matches
from storyjudge.store import opening
from storyjudge_cli.main import main

TITLES = {
    "ar": "قُتِلَ رجل في إِسْطَنْبُول عام ٢٠١٩",
    "el": "Σεισμός στη Λάρισα",
    "ru": "Самолёт сел: мой рейс",
    "zh": "苹果发布iPhone15售价799元",
    "ja": "ＮＨＫがガスの値上げを報道",
    "ko": "부산에서 화재",
    "hi": "दाल महंगी",
    "hr": "Đakovo, Łódź, Straße: l’été",
    "km": "ភ្លៀងនៅសៀមរាប",
    "emoji": "Wow🔥👍🏽 ❤️",
}


@pytest.mark.parametrize(
    ("searches", "expected"),
    [
        ("قتل اسطنبول إسطنبول 2019", ["ar"]),
        ("ΣΕΙΣΜΟΣ σεισμοσ λαρισ*", ["el"]),
        ("САМОЛЕТ самолёт", ["ru"]),
        ("iphone15 IPHONE* 799 发布 苹* 售价799", ["zh"]),
        ("nhk ガス 値上げ", ["ja"]),
        ("부산", ["ko"]),
        ("दाल", ["hi"]),
        ("dakovo lodz STRASSE ete l'été e\u0301te\u0301", ["hr"]),
        ("សៀមរាប", ["km"]),
        ("🔥 👍 ❤ wow", ["emoji"]),
        ("🌊 दिल दल 布发 カス мои", []),
    ],
)
def test_each_script_is_found_as_people_type_it(empty, searches, expected):
    empty.articles.add(Article(id_, title) for id_, title in TITLES.items())
    found = {search: empty.articles.ids(Selection(search)) for search in searches.split()}
    assert found == dict.fromkeys(found, expected)


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ("leeds NOT (flood OR fire OR vote)", "fghl"),
        ("NOT flood NOT vote", "defghl"),
        ("cup OR NOT leeds", "l"),
        ("cup OR fire d", "dl"),
        ("(cup OR fire) AND d", "d"),
        ("flood or fire", ""),
        ('flood "OR" fire', ""),
        ("“the fire” - leeds", "de"),
        ('"the fi"*', "de"),
        ("NEAR(flood leeds)", ""),
    ],
)
def test_operators(project, search, expected):
    assert "".join(project.articles.ids(Selection(search))) == expected
    assert project.articles.count(Selection(search)) == len(expected)


@pytest.mark.parametrize(
    ("search", "message"),
    [
        ("flood OR", "needs a word after OR"),
        ("AND flood", "needs a word before AND"),
        ("NOT", "write not"),
        ("(flood", "never closed"),
        ("flood)", "no . before it"),
        ("flood ()", "needs a word after"),
        ("?!", "no letter"),
        ("(" * 999, "nested at most"),
        ("a " * 9999, "at most 10,000"),
    ],
)
def test_a_search_that_cannot_be_understood_says_why(project, search, message):
    with pytest.raises(StoryjudgeError, match=message):
        project.articles.count(Selection(search))


def test_the_deepest_and_the_longest_searches_run(project):
    deep = "cup OR leeds NOT vote (" * (MAX_DEPTH - 1) + "(fire" + ")" * MAX_DEPTH
    assert "".join(project.articles.ids(Selection(deep))) == "del"
    assert project.articles.count(Selection(" OR ".join(["cup"] * 1400))) == 1


SEARCHES = st.recursive(
    st.sampled_from(["flood", "fire", "vote", "leeds", "absent"]),
    lambda inner: st.builds(str.format, st.sampled_from(["({} OR {})", "{} {}", "NOT {} OR {}"]), inner, inner),
    max_leaves=5,
)


@given(SEARCHES)
def test_the_index_agrees_with_plain_logic(project, search):
    query = Selection(search).query()
    expected = [one.id for one in project.articles.select() if matches(query, f"{one.title} {one.text}")]
    assert project.articles.ids(Selection(search)) == expected


def test_removed_articles_leave_the_index(empty):
    empty.articles.add(Article(id_, title) for id_, title in TITLES.items())
    assert empty.articles.count(Selection("发布 OR 🔥")) == 2
    empty.articles.remove_at(empty.articles.keys_of(["zh"]))
    assert empty.articles.count(Selection("发布 OR 🔥")) == 1


def as_before_folding(path):
    with closing(sqlite3.connect(path)) as raw:
        raw.executescript("""
            drop table articles_search; drop table searches; alter table feeds drop column next_poll;
            create virtual table articles_search using fts5 (title, text, content = articles, content_rowid = key);
            insert into articles_search (articles_search) values ('rebuild');
            insert or replace into meta select 'indexed', max(key) from articles;
            delete from _sqlite_migrations where name = 'fold_search_and_let_feeds_wait';
        """)


def test_an_older_index_is_rebuilt_in_steps_between_which_a_judge_answers(project):
    project.articles.add(Article(f"n{number}", f"发布iPhone {number}") for number in range(500))
    project.tasks.create("t", runs=["run"])
    project.close()
    as_before_folding(project.path)
    with Project(project.path) as lead, lead.reopen() as other:
        session = other.tasks.session("t", "Ana")

        def answer_then_stop(stage, done=0, total=0):
            session.answer("Yes")
            if done:
                raise Cancelled

        with pytest.raises(Cancelled):
            lead.articles.keys(Selection("iphone"), progress=answer_then_stop)
        assert 0 < lead.articles.unindexed() < 512
        assert lead.articles.count(Selection("iphone")) == 500


def test_an_older_project_that_cannot_be_written_can_be_searched(project, monkeypatch):
    project.close()
    as_before_folding(project.path)
    before = project.path.read_bytes()
    monkeypatch.setattr(opening, "_is_frozen", lambda path: True)
    with Project(project.path) as frozen:
        assert frozen.articles.count(Selection("flood")) == 3
    assert project.path.read_bytes() == before


def test_saved_searches_work_from_commands_and_come_back_with_a_backup(project, capsys):
    def run(command, *words):
        with pytest.raises(SystemExit):
            main(["articles", command, str(project.path), *words])
        return "".join(capsys.readouterr())

    assert "5 of 12" in run("save-search", "harm", "--search", "flood OR fire")
    assert "flood OR fire" in run("searches")
    assert "2 of 2 shown" in run("list", "--saved", "harm", "--since", "2026-03-04")
    assert "never closed" in run("save-search", "bad", "--search", "(flood")
    backup = project.backups.make()
    run("remove-search", "harm")
    assert "No saved search is called 'harm'" in run("list", "--saved", "harm")
    project.backups.restore(backup)
    assert project.articles.searches.all() == {"harm": Selection("flood OR fire")}
