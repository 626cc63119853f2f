import pytest

from sendable.domain.masking import mask

KOREAN = [("name", "류하람"), ("phone", "010-0000-7741")]
ENGLISH = [("name", "Will O'Hara")]


@pytest.mark.parametrize(
    ("text", "personal", "masked"),
    [
        ("류하람님, 하람 씨, 류 고객님께", KOREAN, "***님, *** 씨, *** 고객님께"),
        ("+82 10 0000 7741로, 010.0000.7741로", KOREAN, "+***로, ***로"),
        ("Hi will o'hara. Mr. O'HARA, we will call Will.", ENGLISH, "Hi ***. Mr. ***, we will call ***."),
        (
            "죄송합니다. 이수진 고객님의 건은 수진님께",
            [("name", "이수진(VIP)")],
            "죄송합니다. *** 고객님의 건은 ***님께",
        ),
        ("Tell Siobhan O’Brien on 555-0132", [("name", "Siobhán O'Brien"), ("phone", "2025550132")], "Tell *** on ***"),
        ("김도윤 고객님, 02-123-4567이나 a.b+c@x.co.kr로", [], "*** 고객님, ***이나 ***로"),
        ("Dear Ms. Ana Silva, call (415) 555-0127 or +1 415 555 0127.", [], "Dear Ms. ***, call *** or ***."),
    ],
)
def test_personal_values_are_hidden_however_they_are_written(text, personal, masked):
    assert mask(text, personal) == masked


@pytest.mark.parametrize(
    "text",
    [
        "고객님, 2026-03-12 주문 3049178826의 1,250,000원은 오류 고객님 탓이 아닙니다. 고객센터 02-555-0100",
        "안녕하세요 고객님, 차액은 고객님께 청구되지 않습니다.",
        "Dear Customer, order ORD-010-555-0127 of $1,250.50 is fine.",
    ],
)
def test_the_rest_of_a_notice_stays(text):
    assert mask(text, KOREAN, ["025550100"]) == text
