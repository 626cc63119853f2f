"""Getting the notice out of what a chat page gives: forgiving about form, and changing no word."""

import html
import re
from itertools import pairwise

import msgspec

from sendable.domain.errors import BadInputError
from sendable.domain.models import ModelError
from sendable.domain.policy import Policy
from sendable.language.text import clean, keyword
from sendable.language.translate import tr

_ESCAPED = re.compile(r"\\([\\`*_{}\[\]()<>#+.!$~|-])")
_ENTITY = re.compile(r"&(?:#\d{1,6}|#x[\da-f]{1,5}|[a-z]{2,6});", re.IGNORECASE)
_TAG = re.compile(r"< ?(/?) ?notice ?>", re.IGNORECASE)
_SLOT = re.compile(r"[{｛]{1,3}([^{}｛｝\n]{1,60})[}｝]{1,3}")
# Each is what to look for, and what to leave of it. A run of stars, as in `****4821`, is a mask and stays.
_MARKUP = [
    (re.compile(pattern, re.MULTILINE), kept)
    for pattern, kept in (
        (r"^ *(?:```|~~~)[\w-]* *$\n?", ""),
        (r"^ *(?:-{3,}|\*{2,}|_{3,}) *$\n?", ""),
        (r"^ *(?:#{1,6} +|(?:> ?)+)", ""),
        (r"(?i)<br ?/?>\n?|</p>\n?", "\n"),
        (r"(?i)</?(?:p|b|i|em|strong)>|`", ""),
        (r"(?<!\*)(\*{2,3})([^\s*](?:[^*]*[^\s*])?)\1(?!\*)", r"\2"),
        (r"(?<![*\dA-Za-z])\*([^\s*](?:[^*\n]*[^\s*])?)\*(?![*\d])", r"\1"),
        (r"(?<![.\w])(_{1,2})([^\s_](?:[^\n]{0,200}?[^\s_])?)\1(?![_A-Za-z\d])", r"\2"),
        (r"^\* ", "- "),
        (r"(?<! ) +$", ""),
        (r"\n{3,}", "\n\n"),
    )
]
_SHORTEST_PROMPT_LINE = 25


def read_reply(raw: str, prompt: str, policy: Policy) -> str:
    """Return the reply's notice, with each of the policy's placeholders spelled `{{name}}`."""
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _ESCAPED.sub(r"\1", raw))
    if _repeats(text, prompt):
        raise BadInputError(tr("That is the prompt, not a reply. Copy only the model's answer, and paste it here."))
    text = _inside_tags(clean(text))
    for pattern, kept in _MARKUP:
        text = pattern.sub(kept, text)
    names = {keyword(name): name for name in policy.sayable}
    text = _SLOT.sub(lambda slot: "{{" + names[key] + "}}" if (key := keyword(slot[1])) in names else slot[0], text)
    if not keyword(text):
        raise BadInputError(tr("The reply is empty. Copy the model's answer, and paste it here."))
    return "\n".join(line.strip(" ") for line in clean(text).split("\n"))


def json_in[Wanted](raw: str, shape: type[Wanted]) -> Wanted:
    """Return the JSON object in a model's reply, whatever stands around it, or raise ModelError."""
    try:
        return msgspec.json.decode(raw[max(raw.find("{"), 0) : raw.rfind("}") + 1], type=shape, strict=False)
    except msgspec.DecodeError, RecursionError:
        raise ModelError("unreadable") from None


def _repeats(text: str, prompt: str) -> bool:
    said = keyword(text)
    lines = [keyword(line) for line in prompt.splitlines() if len(line) >= _SHORTEST_PROMPT_LINE]
    return sum(line in said for line in lines) * 3 > len(lines)


def _inside_tags(text: str) -> str:
    """Return what the tags enclose. A reply may also speak of the tags, so of several pairs the longest wins."""
    tags = list(_TAG.finditer(text))
    pairs = [text[a.end() : b.start()] for a, b in pairwise(tags) if not a[1] and b[1]]
    if pairs:
        return max(pairs, key=len)
    # An opening tag on a line of its own still shows where the notice starts.
    opening = next((tag for tag in tags if not tag[1] and text[tag.start() - 1 : tag.start()] in ("", "\n")), None)
    return _TAG.sub("", text[opening.end() :] if opening else text)
