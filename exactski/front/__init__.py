"""Front ends: the Python calls, the command line, and all that they write."""
