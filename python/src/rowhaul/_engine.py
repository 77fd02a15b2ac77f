"""Runs one command of the engine as a child process."""

import json
import logging
import os
import signal
import subprocess
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from rowhaul._errors import RowhaulError
from rowhaul._launcher import launcher

Logger = logging.Logger | logging.LoggerAdapter  # type: ignore[type-arg]  # Python 3.10 cannot subscript it.

LOGGER = logging.getLogger("rowhaul")
LOGGER.addHandler(logging.NullHandler())
_LOWEST_FAILURE = 2  # 1 only says that differences were found.
_MOST_LINES_QUOTED = 20


@dataclass(frozen=True)
class Outcome:
    exit_code: int
    report: dict[str, Any]
    """The JSON object on stdout; empty if the engine did not live to print it."""
    error: str | None
    """The engine's messages, one a line, if it failed."""


def run(arguments: Sequence[str], stdin: str = "", logger: Logger | None = None) -> dict[str, Any]:
    """The command's JSON object. Raises RowhaulError if it fails. Other users can see `arguments`, but not `stdin`."""
    outcome = execute(arguments, stdin, logger)
    if outcome.error is not None:
        raise RowhaulError(outcome.error, outcome.exit_code)
    return outcome.report


def execute(arguments: Sequence[str], stdin: str = "", logger: Logger | None = None) -> Outcome:
    """As `run`, but a command that fails is an outcome like any other."""
    payload = stdin.encode()
    log = _Log(logger or LOGGER)
    with _start(arguments) as process, ThreadPoolExecutor(1, "rowhaul") as pool:
        assert process.stderr
        try:
            answer = pool.submit(_converse, process, payload)
            # In the caller's thread, as orchestrators keep a task's logging context there.
            log.forward(process.stderr)
            process.wait()
        except BaseException:
            _stop(process, log)
            raise
        report = _object(answer.result())
    failed = not report or not 0 <= process.returncode < _LOWEST_FAILURE
    return Outcome(process.returncode, report, log.explain(process.returncode) if failed else None)


def _start(arguments: Sequence[str]) -> "subprocess.Popen[bytes]":
    command = [launcher(), *arguments, "--json", "--log-format=json", f"--exit-with={os.getpid()}"]
    try:
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    except OSError as error:
        raise RowhaulError(
            f"cannot start {command[0]}: {error.strerror}. Install rowhaul again, or correct ROWHAUL_LAUNCHER.", 2
        ) from None


def _converse(process: "subprocess.Popen[bytes]", payload: bytes) -> bytes:
    assert process.stdin
    assert process.stdout
    # An engine that ends before it has read all says why on stderr.
    with suppress(BrokenPipeError), process.stdin:
        process.stdin.write(payload)
    return process.stdout.read()


def _stop(process: "subprocess.Popen[bytes]", log: "_Log") -> None:
    """Lets the engine roll back, within a deadline of its own. A second interruption kills it, which is safe too."""
    assert process.stderr
    try:
        process.terminate()
        log.forward(process.stderr)
        process.wait()
    finally:
        process.kill()
        process.wait()


def _object(text: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if isinstance(parsed := json.loads(text), dict):
            return parsed
    return {}


class _Log:
    """Passes the engine's events on to a logger, and remembers what would explain a failure."""

    def __init__(self, logger: Logger) -> None:
        self._logger = logger
        self._errors: list[str] = []
        self._strays: deque[str] = deque(maxlen=_MOST_LINES_QUOTED)

    def forward(self, lines: Iterable[bytes]) -> None:
        for line in lines:
            event = _object(line)
            if "event" in event:
                if event["event"] == "error":
                    self._errors.append(event["message"])
                # By the level's own method, which the loggers of orchestrators have even where they lack `log`.
                getattr(self._logger, event["level"])(event["message"], extra={"rowhaul": event})
            elif text := line.decode(errors="replace").rstrip():
                # From the launcher or the JVM.
                self._strays.append(text)
                self._logger.warning(text)

    def explain(self, exit_code: int) -> str:
        if self._errors:
            return "\n".join(self._errors)
        cause = f"signal {-exit_code} ({signal.strsignal(-exit_code)})" if exit_code < 0 else f"exit code {exit_code}"
        return "\n".join([f"the engine ended with {cause} before it could report.", *self._strays])
