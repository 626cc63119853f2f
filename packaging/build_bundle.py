"""Build the bundle, which runs with no Python and no network, for the system that this runs on.

python packaging/build_bundle.py   writes dist/Sendable/, and the same as one archive
"""

import platform
import re
import shutil
import sys
import tomllib

from run import (
    PACKAGING,
    ROOT,
    SCRIPTS_DIRECTORY_NAME,
    install_system_libraries,
    log_message,
    run_command,
    sync_environment,
)

WORK = ROOT / "build" / "bundle"
DIST = ROOT / "dist"
# Of its own, so that no test library can find its way into the bundle.
ENVIRONMENT = ROOT / "build" / "environment"
PYTHON = ENVIRONMENT / SCRIPTS_DIRECTORY_NAME / "python"


def lost_imports() -> list[str]:
    """Return what the app imports and the bundle lacks. A lazy import would fail only when its feature is used."""
    warnings = (WORK / "sendable" / "warn-sendable.txt").read_text("utf-8")
    lost = re.findall(r"^(\w+) module named '?([\w.]+)'? - imported by .*\bsendable\.", warnings, re.M)
    # A compiled function that is imported by name is reported as a missing submodule.
    return [name for how, name in lost if how == "excluded" or not ("." in name or name in sys.stdlib_module_names)]


def main() -> None:
    install_system_libraries()
    sync_environment(ENVIRONMENT, "bundle")
    places = ("--workpath", WORK, "--distpath", DIST)
    run_command(
        PYTHON, "-m", "PyInstaller", "--noconfirm", "--log-level=WARN", *places, PACKAGING / "bundle" / "sendable.spec"
    )
    if lost := lost_imports():
        sys.exit(f"The app imports what the bundle leaves out: {', '.join(lost)}. See packaging/bundle/trimming.py.")
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    name = f"sendable-{version}-{platform.system()}-{platform.machine()}".lower()
    kind = "zip" if sys.platform == "win32" else "xztar"
    log_message(
        shutil.make_archive(str(DIST / name), kind, DIST, "Sendable.app" if sys.platform == "darwin" else "Sendable")
    )


if __name__ == "__main__":
    main()
