-- Jobs that were there at the last exact count, and have been started since.
count(*) FILTER (WHERE started_at > {since} AND created_at <= {since}) AS taken
