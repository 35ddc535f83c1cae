"""The parameter path: a language model that is taught a workspace's facts, and unlearns those that are forgotten."""
