"""How far judges agree."""
