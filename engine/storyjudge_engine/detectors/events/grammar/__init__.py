"""The machinery that a language pack drives. Nothing here knows any one language."""
