"""Puts the engine and its Java runtime into the wheel, and gives the wheel the engine's version."""

import subprocess
import sysconfig
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

CHECKOUT = Path(__file__).resolve().parent.parent


class Version(MetadataHookInterface):
    def update(self, metadata):
        pom = CHECKOUT / "pom.xml"
        if not pom.is_file():
            raise SystemExit("error: the wheel is built in a whole checkout of rowhaul. There, run: pip wheel ./python")
        metadata["version"] = ElementTree.parse(pom).findtext("{*}version").replace("-SNAPSHOT", ".dev0")


class Engine(BuildHookInterface):
    def initialize(self, version, build_data):
        self.folder = tempfile.TemporaryDirectory()
        if version == "editable":
            return  # It uses the checkout's launcher.
        engine = Path(self.folder.name, "engine")
        if subprocess.run([CHECKOUT / "scripts/package", "engine", engine], check=False).returncode:
            raise SystemExit("error: the engine could not be built; the cause is above.")
        build_data["force_include"][str(engine)] = "rowhaul/engine"
        build_data["shared_data"][str(engine / "share")] = "share"
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")

    def finalize(self, version, build_data, artifact_path):
        self.folder.cleanup()
