"""Carries words from a session to a function, and its answers back."""

import threading
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .alphabets import Alphabet, write_value
from .errors import Refused, SwfaError
from .service import Json, Service

# Answers are handed in at least this often, in seconds, so that a crash loses next to none.
HAND_IN_AFTER = 0.25
MOST_WORDS = 1000


@dataclass
class Crew:
    """What the workers of one session share."""

    service: Service
    session: str
    spec: Json
    alphabet: Alphabet
    judge: Callable[[Json], Any] | None
    stop: threading.Event = field(default_factory=threading.Event)
    last_failure: Exception | None = None
    _has_answered: bool = False
    _judging: threading.Lock = field(default_factory=threading.Lock)
    _last_refused: Json = None

    def work(self, function: Callable[[Any], Any], tick: Callable[[], None] = lambda: None) -> None:
        """Runs until the session ends or `stop` is set. Whatever was answered is handed in."""
        path = f"sessions/{self.session}/exchange"
        request: Json = {"worker": f"python {uuid.uuid4().hex[:8]}", "limit": 1, "wait_ms": 500}
        request["may_differ"] = True
        try:
            while not self.stop.is_set():
                reply = self.service.call(path, request, self.stop)
                request |= {"answers": [], "failures": []}
                if reply["type"] in ("done", "halted"):
                    return
                if reply["type"] == "membership":
                    self._answer(function, reply["words"], request)
                elif reply["type"] == "equivalence":
                    self._judge(path, reply)
                tick()
        except BaseException:
            self.stop.set()
            raise
        finally:
            if self.stop.is_set():
                try:
                    self.service.call(path, request | {"limit": 0}, self.stop)
                except SwfaError:
                    pass  # The error that stopped the crew is the one to report.

    def _answer(self, function: Callable[[Any], Any], words: list[Json], request: Json) -> None:
        kind, is_real = self.spec["kind"], (self.spec["weights"] or {}).get("type") == "real"
        started = time.monotonic()
        for word in words:
            try:
                value = write_value(function(self.alphabet.read(word)), kind, is_real)
                request["answers"].append({"word": word, "value": value})
                self._has_answered = True
            except Exception as error:
                error.add_note(f"The word was {str(self.alphabet.read(word))[:200]}.")
                # A function that has never answered is broken, not flaky.
                if not self._has_answered:
                    raise
                self.last_failure = error
                request["failures"].append({"word": word, "error": ascii(error)})
            if time.monotonic() - started > HAND_IN_AFTER or self.stop.is_set():
                break
        # Take no more than fits in the time, so that other workers get the rest.
        each = max(1e-9, time.monotonic() - started) / len(request["answers"] + request["failures"])
        request["limit"] = max(1, min(MOST_WORDS, int(HAND_IN_AFTER / each)))
        request["lease_ms"] = min(86_400_000, 60_000 + int(10_000 * each))

    def _judge(self, path: str, query: Json) -> None:
        """Every worker is shown the query, and one answers it."""
        assert self.judge
        with self._judging:
            latest = self.service.call(path, {"limit": 0}, self.stop)
            if latest["type"] != "equivalence" or latest["hypothesis_id"] != query["hypothesis_id"]:
                return
            word = self.judge(query["hypothesis"])
            verdict = {
                "hypothesis_id": query["hypothesis_id"],
                "equivalent": word is None,
                "counterexample": None if word is None else self.alphabet.write(word),
            }
            try:
                self.service.call(path, {"verdict": verdict, "limit": 0}, self.stop)
            except Refused as refusal:
                # The first time, it may be the answer to the word that is wrong.
                if refusal.code != "false_counterexample" or verdict == self._last_refused:
                    raise
                self._last_refused = verdict
