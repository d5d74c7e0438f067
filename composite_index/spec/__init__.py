"""What the user asked for: typed options, config files, and the specification of an index."""
