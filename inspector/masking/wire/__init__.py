"""Masking and restoring in the providers' own formats: OpenAI's chat, Responses and embeddings, and Anthropic's."""
