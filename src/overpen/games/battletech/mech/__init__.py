"""A 'Mech: its design, its equipment, and what has happened to it."""
