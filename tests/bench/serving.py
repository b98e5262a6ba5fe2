"""MiniLM served to many clients, each of whose requests has a random length and a deadline.

ONNX Runtime answers `configure MODE`, and both contenders this:

    serve CLIENTS FILE   FILE has a line for each request: its set of inputs, and its deadline in
                         seconds. Each client takes the next request when it has finished its last.
                         The lines become each request's seconds, and whether it was answered.
"""

from dataclasses import dataclass

import models
import numpy as np
import rows
from contenders import TENON, Contender
from definition import INPUT_SETS
from timing import Trial

CLIENTS, REQUESTS, MOST_TOKENS = 32, 300, 128
ROW = rows.Row("serving", "minilm_stream", (REQUESTS, 1, MOST_TOKENS), 0, ())
# As multiples of the wait in a queue of all the clients. About an eighth of them are too short.
DEADLINES = (0.25, 6)
NEVER = 3600
# See peer_onnx.py. The last is no setting of its own, but the queue that a user would write.
OWN_SETTINGS, QUEUED = ("infer", "infer+no_spinning", "infer+one_thread"), "infer+queued"
WHAT = (
    f"all-MiniLM-L6-v2 for {CLIENTS} clients, with 8 to {MOST_TOKENS} tokens and deadlines:"
    " throughput over one client's; p99; peak memory above start-up"
)


@dataclass
class Served:
    seconds: float
    tokens: int  # Of the requests that were answered.
    p99: float  # Of them all: one that fails counts until its client hears so.

    @property
    def throughput(self):
        return self.tokens / self.seconds


def serve(contender, clients, requests, deadlines, tokens, folder):
    path = folder / "requests"
    np.savetxt(path, np.c_[requests + INPUT_SETS, deadlines[requests]], fmt=["%d", "%.6f"])
    seconds = contender.ask("serve", clients, path)
    latencies, answered = np.loadtxt(path, ndmin=2).T
    return Served(seconds, tokens[requests] @ answered, np.percentile(latencies, 99))


def measure(folder, threads):
    """Returns what was measured, the target, and whether it was met."""
    trial = Trial(ROW, ROW.sizes, folder)
    model, input_sets = models.build(ROW.model, ROW.sizes)
    tokens = np.array([inputs[0].size for inputs in input_sets[INPUT_SETS:]])
    weights = sum(weight.nbytes for weight in model.weights)
    everything, never = np.arange(REQUESTS), np.full(REQUESTS, NEVER)
    halves = np.array_split(everything, 2)

    with Contender(TENON, threads, keeps_memory=False) as tenon, tenon.turn():
        started = tenon.memory("VmRSS")
        trial.open_and_compare(tenon, False)
        tenon.forget_peak_memory()
        # Every length is planned and the weights are packed, for one client as for many.
        serve(tenon, 1, np.unique(tokens, return_index=True)[1], never, tokens, folder)
        # One client is timed on both sides of the many, so that a drift of the host cancels.
        before = serve(tenon, 1, halves[0], never, tokens, folder)
        wait = CLIENTS * before.seconds / len(halves[0])
        deadlines = wait * np.random.default_rng(0).uniform(*DEADLINES, REQUESTS)
        ours = serve(tenon, CLIENTS, everything, deadlines, tokens, folder)
        after = serve(tenon, 1, halves[1], never, tokens, folder)
        resident = tenon.memory("VmHWM") - started
        allowed = 1.5 * weights + tenon.ask("largest_arena")

    theirs = {}
    with Contender(rows.ORT, threads) as peer, peer.turn():
        trial.open_and_compare(peer, False)
        for setting in (*OWN_SETTINGS, QUEUED):
            peer.ask("configure", setting)
            serve(peer, CLIENTS, everything[:CLIENTS], never, tokens, folder)
            theirs[setting] = serve(peer, CLIENTS, everything, deadlines, tokens, folder).p99

    share = ours.throughput * (before.seconds + after.seconds) / tokens.sum()
    best = min(theirs[setting] for setting in OWN_SETTINGS)
    measured = f"{share:.0%}; {ours.p99 * 1e3:.0f} ms; {resident / 1e6:.0f} MB"
    target = (
        f"95%; ORT's {best * 1e3:.0f} ms, and {theirs[QUEUED] * 1e3:.0f} ms behind a queue;"
        f" {allowed / 1e6:.0f} MB"
    )
    met = share >= 0.95 and ours.p99 < min(theirs.values()) and resident <= allowed
    return measured, target, met
