"""Ends the reader's process: with its answer, at a deadline, or when nobody waits for it."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from threading import Event, Thread, Timer
from typing import NoReturn

from etl.connectors.messages import REFUSED

HEARTBEAT_SECONDS = 0.25
CANCEL_SECONDS = 5


def end(answer: str, status: int = 0) -> NoReturn:
    """Prints the answer and exits. Closing the connection may hang, and the server rolls back."""
    with suppress(OSError):
        sys.stdout.buffer.write(answer.encode(errors="replace"))
        sys.stdout.buffer.flush()
    os._exit(status)


@contextmanager
def deadline(seconds: float, message: str) -> Iterator[None]:
    timer = Timer(seconds, end, [message, REFUSED])
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def when_abandoned(cancel_query: Callable[[], None]) -> None:
    """Cancels the query and exits as soon as the parent has gone or the service is stopped."""
    is_stopped = Event()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: is_stopped.set())

    def watch() -> None:
        # Writing to the parent's pipe fails once it has gone, on every system.
        with suppress(OSError):
            while not is_stopped.wait(HEARTBEAT_SECONDS):
                os.write(sys.stderr.fileno(), b".")
        stopped = "The sync was stopped."
        # Whatever the driver raises, the process must end.
        with deadline(CANCEL_SECONDS, stopped), suppress(Exception):
            cancel_query()
        end(stopped, REFUSED)

    Thread(target=watch, daemon=True).start()
