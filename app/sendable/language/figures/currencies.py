"""What currencies are called. A name gives every currency that it may mean, the likeliest first."""

from sendable.language.figures.spot import words

Currencies = tuple[str, ...]

ISO_CODES = frozenset(
    words("""
    AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF CHF
    CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HTG
    HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA
    MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD
    RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD
    UYU UZS VES VND VUV WST XAF XCD XOF XPF YER ZAR ZMW ZWG
    """)
)
_DOLLARS = "USD CAD AUD NZD SGD HKD TWD"
_NAMES = {
    "KRW": "₩ 원 won krw 圓",
    _DOLLARS: "$ 달러 불 dollar dollars buck bucks",
    "USD": "us$ u$ usd usd$ 미불",
    "CAD": "c$ ca$ cad",
    "AUD": "a$ au$ aud",
    "NZD": "nz$",
    "SGD": "s$ sg$",
    "HKD": "hk$",
    "TWD": "nt$",
    "BRL": "r$ 헤알 reais",
    "EUR": "€ 유로 euro euros eur",
    "GBP": "£ 파운드 pound pounds quid sterling gbp",
    "JPY CNY": "¥",
    "JPY": "엔 円 yen jpy jp¥",
    "CNY": "위안 元 yuan renminbi rmb cny cn¥",
    "INR PKR LKR NPR": "₹ 루피 rupee rupees rs rs.",
    "IDR": "루피아 rupiah rp",
    "VND": "₫ 동 dong",
    "THB": "฿ 바트 밧 baht",
    "PHP MXN ARS CLP COP": "₱ 페소 peso pesos",
    "CHF": "프랑 franc francs",
    "RUB": "₽ 루블 ruble rubles rouble roubles",
    "TRY": "₺ 리라 lira",
    "MYR": "링깃 ringgit rm",
    "SEK NOK DKK ISK CZK": "크로나 크로네 코루나 krona kronor krone kroner koruna kr",
    "PLN": "즈워티 zloty zlotys zł",
    "AED MAD": "디르함 dirham dirhams",
    "SAR QAR": "리얄 riyal riyals",
    "KWD BHD JOD": "디나르 dinar dinars",
    "ILS": "₪ 셰켈 shekel shekels",
    "ZAR": "랜드 rand",
    "HUF": "포린트 forint",
    "NGN": "₦ 나이라 naira",
    "MNT": "₮ 투그릭 tugrik",
    # Known to be money, which is enough to keep them from passing as bare figures.
    "": "텡게 흐리우냐 실링 타카 리엘 마르크 페세타 길더 라리 "
    "kip kyat taka riel tenge hryvnia lek lev leu lei rial cedi birr "
    "lari manat som kuai markka guilder peseta shilling bolivar kwacha",
}
_HUNDREDTHS = {f"{_DOLLARS} EUR": "¢ 센트 cent cents", "GBP": "펜스 페니 p pence penny pennies"}
_COUNTRIES = {
    "KRW": "korean south_korean 한국 한화 원화",
    "USD": "us u.s. american united_states 미국 미화",
    "CAD": "canadian 캐나다",
    "AUD": "australian 호주",
    "NZD": "new_zealand 뉴질랜드",
    "SGD": "singapore 싱가포르",
    "HKD": "hong_kong hk 홍콩",
    "TWD": "taiwan new_taiwan 대만",
    "GBP": "british uk 영국",
    "JPY": "japanese 일본",
    "CNY": "chinese 중국",
    "CHF": "swiss 스위스",
    "INR": "indian 인도",
    "MXN": "mexican 멕시코",
    "PHP": "philippine 필리핀",
    "THB": "thai 태국",
    "VND": "vietnamese 베트남",
    "TRY": "turkish 터키",
    "MYR": "malaysian 말레이시아",
    "IDR": "indonesian 인도네시아",
    "SEK": "swedish 스웨덴",
    "NOK": "norwegian 노르웨이",
    "DKK": "danish 덴마크",
}


def _by_name(table: dict[str, str]) -> dict[str, Currencies]:
    return {name: words(codes) for codes, names in table.items() for name in words(names)}


NAMES = _by_name(_NAMES)
HUNDREDTHS = _by_name(_HUNDREDTHS)
COUNTRIES = _by_name(_COUNTRIES)
KOREAN_NAMES = tuple(name for name in (*NAMES, *HUNDREDTHS) if "가" <= name[0] <= "힣")
# Words that stand before the number, as symbols and ISO codes do.
LEADING_WORDS = frozenset(words("krw usd eur gbp jpy cny cad aud rmb rs rs. rp rm"))
