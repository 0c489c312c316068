"""The voice satellite: Home Assistant's pipeline, announcements and timers, on this robot."""

import asyncio

from aioesphomeapi import VoiceAssistantFeature as Feature
from aioesphomeapi import api_pb2 as api

from mochiface.async_loop import spawn
from mochiface.bridges.home_assistant.announcing import Announcement
from mochiface.bridges.home_assistant.answering import Answering
from mochiface.bridges.home_assistant.connection import Connection
from mochiface.bridges.home_assistant.frames import Message
from mochiface.bridges.home_assistant.pipeline_run import PipelineRun
from mochiface.core.model.errors import MochifaceError
from mochiface.models.settings import NONE
from mochiface.packs.wordings import phrase
from mochiface.skills.timers.outside import OutsideTimers
from mochiface.skills.timers.service import Timers
from mochiface.voice.audio_stream import AudioStream
from mochiface.voice.conversation import Conversation
from mochiface.voice.turn import Turn
from mochiface.voice.wake_word import phrase_of

FEATURES = (
    Feature.VOICE_ASSISTANT
    | Feature.SPEAKER
    | Feature.API_AUDIO
    | Feature.TIMERS
    | Feature.ANNOUNCE
    | Feature.START_CONVERSATION
)
MOST_ANNOUNCEMENTS = 4
WAKE_WORDS = ("hey_jarvis", "okay_nabu", "hey_mycroft", "alexa")


class Satellite:
    """It is for the asyncio loop. Of several clients, the last to subscribe has the voice."""

    def __init__(self, conversation: Conversation) -> None:
        self.timers = OutsideTimers(conversation.runtime)
        self._conversation, self._runtime = conversation, conversation.runtime
        self._connection: Connection | None = None
        self._run: PipelineRun | None = None
        self._is_old_run_ending = False
        self._announcements: dict[asyncio.Task[None], Announcement] = {}

    async def hear(self, frames: AudioStream, turn: Turn) -> None:
        """Takes a question that the robot was woken for."""
        await asyncio.to_thread(self._stop_ringing)
        # Home Assistant lets only one satellite answer a wake word that several have heard.
        wake_word = phrase_of(self._runtime.settings.hearing.wake_model)
        await Answering(self._conversation, self._new_run).converse(frames, turn, wake_word)

    def handle(self, connection: Connection, message: Message) -> None:
        match message:
            case api.SubscribeVoiceAssistantRequest() if message.subscribe:
                self._connection = connection
            case api.SubscribeVoiceAssistantRequest():
                self.forget(connection)
            case api.VoiceAssistantConfigurationRequest():
                connection.send(self._wake_words())
            case api.VoiceAssistantSetConfiguration():
                self._set_wake_word(list(message.active_wake_words))
            case api.VoiceAssistantAnnounceRequest():
                self._announce(connection, message)
            case api.VoiceAssistantTimerEventResponse():
                self._follow_timer(message)
            case _ if self._run and self._run.connection is connection:
                if not self._is_of_old_run(message):
                    self._run.take(message)

    def close(self) -> None:
        """Drops the announcements and the timers. It can be used again."""
        for task in self._announcements:
            task.cancel()
        self.timers.cancel_all()

    def forget(self, connection: Connection) -> None:
        """Announcements and timers that have come go on, since they need no more of the link."""
        if self._connection is connection:
            self._connection = None
        if self._run and self._run.connection is connection:
            self._run.fail(phrase("home_assistant.lost"))

    def _new_run(self) -> PipelineRun:
        if not self._connection:
            raise MochifaceError(phrase("home_assistant.not_connected"))
        old, self._run = self._run, PipelineRun(self._connection, self._is_announcing)
        is_open = old and old.has_begun and not old.has_ended
        self._is_old_run_ending = bool(is_open and old and old.connection is self._connection)
        if old:
            old.fail(phrase("home_assistant.replaced"))
            old.close()
        return self._run

    def _is_of_old_run(self, message: Message) -> bool:
        """Events do not say which run they belong to, and one that was cut short still ends."""
        if not (self._is_old_run_ending and isinstance(message, api.VoiceAssistantEventResponse)):
            return False
        kind = message.event_type
        if kind in (api.VOICE_ASSISTANT_RUN_START, api.VOICE_ASSISTANT_RUN_END):
            self._is_old_run_ending = False
        return bool(kind != api.VOICE_ASSISTANT_RUN_START)

    def _announce(self, connection: Connection, request: Message) -> None:
        if len(self._announcements) >= MOST_ANNOUNCEMENTS:
            connection.send(api.VoiceAssistantAnnounceFinished(success=False))
            return
        announcement = Announcement(self._conversation, connection, request, self._new_run)
        self._announcements[task := spawn(announcement.make())] = announcement
        task.add_done_callback(self._announcements.pop)

    def _is_announcing(self) -> bool:
        return not all(each.is_finished for each in self._announcements.values())

    def _follow_timer(self, event: Message) -> None:
        if event.event_type == api.VOICE_ASSISTANT_TIMER_CANCELLED:
            return self.timers.cancel(event.timer_id)
        is_over = event.event_type == api.VOICE_ASSISTANT_TIMER_FINISHED
        left, is_paused = (0, False) if is_over else (event.seconds_left, not event.is_active)
        return self.timers.set(event.timer_id, event.name, event.total_seconds, left, is_paused)

    def _stop_ringing(self) -> None:
        """Home Assistant would not know what "stop" is about, so waking the robot does it."""
        brain = self._conversation.brain
        for timers in (self.timers, *([brain.skills.context.service(Timers)] if brain else ())):
            if ringing := timers.ringing():
                timers.stop(ringing)

    def _wake_words(self) -> Message:
        active = self._runtime.settings.hearing.wake_model
        # The path of a user's own model is nothing that Home Assistant needs.
        own = [] if active == NONE or active in WAKE_WORDS else [("own", phrase_of(active))]
        words = [*((name, phrase_of(name)) for name in WAKE_WORDS), *own]
        return api.VoiceAssistantConfigurationResponse(
            available_wake_words=[
                {"id": name, "wake_word": phrase, "trained_languages": ["en"]}
                for name, phrase in words
            ],
            active_wake_words=["own"] if own else [active] * (active != NONE),
            max_active_wake_words=1,
        )

    def _set_wake_word(self, names: list[str]) -> None:
        """It may choose another while it answers, but not add one where the user wants none."""
        settings = self._runtime.settings
        may_choose = settings.home_assistant.is_answering and settings.hearing.wake_model != NONE
        chosen = next((name for name in names if name in WAKE_WORDS), None)
        if may_choose and chosen and chosen != settings.hearing.wake_model:
            self._runtime.settings_store.change({"hearing.wake_word": chosen})
