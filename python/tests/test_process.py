"""Each test starts with a Python program whose sync waits for a lock on the source's table."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest
from kit import until

import rowhaul

PROGRAM = """
import logging, signal, rowhaul
signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell may start its jobs deaf to it.
logging.basicConfig()
rowhaul.sync(input(), input())
"""


@pytest.fixture
def lock(source):
    with psycopg.connect(source.url) as connection:
        connection.execute("LOCK items")
        yield connection


@pytest.fixture
def program(source, target, lock):
    environment = {**os.environ, "PYTHONPATH": str(Path(rowhaul.__file__).parents[1])}
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", PROGRAM], env=environment, text=True, **pipes) as process:
        try:
            print(source.url, target.url, sep="\n", file=process.stdin, flush=True)
            until(lambda: source.rows("SELECT FROM pg_stat_activity WHERE usename = user AND wait_event = 'relation'"))
            yield process
        finally:
            process.kill()


@pytest.fixture
def child(program):
    """The engine's folder in /proc."""
    (pid,) = subprocess.check_output(["pgrep", "-P", str(program.pid)], text=True).split()
    return Path("/proc", pid)


def has_ended(process):
    try:
        return "zombie" in (process / "status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return True


def test_secrets_are_in_neither_the_command_line_nor_the_environment(child, source, target):
    visible = (child / "cmdline").read_bytes() + (child / "environ").read_bytes()

    assert b"dev.rowhaul.cli.Main\0sync" in visible
    assert source.password.encode() not in visible
    assert target.password.encode() not in visible


def test_ctrl_c_stops_the_engine_before_it_is_raised(program, child, lock, source, target):
    program.send_signal(signal.SIGINT)

    program.wait(120)
    assert has_ended(child)
    log = program.stderr.read()
    assert "ERROR:rowhaul:cancelled" in log
    assert log.endswith("KeyboardInterrupt\n")
    lock.rollback()
    assert rowhaul.sync(source.url, target.url).tables[0].inserted == 3


def test_the_engine_exits_when_its_parent_is_killed(program, child, target):
    program.kill()  # And not reaped yet, as under a supervisor that is slow to do so.

    until(lambda: has_ended(child))
    assert target.rows("SELECT to_regclass('public.items')") == [(None,)]


def test_a_killed_engine_raises(program, child):
    os.kill(int(child.name), signal.SIGKILL)

    assert program.wait(120) == 1
    assert "RowhaulError: the engine ended with signal 9" in program.stderr.read()
