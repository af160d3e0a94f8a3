"""The web app and the HTTP API: they parse, call and present, and hold no rule."""
