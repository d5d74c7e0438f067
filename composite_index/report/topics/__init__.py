"""What the reports say. Each function works out one section's facts once, for its text, its JSON and its charts."""
