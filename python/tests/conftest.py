"""Tests run the package's source on the engine of a freshly built wheel, or on the one that ROWHAUL_LAUNCHER names."""

import os
import secrets
import subprocess
import sys
import venv
from pathlib import Path

import psycopg
import pytest
from kit import Database, server


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A clean virtual environment that holds nothing but the wheel."""
    folder = tmp_path_factory.mktemp("wheel")
    environment = folder / "an environment"
    venv.create(environment)
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--wheel-dir", folder, Path(__file__).parents[1]], check=True)
    subprocess.run([*pip, "--python", environment, "install", "--no-index", *folder.glob("*.whl")], check=True)
    return environment


@pytest.fixture(scope="session")
def bundled(installed):
    """The engine's folder in the installed wheel."""
    (folder,) = installed.glob("lib/*/site-packages/rowhaul/engine")
    return folder


@pytest.fixture(scope="session", autouse=True)
def engine(request):
    with pytest.MonkeyPatch.context() as patch:
        if not os.environ.get("ROWHAUL_LAUNCHER"):
            patch.setenv("ROWHAUL_LAUNCHER", str(request.getfixturevalue("bundled") / "bin/rowhaul"))
        patch.setenv("ROWHAUL_RETRY_SECONDS", "0")
        for name in [name for name in os.environ if name.startswith("PG")]:
            patch.delenv(name)
        yield


@pytest.fixture
def new_database():
    """Makes randomly named databases, each with an owner who is no superuser, on a PostgreSQL server."""
    made = []

    def make(server_name="POSTGRES"):
        database = Database(server(server_name), f"t_{secrets.token_hex(6)}", secrets.token_hex(8))
        with psycopg.connect(database.admin_url, autocommit=True) as admin:
            admin.execute(f"CREATE USER {database.name} PASSWORD '{database.password}'")
            admin.execute(f"CREATE DATABASE {database.name} OWNER {database.name}")
        made.append(database)
        return database

    yield make
    for database in made:
        with psycopg.connect(database.admin_url, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {database.name} WITH (FORCE)")
            admin.execute(f"DROP USER {database.name}")


@pytest.fixture
def source(new_database):
    database = new_database()
    database.execute("""
        CREATE TABLE items (id int PRIMARY KEY, name text);
        INSERT INTO items VALUES (1, 'žula'), (2, 'b'), (3, NULL)""")
    return database


@pytest.fixture
def target(new_database):
    return new_database()
