"""The instructions and worked examples of a small chat model. It reads each set only once."""

from collections.abc import Iterable

from pcqpr.core.events import Help
from pcqpr.models.base import Message

Lesson = tuple[Message, ...]


def _lesson(instruction: str, examples: Iterable[tuple[str, str]]) -> Lesson:
    turns = ((Message("user", given), Message("assistant", wanted)) for given, wanted in examples)
    return Message("system", instruction), *(message for turn in turns for message in turn)


def card(described: str, situation: str = "", said: str = "") -> str:
    """A word, as the examples and the real requests put it."""
    rows = {"Secret answer": described, "Topic": situation, "The learner said": said}
    return "\n".join(f"{label}: {text}" for label, text in rows.items() if text)


_UMBRELLA = "umbrella (cover held up against rain)"
_WHISPER = "whisper (speak very softly)"
_EXHAUSTED = "exhausted (very tired)"
_TAKE_OFF = "take off (remove clothes)"
_PLUMBER = "plumber (person who mends pipes)"
_SALARY = "salary (sueldo)"
_RUN_OUT = "run out of"

_QUESTIONS = _lesson(
    "You are a friendly English tutor. Ask a simple question about the learner's own life, so that "
    "their answer is the secret word. Describe an everyday situation in easy words, and presume "
    "nothing about them. Never use the secret word.",
    [
        (card(_UMBRELLA, "weather"), "What do you take with you when it looks like rain?"),
        (
            card(_WHISPER, "cinema"),
            "What do you do when you want to tell a friend something during a film?",
        ),
        (card(_EXHAUSTED, "gym"), "How would you feel after two hard hours at the gym?"),
        (card(_TAKE_OFF), "What do you do with your shoes when you come home?"),
        (card(_PLUMBER, "kitchen"), "Who do you call when your kitchen tap breaks?"),
        (card(_SALARY), "If you have a job, what do you get at the end of each month?"),
        (
            card("apologize (say sorry)", "friend"),
            "What do you do when you arrive very late to meet a friend?",
        ),
        (card(_RUN_OUT), "What happens if you drive all day and forget to buy petrol?"),
        (
            card("crowded (full of people)", "bus"),
            "If you take a bus at rush hour, what is it like inside?",
        ),
    ],
)
_CLUES = _lesson(
    "You are an English tutor. Explain the secret word in one short sentence of easy English. "
    "Never use the secret word.",
    [
        (card(_UMBRELLA), "You hold this over your head to stay dry in the rain."),
        (card(_TAKE_OFF), "It means to remove your clothes or shoes."),
        (card(_SALARY), "It is the money that you get every month for your work."),
        (card("generous"), "This kind of person likes to give things to other people."),
        (card(_RUN_OUT), "It means to use all of something, so that you have no more."),
    ],
)
_SENTENCES = _lesson(
    "You are an English tutor. Write one short, easy sentence with the secret word in it. The rest "
    "of the sentence must make the word easy to guess.",
    [
        (card(_UMBRELLA, "weather"), "It is raining, so don't forget your umbrella."),
        (card(_WHISPER), "The baby is sleeping, so please whisper."),
        (card(_TAKE_OFF), "It's hot in here, so I will take off my coat."),
        (card(_PLUMBER, "kitchen"), "Our sink was leaking, so we called a plumber."),
        (card(_EXHAUSTED), "I worked for twelve hours and now I am exhausted."),
    ],
)
_DIFFERENCES = _lesson(
    "You are an English tutor. The learner nearly found the secret word. Say in one easy sentence "
    "how their word is different. Never use the secret word.",
    [
        (
            card("teach (give lessons)", said="learn"),
            "“Learn” is what the student does, but my word is what the person in front of the "
            "class does.",
        ),
        (card(_EXHAUSTED, said="tired"), "“Tired” is the right idea, but my word is stronger."),
        (
            card(_TAKE_OFF, said="take out"),
            "“Take out” is for things inside a bag, but my phrase is for removing clothes.",
        ),
        (card("purchase", said="buy"), "“Buy” means the same, but my word is more formal."),
    ],
)
WRITING: dict[Help, Lesson] = {
    "question": _QUESTIONS,
    "clue": _CLUES,
    "gap": _SENTENCES,
    "difference": _DIFFERENCES,
}

GUESSING = _lesson(
    "Give the key word of the most likely answer.",
    [
        ("What do you put on your feet before your shoes?", "socks"),
        ("What do you do when someone tells a good joke?", "laugh"),
        ("How do you feel before a big exam?", "nervous"),
        ("What do you do with the light when you leave a room?", "turn off"),
        ("It means “the person who looks at your teeth”.", "dentist"),
        ("I ____ the bus, so I had to walk.", "miss"),
    ],
)


def exchange(asked: str, message: str) -> str:
    """The question tells a general answer in the present from a story in the wrong tense."""
    return f"Tutor: {asked}\n" * bool(asked) + f"Learner: {message}"


_CORRECTIONS = (
    ("How does your wife get to work?", "She go to work by the bus", "She goes to work by bus"),
    ("If your tap breaks, what do you do?", "I call the owner and wait", ""),
    ("What did you buy?", "yesterday i buyed two book", "yesterday I bought two books"),
    ("What do you have for breakfast?", "Not much, just some bread and cheese.", ""),
    ("Shall we start?", "I am agree, is a good idea", "I agree, it is a good idea"),
    ("If you lost your keys, how would you feel?", "worried, i look for them everywhere", ""),
    (
        "What do you do on a long trip?",
        "I like listen music when I am boring.",
        "I like listening to music when I am bored.",
    ),
    ("Who helps you with hard words?", "probably my teacher, she is very kind", ""),
    (
        "If a friend is sad, what do you do?",
        "I try make him happy and I say him a joke",
        "I try to make him happy and I tell him a joke",
    ),
    ("What is a bus like at rush hour?", "It is full. I don't like it, so I walk", ""),
    (
        "Who fixes things at home?",
        "My brother, he is engineer. It depends of the problem.",
        "My brother, he is an engineer. It depends on the problem.",
    ),
)
CORRECTING = _lesson(
    "Copy the learner's message. If it has mistakes in grammar or spelling, put them all right, "
    "and change nothing else. Informal English and short answers are not mistakes.",
    [(exchange(asked, said), right or said) for asked, said, right in _CORRECTIONS],
)
