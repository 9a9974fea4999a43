"""Starts a service for this process alone."""

import atexit
import functools
import os
import re
import shutil
import subprocess
import sys
import threading

from .errors import Unreachable


@functools.cache
def start_local() -> str:
    """Returns its URL. It keeps its answers in `swfa.db`, and ends with this process."""
    program = shutil.which("swfa")
    if not program:
        raise Unreachable("no server is given, SWFA_SERVER is not set, and swfa is not on the PATH")
    process = subprocess.Popen(
        [program, "serve", "--listen", "127.0.0.1:0", "--until-input-ends"],
        stdin=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"RUST_LOG": "warn,swfa::cli=info"},
        encoding="utf-8",
        # Ctrl-C must leave it running, to take the last answers.
        start_new_session=True,
    )
    assert process.stdin and process.stderr
    atexit.register(process.wait)
    atexit.register(process.stdin.close)
    log = ""
    for line in process.stderr:
        if found := re.search(r"listening on (http://\S+)", line):
            threading.Thread(
                target=sys.stderr.writelines, args=[process.stderr], daemon=True
            ).start()
            return found[1]
        log += line
    raise Unreachable(f"swfa serve did not start: {log.strip()}")
