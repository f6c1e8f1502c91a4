-- One row per entry of the reasons, numbered in the order of the settings. Entries may share a
-- name.
-- model: global, stored
-- key: reason_no
select
    reason_no,
    reason ->> 'name' as miss_reason,
    reason ->> 'party' as party,
    (reason ->> 'excused')::boolean as is_excused,
    plain_pattern(reason ->> 'when_state') as state_pattern,
    (reason ->> 'when_left_on_time')::boolean as needs_leaving_on_time
from settings
cross join unnest((document -> 'reason')::json[]) with ordinality as listed (reason, reason_no)
