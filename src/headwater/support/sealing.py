"""Encrypts text, so that only someone who knows a secret can read it back."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from hashlib import sha512
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV


def seal(text: str, secret: str) -> str:
    return urlsafe_b64encode(_cipher(secret).encrypt(text.encode(), None)).decode()


def unseal(sealed: str, secret: str) -> str | None:
    """None if it was sealed with another secret, or has changed since."""
    from cryptography.exceptions import InvalidTag

    try:
        return _cipher(secret).decrypt(urlsafe_b64decode(sealed), None).decode()
    except (InvalidTag, ValueError):
        return None


def _cipher(secret: str) -> "AESSIV":
    from cryptography.hazmat.primitives.ciphers.aead import AESSIV

    return AESSIV(sha512(secret.encode(errors="surrogatepass")).digest())
