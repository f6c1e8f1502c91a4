-- Service by line, for products, categories and anything else that a line has.
select
    segment,
    count(*) as lines,
    rate(got_enough) as line_fill_pct,
    100 - pct(sum(units_short), sum(greatest(units_ordered, 0)) filter (units_short is not null))
        as unit_fill_pct,
    on_time_rate(line_outcome) as line_on_time_pct,
    rate(is_line_otif) as line_otif_pct,
    sum(units_short) as units_short,
    count(*) filter (is_not_on_time(line_outcome) or not got_enough) as lines_missed
from selected
where is_in_service
group by segment
