"""A run in words."""

from storyjudge.store.collections import Collection


def settings_text(run: Collection) -> str:
    """The settings in which a run differs from today's defaults, and the GeoNames files that it used."""
    from storyjudge_engine.registry import DETECTORS  # Start-up does not need pydantic.

    if (detector := DETECTORS.get(run.provenance.detector)) is None:
        return ""
    changed = ", ".join(f"{name}={value}" for name, value in detector.changed(run.provenance.settings).items())
    files = run.provenance.findings.get("geonames")
    return (changed or "defaults") + (f"; GeoNames: {', '.join(files)}" if files else "")
