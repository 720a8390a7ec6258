"""The guide's response to what the learner said, written without a word in mind."""

from pcqpr.core.words import words_of
from pcqpr.goals.listening.prompts import guide_view, shortened
from pcqpr.goals.listening.replying import reply_to
from pcqpr.goals.listening.requests import wants_knowledge
from pcqpr.goals.planner import Turn
from pcqpr.goals.word_list.fitness import plainness
from pcqpr.goals.word_list.goal import WordList
from pcqpr.goals.word_list.wishes import asks_something
from pcqpr.models.base import Message, Request

LINES_SEEN = 2
SAMPLES = 2
INSTRUCTIONS = """\
You are chatting with a friend who is learning English. You are a program, with no body or past. \
React to what they say in one short sentence of easy words. Do not correct them, do not say \
whether their answer is right, and ask nothing. If they ask you something, answer it. Examples:

Friend: I go by bus but is always late
You: Late buses are so annoying.
Friend: maybe pasta, I cook it every day
You: Pasta is quick and easy.
Friend: I am not student, I work in a shop
You: Oh, sorry, you work in a shop.
Friend: my dog died last week
You: I'm so sorry about your dog.
Friend: what means tidy?
You: Tidy means that everything is in its place."""


def talk_as_chat(turn: Turn[WordList], lines: int, speaker: str = "guide") -> list[Message]:
    return [
        Message("assistant" if line.speaker == speaker else "user", shortened(line.text))
        for line in turn.lines[-lines:]
    ]


async def respond(turn: Turn[WordList], secrets: tuple[str, ...]) -> str:
    """For a model on this machine. A reaction needs only the last exchange, which is quick to
    read, and the plainest is taken. A question gets the guide that sees the whole talk, and so
    does any line if the model was tuned to be that guide."""
    heard = turn.lines[-1].text
    asks = asks_something(heard) or ("?" not in heard and wants_knowledge(heard))
    if asks or turn.profile.guide:
        return (await reply_to(turn, await guide_view(turn), show=False, banned=secrets)).reply
    cue = Message("system", "React in one short sentence.")
    request = Request(
        (Message("system", INSTRUCTIONS), *talk_as_chat(turn, LINES_SEEN), cue),
        samples=SAMPLES,
        temperature=0.5,
        max_tokens=24,
        seed=turn.seed(),
        banned=secrets,
        fixed=1,
        stop=".?",
    )
    (replies,) = await turn.generate([request])
    whole = [reply.text for reply in replies if reply.text.endswith((".", "!"))] or [
        replies[0].text
    ]
    known = set(words_of(heard))
    return max(whole, key=lambda text: plainness(text, turn.goal.level, known))
