-- warning: The latest count has far more or fewer rows than the one before, so one may be partial
-- needs: src_stock_snapshot
with compared as (
    select
        *,
        lag(positions)
            over (partition by organization_id order by snapshot_date)
            as positions_before
    from int_stock_days
    qualify snapshot_date = max(snapshot_date) over (partition by organization_id)
)

select
    concat_ws(
        ' for ', positions || ' rows after ' || positions_before,
        nullif(organization_id, 'default')
    ) as example
from compared
cross join set_stock
where pct(abs(positions - positions_before), positions_before) > row_drift_pct
