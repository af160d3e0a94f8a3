"""What the user keeps between commands: gear, rule sets and the 'Mech catalogue."""
