"""A worker process. It reads pickled calls, and answers each with its messages and then `None`."""

import os
import pickle
import signal
import sys
import threading
import time
from contextlib import suppress
from typing import NoReturn

import psutil

_WATCH_SECONDS = 0.2


def _end_with(parent: int) -> NoReturn:
    """A parent that is killed cannot end its workers."""
    with suppress(psutil.Error):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_WATCH_SECONDS)
    os._exit(1)


def serve(parent: int) -> NoReturn:
    """The first call is given a function that sends messages, and the rest what it returned."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle.
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()
    answers = os.fdopen(os.dup(sys.stdout.fileno()), "wb", buffering=0)
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # What a job prints is no answer.

    def answer(message: object) -> None:
        answers.write(pickle.dumps(message))

    try:
        context = pickle.load(sys.stdin.buffer)(lambda *message: answer(message))
        while True:
            answer(None)
            pickle.load(sys.stdin.buffer)(context)
    except Exception as error:  # The parent makes the call again, and raises it if it recurs.
        with suppress(OSError):
            answer(type(error).__name__)
    os._exit(1)


if __name__ == "__main__":
    serve(int(sys.argv[1]))
