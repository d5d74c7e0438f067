"""One module for each kind of file. Each gives a sheet, and none decides what its columns mean."""
