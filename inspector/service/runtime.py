"""A workspace that a server has open, with its background work."""

from functools import partial

from inspector.core.errors import Cancelled, ModelError
from inspector.core.progress import Progress, part
from inspector.core.words import joined, tally
from inspector.detect import remarks
from inspector.service.analysis import analyse, read_imported, waiting
from inspector.service.detectors import DetectorChoice
from inspector.service.jobs import Jobs
from inspector.service.pending import Retrier
from inspector.service.traffic.expiry import expire, expired_before
from inspector.service.traffic.recording import Recorder
from inspector.workspace import Workspace
from inspector.workspace.indexes import embed_missing

ANALYSIS, INDEXING = "analysis", "indexing"
_MESSAGES_AT_ONCE = 100


class Runtime:
    """It analyses what is new, the conversation `first` before the rest, and then indexes it for search.

    `arrivals` counts how often a program, and not the page, has brought conversations. `upstreams` are the
    proxy's hosts by provider.
    """

    def __init__(self, workspace: Workspace, detector: DetectorChoice) -> None:
        self.workspace, self.detector = workspace, detector
        self.first = self.arrivals = 0
        self.upstreams: dict[str, str] = {}
        self.start()

    def start(self) -> None:
        self.jobs, self.recorder = Jobs(), Recorder(self.workspace, self.index)
        self.retrier = Retrier(self.workspace, self.jobs)
        self.retrier.arm(0)
        self.wake()

    def arrived(self) -> None:
        """Call this when a program may have brought conversations."""
        self.arrivals += 1
        self.retrier.arm()  # It may also have run a forgetting request.
        self.wake()

    def stop(self) -> None:
        self.recorder.stop()
        self.jobs.stop()

    def expire_traffic(self) -> None:
        if time := expired_before(self.workspace):
            self.jobs.ensure("expiry", "Forgetting old traffic", partial(expire, self.workspace, time))

    def wake(self) -> None:
        """Call this when messages came, or are to be read again."""
        self._queues = waiting(self.workspace, self.detector.in_use)
        self.jobs.ensure(ANALYSIS, "", self._analyse)

    def index(self) -> None:
        """Read the instructions in every new message, and give each that is new, or was cut, its vector."""
        if self.uses_models:
            self.jobs.ensure(INDEXING, "Indexing for search", self._index)

    def _index(self, report: Progress) -> None:
        read_imported(self.workspace, None, part(report, 0, 0.5))
        embed_missing(self.workspace, part(report, 0.5, 1))

    @property
    def waiting(self) -> int:
        """How many messages the detector has yet to read."""
        return sum(map(len, list(self._queues.values())))

    @property
    def uses_models(self) -> bool:
        """False with the rules, which load none, and while the first one is still on its way."""
        return self.detector.ready and self.detector.in_use != "rules"

    def _analyse(self, report: Progress) -> None:
        detector, failed = self.detector.get(), 0

        def check(_: int = 0) -> None:
            report(0, "")
            if self.detector.get() is not detector:
                raise Cancelled

        queues = self._queues = waiting(self.workspace, detector.name)
        while queues:
            check()
            if queues is not self._queues:  # `wake` has asked for another run, which starts from newer queues.
                return
            id = self.first if self.first in queues else next(iter(queues))
            failed += analyse(self.workspace, detector, queues[id][:_MESSAGES_AT_ONCE], check)
            del queues[id][:_MESSAGES_AT_ONCE]
            if not queues[id]:
                del queues[id]
        self.index()
        if failed:
            count = tally("Messages that the detector could not analyse, and that are not sent", failed)
            raise ModelError(joined(" ", [count, *remarks(detector)]))
