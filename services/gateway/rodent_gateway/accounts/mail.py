"""The mail that the gateway sends. It goes after the reply, whose timing so tells nothing."""

import smtplib
import ssl
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import Any
from urllib.parse import unquote, urlsplit

from rodent_service.logs import log
from rodent_service.settings import GatewaySettings


def send_mail(settings: GatewaySettings, to: str, subject: str, text: str) -> None:
    message = EmailMessage()
    message["From"], message["To"], message["Subject"] = settings.mail_from, to, subject
    message["Date"], message["Message-ID"] = (
        formatdate(),
        make_msgid(domain=urlsplit(settings.public_url).hostname),
    )
    message.set_content(text)
    url = urlsplit(settings.smtp_url.get_secret_value())
    place: dict[str, Any] = {
        "host": url.hostname or "",
        "port": url.port or 0,
        "timeout": 20,
        "local_hostname": "rodent-lab",
    }
    try:
        if url.scheme == "smtps":
            server: smtplib.SMTP = smtplib.SMTP_SSL(**place, context=ssl.create_default_context())
        else:
            server = smtplib.SMTP(**place)
        with server:
            if url.scheme == "smtp+starttls":
                server.starttls(context=ssl.create_default_context())
            if url.username:
                server.login(unquote(url.username), unquote(url.password or ""))
            server.send_message(message)
    except OSError as error:
        log.error("Mail could not be sent: %s", error)
