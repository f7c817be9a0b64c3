import shutil
import ssl
import subprocess
import sys
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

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


class Scripted(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked += 1
        status, headers, items = self.server.answer
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(f"<rss version='2.0'><channel><title>Wire</title>{items}</channel></rss>".encode())

    def log_message(self, *_):
        pass


@contextmanager
def serving(context=None):
    with HTTPServer(("127.0.0.1", 0), Scripted) as made:
        if context:
            made.socket = context.wrap_socket(made.socket, server_side=True)
        made.asked, made.answer = 0, (200, {}, "<item><title>Flood</title></item>")
        made.url = f"{'https' if context else 'http'}://127.0.0.1:{made.server_port}"
        Thread(target=made.serve_forever, args=[0.01]).start()
        try:
            yield made
        finally:
            made.shutdown()


@pytest.fixture
def wire(empty, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving() as made:
        empty.feeds.add(f"{made.url}/feeds/all")
        yield made


@pytest.mark.parametrize(
    ("zone", "offset"),
    [("IST", ""), ("SGT", "+08:00"), ("NZDT", "+13:00"), ("GMT+0530", "+05:30"), ("+0100 (CET)", "+01:00")],
)
def test_no_zone_is_taken_for_utc(empty, wire, zone, offset):
    wire.answer = 200, {}, f"<item><title>A</title><pubDate>Thu, 14 Mar 2024 10:00:00 {zone}</pubDate></item>"
    empty.feeds.poll()
    assert empty.articles.select()[0].published == f"2024-03-14T10:00:00{offset}"


def test_an_entry_is_kept_without_its_date_with_a_whole_link_and_once_however_edited(empty, wire):
    for title in ("Flood", "Flood: two hurt", "Flood: three hurt"):
        wire.answer = 200, {}, f"<item><title>{title}</title><link>/news/1</link><pubDate>soon</pubDate></item>"
        assert "1 entry kept without a date" in str(empty.feeds.poll())
    (article,) = empty.articles.select()
    assert (article.title, article.published, article.url) == ("Flood", None, f"{wire.url}/news/1")


def test_entries_that_share_a_link_or_reuse_a_guid_are_all_kept(empty, wire):
    shared = "".join(f"<item><title>{title}</title><link>/alerts</link></item>" for title in "AB")
    for name, added in (("C", 3), ("D", 1)):
        reused = f"<item><guid>urn:1</guid><title>{name}</title><link>/{name}</link></item>"
        wire.answer = 200, {}, shared + reused
        assert empty.feeds.poll().added == added


@pytest.mark.parametrize(
    ("status", "retry_after", "asked"),
    [(429, "3600", 1), (429, "", 1), (503, "Fri, 01 Jan 2100 00:00:00 GMT", 1), (429, "0", 2), (500, "", 2)],
)
def test_a_server_that_asks_for_a_pause_gets_one(empty, wire, status, retry_after, asked):
    wire.answer = status, {"Retry-After": retry_after}, ""
    assert all(str(status) in str(empty.feeds.poll()) for _ in range(2))
    assert wire.asked == asked


def test_a_feed_that_is_gone_is_not_polled_until_it_is_added_again(empty, wire):
    working, wire.answer = wire.answer, (410, {}, "")
    empty.feeds.poll()
    wire.answer = working
    assert "no longer polled" in str(empty.feeds.poll())
    assert wire.asked == 1
    empty.feeds.add(empty.feeds.all()[0].url)
    assert empty.feeds.poll().added == 1


def test_one_odd_address_does_not_fail_an_opml_file(empty, write):
    addresses, skipped = ("feed://a.example/rss", "feed:https://b.example/rss", "ftp://c.example"), []
    outlines = "".join(f'<outline xmlUrl="{address}"/>' for address in addresses)
    empty.feeds.add(write("list.opml", f"<opml><body>{outlines}</body></opml>"), skipped=skipped.append)
    assert [feed.url for feed in empty.feeds.all()] == ["http://a.example/rss", "https://b.example/rss"]
    assert "ftp://c.example" in skipped[0]


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("openssl"), reason="It stands in for Linux's store.")
def test_the_systems_certificates_are_trusted_and_no_others(empty, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=desk -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with serving(context) as made:
        empty.feeds.add(made.url)
        assert "certificate may not be trusted" in str(empty.feeds.poll())
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert empty.feeds.poll().added == 1
