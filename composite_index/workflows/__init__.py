"""One function for each command, with every guard. The command line and the Python API both run these.

`run.start_run` checks a request, the command's own function works it out, and `publishing.publish` writes it.
"""
