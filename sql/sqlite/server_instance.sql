-- No process serves the file, so it is always the same one.
SELECT file_inode()
