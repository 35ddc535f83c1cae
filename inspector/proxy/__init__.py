"""The masking proxy under /v1, between an app and its cloud."""
