"""Column names and values as the systems of other countries write them."""

import unicodedata

import pytest

from etl import column_aliases
from warehouse.catalogue.fields import FIELDS

# A header, a row, the dataset, and each column's field.
EXPORTS = [
    (
        "单据日期,店仓名称,款号,数量",
        "2026-03-02,南京店,K100,2",
        "sales: sale_date shop_id variant_id quantity",
    ),
    (
        "No. Pesanan,Status Pesanan,Total Pembayaran",
        "260302AB,Selesai,150000",
        "orders: order_id order_status order_value",
    ),
    (
        "商品編號,商品名稱,供應商,進價",
        "A1,茶杯,大同,35",
        "products: variant_id product_name supplier_id unit_cost",
    ),
    (
        "注文番号,注文日時,発送完了日,請求金額(円)",
        "R1,2026-03-02,2026-03-03,3300",
        "orders: order_id order_date ship_date order_value",
    ),
    (
        "기준일자,창고명,품목코드,재고수량",
        "2026-03-02,본사,A1,5",
        "stock_snapshot: snapshot_date shop_id variant_id current_stock_qty",
    ),
    (
        '№ заказа,Дата отгрузки,Фактическая дата отгрузки,"Сумма заказа, руб."',
        "7,2026-03-02,2026-03-03,1200",
        "orders: order_id promised_date ship_date order_value",
    ),
    (
        "Nr zamówienia,Data zdarzenia,Zdarzenie,Użytkownik",
        "7,2026-03-02 09:00,Nowe,op1\n7,2026-03-03 09:00,Wysłane,op1",
        "order_events: order_id event_ts state user_id",
    ),
    (
        "TARİH,MAĞAZA ADI,STOK KODU,MİKTAR",
        "2026-03-02,Merkez,A1,2",
        "sales: sale_date shop_id variant_id quantity",
    ),
]


@pytest.mark.parametrize(("header", "row", "expected"), EXPORTS)
def test_an_export_in_another_language_needs_no_mapping(workspace, header, row, expected):
    added = workspace.add(f"{header}\n{row}")
    fields = {columns[0]: name for name, columns in added.import_config.mapping.items()}
    found = " ".join(fields.get(column, "-") for column in added.record.header)
    assert f"{added.import_config.dataset}: {found}" == expected


@pytest.mark.parametrize(
    ("field", "spellings"),
    [
        ("ship_date", ["Data wysyłki", "DATA WYSYŁKI", "data_wysylki"]),
        ("order_value", ["Sipariş Tutarı", "SİPARİŞ TUTARI", "siparis_tutari"]),
        ("variant_id", ["商品コード", "商品ｺｰﾄﾞ", "ＪＡＮコード", "상품 코드"]),
        ("current_stock_qty", ["Конечный остаток", "КОНЕЧНЫЙ ОСТАТОК", "Остаток, шт."]),
    ],
)
def test_a_name_fits_in_any_case_and_with_or_without_its_marks(field, spellings):
    for header in [*spellings, *(unicodedata.normalize("NFD", each) for each in spellings)]:
        assert column_aliases.rank(header, FIELDS[field]) is not None, header


def test_a_layout_fits_its_header_in_capitals_and_in_decomposed_letters():
    for header in ("Sipariş Tutarı", "Конечный", "주문번호", "グループ"):
        respelled = unicodedata.normalize("NFD", header.upper())
        assert column_aliases.reduce(respelled) == column_aliases.reduce(header)


def test_dates_that_may_be_plans_and_plain_totals_are_known_as_such():
    for header in (
        "Дата доставки",
        "配送日",
        "Data dostawy",
        "Teslim Tarihi",
        "Tanggal Pengiriman",
    ):
        assert column_aliases.fits_alias(header, "{done_or_planned}"), header
    for header in ("Сумма", "金额", "合計金額", "금액", "Wartość brutto", "Tutar", "Total Harga"):
        assert column_aliases.fits_alias(header, "{bare_amount}"), header


@pytest.mark.parametrize(
    ("code_page", "header", "carrier", "total"),
    [
        ("gbk", "订单编号,物流公司,订单金额", "顺丰", "合计："),
        ("big5", "訂單編號,物流公司,訂單金額", "黑貓", "總計"),
        ("shift_jis", "注文番号,配送会社,請求金額", "ヤマト運輸", "総合計"),
        ("euc_kr", "주문번호,택배사,총 주문금액", "한진", "합계"),
        ("cp1251", "Номер заказа,Перевозчик,Сумма заказа", "Почта", "Итого"),
        ("cp1250", "Nr zamówienia,Przewoźnik,Wartość zamówienia", "Paczka Łódź", "Razem"),
        ("cp1254", "Sipariş No,Kargo Firması,Sipariş Tutarı", "Hızlı", "Genel Toplam"),
        ("cp1252", "N° commande,Transporteur,Montant commande", "Hélène à vélo", "Total"),
    ],
)
def test_a_report_in_its_own_code_page_is_read_without_its_total(
    workspace, code_page, header, carrier, total
):
    export = f"{header}\n1,{carrier},5\n2,{carrier},7\n{total},,12\n"
    rows = workspace.stored(export.encode(code_page))
    assert [(row["carrier"], row["order_value"]) for row in rows] == [(carrier, 5), (carrier, 7)]


def test_a_layout_that_was_mapped_in_the_wrong_letters_still_fits(workspace):
    export, garbled = "Заказ,Перевозчик\n{},DHL\n", "Заказ".encode("cp1251").decode("cp1252")
    first, second = (export.format(order).encode("cp1251") for order in "AB")
    workspace.add(first, "orders", encoding="cp1252", mapping={"order_id": [garbled]})
    assert workspace.read(second).import_config.mapping == {"order_id": [garbled]}
