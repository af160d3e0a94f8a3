"""The web app and the HTTP API. They parse, call and present, and hold no rule.

`pages/` has the routes of each page and `api/` those of the API. `forms/` has what every form is made of.
`asgi.py` answers the routes for `overpen serve`, and `in_browser.py` answers them for the static site.
"""
