"""Running a generator in a second process, so that two cores share a long job."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import msgspec

from sendable.domain.errors import SendableError, WorkspaceError
from sendable.language.translate import current_language, set_language, tr
from sendable.workflows.desk import Desk

# Not multiprocessing, which would run the caller's own script again.
_START = f"import sys; sys.path.insert(0, sys.argv[1]); from {__name__} import serve; serve()"
_SIZE_BYTES = 8


@contextmanager
def produced[Request, Item](
    desk: Desk, produce: Callable[[Desk, Request], Iterator[Item]], request: Request, kind: type[Item], *, is_long: bool
) -> Iterator[Iterator[Item]]:
    """Give what `produce` yields. A short job, or a bundle with no Python to start, stays in this process."""
    if not is_long or getattr(sys, "frozen", False) or (os.cpu_count() or 1) < 2:
        yield produce(desk, request)
        return
    command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2])]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin and child.stdout
        if sys.platform == "linux":
            import fcntl

            # With room for a whole item, neither process waits for the other's turn in the middle of one.
            with suppress(OSError):
                fcntl.fcntl(child.stdout, fcntl.F_SETPIPE_SZ, 2**20)
        try:
            # If it has already died, reading says so.
            with suppress(BrokenPipeError), child.stdin:
                pickle.dump((desk.workspace.path, desk.name, current_language(), produce, request), child.stdin)
            yield _received(child.stdout, kind)
        finally:
            child.kill()


def _received(pipe: IO[bytes], kind: Any) -> Iterator[Any]:
    """Yield the items. A failure's message comes as a string, and the end as None."""
    decode = msgspec.msgpack.Decoder(kind | str | None).decode
    try:
        while (item := decode(pipe.read(int.from_bytes(pipe.read(_SIZE_BYTES))))) is not None:
            if isinstance(item, str):
                raise WorkspaceError(item)
            yield item
    except msgspec.DecodeError:
        raise WorkspaceError(tr("The work was stopped before its end, so nothing was saved. Try again.")) from None


def serve() -> None:
    import gc
    import signal

    # Ctrl+C reaches both processes, and the first one ends this.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()
    path, name, language, produce, request = pickle.load(sys.stdin.buffer)
    set_language(language)
    try:
        with Desk(path, name) as desk:
            for item in produce(desk, request):
                _send(item)
            _send(None)
    except SendableError as error:
        _send(str(error))


def _send(item: object) -> None:
    # Several times quicker than pickle, on rows of text.
    data = msgspec.msgpack.encode(item)
    sys.stdout.buffer.writelines([len(data).to_bytes(_SIZE_BYTES), data])
    sys.stdout.buffer.flush()
