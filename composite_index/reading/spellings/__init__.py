"""Which spellings are of one place, and which only look so."""
