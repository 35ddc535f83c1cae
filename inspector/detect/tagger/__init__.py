"""The neural tagger: a small multilingual encoder that marks private spans. See docs/tagger.md."""
