"""Results, reports and charts. Each table is described once, and then rendered in every format."""
