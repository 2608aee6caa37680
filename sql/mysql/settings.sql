-- Without those that move by themselves, or that can hold a password.
SHOW GLOBAL VARIABLES WHERE Variable_name NOT REGEXP 'gtid|timestamp|password|secret|auth|^init_|^wsrep|^report_|^group_replication'
