"""Copies tables with dbextractors: a full load first, its hash diff afterwards. EXTRACTOR names a stand-in."""

import os
import sys
from importlib import import_module
from urllib.parse import unquote, urlsplit

run = import_module(os.environ.get("EXTRACTOR", "dbextractors")).run
task, source, target, *tables = sys.argv[1:]

os.environ["DBX_TARGET_DSN"] = target
url = urlsplit(source)
firebird = url.scheme == "firebird"
if firebird:
    from firebird.driver import driver_config

    driver_config.fb_client_library.value = os.environ["LD_LIBRARY_PATH"] + "/libfbclient.so.2"
for table in tables:
    config = {
        "connection_mode": "direct",
        "SOURCE_DB": {
            "host": url.hostname,
            "port": url.port,
            "user": url.username,
            "password": unquote(url.password or ""),
            "database": url.path[1:],
            **({"charset": "UTF8"} if firebird else {}),
        },
        "TABLE": {"source_name": table.upper() if firebird else table, "output_schema": "public", "output_name": table},
        "LOAD_SETTINGS": {"load_method": "full" if task == "LOAD" else "hash", "primary_column": "id"},
    }
    status = run(config, dialect=url.scheme).iloc[0]
    if not status.success or status.fallback_reason:
        sys.exit(f"error: {status.error or status.fallback_reason}")
