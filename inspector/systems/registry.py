"""The memory systems that can be connected, and what each is like. None is imported until it is opened."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import Any, Literal

from inspector.core.errors import InputError
from inspector.core.plugins import Registry
from inspector.core.words import Phrase
from inspector.systems.adapter import Config, Connection
from inspector.systems.plugin import PluginAdapter


@dataclass(frozen=True)
class System:
    """A kind of memory system. `adapter` gives an object with `connect(config)`, and perhaps `embedded(folder)`.

    `folder` is the place of our own copy within a workspace, or empty if the system cannot be embedded. `needs` is a
    package that is installed with the extra of that name. `model` says whose language model draws its memories: one
    with its "own" keeps no sources, and mixes all that a user said. `advice` is said when ours fails it.

    `example` is a configuration, or empty if it takes none. Of a user's configuration it keeps the `settings`, and
    passes over the `unused`; `paths` are the dotted names of those that are files or folders.
    """

    title: str
    folder: str
    adapter: Callable[[], Any]
    needs: str = ""
    model: Literal["ours", "own", "none"] = "ours"
    advice: str = ""
    example: str = ""
    settings: tuple[str, ...] = ()
    unused: tuple[str, ...] = ()
    paths: tuple[str, ...] = ()

    @property
    def missing(self) -> str:
        """A sentence if its package is not installed."""
        if not self.needs or find_spec(self.needs):
            return ""
        return Phrase(
            "{title} is not installed; run `pip install '.[{needs}]'` in the inspector's folder, then start again.",
            title=self.title,
            needs=self.needs,
        )

    def _loaded(self) -> Any:
        if self.missing:
            raise InputError(self.missing)
        return self.adapter()

    @contextmanager
    def open(self, config: Config) -> Iterator[Connection]:
        """The store that the configuration names. Its library's errors pass through, and may quote private text."""
        try:
            with self._loaded().connect(config) as connection:
                yield connection
        except ImportError as error:  # Such as the client of the user's vector store or embedder.
            # Mem0 raises an error without a name while it handles the one that has it.
            name = error.name or getattr(error.__context__, "name", None) or "?"
            raise InputError(
                Phrase(
                    "{title} needs the Python module {name} for that; install it beside the inspector.",
                    title=self.title,
                    name=name,
                )
            ) from None

    def connect(self, folder: Path) -> AbstractContextManager[Connection]:
        """An embedded instance of our own in that folder, which has to exist."""
        if not self.folder:
            raise InputError(
                Phrase("{title} runs only as a server; connect yours with `inspector store connect`.", title=self.title)
            )
        return self.open(Config(self._loaded().embedded(folder), own=True))

    @contextmanager
    def temporary(self) -> Iterator[Connection]:
        """An empty embedded instance that is deleted afterwards. This is how a benchmark measures any system:

            with SYSTEMS[name].temporary() as system:
                for number, turn in enumerate(turns, 1):
                    system.add(OutgoingMessage(owner, conversation, number, "user", turn), None)  # Verbatim.
                system.flush()
                numbers = [each.sources for each in system.search(user_of(owner), question, 10)]

        A search keeps to one owner. It is an `InputError` if the system has no embedded form, or no search.
        """
        with TemporaryDirectory() as folder, self.connect(Path(folder).resolve()) as connection:
            yield connection


def _mem0() -> ModuleType:
    from inspector.systems import mem0

    return mem0


def _langmem() -> ModuleType:
    from inspector.systems import langmem

    return langmem


def _memobase() -> ModuleType:
    from inspector.systems import memobase

    return memobase


def _memsearch() -> ModuleType:
    from inspector.systems import memsearch

    return memsearch


def _plugin(name: str, entry: Any) -> System:
    adapter = PluginAdapter(name, entry)
    example = str(getattr(entry, "example", "") or "{}") if adapter.takes_settings else ""
    paths = tuple(getattr(entry, "paths", ()))
    return System(name, f"{PLUGINS_FOLDER}/{name}" * adapter.embeds, lambda: adapter, example=example, paths=paths)


PLUGINS_FOLDER = "systems"
MEM0 = System(
    "Mem0",
    "mem0",
    _mem0,
    needs="mem0",
    advice=Phrase(
        "Mem0's prompt needs a context of over 9,000 tokens, more than Ollama gives by default; set "
        "OLLAMA_CONTEXT_LENGTH=16384 there."
    ),
    example="""history_db_path = "/srv/assistant/history.db"

[vector_store]
provider = "qdrant"
config = { path = "/srv/assistant/qdrant", collection_name = "mem0" }""",
    settings=("vector_store", "history_db_path", "embedder"),
    unused=("llm", "reranker", "version", "custom_instructions", "custom_fact_extraction_prompt"),
    paths=("history_db_path", "vector_store.config.path"),
)
_LANGMEM = System(
    "LangMem",
    f"{PLUGINS_FOLDER}/langmem",
    _langmem,
    needs="langmem",
    example="""url = "env:DATABASE_URL"  # or path = "/srv/assistant/store.sqlite"
namespace = ["memories", "{user_id}"]""",
    settings=("path", "url", "password", "namespace"),
    paths=("path",),
)
_MEMOBASE = System(
    "Memobase",
    "",
    _memobase,
    needs="memobase",
    model="own",
    example='url = "http://localhost:8019"\napi_key = "env:MEMOBASE_API_KEY"',
    settings=("url", "api_key"),
)
_MEMSEARCH = System(
    "MemSearch",
    f"{PLUGINS_FOLDER}/memsearch",
    _memsearch,
    needs="memsearch",
    model="none",
    example='paths = ["/srv/assistant/memory"]\nmilvus = { uri = "~/.memsearch/milvus.db" }',
    settings=("paths", "user_folders", "milvus", "embedding", "chunking", "indexing"),
    unused=("compact", "watch", "reranker", "llm", "prompts", "plugins"),
    paths=("paths", "milvus.uri"),
)
SYSTEMS = Registry("system", {each.needs: each for each in (MEM0, _LANGMEM, _MEMOBASE, _MEMSEARCH)}, _plugin)
