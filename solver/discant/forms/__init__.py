"""The long-range form of a piece: its length, its repeated spans and its phrase ends."""
