"""Group relative policy optimisation: sample taggings of a window, and push toward those that beat their group's F1."""

from collections.abc import Sequence

import torch
from torch import Tensor

from inspector.core.conversation import Item
from inspector.core.scores import message_f1
from inspector.detect.tagger.examples import Batch, Example
from inspector.detect.tagger.fitting import supervised_loss
from inspector.detect.tagger.network import Logits
from inspector.detect.tagger.tags import SpanClass, ranges

_GROUP = 16
# In the place of a KL term, which would need a second network: the supervised loss holds the policy near its start.
_ANCHOR = 1.0
_REWARD_WEIGHT = 0.05


def grpo_loss(names: Sequence[SpanClass], logits: Logits, batch: Batch) -> Tensor:
    """Each group is used for one step, so the policy ratio is 1 and needs no clipping."""
    tags, kinds = logits.tags.log_softmax(-1).cpu(), logits.kinds.log_softmax(-1).cpu()
    losses = [
        _group_loss(names, tags[row, : len(example.tags)], kinds[row, : len(example.tags)], example)
        for row, example in enumerate(batch)
    ]
    return _REWARD_WEIGHT * torch.stack(losses).mean() + _ANCHOR * supervised_loss(logits, batch).cpu()


def _group_loss(names: Sequence[SpanClass], tags: Tensor, kinds: Tensor, example: Example) -> Tensor:
    """A tagging is a tag for every token, and for every span the kind drawn at its first token."""
    drawn_tags, drawn_kinds = (torch.multinomial(part.detach().exp(), _GROUP, True) for part in (tags, kinds))
    gold = _items(names, example, example.tags, example.kinds)
    rewards = torch.zeros(_GROUP)
    opens_span = torch.zeros(drawn_tags.shape)
    for sample, (row, numbers) in enumerate(zip(drawn_tags.T.tolist(), drawn_kinds.T.tolist(), strict=True)):
        rewards[sample] = message_f1(_items(names, example, row, numbers), gold)[0]
        opens_span[[first for first, _ in ranges(row)], sample] = 1
    likelihoods = (tags.gather(1, drawn_tags) + opens_span * kinds.gather(1, drawn_kinds)).sum(0)
    advantages = (rewards - rewards.mean()) / (rewards.std() + 0.05)
    return -(advantages * likelihoods).mean()


def _items(names: Sequence[SpanClass], example: Example, tags: Sequence[int], kinds: Sequence[int]) -> list[Item]:
    starts, ends = example.tokens.starts, example.tokens.ends
    texts = {example.content[starts[first] : ends[last - 1]]: kinds[first] for first, last in ranges(tags)}
    return [Item(text, *names[kind]) for text, kind in texts.items() if kind >= 0]
