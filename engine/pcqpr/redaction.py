"""Taking keys out of errors, in which servers and libraries quote them."""

import os
import re

SECRET_VARIABLE = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$")


def redacted(text: str, *more: str) -> str:
    """The text without the environment's keys, or any of the other secrets given."""
    keys = {value.strip() for name, value in os.environ.items() if SECRET_VARIABLE.search(name)}
    for secret in sorted(filter(None, keys.union(more)), key=len, reverse=True):
        # A short one, such as "x", must not blank out parts of ordinary words.
        edge = r"\b" if len(secret) < 8 and secret.isalnum() else ""
        text = re.sub(edge + re.escape(secret) + edge, "***", text)
    return text
