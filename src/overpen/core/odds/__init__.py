"""Questions about an action, and their odds: exact if the budget allows, and otherwise estimated."""
