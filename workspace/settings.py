"""The settings in orderlens.toml: the whole, its reading and its saving."""

import re
import tomllib
from collections import Counter
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any, get_args
from zoneinfo import available_timezones

from pydantic import Field, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from workspace import durable
from workspace import public_holidays as calendars
from workspace.directions import Direction
from workspace.errors import Refused
from workspace.home import Workspace
from workspace.sending_settings import Digest, SendingSettings
from workspace.service_settings import USUAL_REASONS, Basis, Percent, Reason, Sla, Target, Terms
from workspace.setting_kinds import TIME_OF_DAY, Amount, TimeOfDay, Weekday
from workspace.sso_settings import Sso
from workspace.stage_settings import Stages
from workspace.stock_settings import Stock

FILE_NAME = "orderlens.toml"
# The keys and row numbers that lead to a value.
Place = tuple[int | str, ...]


def time_zones() -> set[str]:
    # Some systems list `localtime`, which is a link to the machine's own zone and no name of one.
    return available_timezones() - {"localtime"}


class Settings(SendingSettings):
    time_zone: str | None = None
    on_time_basis: Basis = "ship"
    otif_target_pct: Percent | None = None
    on_time_target_pct: Percent | None = None
    in_full_target_pct: Percent | None = None
    shared_columns: list[str] = []
    column_labels: dict[str, str] = {}
    inbox_dir: str | None = None
    refresh_at: list[TimeOfDay] = []
    refresh_every_minutes: int | None = Field(default=None, ge=1, le=24 * 60, strict=True)
    pull_limit_seconds: int = Field(default=600, ge=1, le=24 * 3600, strict=True)
    system_users: list[str] = []
    users_are_people: bool = Field(default=False, strict=True)
    system_messages: list[str] = []
    routine_states: list[str] = []
    hourly_cost: Amount | None = None
    minutes_by_hand: dict[str, Amount] = {}
    non_stock_items: list[str] = [
        *("freight", "freight in", "freight out", "freight charge*", "freight cost*", "shipping"),
        *("shipping charge*", "shipping cost*", "shipping and handling", "shipping & handling"),
        *("postage", "postage and packing", "p&p", "carriage", "delivery", "handling"),
        *("delivery charge*", "fee", "fees", "* fee", "* fees", "surcharge", "* surcharge"),
        *("discount", "fracht", "versand", "versandkosten", "porto", "frais de port"),
        *("gastos de envío", "frete", "spese di spedizione", "verzendkosten"),
    ]
    working_days: list[Weekday] = Field(default=["mon", "tue", "wed", "thu", "fri"], min_length=1)
    working_hours: str | None = None
    public_holidays: str | None = None
    holidays: list[date] = []
    stages: Stages = Stages()
    sla: list[Sla] = []
    terms: list[Terms] = []
    target: list[Target] = []
    reason: list[Reason] = USUAL_REASONS
    stock: Stock = Stock()
    sso: Sso | None = None

    @field_validator("time_zone")
    @classmethod
    def _is_a_known_zone(cls, name: str | None) -> str | None:
        if name is not None and name not in time_zones():
            raise ValueError(f"{name!r} is not a time zone such as 'Europe/Berlin'")
        return name

    @field_validator("public_holidays")
    @classmethod
    def _is_a_known_place(cls, place: str | None) -> str | None:
        if place is not None and not calendars.is_known(place):
            raise ValueError(f"{place!r} is not a country or region such as 'DE' or 'DE-BY'")
        return place

    @field_validator("working_hours")
    @classmethod
    def _are_the_hours_of_a_shift(cls, text: str | None) -> str | None:
        if text is None:
            return None
        found = re.fullmatch(rf"({TIME_OF_DAY}) ?[-–] ?({TIME_OF_DAY}|24:00)", text.strip())
        opens, closes = (time.zfill(len("08:00")) for time in found.groups()) if found else ("", "")
        if opens == closes:
            raise ValueError(
                f"{text!r} is not two different times, such as '08:00-17:00' or '22:00-06:00'"
            )
        return f"{opens}-{closes}"

    @field_validator("minutes_by_hand")
    @classmethod
    def _name_their_steps(cls, minutes: dict[str, float]) -> dict[str, float]:
        if not all(map(str.strip, minutes)):
            raise ValueError("minutes need the name of a step, or * for all steps")
        return minutes

    @field_validator("reason")
    @classmethod
    def _a_name_means_one_thing(cls, reasons: list[Reason]) -> list[Reason]:
        """Refuses reasons of one name that differ in party or excused.

        A name may come twice, to give it a second rule.
        """
        meanings: dict[str, tuple[str, bool]] = {}
        for each in reasons:
            meaning = (each.party, each.excused)
            if meanings.setdefault(each.name.lower(), meaning) != meaning:
                raise ValueError(f"the entries for {each.name!r} differ in party or excused")
        return reasons

    @field_validator("target")
    @classmethod
    def _a_measure_has_one_target(cls, targets: list[Target]) -> list[Target]:
        for (client, measure), times in Counter((t.client_id, t.measure) for t in targets).items():
            if times > 1:
                raise ValueError(f"{measure} has {times} targets for {client or 'all clients'}")
        return targets

    @model_validator(mode="after")
    def _has_one_schedule(self) -> "Settings":
        if self.refresh_at and self.refresh_every_minutes:
            raise ValueError("a schedule has either times of day or minutes, and not both")
        return self

    @property
    def zone(self) -> str:
        return self.time_zone or "UTC"

    @property
    def for_models(self) -> str:
        """The settings as JSON, with every day off, and without what no build depends on."""
        public = calendars.days(self.public_holidays) if self.public_holidays else []
        whole = self.model_copy(update={"holidays": [*self.holidays, *public]})
        return whole.model_dump_json(exclude={*SendingSettings.model_fields, "sso"})

    def facing(self, direction: Direction) -> "Settings":
        """The settings as they hold for the orders of one direction."""
        terms = [each for each in self.terms if each.direction == direction]
        if direction is Direction.OUTBOUND:
            return self.model_copy(update={"terms": terms})
        # A supplier's order is always judged on its delivery, and has no SLA to ship.
        terms = [each.model_copy(update={"on_time_basis": None}) for each in terms]
        changes = {"terms": terms, "on_time_basis": "delivery", "sla": [], "target": []}
        return self.model_copy(update=changes | {"stages": self.stages.for_inbound()})

    @property
    def working_time(self) -> str:
        """The working time in words, as in `Mon to Fri, 08:00-17:00`."""
        week = [day.capitalize() for day in get_args(Weekday)]
        days = [day for day in week if day.lower() in self.working_days]
        is_a_run = len(days) > 2 and week.index(days[-1]) - week.index(days[0]) == len(days) - 1
        named = f"{days[0]} to {days[-1]}" if is_a_run else ", ".join(days)
        holidays = ", without holidays" if self.holidays or self.public_holidays else ""
        return f"{named}, {self.working_hours or 'all day'}{holidays}"

    @property
    def judges_first_promises(self) -> bool:
        return any(each.promise == "first" for each in self.terms)

    def inbox(self, workspace: Workspace) -> Path | None:
        return (
            (workspace.root / Path(self.inbox_dir).expanduser()).resolve()
            if self.inbox_dir
            else None
        )


def load(workspace: Workspace) -> Settings:
    text = _text(workspace)
    try:
        return _parse(workspace, text, _as_key)
    except Refused as error:
        raise Refused(f"{FILE_NAME}: {error}") from error


def save(workspace: Workspace, changes: dict[str, Any]) -> None:
    """Change some top-level keys and keep the rest of the file, comments too. None unsets."""
    import tomlkit

    with workspace.state.transaction():
        document = tomlkit.parse(_text(workspace))
        for key, value in changes.items():
            if value is None:
                document.pop(key, None)
            else:
                document[key] = value
        text = tomlkit.dumps(document)
        _parse(workspace, text, _as_label)
        durable.write_text(workspace.root / FILE_NAME, text)


def change_digests(workspace: Workspace, change: Callable[[list[Digest]], list[Digest]]) -> None:
    with workspace.state.transaction():
        saved = load(workspace).digest
        if (digests := change(saved)) != saved:
            save(
                workspace,
                {"digest": [d.model_dump(exclude_defaults=True) for d in digests] or None},
            )


def _text(workspace: Workspace) -> str:
    path = workspace.root / FILE_NAME
    try:
        return path.read_text(encoding="utf-8-sig") if path.exists() else ""
    except UnicodeDecodeError as error:
        raise Refused(f"{FILE_NAME} must be saved as UTF-8.") from error


def _as_key(place: Place) -> str:
    """Names a place as the file has it, such as `terms.0.grace_days`."""
    return ".".join(map(str, place))


# pydantic's kinds of error for a number out of range.
LIMITS = {
    "less_than": "below",
    "less_than_equal": "at most",
    "greater_than": "above",
    "greater_than_equal": "at least",
}


def _as_label(place: Place) -> str:
    """Names a place for somebody who has typed into a form, such as `Terms, grace days`."""
    names = [part.replace("_pct", "").replace("_", " ") for part in place if isinstance(part, str)]
    label = ", ".join(dict.fromkeys(names))
    return (label[:1].upper() + label[1:]).replace("Sla,", "SLA,")


def _in_words(problem: ErrorDetails, name_of: Callable[[Place], str]) -> str:
    cause = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        cause = "no such setting"
    elif problem["type"] == "missing":
        cause = "this must be filled in"
    elif problem["type"] in LIMITS:
        (limit,) = problem["ctx"].values()
        cause = f"this must be {LIMITS[problem['type']]} {limit:g}"
    elif problem["type"].startswith("date_"):
        cause = f"{problem['input']!r} is not a day such as 2026-12-25"
    place = name_of(problem["loc"])
    return f"{place}: {cause}" if place else cause


def _parse(workspace: Workspace, text: str, name_of: Callable[[Place], str]) -> Settings:
    try:
        settings = Settings.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise Refused(f"this is not valid TOML: {error}") from error
    except ValidationError as error:
        problems = (_in_words(each, name_of) for each in error.errors())
        raise Refused("; ".join(problems)) from error
    inbox = settings.inbox(workspace)
    if inbox and inbox.is_relative_to(workspace.root):
        raise Refused("inbox_dir must be outside the workspace, as exports may hold personal data.")
    return settings
