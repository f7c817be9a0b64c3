import pytest

from storyjudge import StoryjudgeError
from storyjudge.formats import fetching


def test_polling_is_conditional_and_adds_only_what_is_new(empty, server):
    empty.feeds.add(f"{server.url}/news")
    assert not server.requests
    assert [empty.feeds.poll().added for _ in range(2)] == [1, 0]
    assert (server.requests[-1][1], empty.feeds.all()[0].outcome) == ('"1"', "unchanged")
    server.titles.append("Fire")
    counts = empty.feeds.poll()
    assert (counts.added, counts.already_present) == (1, 1)


def test_dead_feeds_do_not_stop_the_others(empty, server, write, monkeypatch):
    monkeypatch.setattr(fetching, "SILENCE_SECONDS", 1)
    monkeypatch.setattr(fetching, "TOTAL_SECONDS", 1)
    outlines = "".join(
        f'<outline xmlUrl="{server.url}/{name}"/>' for name in ("gone", "page", "silent", "drip", "news")
    )
    assert empty.feeds.add(write("list.opml", f"<opml><body><outline>{outlines}</outline></body></opml>")) == 5
    assert empty.feeds.poll().added == 1
    outcomes = [feed.outcome for feed in empty.feeds.all()]
    assert outcomes == [
        "the server answered 404 Not Found",
        "it is not an RSS or Atom feed",
        *["the server took too long"] * 2,
        "1 new",
    ]


def test_a_feed_may_be_only_so_large(empty, server, monkeypatch):
    monkeypatch.setattr(fetching, "MAX_BYTES", 1000)
    empty.feeds.add(f"{server.url}/large")
    assert "may have at most" in str(empty.feeds.poll())


def test_only_web_addresses_are_followed(empty, tmp_path):
    with pytest.raises(StoryjudgeError, match="starts with http"):
        empty.feeds.add((tmp_path / "feed.xml").as_uri())


def test_each_poll_can_extend_the_latest_stories(project, server):
    project.detect("stories", "live")
    project.feeds.add(f"{server.url}/news")
    project.feeds.poll()
    first = project.update_again("live")
    assert project.update_again("live") is None
    assert (first.provenance.articles, first.provenance.settings["extends"]) == (13, "live")
