"""Five odds questions, answered by Overpen and by two dice libraries."""

QUESTIONS = ("single_shot", "full_auto", "breach_and_hack", "firefight", "sweep")
LIBRARIES = ("overpen", "icepool", "dyce")
