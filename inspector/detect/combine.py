def combine(conversation, kept):
    return kept
