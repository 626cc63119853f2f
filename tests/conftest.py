import io
import json
import os
import sys
from typing import NamedTuple

os.environ["QT_QPA_PLATFORM"] = "offscreen"
for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "QT_IM_MODULE", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
    os.environ.pop(name, None)
os.environ["LANG"] = "C.UTF-8"

import pytest  # noqa: E402
from hypothesis import settings  # noqa: E402

from cases import ANSWER, write_jsonl  # noqa: E402
from sendable.cli.app import run  # noqa: E402
from sendable.language.translate import set_language  # noqa: E402

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("SENDABLE_HOME", str(tmp_path / "home"))
    yield
    set_language("en")


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "work.sendable"


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.split("\n") if line]

    @property
    def data(self):
        assert self.status == 0, self.err
        (row,) = self.rows
        return row


class CommandLine:
    def __init__(self, workspace, capsys, monkeypatch):
        self.workspace, self._capsys, self._monkeypatch = workspace, capsys, monkeypatch

    def __call__(self, *arguments, who="lead", text="", as_json=True):
        self._monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode())))
        words = ["-w", str(self.workspace), "--as", who, *map(str, arguments), *(["--json"] if as_json else [])]
        status = run(lambda launch: pytest.fail("no window was asked for"), words)
        return Result(status, *self._capsys.readouterr())

    def bring(self, *rows):
        return self("import", write_jsonl(self.workspace.with_name("cases.jsonl"), rows)).data

    def blind(self, key, text=ANSWER, who="lead"):
        return self("review", "blind", key, text=text, who=who).data

    def review(self, key, text=None, who="lead"):
        offered = self.blind(key, who=who)["draft"]
        return self("review", "approve", key, text=text or offered, who=who).data

    def exported(self, *options, who="lead"):
        file = self.workspace.with_name("export.jsonl")
        file.unlink(missing_ok=True)
        rows = self("export", file, *options, who=who).data["rows"]
        return Result(0, file.read_text("utf-8") if rows else "", "").rows


@pytest.fixture
def cli(workspace, capsys, monkeypatch):
    return CommandLine(workspace, capsys, monkeypatch)


@pytest.fixture
def server(monkeypatch):
    """A model server that lists writer:8b and judge:8b as Ollama does. Retries don't wait."""
    from sendable.models import retrying
    from servers import MockServer

    monkeypatch.setattr(retrying, "_FIRST_WAIT", 0.001)
    with MockServer() as started:
        yield started


@pytest.fixture
def read_journal(tmp_path):
    """Return a function that gives a workspace's journals and kept ledgers as text, which Parquet compresses."""
    import sqlite3
    from contextlib import closing

    import duckdb

    def read_parquet_values(path):
        with closing(sqlite3.connect(path)) as connection:
            bodies = connection.execute("SELECT orders FROM ledgers").fetchall()
            if connection.execute("PRAGMA user_version").fetchone()[0] >= 3:
                bodies += connection.execute("SELECT body FROM local_journals").fetchall()
        rows = []
        for index, (body,) in enumerate(bodies):
            parquet_path = tmp_path / f"journal-{index}.parquet"
            parquet_path.write_bytes(body)
            with duckdb.connect() as connection:
                rows += connection.execute("FROM read_parquet(?)", [str(parquet_path)]).fetchall()
            parquet_path.unlink()
        return str(rows)

    return read_parquet_values
