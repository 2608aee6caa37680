SELECT {id} AS qs_id, {queue} AS qs_queue, {kind} AS qs_kind, {state} AS qs_state, {status} AS qs_status,
       {attempts} AS qs_attempts, {error} AS qs_error, {age} AS qs_age, {due_age} AS qs_due_age,
       {started_age} AS qs_started_age, {finished_age} AS qs_finished_age, {worker} AS qs_worker, {payload} AS qs_payload
FROM {table} WHERE {job}
