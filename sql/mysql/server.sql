SELECT version(), concat(@@hostname, ':', @@port), CAST(@@read_only AS CHAR)
