"""A visitor without a browser: it sends the server the messages that the page would."""

import asyncio
import json
import secrets
import time

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

PATIENCE_SECONDS = 15  # the player's


class Visitor:
    """Use with `async with`. `faults` lists what a reader would have seen go wrong."""

    def __init__(self, url):
        self.url, self.faults = url, []

    async def __aenter__(self):
        address = self.url.replace("http", "ws", 1) + "/_stcore/stream"
        self.socket = await connect(address, max_size=None, proxy=None, compression=None)
        return self

    async def __aexit__(self, *error):
        await self.socket.close()

    async def open(self, lesson):
        self.lesson, self.page, self.elements = lesson, "", []
        await self._rerun()
        if self.reply["awaited"]:  # The sections below the player wait to hear from it.
            await self._request({})

    async def act(self, action, link=None):
        """Sends one of the player's requests, and gives the seconds until its reply has come."""
        request = {"id": secrets.token_hex(4), "link": link or self.reply["link"], "action": action}
        start = time.perf_counter()
        await self._request(request)
        if self.reply.get("to") != request["id"] or self.reply["message"]:
            self.faults.append(f"{self.lesson}, {action}: {self.reply['message'] or 'no reply'}")
        return time.perf_counter() - start

    async def run_experiment(self):
        """Presses the button, and polls as the page does until the plots have come."""
        button, fragment = next(each for each in self.elements if each[0].button.label == "Run the experiment")
        self.elements = []
        await self._rerun(fragment, WidgetState(id=button.button.id, trigger_value=True))
        while not self._has("plotly_chart") and not self.faults:
            polled = next(fragment for element, fragment in self.elements if element.HasField("progress"))
            await asyncio.sleep(0.5)
            await self._rerun(polled)

    async def _request(self, request):
        player, fragment = self.player
        events = json.dumps([{"event": "request", "value": request}])
        trigger = WidgetState(id=f"$$STREAMLIT_INTERNAL_KEY_{player}__events", json_trigger_value=events)
        await self._rerun(fragment, WidgetState(id=player, json_value="{}"), trigger)

    def _has(self, kind):
        return any(element.HasField(kind) for element, _ in self.elements)

    async def _rerun(self, fragment="", *widgets):
        message = BackMsg()
        message.rerun_script.page_name, message.rerun_script.fragment_id = self.lesson, fragment
        message.rerun_script.page_script_hash = self.page
        message.rerun_script.widget_states.widgets.extend(widgets)
        await self.socket.send(message.SerializeToString())
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not self._note(ForwardMsg.FromString(await self.socket.recv())):
                pass

    def _note(self, message):
        """Keeps what a message shows, and tells whether it ends the rerun."""
        if message.HasField("navigation"):
            self.page = message.navigation.page_script_hash
        if message.delta.HasField("new_element"):
            element = message.delta.new_element
            if element.HasField("bidi_component"):
                self.reply = json.loads(element.bidi_component.json)
                self.player = element.bidi_component.id, message.delta.fragment_id
            elif element.HasField("exception") or element.alert.format == element.alert.ERROR:
                self.faults.append(f"{self.lesson}: {element.alert.body or 'an exception'}")
            else:
                self.elements.append((element, message.delta.fragment_id))
        return message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
