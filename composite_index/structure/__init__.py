"""What a table is: which of its rows are regions, and whether it stacks periods or indicators."""
