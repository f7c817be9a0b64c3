"""The errors that people are meant to read."""


class StoryjudgeError(Exception):
    """Something the user can put right. The message is a whole sentence that names the cause."""


class Cancelled(StoryjudgeError):
    """The user stopped a job."""

    def __init__(self) -> None:
        super().__init__("Cancelled. Nothing was changed.")
