"""The commands of the README and of the first page of the manual, as they are written."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time

import pytest
from conftest import BINARY, ROOT

# `.ci/run` has the real `cargo test`, and `.ci/install` the real `cargo install`. Building twice
# more would take longer than all other tests, so this hands out the binary that they have built.
CARGO = f"""#!/bin/sh
case "$*" in
  "run --release") exec "{BINARY}" ;;
  "install --path . --locked") ln -s "{BINARY}" "$(dirname "$0")/swfa" ;;
  "test") ;;
  *) echo "unknown: cargo $*" >&2; exit 1 ;;
esac
"""
SERVICES = ("cargo run --release", "swfa serve")


def steps(page):
    """Each language and command, with the output that the page shows for it."""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", page.read_text(), re.DOTALL):
        if language == "console":
            for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
                yield "sh", *step.split("\n", 1)
        elif language == "sh":
            yield from (("sh", line, None) for line in block.replace("\\\n", "").splitlines())
        else:
            yield language, block, None


def without_ids(text):
    return re.sub(r"\b[0-9a-f]{32}\b", "ID", text)


class Shell:
    def __init__(self, folder):
        for part in ("examples", "clients"):
            shutil.copytree(ROOT / part, folder / part)
        (folder / "bin").mkdir()
        (folder / "bin/cargo").write_text(CARGO)
        (folder / "bin/cargo").chmod(0o755)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        path = [folder / ".venv/bin", folder / "bin", os.path.dirname(sys.executable), os.defpath]
        environment = {"PATH": ":".join(map(str, path)), "SWFA_LISTEN": f"127.0.0.1:{self.port}"}
        self.options = {"cwd": folder, "env": os.environ | environment, "text": True}
        self.services = []

    def run(self, *command):
        done = subprocess.run(
            command, capture_output=True, timeout=600, check=False, **self.options
        )
        assert done.returncode == ("differ" in done.stdout), f"{command}: {done.stderr}"
        return done.stdout

    def serve(self, command):
        self.services.append(subprocess.Popen(["bash", "-c", f"exec {command}"], **self.options))
        for _ in range(300):
            if subprocess.run([BINARY, "health"], check=False, **self.options).returncode == 0:
                return
            time.sleep(0.1)
        pytest.fail(f"{command} does not serve")


@pytest.fixture
def shell(tmp_path):
    shell = Shell(tmp_path)
    yield shell
    for service in shell.services:
        service.kill()
        service.wait()


@pytest.mark.parametrize("page", ["README.md", "docs/getting-started.md"])
def test_the_commands_run_and_print_what_is_shown(page, shell):
    compared = 0
    for language, command, shown in steps(ROOT / page):
        if language == "python":
            printed = shell.run("python3", "-c", command)
            assert printed.splitlines()[-1] == command.rsplit("# ", 1)[1].strip()
        elif command.startswith(SERVICES):
            shell.serve(command)
        else:
            # The usual port may be somebody else's.
            address = f" http://127.0.0.1:{shell.port}" * command.endswith("teacher.py")
            printed = shell.run("bash", "-ec", command + address)
            assert shown is None or without_ids(printed) == without_ids(shown), command
            compared += shown is not None
    assert compared and shell.services


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=str)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`\n]*`", "", page.read_text())
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
