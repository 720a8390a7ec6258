"""Examples of the script format, for local models that were not tuned on it."""

CHAT = """\
A greets: Hi, how is your day going?
B to trombone via concert: Pretty good, thanks. I just got home from a concert.
A asks to trombone via band: Oh, fun! Was it a rock band?
B to trombone via trombone: No, it was jazz. My brother plays the trombone with them.

A: i just adopted a kitten
B asks to plumber via sink: Aw, sweet! My cat sleeps in the sink. Where does yours sleep?
A: On my lap. Our sink drips too much.
B clue for plumber: That's annoying. Who do you call to fix a leaking pipe?
A: A plumber, I suppose.

Word: glacier, slow river of ice; mountain: hike up to a glacier; cruise: sail past the glaciers
A: What do you do for a living?
B to glacier via you: I'm a teacher, so I'm off this month. Have you got any trips planned?
A to glacier via mountain: Yes, I'm spending a week in the mountains.
B to glacier via glacier: How lovely! Will you hike up to a glacier?

"""

READING = """\
Text: After the flood of 1887, the council moved the market to Mill Street.
Answer: Mill Street
Question: Where did the council move the market?
Question: In what year was the flood?
Answer: 1887

Text: Her second album, Low Tide, sold poorly because the label had closed.
Question: What was her second album called?
Answer: Low Tide
Answer: the label had closed
Question: Why did the album sell poorly?

"""
