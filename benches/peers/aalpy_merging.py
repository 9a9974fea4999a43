"""The CPU seconds of AALpy's RPNI, on pairs of a word and its value."""

from aalpy.learning_algs import run_GSM, run_RPNI
from timing import cpu_seconds, request

examples = request()
if isinstance(examples[0][1], bool):
    labelled = [(tuple(word), value) for word, value in examples]
    print(cpu_seconds(lambda: run_RPNI(labelled, automaton_type="dfa", print_info=False)))
else:
    # With its defaults this is RPNI, and it takes whole traces.
    traces = [list(zip(word, outputs, strict=True)) for word, outputs in examples if word]
    print(cpu_seconds(lambda: run_GSM(traces, output_behavior="mealy", data_format="io_traces")))
