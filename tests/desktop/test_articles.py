from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QLabel, QMenu

from storyjudge import Selection
from storyjudge_app.widgets.tables import LazyTable


def choice(user, name):
    return next(box for box in user.dialog.findChildren(QComboBox) if box.accessibleName() == name)


def said(user):
    return " ".join(label.text() for label in user.dialog.findChildren(QLabel))


def test_a_mapping_is_remembered_for_files_with_the_same_columns(user, empty, write):
    user.open(empty.path)
    user.window.take_files([write("may.csv", "Nr,Zeile,Rubrik\n7,Hochwasser,Inland\n")])
    user.settle()
    choice(user, "Title").setFocus()
    user.press("Down", "Down")
    assert "Kept but not used: Nr, Rubrik" in said(user)
    user.click("Import")
    assert "used Zeile as title" in user.message
    user.restart(empty.path)
    user.window.take_files([write("june.csv", "Nr,Zeile,Rubrik\n8,Sturm,Inland\n")])
    user.settle()
    assert "as you chose them last time" in said(user)
    user.press("Return")
    assert [article.title for article in empty.articles.select()] == ["Hochwasser", "Sturm"]


def test_a_table_without_a_header_keeps_its_first_row(user, empty, write):
    user.open(empty.path)
    user.window.take_files([write("bare.csv", "7,Flood\n8,Gale\n")])
    user.settle()
    user.dialog.findChild(QCheckBox).setFocus()
    user.press("Space")
    choice(user, "Title").setFocus()
    user.press("Down", "Down")
    assert user.column(user.dialog.findChild(LazyTable)) == ["Flood", "Gale"]
    user.click("Import")
    assert empty.articles.count() == 2


def test_a_search_is_explained_saved_and_chosen_again(user, project, qtbot):
    def pick(caption):
        menu = user.screen.filters.findChild(QMenu)
        menu.popup(user.window.pos())
        menu.setActiveAction(next(action for action in menu.actions() if action.text().startswith(caption)))
        QTest.keyClick(menu, "\r")
        user.settle()

    def count_is(text):
        qtbot.waitUntil(lambda: text in user.screen.count.text())

    user.open(project.path)
    user.press("Ctrl+1", "Ctrl+F")
    user.type("flood OR")
    count_is("needs a word after OR")
    user.type(" fire")
    count_is("5 of 12")
    pick("Save this")
    user.type("Harm")
    user.press("Return")
    assert project.articles.searches.all() == {"Harm": Selection("flood OR fire")}
    user.screen.filters.search.clear()
    count_is("12 articles")
    pick("Harm")
    count_is("5 of 12")
    pick("Remove")
    user.press("Return")
    assert not project.articles.searches.all()
