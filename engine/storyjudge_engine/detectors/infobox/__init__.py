"""The people, places, organisations and concepts of one event."""
