-- Over a column `stuck_at`, which only running rows have.
count(*) FILTER (WHERE stuck_at < now()) AS stuck,
extract(epoch FROM now() - min(stuck_at) FILTER (WHERE isfinite(stuck_at))) AS longest_overdue,
extract(epoch FROM min(stuck_at) FILTER (WHERE stuck_at >= now() AND isfinite(stuck_at)) - now()) AS next_stuck
