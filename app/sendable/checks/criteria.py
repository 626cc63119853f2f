"""The graders that need no model: exact match, contains, regex, length and JSON Schema."""

import json
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from sendable.domain.evals import Criteria, EvalCase
from sendable.language.translate import tr

_REGEX_SECONDS = 1.0
_LONGEST_REGEX = 2000


class UnusableError(ValueError):
    """A criterion that is no regex or schema, or that gives no answer on this text."""


def criteria_faults(text: str, case: EvalCase) -> list[str]:
    """Return the names of the graders that the text fails."""
    faults: list[str] = []
    if case.expected and case.use != "reference" and not _USES[case.use](text, case.expected):
        faults.append(case.use)
    if case.criteria:
        faults += [name for name, is_met in _verdicts(text, case.criteria) if not is_met and name not in faults]
    return faults


def require_usable(case: EvalCase) -> None:
    criteria_faults("{}", case)


def _verdicts(text: str, criteria: Criteria) -> Iterator[tuple[str, bool]]:
    yield "contains", all(_contains(text, words) for words in criteria.contains)
    yield "not_contains", not any(_contains(text, words) for words in criteria.not_contains)
    longest = len(text) if criteria.max_length is None else criteria.max_length
    yield "length", (criteria.min_length or 0) <= len(text) <= longest
    yield "regex", not criteria.regex or _matches(text, criteria.regex)
    yield "schema", not criteria.schema or _fits(text, criteria.schema)


def _equals(text: str, expected: str) -> bool:
    if expected.startswith(("{", "[")):
        try:
            # As text again, because in Python true equals 1.
            return len({json.dumps(json.loads(it), sort_keys=True) for it in (text, expected)}) == 1
        except ValueError, RecursionError:
            pass
    return text.split() == expected.split()


def _contains(text: str, words: str) -> bool:
    return " ".join(words.split()) in " ".join(text.split())


def _matches(text: str, pattern: str) -> bool:
    import regex

    if len(pattern) > _LONGEST_REGEX:
        raise UnusableError(tr("The text is over the limit of {limit:,} characters.", limit=_LONGEST_REGEX))
    try:
        return regex.search(pattern, text, timeout=_REGEX_SECONDS) is not None
    except (regex.error, RecursionError) as error:
        raise UnusableError(tr("It is not a regular expression: {reason}", reason=error)) from None
    except TimeoutError:
        raise UnusableError(tr("The regular expression takes too long.")) from None


def _fits(text: str, schema: str) -> bool:
    from referencing.exceptions import Unresolvable

    validator = _validator(schema)
    try:
        value = json.loads(text, parse_constant=_refuse)
    except ValueError, RecursionError:
        return False
    try:
        return bool(validator.is_valid(value))
    except Unresolvable, RecursionError:
        raise UnusableError(tr("A “$ref” of the schema leads nowhere, or in a circle.")) from None


def _refuse(constant: str) -> None:
    raise ValueError(constant)


@lru_cache(maxsize=256)
def _validator(text: str) -> Any:
    import jsonschema
    from referencing import Registry

    def timed_pattern(_: object, pattern: str, value: object, __: object) -> Iterator[jsonschema.ValidationError]:
        if isinstance(value, str) and not _matches(value, pattern):
            yield jsonschema.ValidationError(pattern)

    try:
        plain = jsonschema.validators.validator_for(json.loads(text), jsonschema.Draft202012Validator)
        schema = json.loads(text, object_hook=_vetted)
        plain.check_schema(schema)
    except (ValueError, TypeError, RecursionError, jsonschema.SchemaError) as error:
        reason = getattr(error, "message", error)
        raise UnusableError(tr("It is not a JSON Schema that can be used: {reason}", reason=reason)) from None
    # An empty registry, because the default one downloads what a reference names.
    return jsonschema.validators.extend(plain, {"pattern": timed_pattern})(schema, registry=Registry())  # type: ignore[no-untyped-call]


def _vetted(part: dict[str, Any]) -> dict[str, Any]:
    if isinstance(target := part.get("$ref"), str) and not target.startswith("#"):
        raise ValueError(tr("a “$ref” may point only inside the schema"))
    if "patternProperties" in part:
        # The library would match these itself, with no time limit.
        raise ValueError(tr("“patternProperties” is not supported"))
    # It would switch back to a validator whose patterns have no time limit.
    return {key: value for key, value in part.items() if key != "$schema" or not isinstance(value, str)}


_USES: dict[str, Callable[[str, str], bool]] = {
    "exact": _equals,
    "contains": _contains,
    "regex": _matches,
    "schema": _fits,
}
