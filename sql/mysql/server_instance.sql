-- These bits hold the second in which the server started.
SELECT concat(uuid_short() >> 24, ' ', @@datadir)
