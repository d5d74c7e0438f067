"""Result files, and how they are published safely."""
