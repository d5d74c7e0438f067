"""Reports and charts. Each section is described once, and then rendered in every format."""
