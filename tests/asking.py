"""Short ways to put one request to a model."""

from pcqpr.models.base import Message, Request


def request(prompt="Say something.", **options):
    return Request((Message("user", prompt),), **options)


async def ask(model, on_text=None, **options):
    """The texts of the replies."""
    [response] = await model.generate([request(**options)], on_text)
    return [reply.text for reply in response.replies]
