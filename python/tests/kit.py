"""Servers, databases and waiting, for tests."""

import os
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

import psycopg
import pytest


def server(name):
    """The administrator's URL; skips the test if there is no such server."""
    return os.environ.get(f"ROWHAUL_TEST_{name}_URL") or pytest.skip(f"ROWHAUL_TEST_{name}_URL is not set")


@dataclass
class Database:
    admin_url: str
    name: str
    password: str

    @property
    def url(self):
        """The owner's."""
        parts = urlsplit(self.admin_url)
        address = parts.netloc.rpartition("@")[2]
        return parts._replace(netloc=f"{self.name}:{self.password}@{address}", path=self.name).geturl()

    def execute(self, statement):
        with psycopg.connect(self.url) as connection:
            connection.execute(statement)

    def rows(self, query):
        with psycopg.connect(self.url) as connection:
            return connection.execute(query).fetchall()


def until(condition):
    """Waits for the condition's first true value, and returns it."""
    deadline = time.monotonic() + 120
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition did not come true"
        time.sleep(0.05)
    return value
