"""The `serve` command of serving.py, for a Python peer whose runs release the GIL."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

WATCH_SECONDS = 0.002


def serve(start, input_sets, clients, path):
    """`start(inputs)` gives two functions: one says whether it ran, and the other stops it."""
    running, over = {}, threading.Event()

    def watch():
        while not over.wait(WATCH_SECONDS):
            now = time.perf_counter()
            for deadline, stop in list(running.values()):
                if deadline <= now:
                    stop()

    def request(line):
        began = time.perf_counter()
        run, stop = start(input_sets[int(line[0])])
        running[threading.get_ident()] = began + line[1], stop
        answered = run()
        del running[threading.get_ident()]
        return time.perf_counter() - began, answered

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        with ThreadPoolExecutor(clients) as pool:
            np.savetxt(path, list(pool.map(request, np.loadtxt(path, ndmin=2))))
    finally:
        over.set()
        watcher.join()
