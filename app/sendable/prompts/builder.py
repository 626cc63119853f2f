"""The one prompt builder, for a copied prompt and for every model."""

from collections.abc import Callable, Mapping, Sequence
from string import Template

from sendable.domain.findings import Finding
from sendable.domain.label import Label
from sendable.domain.policy import Policy
from sendable.language.particles import splice
from sendable.prompts.shape import Shape

_MASK = "■■■"

# Finds the forbidden words in a text, in order.
FindTerms = Callable[[str], Sequence[Finding]]


def build_prompt(shape: Shape, policy: Policy, find_terms: FindTerms, values: Mapping[str, str]) -> str:
    """Write the prompt for a shape. It holds no value of the case's but those given."""
    wording, cause, lang = policy.prompt, policy.cause(shape.cause), shape.lang
    required = next((name for name in cause.key_figures if name in shape.fields), None)

    def render(label: Label, **parts: object) -> str:
        return Template(label.of(lang)).safe_substitute(parts)

    def plainly(label: Label) -> str:
        # A model repeats the words that it is shown, even those that it is told to avoid.
        return _without_terms(label.of(lang), find_terms, masked=False)

    def fact_line(name: str) -> str:
        line = f"- {_slot(name)}: {plainly(policy.meaning_of(name))}"
        line += f" ({render(wording.required)})" if name == required else ""
        return line + (f" = {' '.join(values[name].split())}" if name in values else "")

    sides = [render(wording.larger, larger=_slot(larger), smaller=_slot(smaller)) for larger, smaller in shape.larger]
    words = ", ".join(dict.fromkeys(term.plain.of(lang) for term in policy.glossary))
    good, bad = (_select_example(policy, shape, required, bad=bad) for bad in (False, True))
    return render(
        wording.template,
        situation=" ".join([plainly(cause.situation or cause.meaning), *sides]),
        rule=render(wording.confirmed if cause.confirmed else wording.unconfirmed),
        facts="\n".join(map(fact_line, shape.fields)) or "-",
        shortest=policy.rubric.min_length,
        longest=policy.rubric.max_length,
        plain_words=render(wording.plain_words, words=words) if words else "",
        good_example=plainly(good),
        bad_example=_without_terms(bad.of(lang), find_terms, masked=True),
    )


def _slot(name: str) -> str:
    return "{{" + name + "}}"


def _select_example(policy: Policy, shape: Shape, key_figure: str | None, *, bad: bool) -> Label:
    """Return the cause's example, or else the default cause's. Of several, prefer one that states `key_figure`."""
    for cause in (shape.cause, policy.default_cause):
        if texts := [example.text for example in policy.examples if (example.cause, example.bad) == (cause, bad)]:
            return next((text for text in texts if key_figure and _slot(key_figure) in text.of(shape.lang)), texts[0])
    return Label("-", "-")


def _without_terms(text: str, find_terms: FindTerms, *, masked: bool) -> str:
    for term in reversed(find_terms(text)):
        end, words = (
            (term.end, _MASK) if masked or not term.fix else splice(text[: term.start], term.fix, text, term.end)
        )
        text = text[: term.start] + words + text[end:]
    return text
