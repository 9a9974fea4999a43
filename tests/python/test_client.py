import itertools
import os
import re
import subprocess
import sys
import threading
import time
import venv
from fractions import Fraction
from xml.etree import ElementTree

import pytest
import swfa
import swfa.aalpy
from aalpy.learning_algs import run_KV, run_Lsharp, run_Lstar
from aalpy.SULs import AutomatonSUL
from aalpy.utils import generate_random_deterministic_automata
from conftest import BINARY, ROOT


def halves(word):
    return sum(Fraction(x, 2) for x in word)


def test_a_function_becomes_a_callable_model(server):
    seen = []
    model = swfa.learn(halves, range(-50, 50), server=server.url, progress=seen.append)
    assert (model.states, model([3, 4]), model.evidence["verification"]) == (
        2,
        Fraction(7, 2),
        "tested",
    )
    assert (seen[-1].phase, seen[-1].queries) == ("ended", model.evidence["membership_queries"])
    assert ElementTree.fromstring(model._repr_svg_()).tag.endswith("svg") and "1/2" in str(model)
    assert swfa.load(model.id, server=server.url).difference(model) is None


def test_the_kind_is_told_from_an_answer(server):
    def learn(function, alphabet, **options):
        return swfa.learn(function, alphabet, server=server.service, effort="quick", **options)

    dfa = learn(lambda text: bool(re.fullmatch("[0-9]+px", text)), str, examples=["12px"])
    assert (dfa.export("regex"), dfa("7px"), dfa("px")) == ("[0-9]+px\n", True, False)
    mealy = learn(lambda word: [sum(word[: k + 1]) % 3 for k in range(len(word))], [1, 2])
    assert (mealy.kind, mealy.states, mealy([2, 2])) == ("mealy", 3, ["2", "1"])
    real = learn(lambda word: sum(x * y for x, y in word), swfa.Vectors([0, 0], [1, 2]))
    assert real([(0.5, 2), (1, 1)]) == pytest.approx(2)
    assert learn(lambda word: 0.1 * len(word), "ab")("abb") == pytest.approx(0.3)
    modular = learn(sum, range(9), weights={"type": "modular", "modulus": 7})
    assert modular([8, 8]) == 2


def test_values_of_any_length_stay_exact(server):
    model = swfa.learn(lambda word: 10 ** (20 * len(word)), ["a"], server=server.url)
    assert model("a" * 400) == 10**8000


def test_workers_share_the_words(server):
    asked = []

    def slow(word):
        asked.append((threading.get_ident(), tuple(word)))
        time.sleep(0.003)
        return halves(word)

    swfa.learn(slow, range(100), server=server.url, workers=4, repeats=False)
    threads, words = map(set, zip(*asked, strict=True))
    assert (len(threads), len(words)) == (4, len(asked))


def test_a_restart_of_the_service_costs_no_query(server):
    asked = []

    def crashing(word):
        asked.append(tuple(word))
        if len(asked) == 20:
            server.kill()
            threading.Timer(0.5, server.start).start()
        return halves(word)

    assert swfa.learn(crashing, range(100), server=server.url, repeats=False).states == 2
    assert len(asked) == len(set(asked)) > 20


def test_an_interruption_keeps_the_answers_and_names_the_session(server):
    asked = []

    def failing(word):
        if len(asked) == 40 and not broken:
            broken.append(word)
            raise KeyboardInterrupt
        asked.append(tuple(word))
        return halves(word)

    broken = []
    with pytest.raises(KeyboardInterrupt) as caught:
        swfa.learn(failing, range(100), server=server.url, repeats=False)
    session = re.search(r"session='(\w+)'", caught.value.__notes__[-1])[1]
    assert swfa.learn(failing, session=session, server=server.url)([1]) == Fraction(1, 2)
    assert len(asked) == len(set(asked))


@pytest.mark.parametrize("has_judge", [False, True])
def test_wrong_answers_and_exceptions_are_survived(server, has_judge):
    target = swfa.load(server.call("models", {"regex": "a{3}[0-9]"})["id"], server=server.url)
    calls = itertools.count(1)

    def flaky(word):
        call = next(calls)
        if call % 97 == 0:
            raise TimeoutError
        return bool(re.fullmatch("a{3}[0-9]", word)) != (call % 61 == 9)

    judge = target.difference if has_judge else None
    model = swfa.learn(flaky, str, examples=["aaa1"], judge=judge, server=server.url, workers=2)
    assert model.difference(target) is None and model.evidence["outvoted"] > 0


def test_a_word_that_always_raises_halts_until_the_session_is_continued(server):
    def broken(word):
        return 1 // 0 if word == [1] else sum(word)

    with pytest.raises(swfa.Halted, match=r"\[1\] has failed 5 times") as halted:
        swfa.learn(broken, range(9), server=server.url)
    assert isinstance(halted.value.__cause__, ZeroDivisionError)
    correction = [{"word": [1], "value": 1}]
    model = swfa.learn(broken, session=halted.value.session, correct=correction, server=server.url)
    assert model([1, 2]) == 3


def test_trouble_is_named(start_server):
    server = start_server("--token", "s3cret")
    with pytest.raises(swfa.Refused, match="Bearer"):
        swfa.learn(sum, range(9), server=server.url)
    with pytest.raises(swfa.Halted, match="limit of 3") as halted:
        swfa.learn(
            lambda word: max(word, default=0),
            range(9),
            server=server.url,
            token="s3cret",
            limits={"max_states": 3},
        )
    assert (
        halted.value.code == "limit_reached"
        and halted.value.model.evidence["verification"] == "unverified"
    )
    with pytest.raises(ValueError, match="finite"):
        swfa.learn(lambda _: float("nan"), swfa.Reals(0, 1), server=server.service)
    server.kill()
    with pytest.raises(swfa.Unreachable):
        swfa.learn(sum, range(9), server=server.url)


def test_a_judge_gives_the_verdicts(server):
    target = swfa.load(server.call("models", {"regex": "a{9}"})["id"], server=server.url)
    model = swfa.learn(target, str, judge=target.difference, server=server.url, workers=2)
    assert model.evidence["verification"] == "confirmed" and model.difference(target) is None


@pytest.mark.parametrize("kind", ["dfa", "mealy", "moore"])
def test_aalpy_in_both_directions(server, kind):
    target = generate_random_deterministic_automata(kind, 6, 3, 3)
    with pytest.raises(ValueError, match="cannot be shared"):
        swfa.learn(AutomatonSUL(target), target.get_input_alphabet(), server=server.url, workers=2)
    model = swfa.learn(
        AutomatonSUL(target), target.get_input_alphabet(), server=server.url, state_bound=6
    )
    assert model.kind == kind and swfa.aalpy.teacher(model)[1].find_cex(target) is None
    for learner in (run_Lstar, run_KV, run_Lsharp):
        sul, oracle = swfa.aalpy.teacher(model)
        learned = learner(oracle.alphabet, sul, oracle, kind, print_level=0)
        assert len(learned.states) == model.states and oracle.find_cex(learned) is None


@pytest.mark.parametrize("source", ["checkout", "git"])
def test_the_readme_runs_on_the_installed_package(tmp_path, source):
    package = ROOT / "clients/python"
    if source == "git":
        repository = tmp_path / "repository"
        git = [
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@localhost",
            "--git-dir",
            repository / ".git",
        ]
        subprocess.run(["git", "init", "-q", repository], check=True)
        subprocess.run(
            [*git, "--work-tree", ROOT, "add", "clients", "LICENSE-MIT", "LICENSE-APACHE"],
            cwd=ROOT,
            check=True,
        )
        subprocess.run([*git, "commit", "-qm", "client"], check=True)
        package = f"git+{repository.as_uri()}#subdirectory=clients/python"
    venv.create(tmp_path / "environment")
    python = tmp_path / "environment/bin/python"
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "-q", package], check=True
    )
    script = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    path = f"{BINARY.parent}{os.pathsep}{os.environ['PATH']}"
    run = subprocess.run(
        [python, "-c", script],
        cwd=tmp_path,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        timeout=120,
        check=False,
    )
    assert run.stdout.startswith("2 states") and run.stdout.endswith("25\n"), run.stderr
    assert list((tmp_path / "environment").glob("lib/*/site-packages/swfa/py.typed"))
