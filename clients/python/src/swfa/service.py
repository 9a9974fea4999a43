"""The connection to a service."""

import json
import os
import threading
import time
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from typing import Any
from urllib.parse import urlsplit

from .errors import Refused, Unreachable
from .local import start_local

Json = Any

# What a proxy or the service replies while it cannot serve.
PASSING_TROUBLE = (429, 502, 503, 504)


class Service:
    """A service at `url`, or at `SWFA_SERVER`. Without either, `swfa serve` is started.

    The token defaults to `SWFA_TOKEN`. A service that is down is retried for `patience` seconds.
    """

    def __init__(
        self, url: str | None = None, token: str | None = None, patience: float = 120
    ) -> None:
        url = url or os.environ.get("SWFA_SERVER") or start_local()
        self.url, self.patience = url.rstrip("/"), patience
        self._parts = urlsplit(self.url)
        if self._parts.scheme not in ("http", "https") or not self._parts.hostname:
            raise ValueError(f"{url!r} is not a URL such as http://127.0.0.1:8080")
        self._headers = {"Content-Type": "application/json"}
        if token := (token or os.environ.get("SWFA_TOKEN", "")).strip():
            self._headers["Authorization"] = f"Bearer {token}"
        self._idle: list[HTTPConnection] = []
        self._has_answered = False

    def __del__(self) -> None:
        for connection in getattr(self, "_idle", ()):
            connection.close()

    def call(self, path: str, body: Json = None, stop: threading.Event | None = None) -> Json:
        """A GET, or with a body a POST. `path` starts after /v1/."""
        return json.loads(self.text(path, body, stop))

    def text(self, path: str, body: Json = None, stop: threading.Event | None = None) -> str:
        """The same without parsing the reply. Once `stop` is set, it is not retried."""
        data = None if body is None else json.dumps(body, allow_nan=False).encode()
        deadline, delay = None, 0.0
        while True:
            try:
                status, text = self._send(path, data)
                self._has_answered = True
                if status < 300:
                    return text
                if status not in PASSING_TROUBLE:
                    raise refusal(status, text)
                trouble = str(refusal(status, text))
            except (OSError, HTTPException) as error:
                trouble = repr(error)
            deadline = deadline or time.monotonic() + self.patience
            # A service that never answered is more likely misnamed than restarting.
            if (
                not self._has_answered
                or time.monotonic() > deadline
                or (stop and delay and stop.is_set())
            ):
                raise Unreachable(f"{self.url} does not answer: {trouble}")
            time.sleep(delay)
            delay = min(2.0, 2 * delay + 0.05)

    def _send(self, path: str, data: bytes | None) -> tuple[int, str]:
        try:
            connection = self._idle.pop()
        except IndexError:
            kind = HTTPSConnection if self._parts.scheme == "https" else HTTPConnection
            connection = kind(self._parts.netloc, timeout=300)
        try:
            method = "GET" if data is None else "POST"
            connection.request(method, f"{self._parts.path}/v1/{path}", data, self._headers)
            reply = connection.getresponse()
            result = reply.status, reply.read().decode(errors="replace")
        except BaseException:
            connection.close()
            raise
        self._idle.append(connection)
        return result


def refusal(status: int, text: str) -> Refused:
    try:
        problem = json.loads(text)
        return Refused(status, problem["code"], problem["detail"])
    except (ValueError, KeyError, TypeError):
        return Refused(status, "unknown", f"the reply was {status}: {text[:200]}")


def connect(server: "str | Service | None", token: str | None) -> Service:
    return server if isinstance(server, Service) else Service(server, token)
