"""MemArena: six kinds of question put to each person's memory, by backend, with and without the disclosure gate."""
