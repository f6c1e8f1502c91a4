"""What is promised to clients, how it is judged, and the reasons for a miss."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints, field_validator, model_validator

from workspace.setting_kinds import Amount, Section, TimeOfDay

DaysOfLeeway = Annotated[int, Field(ge=0, le=365, strict=True)]
Basis = Literal["ship", "delivery"]
Party = Literal["us", "client", "carrier", "supplier", "other"]
Percent = Annotated[float, Field(ge=0, le=100, strict=True)]
TargetMeasure = Literal[
    "otif_pct",
    "on_time_pct",
    "in_full_pct",
    "unit_fill_pct",
    "line_accuracy_pct",
    "put_away_pct",
    "returns_processed_pct",
]
# These are the share that is done within some hours of arriving.
TIMED_MEASURES = ("put_away_pct", "returns_processed_pct")
Currency = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, min_length=1)]


class Sla(Section):
    client_id: str | None = None
    site_id: str | None = None
    service_level: str | None = None
    ship_within_days: int = Field(ge=0, le=365, strict=True)
    cut_off: TimeOfDay | None = None


class Terms(Section):
    direction: Literal["outbound", "inbound"] = "outbound"
    client_id: str | None = None
    supplier_id: str | None = None
    order_type: str | None = None
    service_level: str | None = None
    on_time_basis: Basis | None = None
    promise: Literal["latest", "first"] = "latest"
    grace_days: DaysOfLeeway = 0
    early_days: DaysOfLeeway | None = None
    short_pct: float = Field(default=0, ge=0, lt=100, strict=True)
    fine_pct: Percent | None = None
    fine_per_order: Amount | None = None


class Target(Section):
    client_id: str | None = None
    measure: TargetMeasure
    target_pct: Percent
    within_hours: float | None = Field(default=None, gt=0, le=24 * 365, strict=True)
    credit_per_point: Amount | None = None
    credit_cap: Amount | None = None
    currency: Currency | None = None

    @model_validator(mode="after")
    def _is_complete(self) -> "Target":
        if self.measure in TIMED_MEASURES and self.within_hours is None:
            raise ValueError("a target for put-away or returns needs its hours (within_hours)")
        if self.measure not in TIMED_MEASURES and self.within_hours is not None:
            raise ValueError("only a target for put-away or returns has hours (within_hours)")
        if self.credit_cap is not None and self.credit_per_point is None:
            raise ValueError("a cap needs a credit for each point (credit_per_point)")
        return self


class Reason(Section):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
    party: Party = "other"
    excused: bool = Field(default=False, strict=True)
    when_state: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)] | None = None
    when_left_on_time: bool = Field(default=False, strict=True)

    @field_validator("name")
    @classmethod
    def _is_not_the_word_for_none(cls, name: str) -> str:
        if name.lower() == "unknown":
            raise ValueError("'unknown' is what a miss without a reason has")
        return name


# Something to start from. Nothing is excused unless somebody says so.
USUAL_REASONS = [
    Reason(name="Warehouse delay", party="us"),
    Reason(name="Picking error", party="us"),
    Reason(name="Client's request", party="client"),
    Reason(name="Carrier delay", party="carrier"),
    Reason(name="Supplier delay", party="supplier"),
    Reason(name="Other"),
]
