"""Dates, amounts, flags and statuses as other countries and programs write them."""

from decimal import Decimal

import pytest

from tests.workspaces import at, lines, refused
from workspace.stage_settings import Stages

# For a time, and its offset in minutes, the ways in which it is written.
TIMES = {
    ("2026-03-04", None): [
        *("2026年3月4日", "2026년 3월 4일 수요일", "2026. 3. 4.", "2026/03/04(水)", "04.03.2026 г."),
        *("среда, 4 марта 2026 года", "4 marca 2026 r.", "4 Mart 2026 Çarşamba", "Rabu, 4 Maret 2026"),
    ],
    ("2026-03-04 09:15", None): [
        *("2026年3月4日 9:15", "2026年03月04日09時15分", "2026/3/4 上午 09:15:00", "09:15 4 Mar 2026"),
        *("4 мар. 2026 г., 9:15", "4 марта 2026 в 09:15", "Wed Mar  4 09:15:00 2026"),
    ],
    ("2026-03-04 15:05:07", None): [
        *("2026. 3. 4. 오후 3:05:07", "2026년 3월 4일 (수) 오후 3시 5분 7초", "2026年3月4日 星期三 下午3:05:07"),
    ],
    ("2026-04-13 09:15", None): ["09:15:00 13.04.2026", "9:15 AM 4/13/2026", "09:15, 2026-04-13"],
    ("2026-03-02 09:15", 0): ["Mon Mar 02 09:15:00 UTC 2026", "Mon Mar 02 09:15:00 +0000 2026"],
    ("2026-03-04 09:15", 420): ["4 Maret 2026 pukul 09.15 WIB", "2026-03-04 09:15:00 +0700 WIB"],
    ("2026-07-04 09:15:00.25", 120): [
        *("2026-07-04 09:15:00.250 Europe/Berlin", "2026-07-04T09:15:00.25+02:00[Europe/Berlin]"),
        *("2026-07-04T09:15:00.2500000+02:00", "09:15:00.25 CEST 04.07.2026"),
    ],
}  # fmt: skip
MONTHS = [
    "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "янв. февр. мар. апр. май июн. июл. авг. сент. окт. нояб. дек.",
    "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia",
    "Ocak Şubat Mart Nisan Mayıs Haziran Temmuz Ağustos Eylül Ekim Kasım Aralık",
    "OCA ŞUB MAR NİS MAYIS HAZ TEM AĞU EYL EKİ KAS ARALIK",
    "Januari Februari Maret April Mei Juni Juli Agustus September Oktober November Desember",
]


def read(workspace, field, texts):
    rows = [(number, f'"{text}"') for number, text in enumerate(texts)]
    return [row[field] for row in workspace.stored(lines(f"order_id,{field}", rows))]


def test_times_are_read_as_they_are_written(workspace):
    workspace.set(time_zone="Europe/Berlin")
    expected = {
        text: {"wall": at(wall), "offset_min": offset}
        for (wall, offset), texts in TIMES.items()
        for text in texts
    }
    assert dict(zip(expected, read(workspace, "order_date", expected), strict=True)) == expected


def test_every_month_is_known_by_its_name(workspace):
    texts = [f"5 {name} 2026" for names in MONTHS for name in names.split()]
    months = [time["wall"].month for time in read(workspace, "order_date", texts)]
    assert months == list(range(1, 13)) * len(MONTHS)


def test_a_zone_that_is_not_known_is_never_passed_over(workspace):
    with refused("cannot be read as a date"):
        workspace.tried("order_id,order_date\nA,2026-03-04 09:15:00 Europe/Atlantis")


def test_a_column_with_the_time_before_the_date_is_suggested(workspace):
    added = workspace.read("Order,Created At\nA,09:15:00 13.04.2026")
    assert added.import_config.mapping["order_date"] == ["Created At"]


def test_a_month_dates_sales(workspace):
    rows = workspace.stored("variant_id,sale_date,quantity\nA,2026年3月,2件\nA,Май 2026 г.,3 шт.")
    assert [(row["sale_date"]["wall"].month, row["quantity"]) for row in rows] == [(3, 2), (5, 3)]


@pytest.mark.parametrize(
    ("currency", "amounts"),
    [
        ("IDR", {"Rp 150.000": "150000", "Rp2.500": "2500", "Rp. 75,000": "75000"}),
        ("RUB", {"1 200,50 руб.": "1200.5", "300 ₽": "300", "12 р.": "12"}),
        ("TRY", {"₺1.200,50": "1200.5", "45,90 TL": "45.9"}),
        ("JPY", {"1,200円": "1200"}),
        ("KRW", {"15,000원": "15000", "₩900": "900"}),
        ("¥", {"￥1,200": "1200", "¥35.50": "35.5"}),
        ("元", {"88.80元": "88.8"}),
    ],
)
def test_an_amount_gives_its_currency_and_raises_no_question(workspace, currency, amounts):
    assert read(workspace, "order_value", amounts) == list(map(Decimal, amounts.values()))
    assert workspace.merged("orders", "currency") == [(currency,)]


def test_yes_and_no_need_no_explaining(workspace):
    words = "Да Нет Tak Nie EVET HAYIR Evet Hayır Ya Tidak 是 否 はい いいえ 예 아니오"
    assert read(workspace, "is_in_full", words.split()) == [True, False] * 8


def test_the_commonest_statuses_have_their_meaning(workspace):
    statuses = {
        "cancelled": "Cancelada|Anulowane|ОТМЕНЁН|Отменено продавцом|İptal Edildi|IPTAL|Batal|订单已取消|キャンセル確定|취소 완료",
        "closed": "Zrealizowane|Выполнен|TAMAMLANDI|Tamamlandı|Selesai|交易成功|完了|구매확정",
        "shipped": "WYSŁANE|Отгружен|Kargoya Verildi|Dikirim|卖家已发货，等待买家确认|発送済み|출고완료",
        "open": "Ожидает оплаты|Ödeme Bekleniyor|Perlu Dikirim|买家已付款，等待卖家发货|発送待ち|입금대기",
        # Only asking for it cancels nothing.
        None: "キャンセル申請中|취소요청|申请取消|退款已取消|Отменен частично|Не отменён|İptal Talebi|Pengajuan Pembatalan",
    }
    expected = {word: meaning for meaning, words in statuses.items() for word in words.split("|")}
    added = workspace.tried(lines("order_id,order_status", enumerate(expected)))
    assert {
        each.word: each.meaning for each in added.dry_run_result.words["order_status"]
    } == expected


def test_no_default_word_is_under_two_stages():
    assert Stages(**Stages().model_dump()) == Stages()
