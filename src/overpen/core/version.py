"""The one place that gives the version."""

VERSION = "1.1.0"
