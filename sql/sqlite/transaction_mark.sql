SELECT file_change_counter()
