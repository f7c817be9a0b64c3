import pytest
from PySide6.QtWidgets import QPushButton

from storyjudge import Project
from storyjudge.demo import EVENTS_TASK, TASK, make_demo
from storyjudge_app import preferences
from storyjudge_app.guide.screen import JOBS, GuideScreen

STEPS = [step for job in JOBS for step in job.steps]


@pytest.fixture
def take(user):
    def take_step(caption):
        user.choose("&Guide")
        user.click(caption)
        return user.screen

    return take_step


def test_the_demo_opens_on_the_guide_and_return_starts_judging(user):
    user.click("Try the demo")
    assert isinstance(user.screen, GuideScreen) and "fictional" in user.window.windowTitle()
    user.press("Return")
    first = user.desk.session.item
    user.press("Y")
    assert user.window.shell.project.tasks.session(TASK, "You").item != first
    assert preferences.get("judge") == ""
    user.press("Ctrl+9")
    assert isinstance(user.screen, GuideScreen)


@pytest.mark.qt_log_level_fail("CRITICAL")  # Without a screen, the map warns that it has no OpenGL.
def test_each_step_leads_to_its_work(user, whole_demo, take):
    user.open(whole_demo)
    assert take("Check events").cover.session.task.name == EVENTS_TASK
    assert type(take("Group articles").cover).__name__ == "GroupingView"
    assert take("Open the register").count.text().endswith("events, 0 accepted")
    assert take("Settle disputes").cover
    assert take("See the agreement").task.value == TASK and not user.screen.cover
    tabs = take("Compare runs").tabs
    assert tabs.tabText(tabs.currentIndex()) == "Compare" and len(user.screen.rivals.ticked()) == 2
    for caption, run, view in (("See the map", "events", "Map"), ("Read the stories", "stories", "List")):
        views = take(caption).browser.views
        assert (user.screen.source.value.name, views.tabText(views.currentIndex())) == (run, view)
    take("Write a briefing")
    assert user.dialog.windowTitle() == "Write a briefing"


def test_in_an_empty_project_each_step_says_what_is_needed(user, empty, take):
    user.open(empty.path)
    for step in STEPS:
        assert take(step.caption).cover.findChild(QPushButton).isVisible() and not user.message


def test_each_job_opens_its_page_of_the_manual(user, demo):
    user.open(demo.path)
    titles = set()
    for button in user.screen.findChildren(QPushButton):
        if button.text() == "Manual":
            button.click()
            titles.add(user.dialog.contents.currentItem().text())
    assert len(titles) == len(JOBS)


def test_a_demo_of_stories_alone_gains_the_rest_and_keeps_its_work(demo):
    demo.tasks.session(TASK, "You").answer("No")
    demo.detect("bursts", "bursts", {"stories": 1})
    before = demo.agreement(TASK).summary, demo.runs.candidates("bursts")
    with Project(make_demo(make_demo(demo.path))) as project:
        assert (project.agreement(TASK).summary, project.runs.candidates("bursts")) == before
        assert project.register.events() and project.tasks.session(EVENTS_TASK, "You").item
