"""From judgments to gold: rulings on disputes, and a gold's versions."""
