"""The engine's JSON objects as types. docs/commands.md explains the fields."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, Literal, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class TableResult:
    source: str
    table: str
    strategy: str
    reason: str | None
    status: str
    read: int
    inserted: int
    updated: int
    deleted: int
    substituted: int
    seconds: float
    phases: Mapping[str, float]
    error: str | None
    substitutions: Mapping[str, int]
    set_aside: int
    notes: Sequence[str]


@dataclass(frozen=True)
class SyncResult:
    tables: tuple[TableResult, ...]


@dataclass(frozen=True)
class Difference:
    kind: Literal["missing", "extra", "changed"]
    key: str
    columns: Sequence[str]


@dataclass(frozen=True)
class TableVerification(TableResult):
    result: Literal["equal", "different", "repaired"]
    missing: int
    extra: int
    changed: int
    samples: tuple[Difference, ...]


@dataclass(frozen=True)
class VerifyResult:
    tables: tuple[TableVerification, ...]

    @property
    def equal(self) -> bool:
        """Whether every table matches its source now, after any repair."""
        return all(table.result != "different" for table in self.tables)


@dataclass(frozen=True)
class Migration:
    model: str
    origin: str
    destination: str
    decision: str
    discovery: str


@dataclass(frozen=True)
class Diagnostic:
    level: str
    code: str
    model: str
    message: str


@dataclass(frozen=True)
class BuildResult:
    tables: tuple[TableResult, ...]
    migrations: tuple[Migration, ...]
    diagnostics: tuple[Diagnostic, ...]


def typed(kind: type[T], objects: Sequence[Mapping[str, Any]]) -> tuple[T, ...]:
    """Leaves out the keys that the dataclass lacks, which a newer engine may add."""
    names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    return tuple(kind(**{name: values[name] for name in names}) for values in objects)
