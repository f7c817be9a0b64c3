import shutil
import tarfile

import pytest

from storyjudge_cli.main import main
from storyjudge_engine.contract import Context
from storyjudge_engine.errors import StoryjudgeError
from storyjudge_engine.language import analysis, identify, models, packages
from storyjudge_engine.language.analysis import analyse
from storyjudge_engine.language.identify import language_of
from storyjudge_engine.records import Article

ENGLISH = Article("en", "Flood in Leeds", "🌊 It rained in Leeds.\r\n\r\nSome 2000 people left.", lang="en")
RUSSIAN = Article("ru", "Взрыв в Москве: погибли трое", lang="ru")


@pytest.mark.parametrize(
    ("given", "title", "code"),
    [
        ("en-US", "", "en"),
        ("eng", "", "en"),
        ("English", "", "en"),
        ("PT_br", "", "pt"),
        (None, "Terremoto in Turchia, i soccorsi cercano ancora i dispersi", "it"),
        ("und", "В Москве произошёл сильный пожар на складе", "ru"),
        (None, "123 🌊 \ud83c", "xx"),
    ],
)
def test_the_language_is_given_or_detected(given, title, code):
    assert language_of(Article("a", title, lang=given)) == code


def test_the_identifier_is_the_same_from_the_cache(tmp_path, monkeypatch):
    monkeypatch.setattr(identify, "user_cache_path", lambda *_, **__: tmp_path)
    unpacked, cached = identify._identifier.__wrapped__(), identify._identifier.__wrapped__()
    assert isinstance(cached.tk_row, memoryview)
    assert cached.rank(RUSSIAN.title) == unpacked.rank(RUSSIAN.title)


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_a_model_installs_from_a_folder_or_a_package(pipeline, tmp_path, packing):
    source = tmp_path / shutil.make_archive(tmp_path / "model", packing, pipeline) if packing else pipeline
    assert models.installed() == []
    for _ in range(2):
        model = models.install("en", source=source)
    assert models.installed() == [model]
    assert list(model.folder.parent.iterdir()) == [model.folder]


def test_a_tar_file_unpacks_without_filters_and_stays_in_its_folder(tmp_path, write, monkeypatch):
    monkeypatch.delattr(tarfile.TarFile, "extractall")  # Debian 12's takes no filter.
    link = tarfile.TarInfo("link")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
    with tarfile.open(tmp_path / "model.tar.gz", "w:gz") as archive:
        archive.addfile(link)
        for name in ("link/kept.txt", "../outside.txt"):
            archive.add(write("text.txt", "text"), name)
    with pytest.raises(StoryjudgeError, match="not a readable"):
        packages.unpack(tmp_path / "model.tar.gz", tmp_path / "into")
    assert (tmp_path / "into/link/kept.txt").read_text() == "text"
    assert not (tmp_path / "kept.txt").exists()
    assert not (tmp_path / "outside.txt").exists()


def test_a_failed_install_says_why_and_leaves_nothing(pipeline, tmp_path, write, monkeypatch):
    async def offline(*_):
        raise OSError("no route")

    monkeypatch.setattr(packages, "_fetch", offline)
    for lang, source, message in [
        ("it", pipeline, "does not hold it_core_news_md"),
        ("en", write("broken.conda", "not a package"), "not a readable"),
        ("en", tmp_path / "absent", "does not exist"),
        ("en", None, "could not be downloaded .no route.*--from"),
        ("tlh", None, "Choose from: en"),
    ]:
        with pytest.raises(StoryjudgeError, match=message):
            models.install(lang, source=source)
    assert not list(models.find_model("en").folder.parent.iterdir())


def test_the_commands_install_and_list(pipeline, capsys):
    for words in (["install", "en", "--from", str(pipeline)], ["list"]):
        with pytest.raises(SystemExit, match="0"):
            main(["models", *words])
    rows = {line.split()[0]: line for line in capsys.readouterr().out.splitlines()}
    assert rows["en"].endswith("yes")
    assert "non-commercial" in rows["it"]


def test_tokens_need_no_model_and_keep_their_offsets():
    articles = [ENGLISH, RUSSIAN, Article("ja", "地震 \ud83c です", lang="ja"), Article("empty")]
    found = list(analyse(articles, Context(), "parse"))
    assert [(one.article, one.depth) for one in found] == [(given, "tokens") for given in articles]
    assert all(ENGLISH.text[token.idx :].startswith(token.text) for token in found[0].text)
    assert [len(one.title.text) for one in found] == [len(given.title) for given in articles]


def test_a_limit_never_cuts_a_word():
    (found,) = analyse([ENGLISH], Context(), limit=ENGLISH.text.index("2000") + 3)
    assert found.text.text.endswith("Some")


def test_a_required_model_is_named_only_if_it_can_be_installed():
    assert list(analyse([RUSSIAN], Context(), "entities", require_model=True))
    with pytest.raises(models.MissingModel, match="models install en") as raised:
        list(analyse([ENGLISH], Context(), "entities", require_model=True))
    assert raised.value.lang == "en"


def test_parses_are_kept_in_the_cache(pipeline, monkeypatch):
    models.install("en", source=pipeline)
    long = Article("long", "", "It rained in Leeds. " * 1200, lang="en")
    context = Context()
    for _ in range(2):
        short, russian, joined = analyse([ENGLISH, RUSSIAN, long], context, "entities")
        assert [ENGLISH.text[one.start_char : one.end_char] for one in short.text.ents] == ["Leeds"]
        assert (joined.text.text, len(joined.text.ents), russian.depth) == (long.text, 1200, "tokens")
        monkeypatch.setattr(analysis, "annotate", None)
