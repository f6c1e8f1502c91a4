"""What is promised to clients, how it is judged, and the reasons for a miss."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints, field_validator

from workspace.setting_kinds import Amount, Section, TimeOfDay

DaysOfLeeway = Annotated[int, Field(ge=0, le=365, strict=True)]
Basis = Literal["ship", "delivery"]
Party = Literal["us", "client", "carrier", "supplier", "other"]
Target = Annotated[float, Field(ge=0, le=100, strict=True)]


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
    fine_pct: Target | None = None
    fine_per_order: Amount | None = None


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
