"""Commands about the store that an assistant really uses, in any registered memory system."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inspector.cli import common
from inspector.cli.listings import print_checks, print_listing
from inspector.cli.relay import relayed
from inspector.core.errors import InputError, at_place
from inspector.core.text import counted
from inspector.systems import settings as configurations
from inspector.systems.registry import SYSTEMS

if TYPE_CHECKING:
    from inspector.core.taxonomy import Policy
    from inspector.service.inspection import Inspection

app = typer.Typer()
_store = typer.Typer(help="Inspect a memory store that we did not write, and forget there.", no_args_is_help=True)
app.add_typer(_store, name="store")

Name = Annotated[str, typer.Argument(metavar="NAME", help="The store's name.")]
Owner = Annotated[str, typer.Option(metavar="NAME", help="The workspace's owner whose memory the user is.")]
_SHOWN = 20
_EMPTY = "The store holds nothing under this configuration. If it should, check its namespace, collection or paths."


def _read(config: Path) -> configurations.Settings:
    try:
        return configurations.parse(config.read_text("utf-8"))
    except OSError as error:
        raise InputError(f"{config}: {str(error.strerror).lower()}; check the path.") from None
    except UnicodeDecodeError:
        raise InputError(f"{config}: this is not UTF-8 text; save the file as UTF-8.") from None
    except InputError as error:
        raise at_place(config, InputError(error.sentence.removesuffix("."))) from None


@_store.command()
def connect(
    system: Annotated[
        str, typer.Argument(metavar="SYSTEM", help=f"One of {', '.join(SYSTEMS.built_in)}, or a plugin.")
    ],
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Its configuration, in JSON or TOML.")] = None,
    setting: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="One setting; a key as env:VARIABLE.")
    ] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="What to call it; else my-SYSTEM.")] = "",
    user: Annotated[list[str] | None, typer.Option("--user", metavar="USER", help="Choose this user.")] = None,
    owner: Owner = "",
    allow_changes: Annotated[
        bool, typer.Option("--allow-changes", help="Let forgetting erase there, and `send --store` write.")
    ] = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Connect a store, read-only unless changes are allowed. Connecting it again changes its configuration."""
    from inspector.service import stores
    from inspector.service.owners import owner_named

    SYSTEMS.check(system)
    settings = configurations.assigned(_read(config) if config else {}, setting or ())
    with common.opened(workspace, create=True) as opened:
        owner_id = owner_named(opened, owner) if owner else 0
        made, users = stores.connect(
            opened, system, settings, name, allow_changes=allow_changes, users=user or (), owner_id=owner_id
        )
    access = "with changes allowed" if allow_changes else "read-only"
    print(f"Connected {made.title}, {access}: {counted(len(users), 'user')}, {made.chosen:,} chosen.")
    if not users:
        common.say(_EMPTY)
    elif not made.chosen:
        common.say(f"Forgetting looks only at chosen users; see `inspector store users {made.name}`, then `choose`.")


@_store.command("list")
@relayed
def list_stores(as_json: common.JsonOption = False, workspace: common.WorkspaceOption = None) -> None:
    """List the connected stores, without opening them."""
    from inspector.service.stores import summaries

    with common.opened(workspace, or_empty=True) as opened:
        found = summaries(opened)
    if as_json:
        common.print_json(list(map(asdict, found)))
    elif found:
        rows = [(s.name, s.system, "allowed" if s.allows_changes else "read-only", s.chosen, s.pending) for s in found]
        common.print_table(["name", "system", "changes", "chosen users", "pending steps"], rows)
    else:
        common.say("No store is connected; add one with `inspector store connect`.")


@_store.command()
@relayed
def users(name: Name, as_json: common.JsonOption = False, workspace: common.WorkspaceOption = None) -> None:
    """List a store's users. The chosen ones are ticked."""
    from inspector.service.stores import users_of

    with common.opened(workspace) as opened:
        found = users_of(opened, name)
    if as_json:
        common.print_json([{"user": each.name, "chosen": each.owner is not None} for each in found])
    for each in () if as_json else found:
        print(f"[{' ' if each.owner is None else 'x'}] {str(each.name)!r}")
    if not found:
        common.say(_EMPTY)


@_store.command()
@relayed
def choose(
    name: Name,
    user: Annotated[str, typer.Argument(metavar="USER", help="As the store calls them.")],
    owner: Owner = "",
    undo: Annotated[bool, typer.Option("--undo", help="Leave that user alone from now on.")] = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Have the review report and forgetting cover one of a store's users."""
    from inspector.service import stores
    from inspector.service.owners import owner_named

    with common.opened(workspace) as opened:
        stores.choose(opened, name, user, None if undo else owner_named(opened, owner) if owner else 0)
    print("That user is no longer chosen." if undo else "The report and forgetting now cover that user.")


@_store.command()
@relayed
def allow(
    name: Name,
    undo: Annotated[bool, typer.Option("--undo", help="Make it read-only again.")] = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Allow changes to a store that was connected read-only."""
    from inspector.service.stores import allow_changes

    with common.opened(workspace) as opened:
        allow_changes(opened, name, not undo)
    print(f"{name} is read-only." if undo else f"Forgetting may now erase in {name}, and `send --store` write there.")


@_store.command()
@relayed
def inspect(
    name: Name,
    user: Annotated[
        list[str] | None, typer.Option("--user", metavar="USER", help="Else the chosen users, or the only one.")
    ] = None,
    level: common.LevelOption = None,
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
    label_map: common.LabelMapOption = None,
    endpoint: common.EndpointOption = "",
    allow_remote: common.AllowRemoteOption = False,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Show what a store holds of a user: spans by level, private text in clear, and its graph. Nothing is changed."""
    from inspector.service import inspection
    from inspector.service.stores import users_of

    with common.opened(workspace) as opened, common.reporting("Inspecting") as report:
        policy, every = opened.policy.at(level), [] if user else users_of(opened, name)
        if not (wanted := user or [each.key for each in every if each.owner is not None or len(every) == 1]):
            raise InputError(f"No user is chosen; name one with --user, as `inspector store users {name}` lists them.")
        finder = common.chosen_detector(detector, model, label_map, endpoint, allow_remote, opened)
        found = [inspection.inspect(opened, name, each, finder, report) for each in wanted]
    if as_json:
        common.print_json([_record(each, policy) for each in found])
    for each in () if as_json else found:
        _print(each, policy)
    common.refuse_unanalysed(sum(each.unanalysed for each in found), finder)


def _record(found: "Inspection", policy: "Policy") -> dict[str, object]:
    items = [
        {"id": each.item.id, "place": each.item.place or "memory", "text": each.text, "forgotten": each.forgotten}
        | {"spans": [{"start": s.start, "end": s.end, "type": s.type, "level": s.level} for s in each.spans or ()]}
        for each in found.scanned
    ]
    nodes = (data["node"] for _, data in found.graph.nodes(data=True))
    return {
        "store": found.title,
        "user": found.user,
        "levels": {level: {"memories": memories, "traces": traces} for level, memories, traces in found.levels},
        "in_clear": list(map(asdict, found.in_clear(policy))),
        "items": items,
        "graph": {
            "nodes": [{"id": node.id, "kind": node.kind, "text": node.text, "level": node.level} for node in nodes],
            "links": [{"source": a, "target": b, **link} for a, b, link in found.graph.edges(data=True)],
        },
        "unchecked": found.unchecked,
    }


def _print(found: "Inspection", policy: "Policy") -> None:
    places = ", ".join(f"{place or 'memories'} {count:,}" for place, count in found.places.items())
    print(f"{found.title}, user {str(found.user)!r}: {places or 'nothing'}.")
    common.print_table(["level", "spans in memories", "in traces"], found.levels)
    clear, graph = found.in_clear(policy), found.graph
    print(f"Private values in clear, at {policy.level} and above: {len(clear):,}.")
    if clear:
        rows = [(each.level, each.type, each.count, repr(each.text)) for each in clear[:_SHOWN]]
        common.print_table(["level", "type", "items", "text"], rows)
    print(f"Graph: {counted(len(graph), 'node')} and {counted(graph.number_of_edges(), 'link')}. --json gives it all.")
    if found.forgotten:
        print(f"Items that hold something which was forgotten here: {found.forgotten:,}.")
    for place in found.unchecked:
        common.say(f"Not checked: {place}.")


@_store.command()
@relayed
def retry(
    apply: Annotated[bool, typer.Option("--apply", help="Also remove what the last retry listed as ticked.")] = False,
    tick: Annotated[list[str] | None, typer.Option(metavar="KEY", help="With --apply, take this item too.")] = None,
    untick: Annotated[list[str] | None, typer.Option(metavar="KEY", help="With --apply, leave this item.")] = None,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Try the pending steps of forgetting requests again. Exits with 1 while one is still pending."""
    from inspector.service import pending

    with common.opened(workspace) as opened, common.reporting("Trying again") as report:
        listed, spared = (apply and pending.last_shown(opened, pending.JOB)) or (frozenset[str](), frozenset[str]())
        take, leave = set(tick or ()), set(untick or ())
        if not take | leave <= listed | spared:
            raise InputError("The last retry listed no such item, or --apply is missing; run it without options first.")
        attempts = pending.try_again(opened, report, (listed | take) - leave, (spared | leave) - take)
        pending.note_shown(opened, pending.JOB, [each.listing for each in attempts if not each.done])
    if as_json:
        common.print_json(
            [
                {"request": each.step.request, "done": each.done, "checks": list(map(asdict, each.checks))}
                | each.listing.record()
                for each in attempts
            ]
        )
    for each in () if as_json else attempts:
        print(f"Request {each.step.request} is {'complete' if each.done else 'pending'} in {each.listing.title}.")
        print_checks(each.checks)
        if not each.done and each.listing.items:
            print_listing(each.listing)
            first = f"`inspector store allow {each.listing.name}`, then " * each.listing.read_only
            common.say(f"To remove what is ticked, run {first}`inspector store retry --apply`.")
    if not attempts:
        common.say("No step is pending.")
    raise typer.Exit(0 if all(each.done for each in attempts) else 1)


@_store.command()
@relayed
def disconnect(
    name: Name,
    abandon: Annotated[bool, typer.Option("--abandon", help="Give up its pending steps, as failed.")] = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Drop the connection. Nothing in the store is touched."""
    from inspector.service import stores

    with common.opened(workspace) as opened:
        stores.disconnect(opened, name, abandon=abandon)
    print(f"Disconnected {name}. The store itself is as it was.")
