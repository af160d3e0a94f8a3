"""A module of routes for each page. Beside it is whatever only that page needs."""
