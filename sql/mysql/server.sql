SELECT version() AS version, concat(@@hostname, ':', @@port) AS host, CAST(@@read_only AS CHAR) AS read_only,
       current_user() AS account
