import logging
import pickle
from urllib.parse import quote

import pytest

import rowhaul

ITEMS = "SELECT * FROM public.items ORDER BY id"


def test_sync_loads_and_then_moves_only_the_differences(source, target):
    (first,) = rowhaul.sync(source.url, target.url).tables
    source.execute("UPDATE items SET name = 'c' WHERE id = 2; DELETE FROM items WHERE id = 3")
    (second,) = rowhaul.sync(source.url + "\n", target.url).tables

    assert (first.table, first.status, first.inserted, first.error) == ("public.items", "ok", 3, None)
    assert (second.strategy, second.inserted, second.updated, second.deleted) == ("hash_diff", 0, 1, 1)
    assert target.rows(ITEMS) == [(1, "žula"), (2, "c")]


def test_options_reach_the_engine(source, target):
    source.execute('CREATE TABLE "-odd one" (a int); CREATE TABLE other (a int)')

    result = rowhaul.sync(source.url, target.url, tables=["it*", "-odd one"], schema="raw", full=True, jobs=1)

    assert {table.table for table in result.tables} == {"raw.items", "raw.-odd one"}


def test_verify_returns_differences_and_repairs_them(source, target):
    rowhaul.sync(source.url, target.url)
    target.execute("UPDATE items SET name = 'wrong' WHERE id = 2")

    found = rowhaul.verify(source.url, target.url)
    repaired = rowhaul.verify(source.url, target.url, repair=True)

    assert not found.equal
    assert found.tables[0].samples == (rowhaul.Difference("changed", "id=2", ["name"]),)
    assert repaired.equal
    assert target.rows(ITEMS) == [(1, "žula"), (2, "b"), (3, None)]


def test_build_returns_models_migrations_and_diagnostics(target, tmp_path):
    config = {"target": target.url, "models": {"path": tmp_path, "schema": "marts"}}
    (tmp_path / "a.sql").write_text("MODEL (materialized incremental); SELECT @@n AS n")
    (tmp_path / "gone.sql").write_text("MODEL (materialized incremental); SELECT 'kept' AS history")
    (tmp_path / "unwanted.sql").write_text("MODEL (materialized table); SELECT 1 / 0 AS n")
    rowhaul.build(config=config, select=["a", "gone"], vars={"n": 1})
    (tmp_path / "a.sql").rename(tmp_path / "b.sql")
    (tmp_path / "gone.sql").unlink()
    (tmp_path / "new.sql").write_text("MODEL (materialized incremental); SELECT true AS fresh")

    result = rowhaul.build(config=config, exclude="unwanted", vars={"n": 2})

    assert {table.table: table.strategy for table in result.tables} == dict.fromkeys(
        ["marts.b", "marts.new"], "incremental"
    )
    assert result.migrations == (rowhaul.Migration("b", "marts.a", "marts.b", "migrate", "automatic"),)
    assert [(found.level, found.code, found.model) for found in result.diagnostics] == [("warning", "M108", "gone")]
    assert target.rows("TABLE marts.b ORDER BY n") == [(1,), (2,)]


def test_the_values_of_a_mapping_are_literal(source, target):
    password = '${HOME} $${ "\\ \U0001f511 007'
    url = source.url.replace(f":{source.password}@", "@")
    source.execute(f"ALTER USER CURRENT_USER PASSWORD '{password}'")
    settings = {"items": {"where": "name <> '${x}'", "key": ("id",), "strict": True}}

    rowhaul.sync(
        config={"target": target.url, "sources": {"s": {"url": url, "password": password, "tables": settings}}}
    )

    assert target.rows(ITEMS) == [(1, "žula"), (2, "b")]


def test_reads_a_file_with_its_variables(source, target, tmp_path, monkeypatch):
    file = tmp_path / "a file.yaml"
    file.write_text(f"targets: {{dev: {{url: '${{DEV}}'}}, prod: {{url: '${{PROD}}'}}}}\nsources:\n  s: {source.url}\n")
    monkeypatch.setenv("DEV", target.url)

    rowhaul.sync(config=file, target="dev")

    assert len(target.rows(ITEMS)) == 3


def test_events_become_log_records(source, target, caplog):
    with caplog.at_level(logging.DEBUG):
        rowhaul.sync(source.url, target.url, logger=logging.getLogger("task"))

    records = {record.rowhaul["event"]: record for record in caplog.records if record.name == "task"}
    assert list(records["planned"].rowhaul["estimated_rows"]) == ["public.items"]
    assert (records["phase"].levelname, records["phase"].rowhaul["table"]) == ("DEBUG", "public.items")
    assert records["finished"].levelname == "INFO"
    assert "public.items: ok, 3 rows read" in records["finished"].message
    assert records["finished"].rowhaul["result"]["inserted"] == 3


def test_a_failed_table_raises_with_every_tables_result(source, target):
    source.execute("CREATE TABLE other (a int)")
    target.execute("CREATE TABLE other (a int)")

    with pytest.raises(rowhaul.RowhaulError, match=r"^public\.other: .*adopt") as raised:
        rowhaul.sync(source.url, target.url)

    error = pickle.loads(pickle.dumps(raised.value))
    assert error.exit_code == 5
    assert {table.table: table.status for table in error.tables} == {"public.items": "ok", "public.other": "blocked"}


def test_a_refused_login_shows_no_secret(source, target, caplog):
    wrong = "not the/password"

    with caplog.at_level(logging.DEBUG), pytest.raises(rowhaul.RowhaulError, match="password") as raised:
        rowhaul.sync(source.url.replace(source.password, quote(wrong, safe="")), target.url)

    assert raised.value.exit_code == 3
    shown = repr(raised.value) + repr([vars(record) for record in caplog.records])
    assert not any(secret in shown for secret in (wrong, quote(wrong, safe=""), target.password))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"config": {"target": "embedded:x", "sourcez": {}}}, "unknown key `sourcez`"),
        ({"config": {"target": "embedded:x", "sources": {"s": "x" * 4_000_000}}}, "stdin is larger than 3 MB"),
        ({"config": "absent.yaml"}, "absent.yaml does not exist"),
        ({"source_url": "mysql://127.0.0.1/shop"}, "give two URLs"),
        ({"strategy": "quick"}, "--strategy must be one of"),
    ],
)
def test_bad_input_raises_the_engines_message(arguments, message):
    with pytest.raises(rowhaul.RowhaulError, match=message) as raised:
        rowhaul.sync(**arguments)

    assert raised.value.exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"target": "postgresql://me:hidden@127.0.0.1/db"}, "--target takes a name, not a URL"),
        ({"config": "postgresql://me:hidden@127.0.0.1/db"}, "--config takes a name, not a URL"),
        ({"source_url": "mysql://me:hidden\n@127.0.0.1/db"}, "line break"),
        ({"tables": []}, "--table is empty"),
    ],
)
def test_what_must_not_reach_the_engine_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message) as raised:
        rowhaul.sync(**arguments)

    assert "hidden" not in str(raised.value)


def test_an_engine_that_cannot_start_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("ROWHAUL_JAVA_HOME", str(tmp_path))
    with pytest.raises(rowhaul.RowhaulError, match="there is no java in"):
        rowhaul.sync()

    monkeypatch.setenv("ROWHAUL_LAUNCHER", str(tmp_path / "absent"))
    with pytest.raises(rowhaul.RowhaulError, match=r"cannot start .*absent"):
        rowhaul.sync()
