"""Commands that make, list, compare and write out benchmark releases."""

from pathlib import Path
from typing import Annotated

import typer

from inspector.cli import common

app = typer.Typer()
_release = typer.Typer(help="Freeze the gold labels as a benchmark, and share it.", no_args_is_help=True)
app.add_typer(_release, name="release")

Name = Annotated[str, typer.Argument(metavar="NAME")]


@_release.command()
def make(name: Name, workspace: common.WorkspaceOption = None) -> None:
    """Freeze the gold labels under a new name, and print the data card."""
    from inspector.service.releases import freeze

    with common.opened(workspace) as opened:
        name = freeze(opened, name, common.user_name()).name
    card(name, workspace)


@_release.command("list")
def list_(workspace: common.WorkspaceOption = None) -> None:
    """List the releases as they are now."""
    from inspector.service.releases import contents, hash_of, listed

    rows = []
    with common.opened(workspace, or_empty=True) as opened:
        for release in listed(opened):
            now = contents(opened, release)
            hash = hash_of(opened, now)
            forgotten = "nothing" if hash == release.hash else "something"
            rows.append((release.name, release.time[:10], *now.counts().values(), hash, forgotten))
    common.print_table(["Name", "Frozen", "People", "Conversations", "Messages", "Spans", "Hash", "Forgotten"], rows)
    if not rows:
        common.say("There is no release yet; make one with `inspector release make v1`.")


@_release.command()
def card(name: Name, workspace: common.WorkspaceOption = None) -> None:
    """Print a release's data card, in Markdown."""
    from inspector.labels import card
    from inspector.service import releases

    with common.opened(workspace) as opened:
        release = releases.find(opened, name)
        now = releases.contents(opened, release)
        print(card.card(release, releases.hash_of(opened, now), card.census(now)), end="")


@_release.command()
def diff(
    old: Annotated[str, typer.Argument(metavar="OLD")],
    new: Annotated[str, typer.Argument(metavar="[NEW]", help="Else the gold labels as they are now.")] = "",
    workspace: common.WorkspaceOption = None,
) -> None:
    """Show how two releases differ."""
    from inspector.labels.card import difference
    from inspector.service.releases import contents, find

    with common.opened(workspace) as opened:
        found = difference(contents(opened, find(opened, old)), contents(opened, find(opened, new) if new else None))
    print(f"Messages: {found.added:,} added, {found.removed:,} removed, {len(found.changes):,} relabelled.")
    for type, count in found.types.items():
        print(f"{type}: {count:+,}")
    for change in found.changes:
        for sign, spans in ("-", change.removed), ("+", change.added):
            for span in spans:
                print(f"{sign} message {change.message.id}, {span.start}-{span.end}: {span.type}, {span.level}")


@_release.command()
def export(
    name: Name,
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The zip file to write.")],
    format: Annotated[str, typer.Option("--format", metavar="bench|label-studio|doccano|spacy|parquet")] = "bench",
    fakes: Annotated[bool, typer.Option("--fakes", help="Swap every private value for a fake.")] = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Write a release as a zip, with a file for each split and the data card."""
    from inspector.core.text import counted
    from inspector.labels.releases import by_type
    from inspector.service.export import export_release

    with common.opened(workspace) as opened:
        _, data, left = export_release(opened, name, format, fakes=fakes)
    common.write(data, out)
    if left:
        types = ", ".join(f"{type}: {count:,}" for type, count in by_type(left).items())
        common.say(
            f"Real values are left in {counted(len(left), 'message')} ({types}). The zip's README.md says where;"
            " label them and make a new release before you share it."
        )
    common.say("What nobody labelled is unchanged; read it before you share it." if fakes else "It holds real values.")
