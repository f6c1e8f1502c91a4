-- One row per feed and import that speaks for it.
-- model: global, view
-- key: feed_no, import_no
select feed_no, unnest(import_nos) as import_no from stg_feeds
