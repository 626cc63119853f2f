"""Synthetic days: a ledger, a settlement file in any known layout, and the mismatches that were planted."""

import csv
import random
from decimal import Decimal
from typing import NamedTuple

AS_OF = "2026-05-07"
# Due on 7 May in Korea, where 1 and 5 May are bank holidays, and overdue anywhere else.
BEFORE_KOREAN_HOLIDAYS = "2026-04-30"
CAUSES = ["fee", "partial_cancel", "file_delay", "duplicate", "gateway_only", "ledger_only", "unexplained"]
LEDGER = ["order_id", "paid_on", "amount", "cancelled_amount", "currency"]
SETTLEMENT = ["order_id", "transaction_id", "date", "amount", "fee"]


class Row(NamedTuple):
    order: str
    reference: str
    gross: Decimal
    fee: Decimal
    day: str = "2026-05-04"


def _plain(row):
    return dict(zip(SETTLEMENT, [row.order, row.reference, row.day, row.gross, row.fee], strict=True))


def _toss(row):
    amounts = {"결제·취소액 (A)": row.gross, "PG수수료 (B)": row.fee, "당일 정산액 (C) = (A-B)": row.gross - row.fee}
    state = "완료" if row.gross > 0 else "취소"
    return {
        "상점아이디(MID)": "m1",
        "매출일": row.day,
        "결제일": row.day,
        "주문번호": row.order,
        "결제상태": state,
        **amounts,
    }


def _nicepay(row):
    vat, day = round(row.fee / 11), row.day.replace("-", ".")
    fees = {"결제수수료": f"{row.fee - vat:,}", "에스크로수수료": 0, "인증수수료": 0, "VAT": vat}
    amounts = {"거래금액": f"{row.gross:,}", **fees, "정산금액": f"{row.gross - row.fee:,}"}
    state = "승인" if row.gross > 0 else "취소"
    return {
        "정산일": day,
        "승인일": day,
        "상 호": "쀍상회",
        **amounts,
        "주문번호": row.order,
        "TID": row.reference,
        "상태": state,
    }


def _portone(row):
    fee, vat = abs(row.fee), round(abs(row.fee) / 11)
    return {
        "거래구분": "승인" if row.gross > 0 else "부분취소",
        "거래일": f"{row.day} 10:15:00",
        "고객사 거래번호": row.order,
        "PG 거래번호": row.reference,
        "거래 통화": "KRW",
        "거래 금액(PG)": abs(row.gross),
        "정산 통화": "KRW",
        "정산 금액": abs(row.gross) - fee,
        "PG 수수료": fee - vat,
        "PG 수수료 부가세": vat,
        "부가세": round(abs(row.gross) / 11),
    }


def _stripe(row):
    amounts = {"currency": "usd", "gross": row.gross, "fee": row.fee, "net": row.gross - row.fee}
    kind = "charge" if row.gross > 0 else "refund"
    start = {"balance_transaction_id": row.reference, "created_utc": f"{row.day} 12:00:00"}
    return {**start, **amounts, "reporting_category": kind, "payment_metadata[orderNumber]": row.order}


def _adyen(row):
    def sides(name, amount):
        return {name.format("Debit"): max(-amount, 0) or "", name.format("Credit"): max(amount, 0) or ""}

    start = {"Psp Reference": row.reference, "Merchant Reference": row.order, "Creation Date": f"{row.day} 13:00:00"}
    kind = {"TimeZone": "CEST", "Type": "Settled" if row.gross > 0 else "Refunded", "Gross Currency": "USD"}
    net = {"Net Currency": "USD", **sides("Net {} (NC)", row.gross - row.fee), "Commission (NC)": row.fee}
    return {**start, **kind, **sides("Gross {} (GC)", row.gross), **net, "Markup (NC)": ""}


def _paypal(row):
    year, month, day = row.day.split("-")
    when = {"Date": f"{year}/{month}/{day}", "Time": "05:00:00", "TimeZone": "PDT"}
    kind = {"Type": "Website Payment" if row.gross > 0 else "Payment Refund", "Status": "Completed", "Currency": "USD"}
    amounts = {"Gross": f"{row.gross:,}", "Fee": -row.fee, "Net": f"{row.gross - row.fee:,}"}
    return {**when, **kind, **amounts, "Transaction ID": row.reference, "Invoice Number": row.order}


# Each layout's row, currency, encoding, and a row that belongs to no order.
LAYOUTS = {
    "plain": (_plain, "KRW", "utf-8", None),
    "toss": (_toss, "KRW", "utf-8-sig", None),
    "nicepay": (_nicepay, "KRW", "cp949", None),
    "portone": (_portone, "KRW", "utf-8", {"거래구분": "정산후보정", "거래 금액(PG)": 500}),
    "stripe": (_stripe, "USD", "utf-8", {"reporting_category": "fee", "gross": "-15.00"}),
    "adyen": (_adyen, "USD", "utf-8", {"Type": "MerchantPayout", "Net Debit (NC)": "920.00"}),
    "paypal": (_paypal, "USD", "utf-8-sig", {"Type": "General Withdrawal", "Gross": "-1,200.00"}),
}


def write_csv(path, rows, encoding="utf-8", **style):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **style).writerows(rows)
    return path


def read_csv(path, encoding="utf-8"):
    with path.open(encoding=encoding, newline="") as file:
        return list(csv.reader(file))


def make_day(folder, layout="plain", orders=60, seed=1):
    """Write the two files. Return them, and each mismatch's cause, ledger amount and gateway amount by order id."""
    pick = random.Random(seed)
    as_cells, currency, encoding, extra = LAYOUTS[layout]
    unit = Decimal(1) if currency == "KRW" else Decimal("0.01")
    planted = dict(zip(pick.sample(range(orders), max(14, orders // 200)), CAUSES * orders, strict=False))
    ledger, rows, expected = [LEDGER], [], {}
    for number in range(orders):
        key, cause = f"00{seed}{number:015}", planted.get(number)
        amount, part = pick.randrange(800, 40000) * 10 * unit, pick.randrange(1, 70) * 100 * unit
        fee = (amount * Decimal("0.029")).quantize(unit)
        paid_on, cancelled, gross = "2026-05-04", 0 * unit, [amount]
        match cause or pick.choices(["plain", "cancelled", "cancelled later"], [97, 2, 1])[0]:
            case "fee":
                gross = [amount - fee]
            case "partial_cancel":
                cancelled, gross = pick.choice([(part, [amount]), (cancelled, [amount, -part])])
            case "file_delay":
                paid_on, gross = BEFORE_KOREAN_HOLIDAYS if currency == "KRW" else paid_on, []
            case "duplicate":
                gross = [amount, amount]
            case "ledger_only":
                paid_on, gross = "2026-04-29", []
            case "unexplained":
                gross = [amount + 7 * unit]
            case "cancelled":
                cancelled, gross = part, [amount, -part]
            case "cancelled later":
                paid_on, cancelled, gross = "2026-03-02", part, [-part]
        if cause != "gateway_only":
            ledger.append([key, paid_on, amount, cancelled, currency])
        rows += [Row(key, f"T{number:011}{n}", it, fee if it > 0 else 0 * unit) for n, it in enumerate(gross)]
        if cause:
            ours = None if cause == "gateway_only" else str(amount - cancelled)
            cause = "refund_pending" if cause == "partial_cancel" and cancelled else cause
            expected[key] = (cause, ours, str(sum(gross)) if gross else None)
    pick.shuffle(rows)
    headers = list(as_cells(rows[0]))
    table = [headers, *(list(as_cells(row).values()) for row in rows)]
    if extra:
        table.append([extra.get(header, "") for header in headers])
    if layout == "nicepay":
        total = {"정산일": "합계", "거래금액": f"{sum(row.gross for row in rows):,}"}
        table = [["정산 내역"], [], *table, [total.get(header, "") for header in headers]]
    folder.mkdir(exist_ok=True)
    files = write_csv(folder / "ledger.csv", ledger), write_csv(folder / "settlement.csv", table, encoding)
    return files, expected


def found(result):
    """Return a command's mismatches in the form of `make_day`'s."""
    assert result.status == 0, result.err
    return {row["id"]: (row["cause"], row.get("ledger_amount"), row.get("gateway_amount")) for row in result.rows}


def small_day(folder, ledger, settlement, name="day", *, headers=(LEDGER, SETTLEMENT)):
    """Write two files from lines of CSV."""
    files = [folder / f"{name}-ledger.csv", folder / f"{name}-settlement.csv"]
    for file, header, lines in zip(files, headers, (ledger, settlement), strict=True):
        file.write_text("\n".join([",".join(header), *lines, ""]), "utf-8")
    return files
