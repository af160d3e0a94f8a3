"""What every form is made of: its controls, what it sends, its odds and its real dice."""
