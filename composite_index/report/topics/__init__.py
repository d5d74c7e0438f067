"""What the reports say. Each function describes one section, or the same facts for JSON."""
