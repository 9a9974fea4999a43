"""Runs AALpy's RPNI on a JSON file of words and values, and prints its CPU seconds and states."""

import json
import sys
import time

from aalpy.learning_algs import run_GSM, run_RPNI

with open(sys.argv[1]) as file:
    examples = json.load(file)

if isinstance(examples[0][1], bool):
    labelled = [(tuple(word), value) for word, value in examples]
    started = time.process_time()
    model = run_RPNI(labelled, automaton_type="dfa", print_info=False)
else:
    # With its defaults this is RPNI, and it takes whole traces.
    traces = [list(zip(word, outputs, strict=True)) for word, outputs in examples if word]
    started = time.process_time()
    model = run_GSM(traces, output_behavior="mealy", data_format="io_traces")
print(json.dumps([time.process_time() - started, len(model.states)]))
