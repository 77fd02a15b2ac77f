"""The engine's commands as functions. docs/python.md explains their arguments."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

from rowhaul import _engine
from rowhaul._engine import Logger
from rowhaul._errors import RowhaulError
from rowhaul._results import (
    BuildResult,
    Diagnostic,
    Difference,
    Migration,
    SyncResult,
    TableResult,
    TableVerification,
    VerifyResult,
    typed,
)

Config = str | os.PathLike[str] | Mapping[str, Any]
Names = str | Iterable[str]


def sync(
    source_url: str | None = None,
    target_url: str | None = None,
    *,
    config: Config | None = None,
    target: str | None = None,
    sources: Names | None = None,
    tables: Names | None = None,
    schema: str | None = None,
    strategy: str | None = None,
    driver: Names | None = None,
    full: bool = False,
    failed: bool = False,
    atomic: bool = False,
    jobs: int | None = None,
    memory: int | str | None = None,
    logger: Logger | None = None,
) -> SyncResult:
    """Makes the target match the source. Takes two URLs or a `config`, and by default reads rowhaul.yaml."""
    options = _options(
        target=target,
        source=sources,
        table=tables,
        schema=schema,
        strategy=strategy,
        driver=driver,
        full=full,
        failed=failed,
        atomic=atomic,
        jobs=jobs,
        memory=memory,
    )
    report = _run(["sync", *options], [source_url, target_url], config, logger)
    return SyncResult(typed(TableResult, report["tables"]))


def verify(
    source_url: str | None = None,
    target_url: str | None = None,
    *,
    config: Config | None = None,
    target: str | None = None,
    sources: Names | None = None,
    tables: Names | None = None,
    schema: str | None = None,
    driver: Names | None = None,
    repair: bool = False,
    jobs: int | None = None,
    memory: int | str | None = None,
    logger: Logger | None = None,
) -> VerifyResult:
    """Compares the source's rows with the target's. Differences are a result, not an exception."""
    options = _options(
        target=target,
        source=sources,
        table=tables,
        schema=schema,
        driver=driver,
        repair=repair,
        jobs=jobs,
        memory=memory,
    )
    report = _run(["verify", *options], [source_url, target_url], config, logger)
    verified = [{**table, "samples": typed(Difference, table["samples"])} for table in report["tables"]]
    return VerifyResult(typed(TableVerification, verified))


def build(
    *,
    config: Config | None = None,
    target: str | None = None,
    select: Names | None = None,
    exclude: Names | None = None,
    vars: Mapping[str, Any] | None = None,
    full_refresh: bool = False,
    sync: bool = False,
    jobs: int | None = None,
    logger: Logger | None = None,
) -> BuildResult:
    """Builds the SQL models."""
    options = _options(
        target=target,
        select=select,
        exclude=exclude,
        full_refresh=full_refresh,
        sync=sync,
        jobs=jobs,
    )
    if vars is not None:
        options.append(f"--vars={json.dumps(dict(vars), default=str)}")
    report = _run(["build", *options], [], config, logger)
    return BuildResult(
        typed(TableResult, report["tables"]),
        typed(Migration, report["migrations"]),
        typed(Diagnostic, report["diagnostics"]),
    )


def _options(**values: object) -> list[str]:
    words = []
    for name, value in values.items():
        option = "--" + name.replace("_", "-")
        if value is True:
            words.append(option)
        elif value is not None and value is not False:
            items = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
            if not items and name in ("source", "table", "select"):
                # With no such option the engine would take everything, which is not what an empty list says.
                raise ValueError(f"the list for {option} is empty. Name something, or pass None for everything.")
            words += [_public(f"{option}={item}") for item in items]
    return words


def _public(word: str) -> str:
    """Other users of the machine can see a command line, so a misplaced URL must not get there."""
    if "://" in word:
        raise ValueError(f"{word.partition('=')[0]} takes a name, not a URL. Pass URLs as source_url and target_url.")
    return word


def _run(arguments: list[str], urls: list[str | None], config: Config | None, logger: Logger | None) -> dict[str, Any]:
    given = [url.strip() for url in urls if url is not None]
    if any("\n" in url or "\r" in url for url in given):
        raise ValueError("a URL holds a line break. Write it as %0A, or remove it.")
    arguments += ["-"] * len(given)
    stdin = "".join(f"{url}\n" for url in given)
    if isinstance(config, Mapping):
        arguments.append("--config=-")
        stdin += json.dumps(_literal(config))
    elif config is not None:
        arguments.append(_public(f"--config={os.fspath(config)}"))
    outcome = _engine.execute(arguments, stdin, logger)
    if outcome.error is not None:
        raise RowhaulError(outcome.error, outcome.exit_code, typed(TableResult, outcome.report.get("tables", ())))
    return outcome.report


def _literal(value: object) -> object:
    """The value for JSON, escaped so that the engine takes no `${` in a password for a variable."""
    if isinstance(value, Mapping):
        return {key: _literal(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_literal(item) for item in value]
    if isinstance(value, str | os.PathLike):
        return os.fspath(value).replace("${", "$${")
    return value
