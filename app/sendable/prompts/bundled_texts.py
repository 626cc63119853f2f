"""The prompts that come with the program, and their versions."""

import hashlib

import msgspec

from sendable.bundled import RESOURCES


def read_texts[Shape](name: str, shape: type[Shape]) -> Shape:
    return msgspec.toml.decode((RESOURCES / "prompts" / f"{name}.toml").read_bytes(), type=shape)


def version_of(texts: object) -> str:
    """Return a digest of the words alone, so that a changed comment doesn't make a new judge."""
    return hashlib.sha256(msgspec.json.encode(texts)).hexdigest()[:12]
