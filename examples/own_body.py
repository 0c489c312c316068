"""A body of your own. This one keeps face.png up to date for three seconds."""

from mochiface import Robot
from mochiface.paint.images import Painter


class Picture:
    def open(self, post):
        self.painter = Painter((240, 240), color=True)
        post("face_seen")

    def show(self, frame):
        self.painter.image(frame).save("face.png")

    def close(self):
        pass


with Robot(body=Picture()) as robot:
    robot.wait(3)
