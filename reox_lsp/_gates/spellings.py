"""rustc takes `é` for one letter, however it is encoded. The gates match names byte for byte."""

import unicodedata
from collections import Counter
from functools import lru_cache

from reox_lsp._domain.trial import Trial
from reox_lsp._semantics.words import Words


@lru_cache(maxsize=1)
def name_spelt_twice(trial: Trial) -> str:
    """One that has two encodings, on either side or between them. Empty when there is none."""
    texts = {text for side in (trial.base, trial.result) for text in side.sources().values()}
    accented = [text for text in texts if not text.isascii()]
    if all(unicodedata.is_normalized("NFC", text.decode(errors="replace")) for text in accented):
        return ""
    names = {word for text in texts for word in Words(text).vocabulary if word.isidentifier()}
    forms = [unicodedata.normalize("NFC", name) for name in names]
    return min((form for form, count in Counter(forms).items() if count > 1), default="")
