"""Who may hear what: worked out from the memory, the asker and the time, before any question is read."""
