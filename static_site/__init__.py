"""Building the static site: Overpen as files that any web host can serve, to run wholly in a browser."""
