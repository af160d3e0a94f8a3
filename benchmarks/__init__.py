"""Overpen beside its peers, as ratios. Run `python bootstrap.py bench`."""
