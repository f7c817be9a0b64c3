"""The colours of a chart's series, for light and for dark paper."""

LIGHT_SERIES = ("#2563c9", "#d9822b", "#2e9470", "#9a5bb5", "#c2453d", "#6b7686")
DARK_SERIES = ("#6ea3f7", "#f0a35a", "#55c19b", "#c08fd8", "#ee7d76", "#9aa5b5")
