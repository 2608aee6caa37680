extract(epoch FROM now() - max(started_at) FILTER (WHERE isfinite(started_at))) AS since_last_start,
extract(epoch FROM avg(finished_at - started_at) FILTER (
    WHERE finished_at BETWEEN now() - interval '30 s' AND now() AND isfinite(started_at))) AS run_time,
-- The median, which the first minutes of a slowdown do not move.
percentile_disc(0.5) WITHIN GROUP (ORDER BY date_part('epoch', finished_at - started_at)) FILTER (
    WHERE finished_at BETWEEN now() - interval '30 min' AND now() - interval '45 s'
      AND isfinite(started_at)) AS earlier_run_time,
CASE WHEN count(*) FILTER (WHERE {waited}) >= 3 THEN
    extract(epoch FROM max(started_at) FILTER (WHERE {waited}) - min(started_at) FILTER (WHERE {waited}))
        / (count(*) FILTER (WHERE {waited}) - 1) END AS usual_start_gap,
count(*) FILTER (WHERE created_at BETWEEN now() - interval '30 min' AND now() - interval '2 min')
    / greatest(extract(epoch FROM now() - interval '2 min' - min(created_at) FILTER (
        WHERE created_at BETWEEN now() - interval '30 min' AND now())), 60) AS earlier_arrival_rate,
count(*) FILTER (WHERE finished_at > now() - interval '1 min') AS finished_last_minute,
count(*) FILTER (WHERE failed AND finished_at > now() - interval '1 min') AS failed_last_minute,
count(*) FILTER (WHERE failed AND finished_at BETWEEN now() - interval '35 min' AND now() - interval '5 min')
    / 30.0 AS earlier_failures_per_minute
