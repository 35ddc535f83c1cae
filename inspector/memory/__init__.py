"""What memory keeps of a message: statements, and the graph of episodes, facts, entities and reflections."""
