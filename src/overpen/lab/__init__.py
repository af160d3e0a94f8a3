"""The designer's tools: comparisons, studies and charts."""
