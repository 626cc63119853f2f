"""A three-way merge that applies a lead's changes to a later built-in policy.

`base` is the built-in policy that the lead started from, `edited` is the lead's version of it, and `builtin` is this
release's. Where both sides changed one value, the lead's wins. The merge works on the policies' JSON form.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator
from typing import Any

import msgspec

from sendable.domain.policy import Policy
from sendable.domain.policy_faults import PLACEHOLDER, first_fault
from sendable.domain.rubric_rules import BUILT_IN_CLASSES, ingredients
from sendable.language.text import keyword

type KeyPath = tuple[Hashable, ...]
type Table = dict[Any, Any]

_MISSING: Any = object()
# Stored cases and the lead's own entries may refer to these, so a release's deletion is not applied to them.
_DEFINITION_TABLES = (
    ("fields",),
    ("causes",),
    ("house",),
    ("rubric", "words"),
    ("templates", "ko", "causes"),
    ("templates", "en", "causes"),
)
_ENTRY_KEYS: dict[KeyPath, Callable[[Table], Hashable]] = {
    ("glossary",): lambda term: term["term"],
    ("examples",): lambda example: (example["cause"], example["bad"]),
}


def merge_policy(base: Policy, edited: Policy, builtin: Policy) -> Policy:
    """Return `builtin` with the changes from `base` to `edited`. The result is valid if `edited` is."""
    if edited.version == base.version:
        return builtin
    if builtin.version == base.version or _has_replaced_causes(base, edited):
        return edited
    data = _merge_value((), *map(msgspec.to_builtins, (base, edited, builtin)))
    _remove_dangling_references(data, edited)
    _remove_conflicting_aliases(data, edited)
    if data["rubric"]["min_length"] > data["rubric"]["max_length"]:
        data["rubric"] |= {"min_length": edited.rubric.min_length, "max_length": edited.rubric.max_length}
    merged = msgspec.convert(data, Policy)
    return edited if first_fault(merged) else merged


def find_nearest_policy(policy: Policy, candidates: Iterable[Policy]) -> Policy:
    """Return the candidate that differs from `policy` in the fewest values."""
    leaves = set(_iter_leaves((), msgspec.to_builtins(policy)))
    return min(
        candidates,
        key=lambda candidate: len(leaves.symmetric_difference(_iter_leaves((), msgspec.to_builtins(candidate)))),
    )


def _iter_leaves(path: KeyPath, value: Any) -> Iterator[KeyPath]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _iter_leaves((*path, key), child)
    elif isinstance(value, list):
        for child in value:
            yield from _iter_leaves(path, child)
    else:
        yield *path, value


def _has_replaced_causes(base: Policy, edited: Policy) -> bool:
    """A policy with causes of its own and fewer than half of the built-in ones is for another job."""
    kept_count = len(base.causes.keys() & edited.causes.keys())
    return kept_count < len(edited.causes) and 2 * kept_count < len(base.causes)


def _merge_value(path: KeyPath, base: Any, edited: Any, builtin: Any) -> Any:
    """Return the merged value, or `_MISSING` if it is deleted."""
    sides: tuple[Any, ...] = (base, edited, builtin)
    if path[-1:] != ("derived",) and all(isinstance(side, dict) for side in sides):
        return _merge_table(path, *sides)
    if path[:1] != ("templates",) and any(isinstance(side, list) for side in sides):
        # An empty list is a default, and defaults are left out of the JSON.
        base, edited, builtin = sides = tuple([] if side is _MISSING else side for side in sides)
    if edited == base:
        return edited if builtin is _MISSING and path[:-1] in _DEFINITION_TABLES else builtin
    if builtin == base or not all(isinstance(side, list) for side in sides):
        return edited
    if path[:2] == ("rubric", "words"):
        return _merge_word_lines(*sides)
    tables = (_index_entries(path, entries, base) for entries in sides)
    return list(_merge_table(path, *tables).values())


def _merge_table(path: KeyPath, base: Table, edited: Table, builtin: Table) -> Table:
    merged = {
        key: _merge_value((*path, key), *(side.get(key, _MISSING) for side in (base, edited, builtin)))
        for key in _merge_order(list(base), list(edited), list(builtin))
    }
    return {key: value for key, value in merged.items() if value is not _MISSING}


def _merge_order(base: list[Hashable], edited: list[Hashable], builtin: list[Hashable]) -> list[Hashable]:
    """Return the keys of both sides, in the release's order unless the lead has reordered them."""
    is_reordered = [key for key in edited if key in base] != [key for key in base if key in edited]
    order, other = (list(edited), builtin) if is_reordered else (list(builtin), edited)
    for index, key in enumerate(other):
        if key in order:
            continue
        previous = other[index - 1 : index]
        position = order.index(previous[0]) + 1 if previous else 0
        # A rewritten entry takes the position of the one that it replaces, since the first match wins.
        if not previous or previous[0] in base:
            successor = base[base.index(previous[0]) + 1 :][:1] if previous else base[:1]
            if successor and successor[0] not in other and successor[0] in order[position:]:
                position = order.index(successor[0])
        order.insert(position, key)
    return order


def _index_entries(path: KeyPath, entries: list[Any], base: list[Any]) -> Table:
    """Key a list's entries so that an entry has the same key on each side. Repeated keys are numbered."""
    if path in _ENTRY_KEYS:
        keys = list(map(_ENTRY_KEYS[path], entries))
    elif any(isinstance(entry, list) for entry in entries):
        keys = _match_sentences(entries, base)
    else:
        keys = entries
    counts: Counter[Hashable] = Counter()
    table = {}
    for key, entry in zip(keys, entries, strict=True):
        counts[key] += 1
        table[key, counts[key]] = entry
    return table


def _match_sentences(sentences: list[list[str]], base: list[list[str]]) -> list[Hashable]:
    """Return each template sentence's index in `base`, or its own wording if it is new."""
    indexes = [
        next((index for index, original in enumerate(base) if not set(original).isdisjoint(sentence)), None)
        for sentence in sentences
    ]
    keys: list[Hashable] = []
    for position, (index, sentence) in enumerate(zip(indexes, sentences, strict=True)):
        # A sentence with no wording in common is a rewrite of the unmatched one at its position.
        is_rewrite = index is None and position < len(base) and position not in indexes
        keys.append(position if is_rewrite else tuple(sentence) if index is None else index)
    return keys


def _merge_word_lines(base: list[str], edited: list[str], builtin: list[str]) -> list[str]:
    """Merge a word class entry by entry. Each line holds several, separated by commas."""

    def split(lines: list[str]) -> list[str]:
        return [entry for part in ",".join(lines).split(",") if (entry := part.strip())]

    deleted = set(split(base)).difference(split(edited))
    known = {*split(base), *split(builtin)}
    kept = ([entry for entry in split([line]) if entry not in deleted] for line in builtin)
    added = ([entry for entry in split([line]) if entry not in known] for line in edited)
    return [", ".join(entries) for entries in (*kept, *added) if entries]


def _remove_dangling_references(data: Table, edited: Policy) -> None:
    """Remove the release's additions that refer to a field, cause or word class that the lead has deleted."""
    fields, causes, rubric = data["fields"], data["causes"], data["rubric"]
    sayable = set(msgspec.convert(data, Policy).sayable)

    def is_fillable(variant: str) -> bool:
        return sayable.issuperset(PLACEHOLDER.findall(variant))

    def filter_sentences(sentences: list[list[str]]) -> list[list[str]]:
        return [variants for sentence in sentences if (variants := list(filter(is_fillable, sentence)))]

    def filter_names(entry: Table, **known: Collection[str]) -> None:
        for key, names in known.items():
            entry[key] = [name for name in entry.get(key, []) if name in names]

    def get_fields_of_kind(kind: str) -> set[str]:
        return {name for name, field in fields.items() if field["kind"] == kind}

    templates = data["templates"].values()
    for template in templates:
        template |= {part: filter_sentences(template[part]) for part in ("opening", "closing")}
        template["causes"] = {name: filter_sentences(sentences) for name, sentences in template["causes"].items()}
    for name in causes.keys() - edited.causes.keys():
        if not all(template["causes"].get(name) for template in templates):
            del causes[name]
    if data["default_cause"] not in causes:
        data["default_cause"] = edited.default_cause
    for template in templates:
        template["causes"] = {name: sentences for name, sentences in template["causes"].items() if name in causes}
    data["examples"] = [
        example
        for example in data["examples"]
        if example["cause"] in causes and all(map(is_fillable, example["text"].values()))
    ]
    for field in fields.values():
        derived = field.get("derived")
        if derived and not get_fields_of_kind("money").issuperset(filter(None, [*derived["of"], derived["less"]])):
            del field["derived"]
    filter_names(rubric, named_by=fields)
    for role in rubric["roles"].values():
        bearers = get_fields_of_kind(role["kind"])
        if role.get("otherwise_for") and causes.keys().isdisjoint(role["otherwise_for"]):
            # An empty `otherwise_for` would mean every cause.
            role["otherwise"] = []
        filter_names(role, words=rubric["words"], facts=bearers, otherwise=bearers, otherwise_for=causes)
    classes = {*rubric["words"], *BUILT_IN_CLASSES}
    for name, claim in list(rubric["claims"].items()):
        filter_names(claim, causes=causes, facts=fields)
        claim["when"] = [
            recipe for recipe in claim["when"] if all(step.classes <= classes for step in ingredients(recipe))
        ]
        if not claim["when"] and name not in edited.rubric.claims:
            del rubric["claims"][name]
    for cause in causes.values():
        filter_names(cause, key_figures=fields, omitted_fields=fields, forbidden_claims=rubric["claims"])


def _remove_conflicting_aliases(data: Table, edited: Policy) -> None:
    """Keep a column header or a cause's spelling with the entry that has it in the lead's policy."""
    for table, attribute in (("fields", "headers"), ("causes", "spellings")):
        owners: dict[str, set[str]] = {}
        for name, entry in getattr(edited, table).items():
            for alias in (name, entry.label.ko, entry.label.en, *getattr(entry, attribute)):
                owners.setdefault(keyword(alias), set()).add(name)
        for name, entry in data[table].items():
            entry[attribute] = [
                alias for alias in entry.get(attribute, []) if name in owners.get(keyword(alias), {name})
            ]
