"""Fetching one feed, within limits of time and size."""

import time
from threading import Event
from typing import NamedTuple

import requests
from urllib3.exceptions import HTTPError

from storyjudge.model.problems import Refusal

SILENCE_SECONDS = 10.0
TOTAL_SECONDS = 30.0
MAX_BYTES = 20_000_000
_CHUNK = 65536


class Fetched(NamedTuple):
    body: bytes
    content_type: str
    etag: str | None
    modified: str | None


def fetch(url: str, etag: str | None, modified: str | None, stop: Event) -> Fetched | None:
    """None if it has not changed."""
    conditions = {"If-None-Match": etag, "If-Modified-Since": modified}
    headers = {"User-Agent": "Storyjudge"} | {name: value for name, value in conditions.items() if value}
    deadline, body = time.monotonic() + TOTAL_SECONDS, bytearray()
    try:
        with requests.get(url, headers=headers, timeout=SILENCE_SECONDS, stream=True) as response:
            if response.status_code == requests.codes.not_modified:
                return None
            if not response.ok:
                raise Refusal(url, "", f"the server answered {response.status_code} {response.reason}")
            # read1 returns what has come, so that a server which drips bytes cannot outlast the deadline.
            while chunk := response.raw.read1(_CHUNK, decode_content=True):
                body += chunk
                if len(body) > MAX_BYTES:
                    raise Refusal(url, "", f"a feed may have at most {MAX_BYTES // 10**6} MB")
                if stop.is_set() or time.monotonic() > deadline:
                    raise requests.Timeout
            said = response.headers
            return Fetched(
                bytes(body), said.get("Content-Type", "application/xml"), said.get("ETag"), said.get("Last-Modified")
            )
    except requests.Timeout:
        raise Refusal(url, "", "the server took too long") from None
    except (requests.RequestException, HTTPError, ValueError) as error:
        raise Refusal(url, "", f"it cannot be fetched ({type(error).__name__})") from None
