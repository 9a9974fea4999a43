"""A whole teacher in plain Python: python3 examples/teacher.py [URL of a running service]"""

import json
import sys
from typing import Any
from urllib.request import Request, urlopen

SERVER = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8080"


def call(path: str, body: object = None) -> Any:
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(SERVER + path, data, {"Content-Type": "application/json"})) as reply:
        return json.load(reply)


def black_box(word: list[int]) -> int:
    return sum(max(0, x) for x in word)


session = call("/v1/sessions", {"kind": "swfa", "alphabet": {"type": "integer"}})["id"]
reply: dict[str, Any] = {"type": "wait"}
while reply["type"] not in ("done", "halted"):
    answers = [{"word": word, "value": black_box(word)} for word in reply.get("words", [])]
    reply = call(f"/v1/sessions/{session}/exchange", {"answers": answers})
print(reply.get("detail") or json.dumps(call(f"/v1/models/{reply['model_id']}")))
