"""The web page, in Chromium."""

import itertools
import json
import math
import random
import re
import shlex
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import swfa
from conftest import BINARY
from playwright.sync_api import expect


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def tab(page, name):
    page.get_by_role("tab", name=name).click()


def open_model(page, server, **body):
    page.goto(f"{server.url}/#/models/{server.call('models', body)['id']}")


def open_session(page, server, suffix="", **spec):
    session = server.call("sessions", spec)["id"]
    page.goto(f"{server.url}/#/sessions/{session}{suffix}")
    return session


@pytest.mark.parametrize("demo", ["A weighted target", "A protocol", "A regex"])
def test_a_demo_grows_on_screen(page, server, shoot, demo):
    page.goto(server.url)
    expect(page.get_by_text("There are no sessions yet.")).to_be_visible()
    shoot("home-empty")
    press(page, f"Run the demo: {demo}")
    expect(page.locator(".drawing svg")).to_be_attached()
    expect(page.locator("h1 .badge")).to_have_text("running")
    first = page.locator(".drawing ellipse").count()
    expect(page.get_by_text("This is the model.")).to_be_visible()
    page.wait_for_function(
        "first => document.querySelectorAll('.drawing ellipse').length > first", arg=first
    )
    shoot(f"session {demo}")
    press(page, "Earlier")
    expect(page.locator(".fate")).to_contain_text(re.compile("Refuted by .* but the answer is"))
    tab(page, "Observation table")
    expect(page.get_by_role("columnheader", name="Prefix")).to_be_visible()
    tab(page, "Guards" if "weighted" in demo else "Transitions")
    expect(page.locator(".plots .border, td:text('q0')").first).to_be_attached()
    shoot(f"earlier {demo}")
    page.get_by_role("link", name="Open the model").click()
    expect(page.locator(".banner")).to_contain_text("Confirmed by the teacher")
    press(page, "Compare")
    expect(page.get_by_text("They agree on every word.")).to_be_visible()
    shoot(f"model {demo}")
    page.get_by_role("link", name="swfa").click()
    expect(page.get_by_role("link", name=re.compile("Demo target"))).to_be_visible()
    shoot("home")


def test_the_form_leads_to_a_command_that_works(page, server, shoot, tmp_path):
    page.goto(f"{server.url}/#/new")
    page.get_by_label("Least").fill("300")
    press(page, "Start")
    expect(page.get_by_role("alert")).to_contain_text("300 is above max")
    shoot("new")
    page.get_by_label("Least").fill("0")
    press(page, "Start")
    expect(page.locator("pre")).to_be_visible()
    command = shlex.split(page.locator("pre").inner_text())
    shoot("attach")
    program = tmp_path / "your-program"
    program.write_text(
        "#!/usr/bin/env python3\nimport sys\nfor line in sys.stdin: print(sum(eval(line)), flush=True)"
    )
    program.chmod(0o755)
    subprocess.run([BINARY, *command[1:]], cwd=tmp_path, check=True)
    expect(page.locator(".banner")).to_contain_text("Tested, not proven")
    expect(page.get_by_role("cell", name=re.compile("swfa-learn"))).to_be_visible()


def test_a_person_teaches_by_keyboard(page, server, shoot):
    page.goto(server.url)
    page.get_by_role("link", name="Start a session").focus()
    open_session(
        page,
        server,
        "/teach",
        kind="swfa",
        alphabet={"type": "finite", "symbols": ["a"]},
        teacher="full",
        repeats=False,
    )
    card = page.locator(".card", has_text="Be the teacher")
    expect(card.locator("input").first).to_be_focused()
    page.keyboard.type("many\n")
    expect(card.get_by_role("alert")).to_contain_text('"many"')
    expect(card.locator("input").first).to_have_attribute("aria-invalid", "true")
    shoot("teacher")
    while not card.get_by_text("Is the current hypothesis right?").is_visible():
        words = card.locator(".question code").all_inner_texts()
        for index, word in enumerate(words):
            page.keyboard.press("Tab" if index else "ControlOrMeta+a")
            page.keyboard.type(f"{word.count('a')}/3")
        asked = card.locator("form").element_handle()
        page.keyboard.press("Enter")
        asked.wait_for_element_state("hidden")
        expect(card.locator("input").first).to_be_focused()
    page.keyboard.type("a b\n")
    expect(card.get_by_role("alert")).to_contain_text("not one of the alphabet's symbols")
    card.locator("input").fill("a")
    page.keyboard.press("Enter")
    expect(card.get_by_role("alert")).to_contain_text("the hypothesis is right on")
    shoot("verdict")
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".banner")).to_contain_text("Confirmed by the teacher")


def test_an_answer_to_an_open_question_redraws_an_inferred_model(page, server):
    spec = server.call("data", {"text": "word,label\n12/03,yes\n05/11,yes\n99/1,no\n31/12,yes\n"})
    session = open_session(page, server, **spec)
    expect(page.locator(".place")).to_have_text("7 states")
    press(page, "Answer the questions myself")
    page.locator(".question select").first.select_option("no")
    press(page, "Send answers")
    expect(page.locator(".banner")).to_contain_text("all 5 examples")
    states = server.call(f"sessions/{session}")["progress"]["states"]
    assert states != 7
    expect(page.locator(".place")).to_have_text(f"{states} states")


def test_the_stream_resumes_after_a_restart(page, server):
    session = open_session(page, server, kind="swfa", alphabet={"type": "integer"})
    expect(page.locator(".figures")).to_contain_text("Asking")
    server.kill()
    expect(page.get_by_role("alert")).to_contain_text("The connection is lost")
    server.start()
    server.call(
        f"sessions/{session}/exchange", {"answers": [{"word": [], "value": 5}], "worker": "back"}
    )
    expect(page.get_by_role("cell", name="back")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_dropped_file_is_fitted(page, server, shoot):
    level, rows, noise = 0, ["pump;level"], random.Random(1)
    for step in range(300):
        pump = math.sin(step / 9) + math.sin(step * step / 2000)
        level = 0.9 * level + 0.2 * pump + 0.05 * pump * pump
        rows.append(f"{pump};{level + noise.gauss(0, 0.1)}")
    page.goto(f"{server.url}/#/new")
    script = "text => { const data = new DataTransfer(); data.items.add(new File([text], 'tank.csv')); return data }"
    page.locator(".drop").dispatch_event(
        "drop", {"dataTransfer": page.evaluate_handle(script, "\n".join(rows))}
    )
    expect(page.get_by_role("alert")).to_contain_text('["pump", "level"]')
    page.get_by_label("Input columns").fill("pump")
    page.get_by_label("Output column").fill("level")
    page.keyboard.press("Enter")
    expect(page.get_by_text("tank.csv holds 1 trace")).to_be_visible()
    shoot("file")
    press(page, "Fit a model")
    expect(page.get_by_text("This is the model.")).to_be_visible()
    shoot("session fitted")
    page.get_by_role("link", name="Open the model").click()
    for title in ("Measured against simulated output", "Singular values"):
        expect(page.get_by_role("img", name=title)).to_be_visible()
    tab(page, "Guards")
    shoot("model fitted")


def test_a_model_is_tried_compared_and_downloaded(page, server, shoot):
    long, alphabet = f"{3**90}/{7**50}", {"type": "finite", "symbols": ["a", "b"]}
    server.call("models", {"expression": '["a": 1]*', "alphabet": alphabet})
    open_model(page, server, expression=f'["a": 1, "b": {long}]*', alphabet=alphabet)
    expect(page.locator(".drawing")).to_contain_text("4.853")
    page.get_by_label("Word").fill("a b")
    press(page, "Evaluate")
    press(page, "≈4.853")
    expect(page.get_by_role("button", name=long)).to_be_visible()
    press(page, "Compare")
    expect(page.get_by_text("They differ on")).to_contain_text(
        "b: this one gives ≈4.853, and the other 0"
    )
    shoot("model long")
    for option in (
        page.get_by_label("Format")
        .locator("option")
        .evaluate_all("all => all.map(each => each.value)")
    ):
        page.get_by_label("Format").select_option(option)
        if option == "att":
            press(page, "Download")
            expect(page.get_by_role("alert")).to_contain_text("att-rounded")
            continue
        with page.expect_download() as download:
            press(page, "Download")
        assert download.value.path().read_text() == server.service.text(
            f"models/{page.url.split('/')[-1]}/export?format={option}"
        )


def test_the_drawing_zooms_moves_and_hides_the_sink(page, server):
    open_model(page, server, regex="abc")
    drawing = page.locator(".drawing svg")
    expect(drawing.locator("text", has_text=re.compile(r"^q\d"))).to_have_count(4)
    before = drawing.bounding_box()
    page.locator(".drawing").press("+")
    zoomed = drawing.bounding_box()
    page.locator(".drawing").press("ArrowLeft")
    assert zoomed["width"] > 1.2 * before["width"] and drawing.bounding_box()["x"] > zoomed["x"]
    page.get_by_label("Hide the sink").uncheck()
    expect(drawing.locator("text", has_text=re.compile(r"^q\d"))).to_have_count(5)
    page.get_by_role("tab", name="Drawing").press("ArrowRight")
    expect(page.get_by_role("columnheader", name="From")).to_be_visible()


def test_names_stay_text_and_integers_whole(page, server):
    name = '<img src=x onerror="alert(1)"></text><script>alert(2)</script>'
    transition = {"from": 0, "to": 0, "input": name, "output": name}
    model = {
        "kind": "mealy",
        "alphabet": {"type": "finite", "symbols": [name]},
        "initial": 0,
        "states": 1,
        "transitions": [transition],
    }
    open_session(
        page,
        server,
        kind="mealy",
        name=name,
        teacher_model=server.call("models", {"model": model})["id"],
    )
    for place in ("h1", ".drawing", "tbody"):
        expect(page.locator(place).first).to_contain_text("<img src=x")
    assert page.locator("main img, main script").count() == 0
    open_model(
        page, server, expression="[x]", alphabet={"type": "integer", "min": 0, "max": 2**63 - 1}
    )
    page.get_by_label("Word").fill(str(2**63 - 1))
    press(page, "Evaluate")
    press(page, "≈9.223e+18")
    expect(page.get_by_text("gives")).to_have_text(f"{2**63 - 1} gives {2**63 - 1}")


def test_large_things_are_shown_in_parts(page, server, shoot):
    draw, inputs = random.Random(1), [f"input{k}" for k in range(17)]
    transitions = [
        {
            "from": state,
            "to": draw.choice([0, state, draw.randrange(171), (state + 1) % 171]),
            "input": name,
            "output": f"reply{draw.randrange(4)}",
        }
        for state in range(171)
        for name in inputs
    ]
    open_model(
        page,
        server,
        model={
            "kind": "mealy",
            "alphabet": {"type": "finite", "symbols": inputs},
            "initial": 0,
            "states": 171,
            "transitions": transitions,
        },
    )
    expect(page.get_by_label("Part to draw")).to_have_value("0")
    expect(page.locator(".drawing svg")).to_be_visible()
    shoot("model large")
    page.locator(".drawing text", has_text=re.compile("^q1$")).click()
    expect(page.get_by_label("Part to draw")).to_have_value("1")
    tab(page, "Transitions")
    expect(page.get_by_text("1 to 25 of 2,907")).to_be_visible()

    examples = [{"word": [k], "value": k} for k in range(1_000_000)]
    sizes = []
    page.on("requestfinished", lambda request: sizes.append(request.sizes()["responseBodySize"]))
    open_session(page, server, kind="swfa", alphabet={"type": "integer"}, examples=examples)
    press(page, "Last")
    expect(page.get_by_role("cell", name="1,000,000")).to_be_visible()
    assert page.locator("main *").count() < 1000 and max(sizes) < 100_000


def test_a_narrow_dark_screen(page, server, shoot):
    page.set_viewport_size({"width": 360, "height": 740})
    page.emulate_media(color_scheme="dark")
    target = server.call("models", {"regex": "(ab|c)+d"})["id"]
    open_session(page, server, kind="dfa", teacher_model=target)
    expect(page.get_by_text("This is the model.")).to_be_visible()
    shoot("narrow session")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(17, 21, 27)"
    for name, text in [
        (f"models/{target}", "Try a word"),
        ("new", "Start from data"),
        ("", "A protocol"),
    ]:
        page.goto(f"{server.url}/#/{name}")
        expect(page.get_by_role("heading", name=text)).to_be_visible()
        shoot(f"narrow {name[:3]}")


def test_the_token_is_asked_for_and_stays_out_of_urls_and_logs(page, start_server, shoot):
    server, urls = start_server("--token", "s3cret"), []
    page.on("request", lambda request: urls.append(request.url))
    open_session(page, server, kind="dfa", alphabet={"type": "text"})
    page.get_by_role("textbox", name="Token").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("not accepted")
    shoot("token")
    page.keyboard.type("s3cret\n")
    expect(page.locator(".figures")).to_contain_text("Asking")
    assert server.log and not any("s3cret" in text for text in urls + server.log)


def test_a_front_end_on_an_allowed_origin(page, start_server):
    class Blank(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Blank) as other:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{other.server_port}"
        page.goto(origin)
        other.shutdown()
    server = start_server("--token", "s3/cret", "--allow-origin", origin)
    script = """async (url) => {
        const headers = {Authorization: "Bearer s3/cret", "Content-Type": "application/json"};
        const body = JSON.stringify({kind: "dfa", alphabet: {type: "text"}});
        const {id} = await (await fetch(`${url}/v1/sessions`, {method: "POST", headers, body})).json();
        const stream = await fetch(`${url}/v1/sessions/${id}/events`, {headers});
        const event = await stream.body.pipeThrough(new TextDecoderStream()).getReader().read();
        const socket = new WebSocket(`${url}/v1/sessions/${id}/ws`, ["swfa", "swfa.token.HEX"]);
        socket.onopen = () => socket.send("{}");
        return [event.value, await new Promise((done, fail) => {
            socket.onmessage = ({data}) => done(data);
            socket.onerror = fail;
        })];
    }""".replace("HEX", b"s3/cret".hex())
    event, reply = page.evaluate(script, server.url)
    assert '"status":"running"' in event and json.loads(reply)["type"] == "membership"
    assert not any("s3/cret" in line or b"s3/cret".hex() in line for line in server.log)


def test_a_conflict_is_shown_and_settled(page, server, shoot):
    calls = itertools.count(100)

    def wavering(word):
        return next(calls) if word == [7] else sum(word)

    with pytest.raises(swfa.Halted) as halted:
        swfa.learn(wavering, range(10), examples=[[7]], kind="swfa", server=server.url)
    session = halted.value.session
    page.goto(f"{server.url}/#/sessions/{session}")
    conflict = page.get_by_role("group", name="Answers that differ")
    expect(conflict.get_by_role("row").nth(2)).to_contain_text(
        re.compile(r"7.*python \w+.*\d:\d\d")
    )
    shoot("conflict")
    conflict.get_by_role("button", name="This is true").first.click()
    expect(page.locator("h1 .badge")).to_have_text("running")
    tab(page, "Disputes")
    expect(page.get_by_role("button", name="This is true").first).to_be_visible()

    swfa.learn(sum, session=session, retract=[[7]], server=server.url)
    page.get_by_text("Go on from here").click()
    page.get_by_label("Effort").select_option("thorough")
    shoot("continue")
    press(page, "Continue")
    expect(page.locator("h1 .badge")).to_have_text("running")
    assert server.call(f"sessions/{session}")["spec"]["effort"] == "thorough"
