"""Places that come more than once: for each period, for each indicator or group, or by a slip."""
