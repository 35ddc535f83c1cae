"""What every other package builds on: plain data, text matching, errors, progress and the endpoint client."""
