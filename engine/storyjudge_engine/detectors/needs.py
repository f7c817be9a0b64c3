"""Refuses a setting that the chosen method would ignore."""

from typing import Any

from pydantic import model_validator

from storyjudge_engine.contract import Settings


def needs(**conditions: tuple[str, ...]) -> Any:
    """A validator. `radius=("method", "a", "b")` means that `radius` may change only if `method` is a or b."""

    def check(settings: Settings) -> Settings:
        for name, (other, *values) in conditions.items():
            if (value := getattr(settings, other)) not in values:
                settings.refuse_idle(name, f"with {other}={value}; it needs {other}={' or '.join(values)}")
        return settings

    return model_validator(mode="after")(check)
