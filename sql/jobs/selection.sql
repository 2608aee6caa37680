SELECT {id} AS qs_id, {queue} AS qs_queue, {kind} AS qs_kind, {state} AS qs_state, {error} AS qs_error,
       {held} AS qs_held, {bytes} AS qs_bytes, {payload} AS qs_payload
FROM {from} WHERE {where}
