"""Shows a notebook as slides: Voila runs it, and the template in this folder lays it out."""

import html
import threading
import webbrowser
from pathlib import Path

from tornado.web import RequestHandler
from voila.app import Voila

_OPTIONS = [
    "--Voila.auto_token=True",
    "--Voila.kernel_websocket_connection_class=knnlib.course.server.PromptConnection",
    "--VoilaConfiguration.template=lab",
    "--VoilaConfiguration.allow_template_override=NO",
    "--VoilaConfiguration.strip_sources=False",
    "--VoilaConfiguration.show_tracebacks=True",
]


def _let_the_page_end_its_kernel(request: RequestHandler, **_: object) -> None:
    # Reading the token sets its cookie, without which each reload would leave a kernel running.
    request.xsrf_token  # noqa: B018


class Slides(Voila):
    """Voila with our template, for whoever holds the token."""

    def setup_template_dirs(self) -> None:
        super().setup_template_dirs()
        self.template_paths.insert(0, str(Path(__file__).parent))

    def init_handlers(self) -> list:
        # Voila would hand out the pictures in the deck's folder without asking for the token.
        self.voila_configuration.file_allowlist = []
        self.voila_configuration.prelaunch_hook = _let_the_page_end_its_kernel
        return super().init_handlers()

    def launch_browser(self) -> None:
        # Voila's own leaves the token out. It goes by a private file, as other users can read a command line.
        address = html.escape(f"{self.connection_url}?token={self.identity_provider.token}")
        page = Path(self.connection_dir, "open.html")
        page.write_text(f'<meta http-equiv="refresh" content="0;url={address}">', encoding="utf-8")
        browser = webbrowser.get(self.browser) if self.browser else webbrowser
        threading.Thread(target=browser.open, args=[page.as_uri()], daemon=True).start()


def present(deck: Path, options: list[str]) -> None:
    """Serve the deck until interrupted. `options` are Voila's."""
    Slides.launch_instance([str(deck), *_OPTIONS, *options])
