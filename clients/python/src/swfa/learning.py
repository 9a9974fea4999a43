"""Runs one session from start to end."""

import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from .alphabets import Alphabet, AlphabetLike
from .errors import Halted
from .model import Model
from .service import Json, Service, connect
from .specs import new_spec
from .systems import System, as_function, kind_of_system
from .workers import Crew

BlackBox = Callable[[Any], Any] | System


@dataclass(frozen=True)
class Progress:
    """`url` is where the service's page shows the session."""

    session: str
    url: str
    phase: str
    states: int
    queries: int


def print_progress(progress: Progress) -> None:
    line = f"{progress.phase}: {progress.states} states, {progress.queries} queries; {progress.url}"
    print(
        f"\r{line}      ",
        end="\n" if progress.phase == "ended" else "",
        file=sys.stderr,
        flush=True,
    )


def learn(
    black_box: BlackBox | Sequence[BlackBox],
    alphabet: AlphabetLike | None = None,
    *,
    examples: Iterable[Any] = (),
    workers: int = 1,
    judge: Callable[[Json], Any] | None = None,
    progress: bool | Callable[[Progress], None] | None = None,
    session: str | None = None,
    server: str | Service | None = None,
    token: str | None = None,
    **options: Json,
) -> Model:
    """Learns the automaton of a function from words to values, or of an AALpy system.

    `alphabet` is `str`, `int`, a range, a list of symbols, `Reals`, `Vectors`, or the service's
    JSON. `examples` are words worth asking about. `workers` threads call the function at once;
    a list of black boxes gets one thread each. `judge` takes a hypothesis as JSON, and returns a
    word that it gets wrong, or None. `progress` is printed on a terminal and in a notebook, unless
    it is False or a function to call. `options` are further fields of the spec, such as `kind`,
    `weights`, `effort`, `limits` and `seed`. `session` continues a session, and `options` are then
    what to change: `limits`, `effort`, `counterexamples`, `retract` or `correct`.

    Raises `Halted` if learning stops without an accepted model.
    """
    boxes = list(black_box) if isinstance(black_box, Sequence) else [black_box] * workers
    systems = [box for box in boxes if isinstance(box, System)]
    if not boxes or len({id(system) for system in systems}) < len(systems):
        raise ValueError(
            "each worker needs a black box, and a system that steps cannot be shared: give a list of them"
        )
    service, symbols = connect(server, token), None if alphabet is None else Alphabet(alphabet)
    if session is not None:
        view = service.call(f"sessions/{quote(session, safe='')}/continue", options)
    elif symbols is None:
        raise ValueError("give an alphabet, or a session to resume")
    else:
        if systems and "kind" not in options:
            options["kind"] = kind_of_system(systems[0])
        teacher = {"teacher": "full"} if judge else {}
        view = service.call(
            "sessions",
            new_spec(as_function(boxes[0], "swfa"), symbols, examples, teacher | options),
        )
    spec, symbols = view["spec"], symbols or Alphabet(view["spec"]["alphabet"])
    if spec["teacher"] == "full" and not judge and not spec["teacher_model"]:
        raise ValueError(f"session {view['id']} asks for verdicts: give a judge")

    if progress is None:
        progress = sys.stderr.isatty() or "ipykernel" in sys.modules
    report = print_progress if progress is True else progress or None
    crew = Crew(service, view["id"], spec, symbols, judge)
    try:
        view = run(crew, [as_function(box, spec["kind"]) for box in boxes], report)
    except BaseException as error:
        error.add_note(f"The answers so far are kept. To go on, pass session={view['id']!r}.")
        raise
    model = Model.stored(service, view["model_id"], symbols) if view["model_id"] else None
    if view["status"] != "done" or not model:
        cause = crew.last_failure if view["stop_reason"] == "teacher_failed" else None
        raise Halted(view["stop_reason"], view["detail"], view["id"], model) from cause
    return model


def run(
    crew: Crew, functions: list[Callable[[Any], Any]], report: Callable[[Progress], None] | None
) -> Json:
    """The first function is called in this thread. Returns the session as it ended."""
    due = 0.0

    def look() -> Json:
        view = crew.service.call(f"sessions/{crew.session}")
        url, counts = f"{crew.service.url}/#/sessions/{crew.session}", view["progress"]
        if report:
            queries = counts["membership_queries"] + counts["repeats"]
            report(Progress(crew.session, url, view["phase"], counts["states"], queries))
        return view

    def tick() -> None:
        nonlocal due
        if report and time.monotonic() > due:
            look()
            due = time.monotonic() + 0.5

    with ThreadPoolExecutor(len(functions)) as pool:
        others = [pool.submit(crew.work, function) for function in functions[1:]]
        crew.work(functions[0], tick)
    for other in others:
        other.result()
    return look()
