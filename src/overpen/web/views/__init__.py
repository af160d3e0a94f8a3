"""Turns what the lower floors give into HTML. Worker processes import this, so it never imports Litestar."""
