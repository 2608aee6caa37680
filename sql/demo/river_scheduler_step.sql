SAVEPOINT job; UPDATE river_job SET attempt = 0 WHERE id = {id}; RELEASE SAVEPOINT job
