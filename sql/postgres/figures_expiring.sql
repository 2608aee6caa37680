count(*) FILTER (WHERE due <= now() AND expires_at < now() + interval '1 h') AS expiring,
extract(epoch FROM min(expires_at) FILTER (WHERE due <= now() AND isfinite(expires_at)) - now()) AS first_expiry
