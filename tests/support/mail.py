"""A mail server of the tests' own, on loopback."""

import re
from contextlib import contextmanager
from itertools import takewhile
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Event, Thread


def link_in(mail):
    return re.search(r"http://testserver(\S*/accounts/\S+)", mail.body)[1]


class _Talk(StreamRequestHandler):
    def say(self, words):
        self.wfile.write(f"{words}\r\n".encode())

    def handle(self):
        server = self.server
        server.connections += 1
        server.awake.wait()
        self.say("220 here")
        for line in self.rfile:
            verb = line[:4].decode().upper()
            if verb in server.answers:
                self.say(server.answers[verb])
            elif verb == "DATA":
                self.say("354 go on")
                server.mails.append(b"".join(takewhile(lambda line: line != b".\r\n", self.rfile)).decode())
                self.say(server.answers.get(".", "250 taken"))
            else:
                self.say(
                    {"EHLO": "250-here\r\n250 AUTH PLAIN", "AUTH": "235 in", "QUIT": "221 bye"}.get(verb, "250 ok")
                )


class MailServer(ThreadingTCPServer):
    """`answers` replaces its answer to a verb, or with "." to the mail itself. It hangs while `awake` is clear."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Talk)
        self.port = self.server_address[1]
        self.answers, self.mails, self.connections, self.awake = {}, [], 0, Event()
        self.awake.set()
        Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def handle_error(self, *request):
        """A client that has hung up is no news."""

    def __exit__(self, *error):
        self.awake.set()
        self.shutdown()
        self.server_close()


@contextmanager
def mail_server_for(settings):
    with MailServer() as server:
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        settings.EMAIL_HOST_USER = settings.EMAIL_HOST_PASSWORD = "duelo"
        yield server
