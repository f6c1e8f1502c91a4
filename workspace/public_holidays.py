"""The public holidays of a country or one of its regions, such as `DE` or `DE-BY`."""

import warnings
from collections.abc import Iterable
from datetime import date
from functools import cache

# Fixed, so that a new year changes no build.
YEARS = range(1990, 2061)


def places() -> dict[str, str]:
    """Returns every country and region by its code, each with its name."""
    return {code: name for country in _countries() for code, name in _places_in(country).items()}


@cache
def _countries() -> dict[str, str]:
    # Imported here, so that a workspace without public holidays does not wait for it.
    from holidays.registry import COUNTRIES

    return {
        code: key.replace("_", " ").title().replace(" And ", " and ").replace(" Of ", " of ")
        for key, (_, code, *_) in COUNTRIES.items()
    }


def is_known(place: str) -> bool:
    """Whether `places` has this code. It loads only that country's calendar."""
    country = place.partition("-")[0]
    return country in _countries() and place in _places_in(country)


@cache
def _places_in(country: str) -> dict[str, str]:
    import holidays

    name = _countries()[country]
    regions = holidays.country_holidays(country).get_subdivision_aliases()
    return {country: name} | {
        f"{country}-{region}": f"{name}: {max(names, key=len, default=region)}"
        for region, names in regions.items()
    }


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
