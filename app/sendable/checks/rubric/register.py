"""`register`: the right language, polite, of a fitting length, and nothing but the notice."""

import re

from sendable.checks.rubric.verdict import Fault, Paper, Verdict
from sendable.language.translate import Lang, tr

_HTML_TAGS = "[abipu]|br|div|span|strong|em|h[1-6]|[uo]l|li|html|body|table|t[rd]|notice|think"
_MARKUP = {
    # Stars also mask a card number: `****4821`, `****-****`.
    "bold": r"\*\*(?![*\d -])[^*\n]{1,200}\*\*|\*\*[^*\n]{1,60}[^*\s\d-]\*\*|__[^\W_][^_\n]{0,60}__",
    "italics": r"(?<![*\w])\*[^\W\d_][^*\n]{0,60}\*(?!\*)",
    "struck out": r"~~[^~\n]{1,60}~~",
    "code": r"`+",
    "heading, bullet or quote": r"^(?:#{1,6}|[*>]) ",
    "rule": r"^---+",
    "table row": r"\|[^|\n]{1,80}\|",
    "link": r"\]\(https?:[^)\s]{0,200}\)",
    "html": rf"</?(?:{_HTML_TAGS})(?: [^<>]{{0,80}}=[^<>]{{0,200}}| ?/)?>|&(?:nbsp|amp|lt|gt|quot);",
    "json": r'\{\s{0,9}"\w{1,40}"\s?:|\\n',
}
_MAY_BE_MARKUP = re.compile(r"[*_~`#>|&\]{\\]|---")
_OTHER_SCRIPTS = "\u0400-\u04ff\u0590-\u06ff\u0900-\u097f\u0e00-\u0e7f\u3040-\u30fa\u4e00-\u9fff"
_FOREIGN = {
    # A brand or an abbreviation in Latin letters is ordinary Korean. Words in lower case are not.
    "ko": re.compile(
        rf"[{_OTHER_SCRIPTS}]+|(?<![\w@./:-])[A-Za-z][a-z']{{0,30}}(?:,? (?:[a-z][a-z']*|I)\b(?![@.]\w))+"
    ),
    "en": re.compile(rf"[{_OTHER_SCRIPTS}가-힣]+(?: [가-힣]+)*"),
}
_MAY_BE_FOREIGN = re.compile(f"[a-z{_OTHER_SCRIPTS}]")
_HANGUL = re.compile("[가-힣]")
_CASUAL = re.compile("[ㅋㅎㅠㅜ]{2,}|ㅇㅇ|ㄱㄱ|ㅈㅅ|[!?]{3,}|!!|\\^\\^|[\U0001f600-\U0001f64f\U0001f910-\U0001f92f]")
_SHOUTING = re.compile("[A-Z]{2,20}(?:[ ,']+[A-Z]{2,20}){3,}")
# How a Korean sentence ends when it isn't in polite speech.
_PLAIN_ENDINGS = {
    "written": "(?<!니)다",
    "spoken": "[았었였했됐겠있없렸났갔왔졌겼셨][어지네니냐대]|잖아|거든|[하되]네|몰라|않아",
    "chatty": "[할줄릴볼을]게|[거이니료액원제문]야",
    "an order": "[해돼줘봐]라?|[려어아거와]라|기다려|하자|^마",
    "a reason": "[테으하되이]니까",
    "a memo": "[았었였했됐겠있없렸났갔왔졌겼않]음|중임|..[됨함임짐]|바람|요망",
}
_PLAIN_ENDING = re.compile(f"(?:{'|'.join(_PLAIN_ENDINGS.values())})$")
# Polite endings, and words that only end like a plain verb.
_NOT_PLAIN = re.compile("(?:니다|요|포함|책임|게임|[이양올손피위대관인통]해|[보마]다)$")


def register(paper: Paper) -> Verdict:
    found = (_language(paper), _manners(paper), _chat(paper), _markup(paper), _length(paper))
    return [fault for fault in found if fault]


def _language(paper: Paper) -> Fault | None:
    text, lang = paper.notice.text, paper.facts.lang
    for offset, sentence in paper.notice.sentences:
        if "foreign" in sentence.classes and sum("foreign" in tag for tag in sentence.tags) > 1:
            return Fault(_own_language(lang), paper.notice.span(offset, 0, len(sentence.words)))
    if text.isascii() if lang == "en" else not _MAY_BE_FOREIGN.search(text) and _HANGUL.search(text):
        return None
    for fact in paper.facts.by_name.values():
        # A name or a product keeps its own script.
        if fact.kind != "note" and len(fact.value) > 1:
            text = text.replace(fact.value, "_" * len(fact.value))
    foreign = next((found for found in _FOREIGN[lang].finditer(text) if found[0] not in ("원", "円")), None)
    if foreign is None and (lang == "en" or _HANGUL.search(text) or not text):
        return None
    return Fault(_own_language(lang), foreign.span() if foreign else (0, len(text)))


def _own_language(lang: Lang) -> str:
    return tr("Write all of it in Korean.") if lang == "ko" else tr("Write all of it in English.")


def _manners(paper: Paper) -> Fault | None:
    text = paper.notice.text
    found = _CASUAL.search(text) or (paper.facts.lang == "en" and _SHOUTING.search(text))
    if span := _words_of_class(paper, "rude") or (found and found.span()):
        return Fault(tr("This is too blunt or too casual for a customer. Put it politely."), span)
    if paper.facts.lang == "ko":
        for offset, sentence in paper.notice.sentences:
            last = len(sentence.words) - 1 - (sentence.words[-1] == "?")
            word = sentence.words[last]
            if not _NOT_PLAIN.search(word[-2:]) and _PLAIN_ENDING.search(word[-4:]):
                message = tr("This sentence isn't in polite speech. End it with -습니다 or -요.")
                return Fault(message, paper.notice.span(offset, last, last + 1))
    return None


def _chat(paper: Paper) -> Fault | None:
    span = _words_of_class(paper, "chat")
    if span is None and paper.notice.sentences:
        # `Sure!` is a reply to the prompt only where it opens the text.
        offset, first = paper.notice.sentences[0]
        opening = first.words.index(",") if "," in first.words else len(first.words)
        if opening and all("chat_opener" in tag for tag in first.tags[:opening]):
            span = paper.notice.span(offset, 0, opening)
    return span and Fault(tr("This speaks to whoever asked for the notice, not to the customer. Remove it."), span)


def _markup(paper: Paper) -> Fault | None:
    text = paper.notice.text
    # Few notices get this far, so the patterns are compiled only then.
    found = _MAY_BE_MARKUP.search(text) and re.search("|".join(_MARKUP.values()), text, re.MULTILINE)
    return found and Fault(tr("The customer would see this markup as it is. Use plain text."), found.span())


def _length(paper: Paper) -> Fault | None:
    rules = paper.policy.rubric
    length = len("".join(paper.notice.text.split()))
    if length < rules.min_length:
        return Fault(
            tr("Too short: {n} characters without spaces. Write at least {limit}.", n=length, limit=rules.min_length)
        )
    if length > rules.max_length:
        return Fault(
            tr("Too long: {n} characters without spaces. Keep it to {limit}.", n=length, limit=rules.max_length)
        )
    return None


def _words_of_class(paper: Paper, name: str) -> tuple[int, int] | None:
    for offset, sentence in paper.notice.sentences:
        if name in sentence.classes:
            places = [at for at, tag in enumerate(sentence.tags) if name in tag]
            return paper.notice.span(offset, places[0], places[-1] + 1)
    return None
