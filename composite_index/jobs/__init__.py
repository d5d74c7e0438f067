"""The six jobs, from options to outcome. The command line and the Python API both run these."""
