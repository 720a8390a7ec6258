"""Models behind litellm: hosted ones, Ollama, and any OpenAI-compatible server."""

from pcqpr.models.remote.model import RemoteModel

__all__ = ["RemoteModel"]
