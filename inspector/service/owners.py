"""Finding the owner whom a command or a program names."""

from inspector.core.errors import InputError
from inspector.core.text import fold, well_formed
from inspector.core.words import Phrase
from inspector.masking.vault import Vault
from inspector.workspace import Workspace


def owner_named(workspace: Workspace, name: str) -> int:
    """The id of the owner of that name, in another case too if that leaves only one."""
    owners, name = workspace.store.owners, name.strip()
    if id := owners.find(workspace.blocklist.digest("owner", name), name):
        return id
    found = [owner.id for owner in owners.all() if fold(owner.name) == fold(name)]
    if len(found) != 1:
        problem = Phrase("Several owners have that name") if found else Phrase("No owner has that name")
        raise InputError(Phrase("{what}; write it in full, as the page or `inspector export` shows it.", what=problem))
    return found[0]


def vault_of(workspace: Workspace, name: str) -> Vault:
    """An empty one if nobody has exactly that name. No owner is made."""
    id = workspace.store.owners.find(workspace.blocklist.digest("owner", name), well_formed(name))
    return workspace.vault(id) if id else Vault()
