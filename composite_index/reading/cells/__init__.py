"""What the text of a cell means: a number in some notation, a missing value or a word."""
