"""Arrays, nearest neighbours and small fitted models. Nothing here knows about text."""
