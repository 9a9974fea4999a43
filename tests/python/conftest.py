"""The real binary on a real database, and a real browser. `cargo test` builds the binary."""

import os
import re
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
import swfa
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
BINARY = Path(os.environ.get("SWFA_BINARY", ROOT / "target/debug/swfa"))


class Server:
    def __init__(self, folder, flags):
        self.command = [BINARY, "serve", "--database", folder / "swfa.db", *flags]
        self.token = flags[flags.index("--token") + 1] if "--token" in flags else None
        self.url, self.log = "http://127.0.0.1:0", []
        self.start()
        self.service = swfa.Service(self.url, self.token)
        self.call = self.service.call

    def start(self):
        command = [*self.command, "--listen", self.url.removeprefix("http://")]
        environment = os.environ | {"RUST_LOG": "info,tower_http=trace"}
        self.process = subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment)
        self.url = next(
            re.search(r"http://\S+", line)[0]
            for line in self.process.stderr
            if "listening on" in line
        )
        threading.Thread(target=self.log.extend, args=[self.process.stderr], daemon=True).start()

    def kill(self):
        self.process.kill()
        self.process.wait()


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("SWFA_TOKEN", "SWFA_SERVER"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def start_server(tmp_path):
    servers = []

    def start(*flags):
        servers.append(Server(tmp_path, flags))
        return servers[-1]

    yield start
    for server in servers:
        server.kill()


@pytest.fixture
def server(start_server):
    return start_server()


@pytest.fixture(scope="session")
def browser():
    # No name resolves, so a page that needs the internet fails.
    flags = [
        "--disable-background-networking",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ]
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 900})
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on(
        "console",
        lambda message: "Content Security" in message.text and faults.append(message.text),
    )
    yield page
    context.close()
    assert not faults


@pytest.fixture
def shoot(page):
    """Keeps a screenshot in the folder SCREENSHOTS, if that is set, and checks that the page fits."""

    def shoot(name):
        if folder := os.environ.get("SCREENSHOTS"):
            page.wait_for_timeout(400)
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    return shoot
