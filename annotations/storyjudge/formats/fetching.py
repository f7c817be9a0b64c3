"""Fetching one feed, within limits of time and size."""

import ssl
import time
from datetime import UTC, datetime, timedelta
from threading import Event
from typing import Any, NamedTuple

import requests
import truststore
from requests.adapters import HTTPAdapter
from urllib3 import Retry
from urllib3.exceptions import HTTPError, InvalidHeader

from storyjudge.model.problems import Refusal

SILENCE_SECONDS = 10.0
TOTAL_SECONDS = 30.0
MAX_BYTES = 20_000_000
_CHUNK = 65536
USUAL_WAIT_SECONDS = 900  # If a server says "too many requests" but not for how long.
LONGEST_WAIT_SECONDS = 7 * 86400


class Fetched(NamedTuple):
    body: bytes
    content_type: str
    etag: str | None
    modified: str | None
    address: str  # After any redirects.


class AskedToStop(Refusal):
    """The server wants no request before `until`, or none ever again if that is None."""

    def __init__(self, url: str, reason: str, until: datetime | None) -> None:
        super().__init__(url, "", reason)
        self.until = until


class _SystemTrust(HTTPAdapter):
    """Also trusts the system's certificates, such as that of a newsroom's own proxy."""

    def init_poolmanager(self, *arguments: Any, **options: Any) -> None:
        super().init_poolmanager(*arguments, ssl_context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), **options)

    def proxy_manager_for(self, proxy: str, **options: Any) -> Any:
        return super().proxy_manager_for(proxy, ssl_context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT), **options)


def _refusal(url: str, response: requests.Response) -> Refusal:
    said, retry_after = (
        f"the server answered {response.status_code} {response.reason}",
        response.headers.get("Retry-After"),
    )
    if response.status_code == requests.codes.gone:
        return AskedToStop(url, f"{said}, so the feed is no longer polled. To try again, add it again", None)
    if response.status_code != requests.codes.too_many_requests and not retry_after:
        return Refusal(url, "", said)
    try:
        seconds = Retry(retry_after_max=LONGEST_WAIT_SECONDS).parse_retry_after(retry_after or "")
    except (InvalidHeader, ValueError, OverflowError):
        seconds = USUAL_WAIT_SECONDS
    until = datetime.now(UTC) + timedelta(seconds=seconds)
    return AskedToStop(url, f"{said}, so the feed is not polled before {until:%Y-%m-%d %H:%M} UTC", until)


def fetch(url: str, etag: str | None, modified: str | None, stop: Event) -> Fetched | None:
    """None if it has not changed."""
    conditions = {"If-None-Match": etag, "If-Modified-Since": modified}
    headers = {"User-Agent": "Storyjudge"} | {name: value for name, value in conditions.items() if value}
    deadline, body = time.monotonic() + TOTAL_SECONDS, bytearray()
    session = requests.Session()
    session.mount("https://", _SystemTrust())
    try:
        with session, session.get(url, headers=headers, timeout=SILENCE_SECONDS, stream=True) as response:
            if response.status_code == requests.codes.not_modified:
                return None
            if not response.ok:
                raise _refusal(url, response)
            # read1 returns what has come, so that a server which drips bytes cannot outlast the deadline.
            while chunk := response.raw.read1(_CHUNK, decode_content=True):
                body += chunk
                if len(body) > MAX_BYTES:
                    raise Refusal(url, "", f"a feed may have at most {MAX_BYTES // 10**6} MB")
                if stop.is_set() or time.monotonic() > deadline:
                    raise requests.Timeout
            said = response.headers
            content_type = said.get("Content-Type", "application/xml")
            return Fetched(bytes(body), content_type, said.get("ETag"), said.get("Last-Modified"), response.url)
    except requests.Timeout:
        raise Refusal(url, "", "the server took too long") from None
    except requests.exceptions.SSLError:
        raise Refusal(url, "", "no secure connection can be made: its certificate may not be trusted here") from None
    except (requests.RequestException, HTTPError, ValueError) as error:
        raise Refusal(url, "", f"it cannot be fetched ({type(error).__name__})") from None
