-- The server ends the session, with its locks, 10 s after its client falls silent. The lock names it for as long as it lives.
SET SESSION wait_timeout = 10, net_read_timeout = 10, net_write_timeout = 10, @queuescope_session = {name};
DO get_lock(@queuescope_session, 0)
