"""Lets `python -m composite_index` run the command."""

from composite_index.cli import main

if __name__ == "__main__":
    main()
