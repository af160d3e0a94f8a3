"""Shadowrun at a table: characters, zones of suppression, and the combat turn."""
