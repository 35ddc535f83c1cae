"""Memory Privacy Inspector."""
