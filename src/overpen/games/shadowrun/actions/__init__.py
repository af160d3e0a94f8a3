"""Each action's declaration: its wording, what it draws from pieces, and what it leaves on them."""
