"""Finds the engine's launcher, and holds the package's three commands."""

import os
import sys
from pathlib import Path
from typing import NoReturn

_PACKAGE = Path(__file__).resolve().parent


def launcher() -> str:
    """The one that ROWHAUL_LAUNCHER names, else the wheel's own, else that of the checkout around this file."""
    if named := os.environ.get("ROWHAUL_LAUNCHER"):
        return named
    return _own("rowhaul")


def _own(command: str) -> str:
    bundled = _PACKAGE / "engine"
    return str((bundled if bundled.is_dir() else _PACKAGE.parents[2]) / "bin" / command)


def _become(command: str) -> NoReturn:
    os.execv(_own(command), [command, *sys.argv[1:]])


def rowhaul() -> NoReturn:
    _become("rowhaul")


def tap() -> NoReturn:
    _become("tap-rowhaul")


def target() -> NoReturn:
    _become("target-rowhaul")
