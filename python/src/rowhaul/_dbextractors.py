"""The entry point of dbextractors. The engine translates its configurations."""

import json
import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rowhaul import _engine

if TYPE_CHECKING:
    import pandas as pd

_RUNTIME_KEYS = ("forced_full_load", "incremental_lookback_hours")


def run(config: Mapping[str, Any], dialect: str, logger: _engine.Logger | None = None, **kwargs: Any) -> "pd.DataFrame":
    """Copies the table of a dbextractors configuration, and returns a row of status for each database.

    Of `kwargs`, only `forced_full_load` and `incremental_lookback_hours` count. If a database fails, the others still
    run, and then RowhaulError is raised.
    """
    if find_spec("pandas") is None:
        raise ImportError("rowhaul.run returns a DataFrame. Install pandas, or use rowhaul.sync.")
    runtime = {key: kwargs[key] for key in _RUNTIME_KEYS if key in kwargs}
    arguments = ["import", "dbextractors", "-", "--sync"]
    if file := _io_config():
        arguments.append(f"--io-config={file}")
        runtime["io_config"] = _rendered(file, logger or _engine.LOGGER)
    payload = json.dumps({**config, "DIALECT": dialect, "RUNTIME": runtime}, indent=1, default=_plain)
    with ThreadPoolExecutor(1, "rowhaul") as pool:
        # Importing pandas takes as long as a small table does.
        pandas = pool.submit(import_module, "pandas")
        report = _engine.run(arguments, payload, logger)
    return pandas.result().DataFrame(report["status"])


def _plain(value: object) -> object:
    """For what JSON lacks: other mappings and collections, NumPy's values, paths."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)


def _io_config() -> Path | None:
    """The Mage project's io_config.yaml, which only Mage can find."""
    if os.environ.get("DBX_TARGET_DSN"):
        return None  # The engine would not read it, so no store is asked for its secrets.
    try:
        file = Path(import_module("mage_ai.settings.repo").get_repo_path(), "io_config.yaml")
    except ImportError:
        return None
    return file if file.is_file() else None


def _rendered(file: Path, logger: _engine.Logger) -> str | None:
    """Its text as Mage renders it, secrets included. Without that, the engine renders what it can."""
    try:
        functions = import_module("mage_ai.data_preparation.shared.utils").get_template_vars()
        template = import_module("jinja2").Template(
            file.read_text(encoding="utf-8"), finalize=lambda value: "" if value is None else value
        )
        return str(template.render(**functions))
    except Exception as error:  # It may concern a profile that is not used. Its message may hold a secret.
        logger.warning(f"Mage could not render {file}: {type(error).__name__}. Only its env_var templates count.")
        return None
