"""What memory keeps, and what forgetting removes."""
