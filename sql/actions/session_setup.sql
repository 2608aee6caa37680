-- The action's session is its own, so session settings are safe here. Each is set where the server's version has it.
-- With the connection check, the server stops a statement whose client has been killed, or cut off as the keepalives show.
-- The styles make saved values read back the same in any session.
SELECT set_config(name, wanted, false)
FROM (VALUES ('transaction_timeout', '0'), ('statement_timeout', '0'), ('lock_timeout', '0'), ('idle_session_timeout', '0'),
             ('idle_in_transaction_session_timeout', '10000'), ('client_connection_check_interval', '250'),
             ('tcp_keepalives_idle', '4'), ('tcp_keepalives_interval', '2'), ('tcp_keepalives_count', '3'), ('tcp_user_timeout', '10000'),
             ('DateStyle', 'ISO'), ('IntervalStyle', 'postgres'), ('extra_float_digits', '3')) s (name, wanted)
WHERE current_setting(name, true) IS NOT NULL
