"""rsync for databases: keeps PostgreSQL an exact copy of other databases."""

from rowhaul._commands import build, sync, verify
from rowhaul._dbextractors import run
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
)

__all__ = [
    "BuildResult",
    "Diagnostic",
    "Difference",
    "Migration",
    "RowhaulError",
    "SyncResult",
    "TableResult",
    "TableVerification",
    "VerifyResult",
    "build",
    "run",
    "sync",
    "verify",
]
