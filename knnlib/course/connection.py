"""The server's link between browser and kernel, tuned for many small messages."""

from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once. By default TCP holds small ones back, for up to 40 ms in each frame."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()
