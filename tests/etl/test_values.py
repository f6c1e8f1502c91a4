"""Values survive every spelling. One file holds all spellings of each drawn value."""

from datetime import datetime, timedelta
from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

DAYS = [
    "{t:%Y-%m-%d}",
    "{t:%Y/%m/%d}",
    "{t:%Y%m%d}",
    "{t:%d.%m.%Y}",
    "{t.day}.{t.month}.{t:%y}",
    "{t.day}-{t:%b-%y}",
    "{t:%d %B %Y}",
    "{t:%b} {t.day}, {t.year}",
    "{t:%A, %B} {t.day}, {t.year}",
    "{t:%d%b%Y}",
]
SLASHED = {
    "dmy": ["{t.day}/{t.month}/{t:%y}", "{t:%d-%m-%Y}"],
    "mdy": ["{t.month}/{t.day}/{t:%y}", "{t:%m/%d/%Y}"],
}
CLOCKS = [
    (" {t:%H:%M:%S}", None),
    (" {t:%I:%M:%S %p}", None),
    (", {t.hour}:{t:%M:%S}.000", None),
    ("T{t:%H:%M:%S}Z", 0),
    (" {t:%I.%M.%S}.000000 {t:%p} PDT", -420),
    (" {t:%H:%M:%S} -0500", -300),
    ("T{t:%H:%M:%S}+05:30", 330),
]
TIMES = st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)).map(
    lambda t: t.replace(microsecond=0)
)


def read(workspace, field, texts, **import_config):
    body = "\n".join(f"{n}\t{text}" for n, text in enumerate(texts))
    return [
        row[field]
        for row in workspace.stored(f"order_id\t{field}\n{body}", "orders", **import_config)
    ]


@settings(max_examples=8)
@given(st.lists(TIMES, min_size=10, max_size=20), st.sampled_from(["dmy", "mdy"]))
def test_times(new_workspace, times, order):
    cases = []
    # A column of nothing but midnights would name days, and lose its offsets.
    for t in [*times, datetime(2026, 3, 2, 8)]:
        for day in DAYS + SLASHED[order]:
            cases.append((day.format(t=t), t.replace(hour=0, minute=0, second=0), None))
            cases += [((day + clock).format(t=t), t, offset) for clock, offset in CLOCKS]
        cases.append((f"{(t - datetime(1899, 12, 30)) / timedelta(1):.8f}", t, None))
        cases.append((f"{t:%Y%m%d%H%M%S}", t, None))
    workspace = new_workspace()
    workspace.set(time_zone="UTC")
    found = read(workspace, "ship_date", [text for text, _, _ in cases], date_order=order)
    assert [
        (text, got["wall"], got["offset_min"])
        for (text, _, _), got in zip(cases, found, strict=True)
    ] == cases


@settings(max_examples=8)
@given(st.lists(st.integers(-(10**11), 10**11), min_size=10, max_size=20), st.booleans())
def test_numbers(new_workspace, cents, has_comma):
    cases = []
    for amount in (Decimal(each) / 100 for each in cents):
        grouped = f"{abs(amount):,.2f}"
        for digits in (
            f"{abs(amount):.2f}",
            grouped,
            grouped.replace(",", " "),
            grouped.replace(",", "'"),
        ):
            digits = digits.translate(str.maketrans(",.", ".,")) if has_comma else digits
            forms = (
                ["-{}", "({})", "{}-", "-${}", "$-{}", "(${})", "−{}"]
                if amount < 0
                else ["{}", "+{}", "${}", "$ {}", "{} $"]
            )
            cases += [(form.format(digits), amount) for form in forms]
    found = read(new_workspace(), "order_value", [text for text, _ in cases])
    assert [(text, got) for (text, _), got in zip(cases, found, strict=True)] == cases


@settings(max_examples=4)
@given(
    st.lists(st.booleans(), min_size=2, max_size=6),
    st.sampled_from([str.lower, str.upper, str.title]),
)
def test_flags(new_workspace, flags, case):
    pairs = [("0", "1"), ("no", "yes"), ("n", "y"), ("false", "true"), ("0.0", "1.0")]
    texts = [case(pair[flag]) for flag in flags for pair in pairs]
    assert read(new_workspace(), "is_otif", texts) == [flag for flag in flags for _ in pairs]
