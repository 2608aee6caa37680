UPDATE {schema}.bam SET status = 'failed', completed_on = now(), error = $1
WHERE command = {command} AND version = {version} AND status = 'in_progress'
