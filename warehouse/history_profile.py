"""The users, steps and messages of the whole order history, the commonest first."""

from dataclasses import dataclass
from functools import lru_cache

from warehouse.filter_values import MOST_VALUES
from warehouse.gateway import Gateway


@dataclass(frozen=True)
class UserProfile:
    name: str
    # Whether the files or the settings give all of the user's events to the system.
    is_known_system: bool
    # The events whose origin only the user can tell, and how many of those were before 6:00.
    open_events: int
    night_events: int
    # The hours of the day, of 24, in which there were any.
    hours_of_day: int


@dataclass(frozen=True)
class StepProfile:
    name: str
    # What it means by the stages setting, and whether it reaches the stage shipped in any way.
    meaning: str | None
    is_shipped: bool
    is_routine: bool
    # The events that are a person's, or would be if their user is no system.
    times_by_hand: int
    # The share of all orders with a history in which a person took the step.
    share_by_hand: float
    orders: int


@lru_cache(maxsize=20)
def users(gateway: Gateway) -> list[UserProfile]:
    rows = gateway.query(f"""
        select user_id, bool_and(origin = 'System' and origin_basis <> 'message'),
            count(hour_of_day), count(*) filter (hour_of_day < 6), count(distinct hour_of_day)
        from (
            select *, case when origin_basis in ('none', 'named_user') then hour(event_at) end
                as hour_of_day
            from int_events where user_id is not null)
        group by user_id order by count(*) desc, user_id limit {MOST_VALUES}""")
    return [UserProfile(*row) for row in rows.fetchall()]


@lru_cache(maxsize=20)
def steps(gateway: Gateway, systems: tuple[str, ...]) -> list[StepProfile]:
    """Profiles the steps as if these users, and no further ones, were systems."""
    rows = gateway.query(
        f"""with events as (
            select *, (origin = 'Manual' or (origin = 'Unknown' and user_id is not null))
                and not list_contains(getvariable('systems')::varchar[], coalesce(user_id, ''))
                as is_by_hand
            from int_events),
        meanings as (select state, min(meaning) as meaning from stg_words group by state)
        select state, meaning, coalesce(bool_or(stage_no = stage_number('shipped')), false),
            bool_or(is_routine), count(*) filter (is_by_hand) as times_by_hand,
            count(distinct order_key) filter (is_by_hand and not is_note)
                / (select count(*) from int_order_events),
            count(distinct order_key) as orders
        from events left join meanings using (state)
        group by state, meaning
        order by times_by_hand desc, orders desc, state limit {MOST_VALUES}""",
        {"systems": list(systems)},
    )
    return [StepProfile(*row) for row in rows.fetchall()]


@lru_cache(maxsize=20)
def messages(gateway: Gateway) -> list[str]:
    """The messages of the events that count as a person's."""
    rows = gateway.query(f"""
        select message from int_events where origin = 'Manual' and message is not null
        group by message order by count(*) desc, message limit {MOST_VALUES}""")
    return [message for (message,) in rows.fetchall()]
