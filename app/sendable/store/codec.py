"""JSON as the workspace stores it."""

import msgspec

_encode = msgspec.json.Encoder().encode
_decode_values = msgspec.json.Decoder(dict[str, str]).decode


def to_json(value: object) -> str:
    return _encode(value).decode()


def values_from(open_values: str, private: str | None) -> dict[str, str]:
    """Join the two halves of a version of the facts."""
    values = _decode_values(open_values)
    if private:
        values.update(_decode_values(private))
    return values
