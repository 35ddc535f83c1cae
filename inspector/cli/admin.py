"""Commands for whoever runs a server: logins, backups and restoring."""

import sys
from getpass import getpass
from io import BytesIO
from pathlib import Path
from typing import Annotated

import typer

from inspector.cli import common
from inspector.cli.relay import relayed
from inspector.core.errors import InputError
from inspector.service.logins import Token, User, new_token, new_user, read_tokens, read_users

app = typer.Typer()
user = typer.Typer(help="Manage the logins of a team's server.", no_args_is_help=True)
app.add_typer(user, name="user")

UsersOption = Annotated[Path, typer.Option("--users", metavar="FILE", help="The file of logins.")]


def _read(path: Path) -> tuple[dict[str, User], dict[str, Token]]:
    return (read_users(path), read_tokens(path)) if path.exists() else ({}, {})


def _write(users: dict[str, User], tokens: dict[str, Token], path: Path) -> None:
    lines = [*(each.line for each in users.values()), *(each.line for each in tokens.values())]
    common.write("".join(f"{line}\n" for line in lines).encode(), path)


@user.command()
def add(
    name: str,
    users: UsersOption,
    admin: Annotated[bool, typer.Option("--admin", help="May also forget, release, export and configure.")] = False,
) -> None:
    """Add a login, or replace one. The password is asked for, or read from standard input."""
    known, tokens = _read(users)
    password = getpass() if sys.stdin.isatty() else sys.stdin.readline().rstrip("\r\n")
    if sys.stdin.isatty() and password != getpass("Again: "):
        raise InputError("The two passwords differ; try again.")
    _write(known | {name: new_user(name, password, admin)}, tokens, users)
    common.say(f"{users} has that login, as an {'admin' if admin else 'annotator'}.")


@user.command()
def remove(name: str, users: UsersOption) -> None:
    """Remove a login, and its token. A running server stops serving them at once; its labels stay."""
    known, tokens = read_users(users), read_tokens(users)
    if known.pop(name, None) is None:
        raise InputError(f"{users} has no login of that name; check its spelling.")
    tokens.pop(name, None)
    _write(known, tokens, users)


@user.command()
def token(
    name: Annotated[str, typer.Argument(help="A login, whose role the token takes, or a name for a program.")],
    users: UsersOption,
    admin: Annotated[bool, typer.Option("--admin", help="A program's token may also forget and export.")] = False,
    revoke: Annotated[bool, typer.Option("--revoke", help="End that name's token, at once.")] = False,
) -> None:
    """Print a new token for the API and the proxy, in the place of that name's earlier one. Only its hash is kept."""
    known, tokens = _read(users)
    if revoke:
        if tokens.pop(name, None) is None:
            raise InputError(f"{users} has no token of that name; check its spelling.")
        _write(known, tokens, users)
        common.say("The token is revoked.")
        return
    is_admin = known[name].role == "admin" if name in known else admin
    if admin and not is_admin:
        raise InputError("That login is an annotator's; give the token a name of its own, or leave out --admin.")
    tokens[name], secret = new_token(name, is_admin)
    _write(known, tokens, users)
    print(secret)
    common.say(f"Send it in the header X-Inspector-Token. It has an {tokens[name].role}'s role, and is shown only now.")


@app.command()
@relayed
def backup(
    out: Annotated[Path, typer.Option(metavar="FILE.zip", help="The file to write.")],
    workspace: common.WorkspaceOption = None,
) -> None:
    """Write the whole workspace to one file. Later forgetting does not reach it."""
    from inspector.service.backups import back_up

    with common.opened(workspace) as opened:
        back_up(opened, archive := BytesIO())
    common.write(archive.getvalue(), out)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE.zip", exists=True, dir_okay=False)],
    replace: Annotated[
        bool, typer.Option("--replace", help="Even if the workspace holds work, which is then lost.")
    ] = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Put a backup in the workspace's place."""
    from inspector.service import backups

    with common.opened(workspace, create=True) as opened, file.open("rb") as archive:
        if backups.holds_work(opened) and not replace:
            raise InputError(
                "Restoring would lose this workspace's work and undo its forgetting; add --replace to do so."
            )
        backups.restore(opened, archive)
    common.say(f"Restored into {opened.folder}.")
