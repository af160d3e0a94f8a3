"""The Table page. Its routes are in `play.py`, `edits.py` and `tables.py`.

The form sends a `Draft` of a move. Its `Preview` has the choices that are left, and the move's controls.
"""
