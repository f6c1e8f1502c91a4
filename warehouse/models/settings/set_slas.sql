-- One row per SLA, numbered in the order of the settings.
-- model: global, stored
-- key: sla_no
with listed as (
    select
        unnest((document -> 'sla')::json[]) as sla,
        generate_subscripts((document -> 'sla')::json[], 1) as sla_no
    from settings
)

select
    sla_no,
    sla ->> 'client_id' as client_id,
    sla ->> 'site_id' as site_id,
    sla ->> 'service_level' as service_level,
    (sla ->> 'ship_within_days')::integer as ship_within_days,
    ((sla ->> 'cut_off') || ':00')::time as cut_off
from listed
