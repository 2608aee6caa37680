UPDATE inbox_entries SET status = 'acked' WHERE id = ANY ($1::bigint[])
