"""A simulated world in MemArena's layout, after the paper's MASim: people, their days, their talk, and questions."""
