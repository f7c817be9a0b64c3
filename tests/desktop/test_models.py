from storyjudge import Article, Project
from storyjudge_app.widgets.tables import LazyTable
from storyjudge_engine.language.models import MULTILINGUAL
from storyjudge_engine.registry import DETECTORS

TITLES = (
    "Whale rescued from a beach by volunteers",
    "Bakers strike over the price of flour",
    "Кит спасён на пляже волонтёрами",
    "Пекари бастуют из-за роста цен и нехватки муки",
)


def test_the_multilingual_model_is_offered_once_languages_mix(user, tmp_path, encoder):
    project = Project(tmp_path / "mixed.storyjudge", create=True)
    articles = [Article(str(number), title, published="2026-03-01") for number, title in enumerate(TITLES)]
    project.articles.add(articles[:2])
    user.open(project.path)
    user.press("Ctrl+2")
    offer = user.screen.offer
    assert not offer.isVisible()
    project.articles.add(articles[2:])
    user.press("Ctrl+1", "Ctrl+2")
    user.click("Get the model")
    table = user.dialog.findChild(LazyTable)
    assert [user.column(table, number)[table.row] for number in range(3)] == ["Multilingual", "Apache 2.0", "480 MB"]
    user.will_choose(encoder)
    user.click("Install from a copy")
    assert MULTILINGUAL.is_installed
    assert not offer.isVisible()
    user.screen.detector.choose(DETECTORS["stories"])
    user.click("Run")
    assert "with the multilingual model" in user.message
    project.close()
