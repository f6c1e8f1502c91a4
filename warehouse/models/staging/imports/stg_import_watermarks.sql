-- One row per feed and import: its latest time that is no outlier, in the future or since
-- corrected.
-- model: global, view
-- key: feed_no, import_no
with times as (
    select
        import_no,
        moment,
        if(
            latest_no > import_no and moment > coalesce(last_at, '-infinity'),
            latest_no,
            null
        ) as corrected_in
    from stg_import_times
    left join stg_end_orders using (company_id, order_id)
)

select
    files.feed_no,
    files.import_no,
    max(times.moment) as watermark
from stg_feed_imports as files
inner join times on files.import_no = times.import_no
left join stg_outlier_limits as limits on files.feed_no = limits.feed_no
-- A correction in another client's own file must not move this one's Now.
anti join stg_feed_imports as corrections
    on files.feed_no = corrections.feed_no and times.corrected_in = corrections.import_no
where (times.moment > limits.outlier_after) is not true
group by all
