"""Times of day."""

import re

from sendable.language.figures.figure import Clock, Figure
from sendable.language.figures.spot import Spot, ends_word, words

_HALF = r"[ap]\.m\b\.?|[ap]m\b"
_TIME = re.compile(
    r"(\d\d?)(?:"
    r"(?P<korean> ?시(?!간))(?: ?(?P<minutes>\d\d?) ?분(?: ?\d\d?초)?|(?P<half_past> ?반(?!영|드시)))?"
    rf"|(?:[:. ](?P<before_half>\d\d)(?::\d\d)?)? ?(?P<half>{_HALF})"
    r"|:(?P<after_colon>\d\d)(?::\d\d(?:\.\d+)?)?(?!\d)z?"
    r"| o'clock"
    r"|(?= in the (?:morning|afternoon|evening))"
    rf"|(?= ?(?:[~-]|to ) ?\d\d?(?::\d\d)? ?(?:시(?!간)|{_HALF})))"
)
_UNTIL_24_HOUR_TIME = re.compile(r" ?(?:[~-]|to|부터) ?(?:1[3-9]|2[0-4])[:시]")
_PAST = {"half past ": 30, "quarter past ": 15, "quarter to ": -15}
_MORNING = words("오전 아침 새벽 am")
_LATER = words("오후 저녁 밤 낮 pm")
_LATER_FOLLOWS = words("_in_the_afternoon _in_the_evening")


def read_time(spot: Spot) -> Figure | None:
    if (phrase := next(filter(spot.before.endswith, _PAST), "")) and len(spot.digits) <= 2:
        hour, minute = divmod(int(spot.digits) * 60 + _PAST[phrase], 60)
        return spot.figure(Clock(hour, minute), Clock(hour + 12, minute), back=len(phrase))
    found = _TIME.match(spot.text, spot.start)
    if not found or (found["korean"] == " 시" and not ends_word(spot.text, found.end())):
        return None
    hour, start, end = int(found[1]), spot.start, found.end()
    minute = 30 if found["half_past"] else int(found["minutes"] or found["before_half"] or found["after_colon"] or 0)
    lead = spot.before.rstrip()
    word = next((word for word in (*_MORNING, *_LATER) if lead.endswith(word) and not word.isascii()), "")
    if word:
        start -= len(spot.before) - len(lead) + len(word)
    half = word or (found["half"] or "").replace(".", "")
    if half in _LATER or spot.text.startswith(_LATER_FOLLOWS, end):
        hours = [hour % 12 + 12] if (half, hour) != ("밤", 12) else [0]
    elif half:
        hours = [hour % 12]
    else:
        # `6시` may be in the evening, but `06:00` may not, nor the 10 of `10:00~17:00`.
        either = hour < 12 and found[1][0] != "0" and not _UNTIL_24_HOUR_TIME.match(spot.text, end)
        hours = [hour, hour + 12] if either else [hour]
    return Figure(start, end, tuple(Clock(hour % 24 if hour == 24 else hour, minute) for hour in hours))
