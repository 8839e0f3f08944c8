"""What the course adds to a Jupyter server.

As a server extension, which installing the course turns on, it touches only the course's own widgets as
they are saved. The rest is in `launch_options`, which `knn-course` uses and a hub can copy.
"""

import os
from pathlib import Path
from typing import Any

from jupyter_server.services.kernels.connection.channels import ZMQChannelsWebsocketConnection
from jupyter_server.services.kernels.kernelmanager import ServerKernelManager

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_OUR_PICTURE = "<picture>"  # the text form that plots.figures.bundle gives


def launch_options() -> list[str]:
    """Get this process ready to serve the course, and give the options for its server."""
    # Hides the question about Jupyter news, which would cover the first picture.
    folders = [os.environ.get("JUPYTER_CONFIG_PATH"), str(Path(__file__).with_name("jupyter"))]
    os.environ["JUPYTER_CONFIG_PATH"] = os.pathsep.join(filter(None, folders))
    return [
        f"--ServerApp.kernel_websocket_connection_class={__name__}.PromptConnection",
        f"--MappingKernelManager.kernel_manager_class={__name__}.PreloadingKernel",
    ]


class PromptConnection(ZMQChannelsWebsocketConnection):
    """Sends each message at once. By default TCP holds small ones back, for up to 40 ms in each frame."""

    def connect(self) -> Any:
        self.websocket_handler.set_nodelay(True)
        return super().connect()


class PreloadingKernel(ServerKernelManager):
    """Starts a Python kernel with the extension that imports a lesson's needs while the learner reads."""

    def format_kernel_cmd(self, extra_arguments: list[str] | None = None) -> list[str]:
        command = super().format_kernel_cmd(extra_arguments)
        return [*command, "--ext=knnlib.widgets.preload"] if "ipykernel_launcher" in command else command


def save_widgets_as_pictures(model: dict[str, Any], **_context: Any) -> None:
    """Save each of our widgets as its picture alone. A saved view says "model not found" in a new kernel."""
    if model.get("type") == "notebook":
        for cell in model.get("content", {}).get("cells", ()):
            for output in cell.get("outputs", ()):
                if "".join(output.get("data", {}).get("text/plain", "")) == _OUR_PICTURE:
                    output["data"].pop(WIDGET_VIEW, None)


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    server.contents_manager.register_pre_save_hook(save_widgets_as_pictures)
