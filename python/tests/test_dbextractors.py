"""rowhaul.run, the stand-in for dbextractors."""

import logging
import sys
from urllib.parse import urlsplit

import pytest

import rowhaul


@pytest.fixture(autouse=True)
def no_target(monkeypatch):
    for name in ("DBX_TARGET_DSN", "DBX_TARGET_PROFILE", "DBX_GOLDEN_DSN", "POSTGRES_HOST"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def config(source, target, monkeypatch):
    monkeypatch.setenv("DBX_TARGET_DSN", target.url)
    url = urlsplit(source.url)
    return {
        "SOURCE_DB": {
            "host": url.hostname,
            "port": url.port,
            "user": source.name,
            "password": source.password,
            "database": source.name,
        },
        "TABLE": {"source_name": "items", "output_schema": "raw", "output_name": "items"},
        "LOAD_SETTINGS": {"load_method": "hash", "primary_column": "id"},
    }


def test_a_pipeline_runs_on_the_table_that_dbextractors_left(config, source, target, caplog):
    target.execute("""
        CREATE SCHEMA raw;
        CREATE TABLE raw.items (id int, _name text, row_hash text, _timestamp text, _deleted_in_source boolean);
        INSERT INTO raw.items VALUES
            (1, 'žula', 'old', '', false), (2, NULL, 'old', '', false), (9, 'x', 'old', '', true)
        """)
    config["TABLE"] |= {"where_clause": "name IS DISTINCT FROM '${😀}'", "colour": "red", "excluded_columns": {"pin"}}

    first = rowhaul.run(config, "postgres", logging.getLogger("pipeline"), context=object())
    source.execute("UPDATE items SET name = 'c' WHERE id = 3")
    second = rowhaul.run(config, "PostgreSQL")
    forced = rowhaul.run(config, "postgres", forced_full_load="Yes")

    assert list(first.iloc[0].items()) == [
        ("table", "raw.items"),
        ("source", None),
        ("rows_written", 3),
        ("load_method", "full"),
        ("success", True),
        ("is_incremental", False),
        ("data_present", True),
        ("fallback_reason", "first load"),
        ("connection_mode", "direct"),
        ("error", None),
    ]
    assert second.values.tolist() == [["raw.items", None, 1, "hash", True, True, True, None, "direct", None]]
    assert forced.load_method.tolist() == ["full"]
    assert target.rows("SELECT id, _name, row_hash = 'old', _deleted_in_source FROM raw.items ORDER BY id") == [
        (1, "žula", True, False),
        (2, "b", False, False),
        (3, "c", False, False),
        (9, "x", True, True),
    ]
    warnings = [one.message for one in caplog.records if one.name == "pipeline" and one.levelname == "WARNING"]
    assert "unknown key `colour`" in warnings[0]
    assert "repairs 1 value in 1 row (_name 1), adds 1 row" in warnings[1]


def test_a_database_that_fails_raises_after_the_others_have_run(config, source, target):
    with pytest.raises(rowhaul.RowhaulError, match="t_absent") as raised:
        rowhaul.run(config | {"DATABASES": ("t_absent", source.name)}, "postgres")

    assert raised.value.exit_code == 3
    assert source.password not in str(raised.value)
    assert target.rows("SELECT _source, count(*) FROM raw.items GROUP BY 1") == [(source.name, 3)]


def test_no_database_is_a_success(config):
    status = rowhaul.run(config | {"DATABASES": []}, "postgres")

    assert status.values.tolist() == [["raw.items", None, 0, "nothing_selected", True, False, True, None, None, None]]


def test_all_missing_keys_are_named_together():
    with pytest.raises(rowhaul.RowhaulError, match=r"TABLE\.output_name.*SOURCE_DB\.user.*DBX_TARGET_DSN"):
        rowhaul.run({"TABLE": {"source_name": "items"}}, "mysql")


@pytest.mark.parametrize(
    ("password", "other"),
    [
        ("env_var('DWH_PASSWORD')", "mage_secret_var('absent')"),
        ("mage_secret_var('dwh') | trim", "env_var('UNSET')"),
    ],
)
def test_the_target_comes_from_the_mage_project(config, target, monkeypatch, tmp_path, request, password, other):
    url = urlsplit(target.url)
    (tmp_path / "mage_ai/settings").mkdir(parents=True)
    (tmp_path / "mage_ai/settings/repo.py").write_text(f"def get_repo_path(): return {str(tmp_path)!r}")
    (tmp_path / "mage_ai/data_preparation/shared").mkdir(parents=True)
    (tmp_path / "mage_ai/data_preparation/shared/utils.py").write_text(
        "from os import getenv\n"
        f"store = {{'dwh': {target.password!r}}}\n"
        "def get_template_vars(): return {'env_var': getenv, 'mage_secret_var': store.__getitem__}"
    )
    (tmp_path / "io_config.yaml").write_text(f"""
        default:
          AWS_REGION: {{{{ {other} }}}}
        dwh:
          POSTGRES_HOST: {url.hostname}
          POSTGRES_PORT: {url.port}
          POSTGRES_DBNAME: {target.name}
          POSTGRES_USER: {target.name}
          POSTGRES_PASSWORD: "{{{{ {password} }}}}"
        """)
    monkeypatch.syspath_prepend(tmp_path)
    request.addfinalizer(lambda: [sys.modules.pop(name) for name in list(sys.modules) if name.startswith("mage_ai")])
    monkeypatch.delenv("DBX_TARGET_DSN")
    monkeypatch.setenv("DWH_PASSWORD", target.password)

    rowhaul.run(config | {"TARGET_PROFILE": "dwh"}, "postgres")

    assert target.rows("SELECT count(*) FROM raw.items") == [(3,)]
