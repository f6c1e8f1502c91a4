"""What the sections of the settings share."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

TIME_OF_DAY = r"(?:[01]?\d|2[0-3]):[0-5]\d"
Amount = Annotated[float, Field(ge=0, le=1e9, strict=True)]
Weekday = Literal["mon", "tue", "wed", "thu", "fri", "sat", "sun"]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


def _time_of_day(text: str) -> str:
    if not re.fullmatch(TIME_OF_DAY, text):
        raise ValueError(f"{text!r} is not a time of day such as '14:00'")
    return text


TimeOfDay = Annotated[str, AfterValidator(_time_of_day)]
