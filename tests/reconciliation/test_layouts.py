"""Each shipped layout, on model-written rows that follow its conventions."""

from pathlib import Path

import pytest

from days import found
from sendable.reconciliation.layouts import detect_layout, load_layouts

DAY, NEXT_DAY, AS_OF = "2026-11-16", "2026-11-17", "2026-12-15"

# Each shop export has these orders: ORD-1 is paid, ORD-2 is charged twice, ORD-3 is refunded on both sides, ORD-4 is
# cancelled only in the export, ORD-5 has no payment at the gateway, and ORD-6, if present, is excluded.
SHOP_GATEWAY = f"""order_id,date,amount,transaction_id
ORD-1,{DAY},53000,T1
ORD-2,{DAY},53000,T2
ORD-2,{DAY},53000,T3
ORD-3,{DAY},53000,T4
ORD-3,{NEXT_DAY},-20000,T5
ORD-4,{DAY},53000,T6"""
SHOP_CAUSES = {"ORD-2": "duplicate", "ORD-4": "refund_pending", "ORD-5": "ledger_only"}
SHOP_EXPORTS = {
    "cafe24": f"""쇼핑몰,주문번호,품목별 주문번호,총 주문금액(KRW),총 결제금액(KRW),주문상품명(기본),수령인,수령인 휴대전화,결제일시(입금확인일),주문일시,취소구분
몰,ORD-1,ORD-1-01,53000,53000,니트,김하나,010-0000-0001,{DAY} 10:00:00,{DAY} 09:59:00,취소안함
몰,ORD-1,ORD-1-02,53000,53000,양말,김하나,010-0000-0001,{DAY} 10:00:00,{DAY} 09:59:00,취소안함
몰,ORD-2,ORD-2-01,53000,53000,니트,이두리,010-0000-0002,{DAY} 10:00:00,{DAY} 09:59:00,취소안함
몰,ORD-2,ORD-2-02,53000,53000,양말,이두리,010-0000-0002,{DAY} 10:00:00,{DAY} 09:59:00,취소안함
몰,ORD-3,ORD-3-01,53000,33000,양말,박세리,010-0000-0003,,{DAY} 09:59:00,취소
몰,ORD-3,ORD-3-02,53000,33000,니트,박세리,010-0000-0003,{DAY} 10:00:00,{DAY} 09:59:00,취소안함
몰,ORD-4,ORD-4-01,53000,0,니트,최네모,010-0000-0004,,{DAY} 09:59:00,취소
몰,ORD-5,ORD-5-01,53000,53000,니트,정다섯,010-0000-0005,{DAY} 10:00:00,{DAY} 09:59:00,취소안함
몰,ORD-6,ORD-6-01,53000,53000,니트,한여섯,010-0000-0006,,{DAY} 09:59:00,취소안함""",
    "cafe24 with initial amounts": f"""주문번호,품목별 주문번호,총 실결제금액(최초정보) (KRW),총 결제금액(KRW),주문자명,주문자 휴대전화,결제일시(입금확인일),결제구분
ORD-1,ORD-1-01,53000,53000,김하나,010-0000-0001,{DAY},신용카드
ORD-2,ORD-2-01,53000,53000,이두리,010-0000-0002,{DAY},"신용카드,적립금"
ORD-3,ORD-3-01,53000,33000,박세리,010-0000-0003,{DAY},신용카드
ORD-3,ORD-3-02,53000,33000,박세리,010-0000-0003,{DAY},신용카드
ORD-4,ORD-4-01,53000,0,최네모,010-0000-0004,{DAY},신용카드
ORD-5,ORD-5-01,53000,53000,정다섯,010-0000-0005,{DAY},신용카드
ORD-6,ORD-6-01,53000,53000,한여섯,010-0000-0006,{DAY},"무통장입금,적립금\"""",
    "imweb-orders": f"""주문번호,주문상태,최종주문금액,주문자 이름,주문자 번호,상품명,주문일,취소금액
ORD-1,배송완료,53000,김하나,010-0000-0001,니트,{DAY} 14:05,
ORD-1,배송완료,,,,양말,,
ORD-2,배송중,53000,이두리,010-0000-0002,니트,{DAY} 14:05,
ORD-2,배송중,53000,이두리,010-0000-0002,양말,{DAY} 14:05,
ORD-3,배송중,53000,박세리,010-0000-0003,니트,{DAY} 14:05,0
ORD-3,취소완료,53000,박세리,010-0000-0003,양말,{DAY} 14:05,20000
ORD-4,취소완료,53000,최네모,010-0000-0004,니트,{DAY} 14:05,
ORD-4,취소완료,53000,최네모,010-0000-0004,양말,{DAY} 14:05,
ORD-5,배송대기,53000,정다섯,010-0000-0005,니트,{DAY} 14:05,
ORD-6,입금대기,53000,한여섯,010-0000-0006,니트,{DAY} 14:05,""",
    "imweb-payments": f"""주문번호,결제상태,결제구분,금액,결제일시,주문자 이름,연락처
ORD-1,결제완료,결제,53000,{DAY},김하나,010-0000-0001
ORD-2,결제완료,결제,53000,{DAY},이두리,010-0000-0002
ORD-3,결제완료,결제,53000,{DAY},박세리,010-0000-0003
ORD-3,결제완료,환불,-20000,{NEXT_DAY},박세리,010-0000-0003
ORD-4,결제완료,결제,53000,{DAY},최네모,010-0000-0004
ORD-4,결제완료,환불,-53000,{NEXT_DAY},최네모,010-0000-0004
ORD-5,결제완료,결제,53000,{DAY},정다섯,010-0000-0005""",
    "smartstore": f"""발송처리 안내: 송장번호를 입력하세요
상품주문번호,주문번호,구매자명,구매자연락처,주문상태,결제일,상품명,최종 상품별 총 주문금액,최초 상품별 총 주문금액,배송비 합계,정산예정금액
P11,ORD-1,김하나,010-0000-0001,구매확정,{DAY},니트,25000,25000,3000,24000
P12,ORD-1,김하나,010-0000-0001,구매확정,{DAY},양말,25000,25000,3000,24000
P21,ORD-2,이두리,010-0000-0002,배송중,{DAY},니트,50000,50000,3000,48000
P31,ORD-3,박세리,010-0000-0003,취소,{DAY},양말,0,20000,3000,0
P32,ORD-3,박세리,010-0000-0003,배송중,{DAY},니트,30000,30000,3000,29000
P41,ORD-4,최네모,010-0000-0004,취소,{DAY},니트,30000,30000,3000,0
P42,ORD-4,최네모,010-0000-0004,취소,{DAY},양말,0,20000,3000,0
P51,ORD-5,정다섯,010-0000-0005,발송대기,{DAY},니트,50000,50000,3000,48000""",
    "coupang": f"""묶음배송번호,주문번호,주문일,등록상품명,결제액,배송비,수취인이름,수취인전화번호,주문상태
B1,ORD-1,{DAY},니트,25000,3000,김하나,010-0000-0001,배송완료
B1,ORD-1,{DAY},양말,25000,3000,김하나,010-0000-0001,배송완료
B2,ORD-2,{DAY},니트,53000,0,이두리,010-0000-0002,배송완료
B3,ORD-3,{DAY},양말,20000,3000,박세리,010-0000-0003,취소완료
B3,ORD-3,{DAY},니트,30000,0,박세리,010-0000-0003,배송완료
B4,ORD-4,{DAY},니트,50000,3000,최네모,010-0000-0004,반품완료
B5,ORD-5,{DAY},니트,53000,0,정다섯,010-0000-0005,상품준비중""",
    "shopify-orders": f"""Name,Financial Status,Paid at,Fulfillment Status,Currency,Total,Created at,Lineitem name,Billing Name,Payment Method,Refunded Amount,Id,Phone
ORD-1,paid,{DAY} 10:00:05 +0900,unfulfilled,KRW,53000,{DAY} 10:00:00 +0900,Mug,김하나,Card,0,901,010-0000-0001
ORD-1,,,,,,{DAY} 10:00:00 +0900,Cap,,,,,
ORD-2,paid,{DAY} 10:00:05 +0900,unfulfilled,KRW,53000,{DAY} 10:00:00 +0900,Mug,이두리,Card,0,902,010-0000-0002
ORD-3,partially_refunded,{DAY} 10:00:05 +0900,partial,KRW,53000,{DAY} 10:00:00 +0900,Mug,박세리,Card,20000,903,
ORD-3,,,,,,{DAY} 10:00:00 +0900,Cap,,,,,
ORD-4,refunded,{DAY} 10:00:05 +0900,restocked,KRW,53000,{DAY} 10:00:00 +0900,Mug,최네모,Card,53000,904,
ORD-5,paid,,unfulfilled,KRW,53000,{DAY} 10:00:00 +0900,Mug,정다섯,Card,0,905,
ORD-6,pending,,unfulfilled,KRW,53000,{DAY} 10:00:00 +0900,Mug,한여섯,Bank Deposit,0,906,
ORD-6,,,,,,{DAY} 10:00:00 +0900,Cap,,,,,""",
}

# Every order is 50000 won, or 50.00 dollars, and the ledger shows 40% of ORD-2 as refunded. A gateway's file has
# ORD-1 paid, ORD-2 partly refunded and ORD-3 refunded in full; each entry gives what it has for ORD-4.
GATEWAY_FILES = {
    "toss-transactions": (
        "KRW",
        "duplicate",
        f"""상점아이디(MID),결제기관,주문번호,구매자명,결제·취소일시,결제·취소액,결제상태
m,신한,ORD-1,김,{DAY} 10:00:00,50000,완료
m,신한,ORD-2,김,{DAY} 10:00:00,50000,부분취소
m,신한,ORD-2,김,{NEXT_DAY} 10:00:00,-20000,부분취소
m,신한,ORD-3,김,{DAY} 10:00:00,50000,취소
m,신한,ORD-3,김,{NEXT_DAY} 10:00:00,-50000,취소
m,신한,ORD-4,김,{DAY} 10:00:00,50000,완료
m,신한,ORD-4,김,{DAY} 10:00:00,50000,완료""",
    ),
    "inicis": (
        "KRW",
        "full_cancel",
        f"""상점ID,카드계열,주문번호,구매자,승인일자,취소일자,신용카드금액 (원),거래상태
m,국민,ORD-1,김,{DAY},,50000,승인
m,국민,ORD-2,김,{DAY},,50000,승인
m,국민,ORD-2,김,{DAY},{NEXT_DAY},20000,매입후취소
m,국민,ORD-3,김,{DAY},,50000,승인
m,국민,ORD-3,김,{DAY},{NEXT_DAY},50000,매입후취소
m,국민,ORD-4,김,{DAY},{DAY},50000,매입전취소""",
    ),
    "kcp": (
        "KRW",
        "partial_cancel",
        f"""사이트명,카드종류,주문번호,주문자,승인일자,취소일자,거래금액,최종결제상태,취소가능금액
s,국민,ORD-1,김,{DAY},,50000,승인,50000
s,국민,ORD-2,김,{DAY},{NEXT_DAY},50000,부분취소,30000
s,국민,ORD-3,김,{DAY},{NEXT_DAY},50000,취소,0
s,국민,ORD-4,김,{DAY},{NEXT_DAY},50000,부분취소,45000""",
    ),
    "naver-settlement": (
        "KRW",
        "unexplained",
        f"""주문번호,상품주문번호,구분,상품명,정산기준일,정산완료일,정산기준금액(A),Npay 수수료(B),매출연동 수수료 합계(C),정산상태
ORD-1,P11,상품주문,니트,{DAY},{NEXT_DAY},47000,-900,-400,일반정산
ORD-1,P19,배송비,니트,{DAY},{NEXT_DAY},3000,-60,0,일반정산
ORD-2,P21,상품주문,니트,{DAY},{NEXT_DAY},50000,-900,-400,일반정산
ORD-2,P21,상품주문,니트,{NEXT_DAY},{NEXT_DAY},-20000,300,100,정산후 취소
ORD-3,P31,상품주문,니트,{DAY},{NEXT_DAY},50000,-900,-400,빠른정산
ORD-3,P31,상품주문,니트,{NEXT_DAY},{NEXT_DAY},-50000,900,400,빠른정산 회수
ORD-4,P41,상품주문,니트,{DAY},{NEXT_DAY},47000,-900,-400,일반정산""",
    ),
    "shopify-payments": (
        "USD",
        "chargeback",
        f"""Transaction Date,Type,Order,Payout Status,Payout Date,Amount,Fee,Net,Presentment Amount,Presentment Currency,Currency
{DAY} 10:00:05 -0500,charge,ORD-1,paid,{NEXT_DAY},68.10,1.00,67.10,50.00,USD,CAD
{DAY} 10:00:05 -0500,charge,ORD-2,paid,{NEXT_DAY},50.00,1.00,49.00,46.00,EUR,USD
{DAY} 10:00:05 -0500,refund,ORD-2,in_transit,{NEXT_DAY},-20.00,0.00,-20.00,18.00,EUR,USD
{DAY} 10:00:05 -0500,charge,ORD-3,paid,{NEXT_DAY},50.00,1.00,49.00,50.00,USD,USD
{DAY} 10:00:05 -0500,refund,ORD-3,paid,{NEXT_DAY},-50.00,0.00,-50.00,50.00,USD,USD
{DAY} 10:00:05 -0500,charge,ORD-4,paid,{NEXT_DAY},50.00,1.00,49.00,50.00,USD,USD
{DAY} 10:00:05 -0500,chargeback,ORD-4,paid,{NEXT_DAY},-50.00,15.00,-65.00,50.00,USD,USD""",
    ),
    "stripe-itemized": (
        "USD",
        "chargeback",
        f"""balance_transaction_id,created_utc,currency,gross,fee,net,reporting_category,customer_facing_amount,customer_facing_currency,payment_metadata[order_id],payment_metadata[wc_order_id]
t1,{DAY} 14:00:00,eur,46.20,1.00,45.20,charge,50.00,usd,ORD-1,
t2,{DAY} 14:00:00,eur,-46.20,0.00,-46.20,dispute,-50.00,usd,ORD-1,
t3,{DAY} 14:00:00,eur,46.20,0.00,46.20,dispute_reversal,50.00,usd,ORD-1,
t4,{DAY} 14:00:00,eur,46.20,1.00,45.20,charge,50.00,usd,,ORD-2
t5,{DAY} 14:00:00,eur,-18.00,0.00,-18.00,refund,-20.00,usd,,ORD-2
t6,{DAY} 14:00:00,eur,46.20,1.00,45.20,charge,50.00,usd,ORD-3,
t7,{DAY} 14:00:00,eur,-46.00,0.00,-46.00,refund,-50.00,usd,ORD-3,
t8,{DAY} 14:00:00,eur,46.20,1.00,45.20,charge,50.00,usd,ORD-4,
t9,{DAY} 14:00:00,eur,-9.00,0.00,-9.00,dispute,-10.00,usd,ORD-4,
t0,{DAY} 14:00:00,eur,-99.00,0.00,-99.00,payout_minimum_balance_hold,,,,""",
    ),
    "stripe-payments": (
        "USD",
        "ledger_only",
        f"""id,Created date (UTC),Amount,Amount Refunded,Currency,Captured,Fee,Refunded date (UTC),Status,order_id (metadata)
ch_1,{DAY} 15:00:00,50.00,0.00,usd,false,0.00,,requires_payment_method,ORD-1
ch_2,{DAY} 15:01:00,50.00,0.00,usd,true,1.00,,Paid,ORD-1
ch_3,{DAY} 15:00:00,50.00,20.00,usd,true,1.00,{NEXT_DAY} 15:00:00,Paid,ORD-2
ch_4,{DAY} 15:00:00,50.00,50.00,usd,true,1.00,{NEXT_DAY} 15:00:00,Refunded,ORD-3
ch_5,{DAY} 15:00:00,50.00,0.00,usd,false,0.00,,canceled,ORD-4""",
    ),
    "adyen-settlement": (
        "USD",
        "chargeback",
        f"""Psp Reference,Merchant Reference,Creation Date,TimeZone,Type,Modification Reference,Gross Currency,Gross Debit (GC),Gross Credit (GC),Net Currency,Net Debit (NC),Net Credit (NC),Commission (NC)
P1,ORD-1,{DAY} 09:00:00,CET,Settled,M1,USD,,30.00,USD,,29.00,1.00
P1,ORD-1,{DAY} 09:00:00,CET,Settled,M2,USD,,20.00,USD,,19.00,1.00
P1,ORD-1,{DAY} 09:00:00,CET,AuthorisationSchemeFee,,,,,USD,0.02,,
P2,ORD-2,{DAY} 09:00:00,CET,Settled,M3,USD,,50.00,USD,,49.00,1.00
P2,ORD-2,{DAY} 09:00:00,CET,Refunded,M4,USD,20.00,,USD,20.00,,
P2,ORD-2,{DAY} 09:00:00,CET,Refunded,M5,USD,5.00,,USD,5.00,,
P2,ORD-2,{DAY} 09:00:00,CET,RefundedReversed,M5,USD,,5.00,USD,,5.00,
P3,ORD-3,{DAY} 09:00:00,CET,Settled,M6,USD,,50.00,USD,,49.00,1.00
P3,ORD-3,{DAY} 09:00:00,CET,Refunded,M7,USD,50.00,,USD,50.00,,
P4,ORD-4,{DAY} 09:00:00,CET,Settled,M8,USD,,50.00,USD,,49.00,1.00
P4,ORD-4,{DAY} 09:00:00,CET,Chargeback,M9,USD,50.00,,USD,50.00,,
P4,ORD-4,{DAY} 09:00:00,CET,ChargebackReversed,M10,USD,,50.00,USD,,50.00,
P4,ORD-4,{DAY} 09:00:00,CET,SecondChargeback,M11,USD,50.00,,USD,50.00,,""",
    ),
    "adyen-accounting": (
        "USD",
        "ledger_only",
        "Psp Reference,Merchant Reference,Booking Date,TimeZone,Main Currency,Main Amount,Record Type\n"
        + "\n".join(
            f"P{number},ORD-{number},{DAY} 09:00:00,CET,USD,{amount},{record_type}"
            for number, amount, record_types in [
                *((number, "50.00", "Received Authorised SentForSettle Settled") for number in (1, 2, 3)),
                (2, "20.00", "SentForRefund Refunded"),
                (3, "50.00", "SentForRefund Refunded"),
                (4, "50.00", "Received Refused"),
            ]
            for record_type in record_types.split()
        ),
    ),
    "paypal": (
        "USD",
        "chargeback",
        """Date, Time, TimeZone, Name, Type, Status, Currency, Gross, Fee, Net, Transaction ID, Invoice Number
11/16/2026,09:00:00,PST,R,Website Payment,Completed,USD,50.00,-1.00,49.00,T1,ORD-1
11/16/2026,09:00:00,PST,R,Website Payment,Partially Refunded,USD,50.00,-1.00,49.00,T2,ORD-2
11/16/2026,09:00:00,PST,R,Payment Refund,Completed,USD,-20.00,0.00,-20.00,T3,ORD-2
11/16/2026,09:00:00,PST,R,Website Payment,Refunded,USD,50.00,-1.00,49.00,T4,ORD-3
11/16/2026,09:00:00,PST,R,Payment Refund,Completed,USD,-50.00,0.00,-50.00,T5,ORD-3
11/16/2026,09:00:00,PST,R,Website Payment,Reversed,USD,50.00,-1.00,49.00,T6,ORD-4
11/16/2026,09:00:00,PST,R,Chargeback,Completed,USD,-50.00,0.00,-50.00,T7,ORD-4
11/16/2026,09:00:00,PST,S,Website Payment,Completed,USD,-80.00,0.00,-80.00,T8,SUP-1
11/16/2026,09:00:00,PST,S,Payment Refund,Completed,USD,10.00,0.00,10.00,T9,SUP-1""",
    ),
    "paypal in German": (
        "USD",
        "ledger_only",
        """Datum;Uhrzeit;Zeitzone;Beschreibung;Währung;Brutto;Entgelt;Netto;Transaktionscode;Rechnungsnummer
16.11.2026;09:00:00;CET;Website-Zahlung;USD;50,00;-1,00;49,00;T1;ORD-1
16.11.2026;09:00:00;CET;Website-Zahlung;USD;50,00;-1,00;49,00;T2;ORD-2
16.11.2026;09:00:00;CET;Rückzahlung;USD;-20,00;0,00;-20,00;T3;ORD-2
16.11.2026;09:00:00;CET;Website-Zahlung;USD;50,00;-1,00;49,00;T4;ORD-3
16.11.2026;09:00:00;CET;Rückzahlung;USD;-50,00;0,00;-50,00;T5;ORD-3
16.11.2026;09:00:00;CET;Allgemeine Abbuchung - Bankkonto;USD;-1.200,00;0,00;-1.200,00;T6;""",
    ),
    "paypal-settlement": (
        "USD",
        "chargeback",
        """RH,2026/11/17 02:00:00 -0800,A,ACCOUNT,011
FH,01
SH,2026/11/16 00:00:00 -0800,2026/11/16 23:59:59 -0800,ACCOUNT,
CH,Transaction ID,Invoice ID,Transaction Event Code,Transaction Initiation Date,Transaction Debit or Credit,Gross Transaction Amount,Gross Transaction Currency,Fee Debit or Credit,Fee Amount,Fee Currency
SB,T1,ORD-1,T0006,2026/11/16 09:00:00 -0800,CR,5000,USD,DR,100,USD
SB,T2,ORD-2,T0007,2026/11/16 09:00:00 -0800,CR,5000,USD,DR,100,USD
SB,T3,ORD-2,T1107,2026/11/16 09:00:00 -0800,DR,2000,USD,CR,0,USD
SB,T4,ORD-3,T0006,2026/11/16 09:00:00 -0800,CR,5000,USD,DR,100,USD
SB,T5,ORD-3,T1107,2026/11/16 09:00:00 -0800,DR,5000,USD,CR,0,USD
SB,T6,ORD-4,T0006,2026/11/16 09:00:00 -0800,CR,5000,USD,DR,100,USD
SB,T7,ORD-4,T1201,2026/11/16 09:00:00 -0800,DR,5000,USD,,,
SB,T8,,T0400,2026/11/16 09:00:00 -0800,DR,9000,USD,,,
SF,USD,20000,21000,0,400,CR,0,CR,0,CR,0,CR,0,CR,0,8
SC,8
RF,8
FF,8""",
    ),
    "braintree": (
        "USD",
        "ledger_only",
        """Transaction ID,Transaction Type,Transaction Status,Escrow Status,Created Datetime,Created Timezone,Settlement Date,Currency ISO Code,Amount Authorized,Amount Submitted For Settlement,Service Fee,Order ID
a1,sale,settled,,11/16/2026 09:00:00,CST,11/17/2026,USD,50.00,50.00,,ORD-1
a2,sale,settling,,11/16/2026 09:00:00,CST,,USD,50.00,50.00,,ORD-2
a3,credit,settled,,11/16/2026 09:00:00,CST,11/17/2026,USD,20.00,20.00,,ORD-2
a4,sale,settled,,11/16/2026 09:00:00,CST,11/17/2026,USD,50.00,50.00,,ORD-3
a5,credit,settled,,11/16/2026 09:00:00,CST,11/17/2026,USD,50.00,50.00,,ORD-3
a6,sale,processor_declined,,11/16/2026 09:00:00,CST,,USD,50.00,,,ORD-4
a7,sale,voided,,11/16/2026 09:00:00,CST,,USD,50.00,50.00,,ORD-4""",
    ),
    "square": (
        "USD",
        "fee",
        f"""Date,Time,Time Zone,Gross Sales,Total Collected,Fees,Net Total,Transaction ID,Payment ID,Event Type,Transaction Status,Order Reference ID
{DAY},09:00:00,Eastern Time (US & Canada),$45.00,$50.00,-$0.93,$49.07,T1,P1,Payment,Complete,ORD-1
{DAY},09:00:00,Eastern Time (US & Canada),$45.00,$50.00,-$0.93,$49.07,T2,P2,Payment,Complete,ORD-2
{DAY},09:00:00,Eastern Time (US & Canada),-$20.00,-$20.00,$0.30,-$19.70,T2,P3,Refund,Complete,ORD-2
{DAY},09:00:00,Eastern Time (US & Canada),$45.00,$50.00,-$0.93,$49.07,T4,P4,Payment,Complete,ORD-3
{DAY},09:00:00,Eastern Time (US & Canada),-$45.00,-$50.00,$0.93,-$49.07,T4,P5,Refund,Complete,ORD-3
{DAY},09:00:00,Eastern Time (US & Canada),$45.00,$49.07,-$0.93,$48.14,T6,P6,Payment,Complete,ORD-4""",
    ),
    "razorpay": (
        "USD",
        "ledger_only",
        f"""entity_id,type,debit,credit,amount,currency,fee,tax,created_at,settled_at,order_id,order_receipt
pay_1,payment,0,49,50,USD,1,0.15,{DAY} 09:00:00,{NEXT_DAY},order_a,ORD-1
pay_2,payment,0,49,50,USD,1,0.15,{DAY} 09:00:00,{NEXT_DAY},order_b,ORD-2
rfnd_1,refund,20,0,20,USD,0,0,{DAY} 09:00:00,{NEXT_DAY},order_b,ORD-2
pay_3,payment,0,49,50,USD,1,0.15,{DAY} 09:00:00,{NEXT_DAY},order_c,ORD-3
rfnd_2,refund,50,0,50,USD,0,0,{DAY} 09:00:00,{NEXT_DAY},order_c,ORD-3
adj_1,adjustment,3,0,3,USD,0,0,{DAY} 09:00:00,{NEXT_DAY},,""",
    ),
}
# tests/days.py generates whole days in these.
GENERATED_LAYOUTS = {"generic", "toss-settlement", "nicepay", "portone"}


def reconcile_texts(cli, directory: Path, ledger_text, settlement_text, *options):
    paths = [directory / "ledger.csv", directory / "settlement.csv"]
    for path, text in zip(paths, (ledger_text, settlement_text), strict=True):
        path.write_text(text, "utf-8")
    return cli("reconcile", *paths, "--as-of", AS_OF, *options)


def get_causes(result):
    return {order_id: cause for order_id, (cause, _, _) in found(result).items()}


def test_every_layout_is_tested_and_recognized_by_its_own_headers():
    layouts = load_layouts()
    assert layouts.keys() - GENERATED_LAYOUTS == {name.split()[0] for name in (*SHOP_EXPORTS, *GATEWAY_FILES)}
    for layout in layouts.values():
        assert [detect_layout(headers).name for headers in layout.recognized_by] == [layout.name] * len(
            layout.recognized_by
        )


@pytest.mark.parametrize("name", SHOP_EXPORTS)
def test_a_shop_export_is_read_as_downloaded(cli, tmp_path, name):
    result = reconcile_texts(cli, tmp_path, SHOP_EXPORTS[name], SHOP_GATEWAY, "--dry-run")
    assert get_causes(result) == SHOP_CAUSES
    assert load_layouts()[name.split()[0]].name in result.err
    duplicate, pending_refund, _ = result.rows
    assert (duplicate["customer_name"], duplicate["phone"], duplicate["ledger_amount"]) == (
        "이두리",
        "010-0000-0002",
        "53000",
    )
    assert (pending_refund["ledger_amount"], pending_refund["cancelled_amount"]) == ("0", "53000")


@pytest.mark.parametrize("name", GATEWAY_FILES)
def test_a_gateways_file_is_read_as_downloaded(cli, tmp_path, name):
    currency, expected_cause, text = GATEWAY_FILES[name]
    amount = 50000 if currency == "KRW" else 50
    rows = [f"ORD-{number},{DAY},{amount},{amount * 2 // 5 * (number == 2)},{currency}" for number in range(1, 5)]
    ledger_text = "\n".join(["order_id,paid_on,amount,cancelled_amount,currency", *rows])
    result = reconcile_texts(cli, tmp_path, ledger_text, text, "--dry-run")
    assert get_causes(result) == {"ORD-3": "full_cancel", "ORD-4": expected_cause}
    assert load_layouts()[name.split()[0]].name in result.err
    assert "net amount" not in result.err


def test_an_unclassified_value_is_a_question_whose_answer_is_remembered(cli, tmp_path):
    ledger_text = f"주문번호,결제일,결제금액,주문상태\nA1,{DAY},1000,각인중\nA2,{DAY},2000,각인중\nA3,{DAY},500,보류함"
    settlement_text = f"주문번호,거래일,거래금액,거래구분\nA1,{DAY},1000,승인\nA2,{DAY},2000,승인\nA2,{DAY},2000,회수"
    question = reconcile_texts(cli, tmp_path, ledger_text, settlement_text)
    assert (question.status, question.out, cli.workspace.exists()) == (2, "", False)
    assert "“각인중” in “주문상태”: 2 rows, sum 3,000" in question.err
    unanswered = reconcile_texts(cli, tmp_path, ledger_text, settlement_text, "--yes")
    assert get_causes(unanswered) == dict.fromkeys(["A1", "A2", "A3"], "unexplained")
    answers = [f"--classify={pair}" for pair in ("각인중=payment", "보류함=unpaid", "회수=refund")]
    assert get_causes(reconcile_texts(cli, tmp_path, ledger_text, settlement_text, *answers)) == {"A2": "full_cancel"}
    later_ledger_text = f"{ledger_text}\nA4,{DAY},700,각인중"
    later_result = reconcile_texts(cli, tmp_path, later_ledger_text, settlement_text)
    assert get_causes(later_result) == {"A2": "full_cancel", "A4": "ledger_only"}


def test_a_repeated_amount_is_a_question_in_an_unknown_ledger(cli, tmp_path):
    ledger_text = f"order_id,date,amount\nA1,{DAY},1000\nA1,{DAY},1000\nA2,{DAY},300\nA2,{DAY},"
    settlement_text = "order_id,amount\nA1,1000\nA1,1000\nA2,300"

    def run_dry(*options):
        return reconcile_texts(cli, tmp_path, ledger_text, settlement_text, "--dry-run", *options)

    question = run_dry()
    assert (question.status, "ledger.csv, row 2" in question.err, "--ledger-amounts" in question.err) == (2, True, True)
    assert get_causes(run_dry("--yes")) == {"A1": "unexplained"}
    assert get_causes(run_dry("--ledger-amounts", "order")) == {"A1": "duplicate"}
    assert get_causes(run_dry("--ledger-amounts", "row")) == {}


def test_a_status_never_hides_money_that_a_gateway_took(cli, tmp_path):
    statuses = {
        "A1": "입금대기,카드",
        "A2": "결제완료,무통장입금",
        "A3": "부분취소,카드",
        "A4": "결제실패,카드",
        "A5": "결제완료,카드",
    }
    rows = [f"{order_id},{DAY},1000,{status}" for order_id, status in statuses.items()]
    ledger_text = "\n".join(["주문번호,결제일,결제금액,주문상태,결제수단", *rows])
    settlement_text = (
        "주문번호,거래금액,상태\nA1,1000,승인\nA2,900,승인\nA3,1000,승인\nA4,1000,승인\nA4,-1000,취소\nA5,1000,부분취소"
    )
    assert get_causes(reconcile_texts(cli, tmp_path, ledger_text, settlement_text, "--dry-run")) == {
        "A1": "unexplained",
        "A2": "unexplained",
        "A3": "refund_pending",
        "A5": "unexplained",
    }


def test_an_amount_merged_over_item_rows_counts_once(cli, tmp_path):
    rows = f'<tr><td rowspan="3">A1<td>{DAY}<td rowspan="3">9000<td>니트<tr><td>{DAY}<td>양말<tr><td>{DAY}<td>모자'
    ledger_text = f"<html><table><tr><td>주문번호<td>결제일<td>결제금액<td>상품명{rows}</table></html>"
    result = reconcile_texts(cli, tmp_path, ledger_text, "order_id,amount\nA1,9000\nA1,9000", "--dry-run")
    assert (found(result), result.data["product"]) == ({"A1": ("duplicate", "9000", "18000")}, "니트, 양말, 모자")


def test_a_cancelled_attempt_is_no_refund_of_a_later_payment(cli, tmp_path):
    ledger_text = f"order_id,date,amount,refunded amount\nA1,{NEXT_DAY},1000,1000\nA2,{NEXT_DAY},1000,0\nA3,{DAY},800,0"
    rows = [f"{order_id},{DAY},{DAY},1000,매입전취소" for order_id in ("A1", "A2", "A3")]
    rows += [f"A1,{NEXT_DAY},,1000,승인", f"A2,{NEXT_DAY},,1000,승인", f"A3,{DAY},,800,승인"]
    settlement_text = "\n".join(["주문번호,승인일자,취소일자,신용카드금액,거래상태", *rows])
    assert get_causes(reconcile_texts(cli, tmp_path, ledger_text, settlement_text, "--dry-run")) == {
        "A1": "refund_pending"
    }


def test_a_status_counts_under_any_header_and_as_a_flag_or_a_date(cli, tmp_path):
    ledger_rows = [f"A{number},{DAY},1000,{NEXT_DAY * (number == 2)}" for number in range(1, 6)]
    ledger_text = "\n".join(["주문번호,결제일,결제금액,취소일", *ledger_rows])
    settlement_text = f"""주문번호,거래금액,응답 내용,Refunded,취소일
A1,1000,성공,No,
A2,1000,성공,No,
A3,1000,실패,No,
A4,1000,성공,Yes,
A5,1000,,No,{NEXT_DAY}"""
    expected_causes = {"A2": "refund_pending", "A3": "ledger_only", "A4": "full_cancel", "A5": "unexplained"}
    assert get_causes(reconcile_texts(cli, tmp_path, ledger_text, settlement_text, "--dry-run")) == expected_causes


def test_a_cancelled_items_amount_is_the_ledgers_refund(cli, tmp_path):
    items = (("배송중", 3000), ("취소완료", 2000))
    rows = [f"{order_id},{status},5000,{amount},{DAY}" for order_id in ("A1", "A2") for status, amount in items]
    ledger_text = "\n".join(["주문번호,주문상태,최종주문금액,품목실결제가,주문일", *rows])
    settlement_text = "order_id,amount\nA1,5000\nA1,-2000\nA2,5000\nA2,-200"
    result = reconcile_texts(cli, tmp_path, ledger_text, settlement_text, "--dry-run")
    assert found(result) == {"A2": ("refund_pending", "3000", "4800")}


def test_one_gateways_downloads_are_one_set_and_its_payout_days_are_not(cli, tmp_path):
    header = "주문번호,정산액 입금일,매출일,결제일,결제·취소액"
    texts = {
        "ledger": f"order_id,date,amount\nA1,{DAY},1000\nA2,{DAY},1000",
        "first": f"{header}\nA1,{DAY},{DAY},{DAY},1000\nA2,{DAY},{DAY},{DAY},1000",
        "second": f"{header}\nA1,{NEXT_DAY},{NEXT_DAY},{DAY},1000",
        "transactions": f"주문번호,결제·취소일시,결제·취소액\nA2,{DAY} 10:15:00,1000",
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.csv").write_text(text, "utf-8")
    result = cli("reconcile", *(tmp_path / f"{name}.csv" for name in texts), "--as-of", AS_OF, "--dry-run")
    assert found(result) == {"A1": ("duplicate", "1000", "2000")}


def test_a_ledger_of_transactions_adds_up_and_a_charges_latest_row_holds(cli, tmp_path):
    ledger_header = "주문번호,거래일,거래구분,금액,통화"
    charge_header = "id,Created date (UTC),Amount,Amount Refunded,Currency,Status,order_id (metadata)"
    first_ledger = [
        f"A1,{DAY},결제,100,USD",
        f"A2,{DAY},결제,100,USD",
        f"A2,{DAY},환불,100,USD",
        f"A3,{DAY},결제,100,USD",
    ]
    first_charges = [f"c1,{DAY},100,0,usd,Paid,A1", f"c2,{DAY},100,100,usd,Refunded,A2", f"c3,{DAY},100,0,usd,Paid,A3"]
    later_charges = [f"c4,{NEXT_DAY},30,0,usd,Paid,A1", f"c2,{DAY},100,0,usd,Paid,A2", f"c3,{DAY},100,0,usd,Failed,A3"]
    causes = [
        get_causes(
            reconcile_texts(
                cli,
                tmp_path,
                "\n".join([ledger_header, *ledger]),
                "\n".join([charge_header, *charges]),
                "--as-of",
                as_of,
            )
        )
        for as_of, ledger, charges in (
            (DAY, first_ledger, first_charges),
            (AS_OF, [f"A1,{NEXT_DAY},결제,30,USD"], later_charges),
        )
    ]
    assert causes == [{}, {"A2": "refund_pending", "A3": "ledger_only"}]


def test_an_older_ledger_that_is_read_on_the_same_day_erases_no_refund(cli, tmp_path):
    header, settlement_text = "order_id,date,amount,refunded amount", "order_id,amount\nA1,1000\nA2,500"
    reconcile_texts(cli, tmp_path, f"{header}\nA1,{DAY},1000,1000\nA2,{NEXT_DAY},500,0", settlement_text)
    assert get_causes(reconcile_texts(cli, tmp_path, f"{header}\nA1,{DAY},1000,0", settlement_text)) == {
        "A1": "refund_pending"
    }
