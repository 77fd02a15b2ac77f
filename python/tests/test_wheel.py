"""The installed wheel, as on a machine that has no Java."""

import json
import re
import shutil
import subprocess
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from kit import server


@pytest.fixture
def run(installed, tmp_path):
    tools = tmp_path / "tools"
    tools.mkdir()
    for tool in ("dirname", "locale", "readlink"):
        (tools / tool).symlink_to(shutil.which(tool))

    def run(command, *arguments, stdin="", **variables):
        environment = {"PATH": str(tools), "HOME": str(tmp_path), "JAVA_HOME": "/nowhere", **variables}
        words = [installed / "bin" / command, *arguments]
        done = subprocess.run(words, input=stdin, env=environment, cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done

    return run


def test_the_installed_package_syncs(run, source, target):
    program = "import rowhaul; print(rowhaul.sync(input(), input()).tables[0].inserted)"

    assert run("python", "-c", program, stdin=f"{source.url}\n{target.url}\n").stdout == "3\n"


@pytest.mark.parametrize("kind", ["tap", "target"])
def test_installs_the_singer_commands(run, kind):
    assert run(f"{kind}-rowhaul", "--help").stdout.startswith(f"Usage: rowhaul singer {kind}")


@pytest.mark.parametrize("memory", ["1g", "256g"])
def test_classes_come_from_the_class_data_archive(run, memory):
    log = run("rowhaul", "--version", ROWHAUL_JAVA_OPTS=f"-XX:MaxRAM={memory} -Xlog:class+load").stdout

    assert "dev.rowhaul.cli.Main source: shared objects file" in log


def test_the_runtime_can_do_tls_and_ssh(run, new_database, target, tmp_path):
    source = new_database("POSTGRES_TLS")
    source.execute("CREATE TABLE t AS SELECT 7 AS a")
    bastion = urlsplit(server("SSH"))
    subprocess.run(["ssh-keygen", "-q", "-t", "ecdsa", "-N", "", "-f", tmp_path / "key"], check=True)
    with Path(bastion.path, "authorized_keys").open("a") as keys:
        keys.write((tmp_path / "key.pub").read_text())
    ssh = {"host": bastion.hostname, "port": bastion.port, "user": "tunnel", "key": "key", "known_hosts": "hosts"}
    url = source.url.replace("127.0.0.1", "localhost") + "&sslmode=verify-full"
    config = {"target": target.url, "sources": {"far": {"url": url, "ssh": ssh}}}

    run("rowhaul", "sync", "--config", "-", stdin=json.dumps(config))

    assert target.rows("TABLE public.t") == [(7,)]


def test_the_runtime_has_every_module_that_the_jars_use(bundled):
    jars = sorted(bundled.glob("lib/*.jar"))
    found = subprocess.check_output(["jdeps", "--multi-release=17", "--ignore-missing-deps", "-s", *jars], text=True)
    listed = subprocess.check_output([bundled / "runtime/bin/java", "--list-modules"], text=True)

    used = set(re.findall(r"-> ((?:java|jdk)\.\S+)", found))
    # Only an annotation, PGpoint.move, Pack200 and a circuit breaker use that one, and rowhaul uses none of them.
    assert used - set(re.findall(r"(\S+)@", listed)) == {"java.desktop"}


def test_bash_completes_commands_and_options(installed):
    script = """
        . "$1/share/bash-completion/completions/rowhaul"
        COMP_WORDS=(rowhaul "${@:2}") COMP_LINE="rowhaul ${*:2}" COMP_CWORD=$(($# - 1))
        _complete_rowhaul
        echo "${COMPREPLY[@]}"
    """

    def complete(*words):
        return subprocess.check_output(["bash", "-c", script, "bash", installed, *words], text=True).split()

    assert complete("ver") == ["verify"]
    assert complete("verify", "--rep") == ["--repair"]
