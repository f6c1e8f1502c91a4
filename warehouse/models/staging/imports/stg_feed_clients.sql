-- One row per client within a company, with its feed.
-- model: global, view
-- key: client_key
select feed_no, company_id, unnest(clients, recursive := true) as client from stg_feeds
