"""Install Sendable's pinned libraries with uv, then open the app or test it.

python packaging/run.py [ARGUMENTS]   open the app, or pass the arguments to `sendable`
python packaging/run.py test [...]    run the tests
python packaging/run.py lint          run ruff, mypy and import-linter
"""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PACKAGING = ROOT / "packaging"
CONSTRAINTS_PATH = PACKAGING / "constraints.txt"
SCRIPTS_DIRECTORY_NAME = "Scripts" if os.name == "nt" else "bin"
# pyproject.toml says why Windows differs.
PYTHON_VERSION = "3.14" if os.name == "nt" else (ROOT / ".python-version").read_text().strip()
UV_REQUIREMENT = "uv==0.14.1"
LINTERS = (["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"])


def log_message(message: str) -> None:
    # Standard output belongs to the command: it may be JSON.
    print(message, file=sys.stderr, flush=True)


def run_command(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr, cwd=ROOT).returncode:
        sys.exit(f"Set-up stopped, because this command failed: {' '.join(map(str, command))}")


def install_debian_packages(package_names: list[str]) -> None:
    """Install those of `package_names` that are missing, on systems that have apt."""
    if sys.platform != "linux" or not shutil.which("apt-get"):
        return
    query = ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package} ${Provides}\n"]
    lines = subprocess.run(query, capture_output=True, text=True).stdout.replace(",", " ").splitlines()
    # Newer releases renamed some libraries, and provide the old name.
    installed_names = {name for line in lines if line.startswith("installed ") for name in line.split()}
    if not (missing_names := [name for name in package_names if name not in installed_names]):
        return
    command = ["apt-get", "install", "--yes", "--no-install-recommends", *missing_names]
    sudo = [] if os.geteuid() == 0 else ["sudo"]
    if sudo:
        log_message(f"Sendable needs these system packages: {' '.join(missing_names)}\nInstall them with sudo? [y/N]")
        if not (sys.stdin.isatty() and input().strip().lower().startswith("y")):
            log_message(f"Not installed. If Sendable doesn't open, ask an administrator to run: {' '.join(command)}")
            return
    run_command(*sudo, "apt-get", "update")
    run_command(*sudo, "env", "DEBIAN_FRONTEND=noninteractive", *command)


def install_system_libraries() -> None:
    lines = (PACKAGING / "debian-packages.txt").read_text("utf-8").splitlines()
    install_debian_packages([line for line in lines if line and not line.startswith("#")])


def find_uv() -> str | Path:
    """Return the uv on PATH, or a private copy that pip installs on first use."""
    scripts_directory = ROOT / ".uv" / SCRIPTS_DIRECTORY_NAME
    if uv_path := shutil.which("uv", path=scripts_directory) or shutil.which("uv"):
        return uv_path
    try:
        import ensurepip  # noqa: F401
    except ImportError:
        # Debian's own Python leaves it to a separate package.
        install_debian_packages([f"python3.{sys.version_info.minor}-venv"])
    run_command(sys.executable, "-m", "venv", scripts_directory.parent)
    run_command(scripts_directory / "python", "-m", "pip", "install", "--quiet", UV_REQUIREMENT)
    return scripts_directory / "uv"


def sync_environment(environment: Path, group: str = "") -> None:
    """Install the app and the dependency `group` into `environment`, at the pinned versions."""
    # uv asks the package index even when nothing is missing, so a stamp file records each finished install.
    inputs = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS_PATH.read_bytes() + f"{ROOT}{PYTHON_VERSION}".encode()
    digest, stamp_path = hashlib.sha256(inputs).hexdigest(), environment / f"{group or 'app'}.installed"
    if stamp_path.exists() and stamp_path.read_text() == digest:
        return
    log_message("Installing Sendable's libraries. This happens once, and takes about a minute.")
    uv_path, config_path = find_uv(), environment / "pyvenv.cfg"
    if not config_path.exists() or f"version_info = {PYTHON_VERSION}" not in config_path.read_text("utf-8"):
        run_command(uv_path, "venv", "--quiet", "--clear", "--python", PYTHON_VERSION, environment)
    options = ("--quiet", "--compile-bytecode", "--python", environment, "--editable", ".")
    group_options = ("--group", group) if group else ()
    # uv splits this option's value at spaces, so the path is relative to ROOT.
    run_command(
        uv_path, "pip", "install", *options, "--constraints", CONSTRAINTS_PATH.relative_to(ROOT), *group_options
    )
    # An editable install compiles nothing, and the checkout may be read-only or shared by the time the app runs.
    run_command(environment / SCRIPTS_DIRECTORY_NAME / "python", "-m", "compileall", "-q", "app")
    for installed_path in (stamp_path, environment / "app.installed"):
        installed_path.write_text(digest)


def main(arguments: list[str]) -> int:
    task = arguments[0] if arguments else ""
    install_system_libraries()
    sync_environment(ROOT / ".venv", "dev" if task in ("test", "lint") else "")
    scripts_directory = ROOT / ".venv" / SCRIPTS_DIRECTORY_NAME
    if task == "test":
        options = arguments[1:] or ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
        return subprocess.run([scripts_directory / "python", "-m", "pytest", *options], cwd=ROOT).returncode
    if task == "lint":
        results = [subprocess.run([scripts_directory / name, *options], cwd=ROOT) for name, *options in LINTERS]
        return max(abs(result.returncode) for result in results)
    return subprocess.run([scripts_directory / "python", "-m", "sendable", *arguments]).returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
