"""How stock is judged, and how much of it is planned for."""

from typing import Annotated, Literal

from pydantic import Field

from workspace.setting_kinds import Section

Days = Annotated[int, Field(ge=0, le=3650, strict=True)]


class Stock(Section):
    aged_stock_threshold_days: Annotated[Days, Field(ge=1)] = 90
    lead_time_days: Days = 14
    lead_times: Literal["measured", "quoted"] = "measured"
    review_days: Days = 7
    cover_days: Days = 30
    excess_days: Annotated[Days, Field(ge=1)] = 120
    service_level_pct: float = Field(default=90.0, ge=50, le=99.9, strict=True)
    unmet_demand: Literal["lost", "backordered"] = "lost"
    transfers: bool = Field(default=True, strict=True)
    min_move_qty: int = Field(default=3, ge=1, le=10**9, strict=True)
    hubs: list[str] = []
    stock_fresh_days: Days | None = None
    row_drift_pct: float = Field(default=20, ge=0, allow_inf_nan=False, strict=True)
