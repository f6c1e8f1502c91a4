"""Giving a column another meaning, as the upload form does."""

from analysis import column_meanings
from analysis.column_meanings import KEPT, NOT_USED
from etl.preview import preview_of
from etl.store.records import ImportConfig

ORDERS = """
    Order No,Ship Date,Zork,Route,Carrier
    1,2026-03-04,2026-03-05,Hill,DHL
    2,2026-03-06,2026-03-07,Hill,DHL
    3,2026-03-06,2026-03-07,Coast,UPS"""


def after(workspace, text, *choices):
    """Returns the request and the preview after each column was given its meaning in turn."""
    path, asked = workspace.file(text), ImportConfig()
    preview = preview_of(workspace.log, path, asked)
    for column, meaning in choices:
        assert meaning in column_meanings.choices(preview, column)
        column_meanings.choose(asked, preview.import_config, column, meaning)
        preview = preview_of(workspace.log, path, asked)
    return asked, preview


def test_only_what_the_user_chose_is_asked_for_and_the_rest_stays(workspace):
    asked, preview = after(workspace, ORDERS, ("Zork", ("promised_date",)), ("Carrier", NOT_USED))
    assert (asked.mapping, asked.unused) == ({"promised_date": ["Zork"]}, ["Carrier"])
    assert preview.import_config.mapping == {
        "order_id": ["Order No"],
        "promised_date": ["Zork"],
        "ship_date": ["Ship Date"],
    }
    assert list(preview.import_config.kept_names) == ["Route"]


def test_a_column_of_a_remembered_layout_can_be_moved_kept_or_dropped(workspace):
    workspace.stored(ORDERS, kept={"Route": ""})
    choices = [("Ship Date", ("order_date",)), ("Carrier", (KEPT,)), ("Route", NOT_USED)]
    _, preview = after(workspace, ORDERS, *choices)
    assert preview.import_config.mapping == {"order_id": ["Order No"], "order_date": ["Ship Date"]}
    assert list(preview.import_config.kept_names) == ["Carrier"]


def test_a_scale_does_not_outlast_its_column(workspace):
    path, asked = (
        workspace.file("order_id,order_value\n1,1999"),
        ImportConfig(scales={"order_value": 0.01}),
    )
    shown = preview_of(workspace.log, path, asked).import_config
    column_meanings.choose(asked, shown, "order_value", NOT_USED)
    assert preview_of(workspace.log, path, asked).added.dry_run_result.revenue == {}


def test_a_date_is_put_together_from_several_columns(workspace):
    parts = [("Aa", ("ship_date",)), ("Bb", ("+ship_date",)), ("Cc", ("+ship_date",))]
    _, preview = after(workspace, "order_id,carrier,Cc,Bb,Aa\n1,DHL,4,3,2026", *parts)
    assert str(preview.rows["ship_date"][0]) == "2026-03-04 00:00:00"


def test_a_column_that_fills_two_fields_shows_both(workspace):
    asked = ImportConfig(mapping={"order_date": ["Zork"], "delivered_date": ["Zork"]})
    preview = preview_of(workspace.log, workspace.file(ORDERS), asked)
    meaning = column_meanings.of(preview.import_config, "Zork")
    assert column_meanings.choices(preview, "Zork")[meaning] == "Ordered (date) + Delivered (date)"
