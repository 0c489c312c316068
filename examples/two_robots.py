"""Two robots take turns to speak. Each has its own page."""

from mochiface import Hub

with Hub() as hub:
    keen = hub.add("keen", mode="johnny5")
    glum = hub.add("glum", mode="marvin")
    for robot, words, feeling in [
        (keen, "What a day!", "happy"),
        (glum, "Another one?", "bored"),
    ]:
        print(f"{robot.mode}: {words}")
        robot.say(words, feeling=feeling, wait=True)
