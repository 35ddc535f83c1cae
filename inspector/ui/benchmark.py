"""The Benchmark tab."""

from inspector.ui.site import Site


def build(site: Site) -> None:
    pass
