UPDATE {schema}.bam SET status = 'completed', completed_on = now(), error = NULL
WHERE command = {command} AND version = {version} AND status = 'in_progress'
