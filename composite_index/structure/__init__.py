"""What a table is. A ranking compares places that don't contain each other, once each, on things that measure them.

Where the evidence is clear, the table is put right, with a warning. Where it is doubtful, the run stops.
"""
