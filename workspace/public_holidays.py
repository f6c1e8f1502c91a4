"""The public holidays of a country or one of its regions, such as `DE` or `DE-BY`."""

import warnings
from collections.abc import Iterable
from datetime import date
from functools import cache

# Fixed, so that a new year changes no build.
YEARS = range(1990, 2061)


@cache
def places() -> dict[str, str]:
    """Returns every country and region by its code, each with its name."""
    # Imported here, so that a workspace without public holidays does not wait for it.
    import holidays
    from holidays.registry import COUNTRIES

    found = {}
    for key, (_, code, *_) in COUNTRIES.items():
        country = key.replace("_", " ").title().replace(" And ", " and ").replace(" Of ", " of ")
        found[code] = country
        for region, names in holidays.country_holidays(code).get_subdivision_aliases().items():
            found[f"{code}-{region}"] = f"{country}: {max(names, key=len, default=region)}"
    return found


def named(place: str, years: Iterable[int]) -> dict[date, str]:
    """Returns a place's holidays in these years, each with its name."""
    import holidays

    country, _, region = place.partition("-")
    # It warns of each year that a country's calendar does not reach.
    with warnings.catch_warnings(action="ignore"):
        found = holidays.country_holidays(country, region or None, years, language="en_US")
    return dict(sorted(found.items()))


@cache
def days(place: str) -> list[date]:
    return list(named(place, YEARS))
