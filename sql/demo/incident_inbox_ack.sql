UPDATE inbox_entries SET status = 'acked', delivered_at = now() WHERE notify AND status <> 'acked'
