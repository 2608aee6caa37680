SELECT file_inode()
