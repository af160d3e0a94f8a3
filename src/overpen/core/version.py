"""The one place that gives the version."""

VERSION = "1.0.0"
