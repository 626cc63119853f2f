"""Encrypting with a passphrase, in the age format."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

AGE_HEADER = b"age-encryption.org/v1\n"


class WrongPassphraseError(Exception):
    pass


class TooSlowError(Exception):
    """It was sealed with more work than this computer can repeat just now."""


def is_sealed(path: Path) -> bool:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(len(AGE_HEADER)) == AGE_HEADER
    return False


def seal(plain: bytes, passphrase: str) -> bytes:
    return _aside(_seal, plain, passphrase)


def unseal(sealed: bytes, passphrases: Sequence[str]) -> tuple[bytes, str]:
    """Return the content and the first passphrase that opens it. Damage is a ValueError."""
    return _aside(_unseal, sealed, passphrases)


def _seal(plain: bytes, passphrase: str) -> bytes:
    import pyrage  # type: ignore[import-untyped]

    return bytes(pyrage.passphrase.encrypt(plain, passphrase))


def _unseal(sealed: bytes, passphrases: Sequence[str]) -> tuple[bytes, str]:
    import pyrage

    for passphrase in passphrases:
        try:
            return pyrage.passphrase.decrypt(sealed, passphrase), passphrase
        except pyrage.DecryptError as error:
            # pyrage has one class for every failure, and only its words tell them apart.
            if str(error).startswith("Excessive work"):
                raise TooSlowError from None
            if str(error) != "Decryption failed":
                raise ValueError(str(error)) from None
    raise WrongPassphraseError


def _aside[Result](work: Callable[..., Result], *arguments: object) -> Result:
    """pyrage holds the interpreter's lock for seconds, so from a job it would freeze the window."""
    if threading.current_thread() is threading.main_thread():
        return work(*arguments)
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()
