import duckdb
import pytest

from workspace import settings
from workspace.errors import Refused
from workspace.home import Workspace


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ('timezone = "UTC"', "timezone: no such setting"),
        ('time_zone = "Berlin"', "time_zone"),
        ("otif_target_pct = 101", "otif_target_pct"),
        ("[stock]\nlead_time_days = -1", "stock.lead_time_days"),
        ('[[sla]]\nship_within_days = 1\ncut_off = "2pm"', "sla.0.cut_off"),
        ('[stages]\npicked = ["Done"]\npacked = ["done"]', "under both"),
        ('inbox_dir = "inbox"', "outside the workspace"),
        ("time_zone = ", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_refused_by_name(workspace, text, named):
    (workspace.home.root / settings.FILE_NAME).write_text(text)
    with pytest.raises(Refused, match=named):
        settings.load(workspace.home)


def test_saving_keeps_comments_and_a_refused_change_keeps_everything(workspace):
    path = workspace.home.root / settings.FILE_NAME
    path.write_text("# agreed in March\n[stock]\ncover_days = 9\n")
    workspace.set(otif_target_pct=90)
    with pytest.raises(Refused):
        workspace.set(otif_target_pct=900)
    saved = settings.load(workspace.home)
    assert (saved.otif_target_pct, saved.stock.cover_days) == (90, 9)
    assert "# agreed in March" in path.read_text()


def test_a_word_given_to_a_stage_leaves_its_default_stage(workspace):
    usual = list(settings.Settings().stages.delivered)
    workspace.set(stages={"shipped": ["Delivered"]})
    assert settings.load(workspace.home).stages.delivered == usual[1:]
    assert settings.Settings().stages.delivered == usual == ["delivered", *usual[1:]]


def test_a_newer_workspace_is_refused(workspace):
    (workspace.home.root / "format.json").write_text('{"version": 4}')
    with pytest.raises(Refused, match="newer Orderlens"):
        Workspace.open(workspace.home.root)


def test_every_zone_that_is_accepted_can_be_used(workspace):
    with pytest.raises(Refused, match="'localtime' is not a time zone"):
        workspace.set(time_zone="localtime")
    connection = duckdb.connect()
    for zone in settings.time_zones():
        connection.execute(f"set timezone = '{zone}'")
