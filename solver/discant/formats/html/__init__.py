"""Offline pages with engraved scores and playback."""
