"""Clients that are generated from openapi.yaml work, and the service keeps to it."""

import importlib
import shutil
import subprocess

from conftest import ROOT

SPEC = ROOT / "openapi.yaml"


def run(*command, folder):
    result = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=900, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def test_a_typescript_client_runs_a_session(server, tmp_path):
    (tmp_path / "node_modules").symlink_to(ROOT / "node_modules")
    (tmp_path / "package.json").write_text('{"type": "module"}')
    shutil.copy(ROOT / "tests/python/generated_client.ts", tmp_path)
    tools = ROOT / "node_modules/.bin"
    run(tools / "openapi-typescript", SPEC, "--output", "schema.ts", folder=tmp_path)
    run(
        tools / "tsc",
        "--strict",
        "--module",
        "nodenext",
        "--target",
        "es2023",
        "generated_client.ts",
        folder=tmp_path,
    )
    script = f"import('./generated_client.js').then(({{learnSum}}) => learnSum('{server.url}')).then(console.log)"
    assert run("node", "-e", script, folder=tmp_path) == "7\n"


def test_a_python_client_runs_a_session(server, tmp_path, monkeypatch):
    run(
        "openapi-python-client",
        "generate",
        "--path",
        SPEC,
        "--meta",
        "none",
        "--output-path",
        "generated",
        "--fail-on-warning",
        folder=tmp_path,
    )
    monkeypatch.syspath_prepend(tmp_path)
    client = importlib.import_module("generated").Client(
        server.url, httpx_args={"trust_env": False}
    )
    models = importlib.import_module("generated.models")

    def call(name, *path, **body):
        return importlib.import_module(f"generated.api.{name}").sync(*path, client=client, **body)

    alphabet = models.IntegerAlphabet(type_=models.IntegerAlphabetType.INTEGER, min_=0, max_=9)
    session = call(
        "sessions.create_session", body=models.SessionSpec(kind=models.Kind.SWFA, alphabet=alphabet)
    )
    reply = None
    while not isinstance(reply, models.DoneReply | models.HaltedReply | models.Problem):
        words = reply.words if isinstance(reply, models.MembershipReply) else []
        answers = [models.Answer(word=word, value=sum(word)) for word in words]
        reply = call("sessions.exchange", session.id, body=models.ExchangeRequest(answers=answers))
    assert isinstance(call("models.get_model", reply.model_id).model, models.SwfaModel)
    assert call("teaching.evaluate", reply.model_id, body=models.Words(words=[[3, 4]])).values == [
        "7"
    ]


def test_schemathesis_finds_no_fault(server, tmp_path):
    """Random ids would all get 404, so real ones are drawn too."""
    real = {"type": "real", "min": -1, "max": 1}
    targets = [
        {"regex": "ab*"},
        {"expression": ".* [x] .*", "alphabet": {"type": "integer"}},
        {"expression": ".* [x] .*", "alphabet": real},
        {"dot": 'digraph { a -> a [label="x/y"] }'},
    ]
    models = [server.call("models", target) for target in targets]
    sessions = [
        server.call("sessions", {"kind": model["kind"], "teacher_model": model["id"]})
        for model in models
    ]
    sessions.append(
        server.call(
            "sessions",
            {
                "kind": "swfa",
                "alphabet": {"type": "finite", "symbols": ["a"]},
                "sample": [[], ["a"]] * 9,
            },
        )
    )
    for session in sessions:
        models.append({"id": server.call(f"sessions/{session['id']}/exchange", {})["model_id"]})
    ids = {
        name: [each["id"] for each in items]
        for name, items in [("sessions", sessions), ("models", models)]
    }
    bindings = "".join(
        f'[dictionaries.{name}]\nvalues = {values}\n[[operations]]\ninclude-path-regex = "/v1/{name}/"\n'
        f'parameters = {{ "path.id" = {{ dictionary = "{name}", probability = 0.9 }} }}\n'
        for name, values in ids.items()
    )
    (tmp_path / "schemathesis.toml").write_text(bindings)
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_headers_conformance,response_schema_conformance"
    options = [
        "--url",
        server.url,
        "--checks",
        checks,
        "--seed",
        "1",
        "--max-examples",
        "40",
        "--phases",
        "examples,coverage,fuzzing",
    ]
    # Deleting comes last, so that the other calls find something.
    for selection in (["--exclude-method", "DELETE"], ["--include-method", "DELETE"]):
        assert "passed" in run("schemathesis", "run", SPEC, *options, *selection, folder=tmp_path)
