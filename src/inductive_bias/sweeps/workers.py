"""Do chores in this process and in workers, side by side.

Workers never import the user's script, so it needs no `__main__` guard and may be a notebook.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from typing import IO, Generic, TypeVar, cast

import cloudpickle
from tqdm import tqdm

from inductive_bias.sweeps import worker

_Context = TypeVar("_Context")
_Chore = TypeVar("_Chore")
_POLL_SECONDS = 0.2


def _taken_from(left: deque[_Chore]) -> Iterator[_Chore]:
    with suppress(IndexError):
        while True:
            yield left.popleft()


class _Worker(Generic[_Chore]):
    def __init__(self, variables: Mapping[str, str], hear: Callable[..., None]) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", worker.__name__, str(os.getpid())],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **variables},
        )
        self._calls, self._answers = cast(
            tuple[IO[bytes], IO[bytes]], (self._process.stdin, self._process.stdout)
        )
        self._hear, self._busy, self._is_wanted = hear, threading.Lock(), True
        self._in_flight: list[_Chore] = []

    def _call(self, call: bytes) -> bool:
        """Whether it succeeded."""
        try:
            self._calls.write(call)
            self._calls.flush()
            while isinstance(answer := pickle.load(self._answers), tuple):
                self._hear(*answer)
        except (OSError, EOFError, pickle.UnpicklingError):
            answer = f"exit status {self._process.wait()}"
        if answer is not None and self._is_wanted:
            tqdm.write(f"A worker stopped ({answer}). The others do its work.", sys.stderr)
        return answer is None

    def work(self, setup: bytes, left: deque[_Chore]) -> None:
        """It takes no chore until it is ready, so that short work never waits for its imports."""
        if self._call(setup):
            with self._busy:
                for chore in _taken_from(left):
                    self._in_flight = [chore]
                    if not self._call(cloudpickle.dumps(chore)):
                        return
                    self._in_flight = []

    def unfinished(self) -> list[_Chore]:
        while not self._busy.acquire(timeout=_POLL_SECONDS):  # Windows cannot interrupt a wait.
            pass
        self._busy.release()
        return self._in_flight

    def stop(self, thread: threading.Thread) -> None:
        self._is_wanted = False
        self._process.kill()
        if thread.is_alive():
            thread.join()
        with suppress(OSError), self._process:  # This closes its pipes, and waits for it.
            pass


def side_by_side(
    chores: Sequence[Callable[[_Context], object]],
    context: _Context,
    setup: bytes,
    workers: int,
    variables: Mapping[str, str],
    hear: Callable[..., None],
) -> None:
    """`setup` is a pickled function that makes a worker's context, from its way to reach `hear`.

    A chore that fails in a worker is done again here, where its error is raised as any other.
    """
    left, crew = deque(chores), []
    with ExitStack() as stack:
        for _ in range(workers):
            crew.append(each := _Worker[Callable[[_Context], object]](variables, hear))
            thread = threading.Thread(target=each.work, args=(setup, left), daemon=True)
            stack.callback(each.stop, thread)
            thread.start()
        for chore in _taken_from(left):
            chore(context)
        unfinished = [chore for each in crew for chore in each.unfinished()]
    for chore in unfinished:
        chore(context)
