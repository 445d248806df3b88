"""MusicXML, and what comes by way of it: MuseScore files and music21 streams."""
