SELECT @queuescope_session
