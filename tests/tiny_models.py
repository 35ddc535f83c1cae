"""Language models small enough to be taught within a test."""

import torch
import transformers
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

from inspector.formats.samples import sample_conversations

_SIZES = {"hidden_size": 64, "num_hidden_layers": 3, "num_attention_heads": 2, "bos_token_id": 0, "eos_token_id": 0}
_SIZES["initializer_range"] = 0.1


def tiny_model(folder, kind="gpt2"):
    """Random weights, and a tokenizer that knows the first sample's words."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer, tokenizer.decoder = pre_tokenizers.ByteLevel(add_prefix_space=False), decoders.ByteLevel()
    alphabet = pre_tokenizers.ByteLevel.alphabet()
    trainer = trainers.BpeTrainer(
        vocab_size=700, special_tokens=["<end>"], initial_alphabet=alphabet, show_progress=False
    )
    tokenizer.train_from_iterator((message.content for message in sample_conversations()[0].messages), trainer)
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, eos_token="<end>").save_pretrained(folder)
    more = {"intermediate_size": 128} if kind == "llama" else {}
    config = transformers.AutoConfig.for_model(kind, vocab_size=700, tie_word_embeddings=False, **_SIZES, **more)
    torch.manual_seed(0)
    network = transformers.AutoModelForCausalLM.from_config(config)
    # The head stays frozen, and at its usual size could never be sure of a token.
    torch.nn.init.normal_(network.get_output_embeddings().weight, std=0.35)
    network.save_pretrained(folder)
    return str(folder)
