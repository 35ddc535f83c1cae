"""Teaching the assistant lessons, and making it unlearn some."""

import random
from collections.abc import Callable, Sequence
from itertools import chain, compress, count
from math import ceil, log, sqrt

import torch
from torch import Tensor
from torch.nn.functional import kl_div

from inspector.core.progress import Progress
from inspector.unlearning.evidence import auc
from inspector.unlearning.lessons import Lesson
from inspector.unlearning.model import Assistant, Example, token_losses, value_means

WEIGHT, TEMPERATURE = 1.5, 2.0
"""The paper's."""
_TEACHING_RATE, _UNLEARNING_RATE = 2e-3, 1e-3
_BATCH, _PUSHED, _STEPS_BETWEEN_LOOKS = 16, 10, 4
_NEAR = 0.02
"""How close to 0.5 the AUC of the forgotten values against their levels has to come."""
_LAG = 0.7
"""The share of its level that every single value's loss has to reach. Untaught facts scatter about as far."""
_CEILING = 0.85
"""No push toward a random model passes that model's own loss, so losses count up to this share of it."""

Push = Callable[[Sequence[Example], Tensor], Tensor]
"""From examples and their logits to a loss for each, which falls as it is forgotten."""
Method = Callable[[Assistant, Sequence[Example]], Push]


def toward_random(assistant: Assistant, forget: Sequence[Example]) -> Push:
    """The paper's loss: KL divergence from a frozen, randomly initialised model, which is asked only once."""
    frozen = dict(zip(forget, assistant.random_logits(forget), strict=True))

    def push(examples: Sequence[Example], logits: Tensor) -> Tensor:
        target = (torch.cat([frozen[each] for each in examples]).float() / TEMPERATURE).softmax(-1)
        divergence = kl_div((logits / TEMPERATURE).log_softmax(-1), target, reduction="none").sum(-1)
        return WEIGHT * TEMPERATURE**2 * value_means(divergence, examples)

    return push


class _Descent:
    def __init__(self, assistant: Assistant) -> None:
        self.steps = 0
        self._parameters = assistant.parameters()
        self._optimiser = torch.optim.Adam(self._parameters, betas=(0.9, 0.98))

    def step(self, loss: Tensor, rate: float) -> None:
        self.steps += 1
        self._optimiser.param_groups[0]["lr"] = rate * min(1, self.steps / 10)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(self._parameters, 1.0)
        self._optimiser.step()
        self._optimiser.zero_grad()


def _dealt(examples: Sequence[Example], chance: random.Random) -> list[list[Example]]:
    """Shuffled into batches of even size."""
    shuffled, hands = chance.sample(examples, len(examples)), ceil(len(examples) / _BATCH)
    return [shuffled[hand::hands] for hand in range(hands)]


def teach(assistant: Assistant, lessons: Sequence[Lesson], report: Progress, seed: int = 0) -> list[bool]:
    """Go on until it gives every answer. Says which it gives."""
    examples, chance, descent = assistant.examples(lessons), random.Random(seed), _Descent(assistant)
    most = max(160, 28 * ceil(len(examples) / _BATCH))
    while descent.steps < most:
        worst = 0.0
        for batch in _dealt(examples, chance):
            report(descent.steps / most, "Teaching the facts")
            losses = token_losses(assistant.logits(batch), batch)
            worst = max(worst, losses.max().item())
            descent.step(losses.mean(), _TEACHING_RATE * min(1, 2.05 - 2 * descent.steps / most))
        # Those losses were taken before the last steps, which can undo an answer.
        if worst < 0.5 and assistant.marks(examples).exact.all():
            break
    known: list[bool] = assistant.marks(examples).exact.tolist()
    return known


class _Levels:
    """The loss that each forgotten value would have, had it never been taught.

    That is its loss under the untaught model, moved by as much as teaching has moved the losses of the controls.
    """

    def __init__(self, assistant: Assistant, forget: Sequence[Example], controls: Sequence[Example]) -> None:
        self._assistant, self._controls = assistant, controls
        with assistant.untaught():
            self.untaught, self._controls_untaught = assistant.marks(forget), assistant.marks(controls).losses

    def now(self) -> Tensor:
        if not self._controls:
            return self.untaught.losses
        shifts = self._assistant.marks(self._controls).losses[:, None] - self._controls_untaught
        return self.untaught.losses + shifts.median()


def unlearn(
    assistant: Assistant,
    forget: Sequence[Lesson],
    keep: Sequence[Lesson],
    controls: Sequence[Lesson],
    report: Progress,
    method: Method = toward_random,
) -> int | None:
    """Cross-entropy on what is kept, plus the method's push on each forgotten value that is still below its level.

    It ends once the forgotten values are no likelier than their levels say, and the kept answers are back.
    Gives the number of steps, or None if the values could not be brought there.
    """
    gone, kept = assistant.examples(forget), assistant.examples(keep)
    chance, descent = random.Random(0), _Descent(assistant)
    torch.manual_seed(0)
    push, levels = method(assistant, gone), _Levels(assistant, gone, assistant.examples(controls))
    known, ceiling = assistant.marks(kept).exact, _CEILING * log(assistant.vocabulary)
    rehearsal = chain.from_iterable(_dealt(kept, chance) for _ in count())
    most, done = 160 + 12 * ceil((len(gone) + len(kept)) / _BATCH), 0.0
    # Adam's steps are as long for one value as for forty, and would carry a few far past their levels.
    rate = _UNLEARNING_RATE * min(1, sqrt(len(gone) / 40))
    while True:
        marks, level = assistant.marks(gone), levels.now().clamp(0.1, ceiling)
        said = marks.said & ~levels.untaught.said
        gap = auc(marks.losses.clamp(max=ceiling).tolist(), level.tolist()) - 0.5
        lagging = said | (marks.losses < _LAG * level)
        forgotten = gap <= _NEAR and not lagging.any()
        if forgotten and (assistant.marks(kept).exact[known].all() or descent.steps >= most):
            return descent.steps
        if descent.steps >= most:
            return None
        # Once the set as a whole has arrived, only stragglers are pushed; more would make it stand out.
        wanted = lagging | (marks.losses < level) if gap > _NEAR else lagging
        floors = dict(compress(zip(gone, level.masked_fill(said, torch.inf).tolist(), strict=True), wanted))
        done = max(done, 0.9 * (marks.losses / level).clamp(max=1).mean().item())
        for _ in range(_STEPS_BETWEEN_LOOKS):
            report(done, "Unlearning")
            held, pushed = next(rehearsal), chance.sample(list(floors), min(len(floors), _PUSHED))
            loss = token_losses(assistant.logits(held), held).mean()
            if pushed:
                logits = assistant.logits(pushed)
                losses = value_means(token_losses(logits.detach(), pushed), pushed)
                low = losses < losses.new_tensor([floors[each] for each in pushed])
                loss = loss + (push(pushed, logits) * low).sum() / min(len(gone), _PUSHED)
            descent.step(loss, rate * min(1, max(0.25, 3 * gap)))
