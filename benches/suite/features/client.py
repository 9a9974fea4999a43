"""Does one job through the Python client, and prints the CPU seconds that this took.

Arguments: the service's URL, and a file with a `path` to call, a `spec` to fit, or the `facts` of
a session to learn again. The black box looks its answers up in those, so that it costs nothing.
"""

import json
import sys
import time
from pathlib import Path

import swfa
from swfa.alphabets import read_value

sys.set_int_max_str_digits(0)
service, job = swfa.Service(sys.argv[1]), json.loads(Path(sys.argv[2]).read_text())
if facts := job.get("facts"):
    weights = (facts["weights"] or {}).get("type")
    values = {str(known["word"]): read_value(known["value"], weights) for known in facts["answers"]}
    verdicts = iter(facts.get("counterexamples", []))
    options = job["spec"] | {"examples": [example["word"] for example in job["spec"]["examples"]]}
    if options.pop("teacher") == "full":
        options["judge"] = lambda hypothesis: next(verdicts, None)
    started = time.process_time()
    swfa.learn(lambda word: values[str(word)], server=service, progress=False, **options)
elif "spec" in job:
    started = time.process_time()
    path = f"sessions/{service.call('sessions', job['spec'])['id']}/exchange"
    while (reply := service.call(path, {}))["type"] == "wait":
        pass
    assert reply["type"] == "done", reply
else:
    started = time.process_time()
    service.text(job["path"].removeprefix("/v1/"), job["body"])
print(time.process_time() - started)
