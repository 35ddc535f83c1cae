"""The tagger's training text, and the recipe that turns it into the shipped weights: `python -m corpus`."""
