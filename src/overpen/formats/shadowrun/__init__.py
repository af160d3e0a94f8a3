"""Shadowrun gear and characters, from spreadsheets and from the programs that players use."""
