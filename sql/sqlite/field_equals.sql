-- A long number is compared as it is written, since json_extract() would round it.
(CASE WHEN NOT json_valid({payload_text}) THEN false
      WHEN json_type({payload_text}, {path}) = 'text' THEN json_extract({payload_text}, {path}) = {text}
      WHEN {number} IS NOT NULL AND json_type({payload_text}, {path}) IN ('integer', 'real') THEN json_extract({payload_text}, {path}) = {number}
      ELSE ({payload_text} -> {path}) = {literal} END)
