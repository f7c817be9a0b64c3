import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest

from storyjudge_app.manual.pages import read_manual

ROOT = Path(__file__).parents[2]


@pytest.fixture
def manual(user):
    user.press("F1")
    return user.dialog


def click_link(manual, text):
    assert manual.page.find(text, QTextDocument.FindFlag.FindCaseSensitively)
    cursor = manual.page.textCursor()
    cursor.setPosition(cursor.selectionStart() + 2)
    QTest.mouseClick(manual.page.viewport(), Qt.MouseButton.LeftButton, pos=manual.page.cursorRect(cursor).center())


def top_line(manual):
    return manual.page.cursorForPosition(manual.page.viewport().rect().topLeft()).block().text()


def test_f1_opens_the_readme_with_its_picture_and_the_arrows_turn_the_pages(user, manual):
    assert manual.page.toPlainText().startswith("Storyjudge\n")
    picture = manual.page.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("docs/images/guide.png"))
    assert 500 < picture.width() < manual.page.width()
    assert manual.contents.count() == len(list((ROOT / "docs").rglob("*.md"))) + 1
    user.press("Down")
    title = manual.contents.currentItem().text()
    assert title != "Storyjudge" and manual.page.toPlainText().startswith(title)
    user.press("Esc", "F1")
    assert user.dialog is manual and manual.page.toPlainText().startswith(title)


def test_links_lead_to_pages_and_headings_and_back(user, manual):
    click_link(manual, "Performance")
    assert manual.contents.currentItem().text() == "Performance"
    manual.page.anchorClicked.emit(QUrl("#every-feature"))
    assert top_line(manual) == "Every feature"
    user.press("Alt+Left", "Alt+Left")
    assert manual.contents.currentRow() == 0 and manual.page.verticalScrollBar().value() > 0
    click_link(manual, "MIT licence")
    assert "Permission is hereby granted" in manual.page.toPlainText()


def test_search_lists_sections_and_return_goes_from_match_to_match(user, manual):
    user.type("data card")
    assert manual.contents.currentItem().text().endswith("› The data card")
    first = manual.page.textCursor()
    assert (first.block().text(), first.selectedText()) == ("The data card", "data")
    assert manual.page.extraSelections()
    user.press("Return")
    assert manual.page.textCursor().position() > first.position()
    user.press("Ctrl+F")
    user.type("zzzz")
    user.press("Return", "Down")
    assert manual.contents.count() == 0 and "Not found" in manual.found.text()


def test_every_link_to_a_heading_finds_it():
    pages = {page.path: page for page in read_manual()}
    broken = [
        (path.name, file, anchor)
        for path, page in pages.items()
        for file, anchor in re.findall(r'href="([^":#]*)#([^"]+)"', page.html)
        if anchor not in {one.anchor for one in pages[(path.parent / file).resolve() if file else path].sections}
    ]
    assert broken == []


def test_the_wheel_carries_the_manual(tmp_path):
    wheel = next(WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"]))
    zipfile.ZipFile(wheel).extractall(tmp_path)
    code = "from storyjudge_app.manual.pages import read_manual; print(*(p.path for p in read_manual()), sep='\\n')"
    paths = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).splitlines()
    assert len(paths) == len(read_manual()) and all(Path(path).is_relative_to(tmp_path.resolve()) for path in paths)
