"""A loopback server that answers as Open-Meteo's documentation says that it does."""

import json
import threading
from datetime import UTC, date, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

UNITS = {
    "temperature_2m": "°C",
    "relative_humidity_2m": "%",
    "cloud_cover": "%",
    "wind_speed_10m": "km/h",
    "shortwave_radiation": "W/m²",
    "precipitation": "mm",
}
PLACES = [
    {"name": "Berlin", "admin1": "Berlin", "country": "Germany", "timezone": "Europe/Berlin"}
    | {"latitude": 52.52437, "longitude": 13.41053},
    {"name": "Gießen", "latitude": 50.58, "longitude": 8.67, "timezone": "Europe/Berlin"},
    {"name": "Null Island", "timezone": "Etc/GMT"},  # zeros are left out
    {"name": "Null Sea", "latitude": 1.0},
]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        address, server = urlsplit(self.path), self.server
        query = dict(parse_qsl(address.query))
        server.calls.append({"path": address.path} | query)
        server.open.wait(30)
        status, body = server.next.pop(0) if server.next else server.answer(address.path, query)
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.wfile.write(b"HTTP/1.0 %d -\r\n\r\n%b" % (status, content))

    def log_message(self, *arguments):
        pass


class OpenMeteo(ThreadingHTTPServer):
    """`values` are numbers, or functions of the hour. `next` holds replies to give first."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.open = threading.Event()
        self.settings = {
            f"{name}_url": f"http://127.0.0.1:{self.server_port}/{name}"
            for name in ("geocoding", "forecast", "archive")
        }
        self.reset()

    def reset(self):
        self.calls, self.next, self.units = [], [], dict(UNITS)
        self.values = dict(zip(UNITS, (21.5, 60, 50, 20.0, 400.0, 4.0), strict=True))
        self.open.set()

    def handle_error(self, request, address):
        """The caller gave up waiting."""

    def answer(self, path, query):
        if path == "/geocoding":
            found = [p for p in PLACES if p["name"].lower().startswith(query["name"].lower())]
            return 200, {"generationtime_ms": 0.5} | ({"results": found} if found else {})
        today = datetime.now(UTC).date()
        first, last = (date.fromisoformat(query[end]) for end in ("start_date", "end_date"))
        earliest, latest = {
            "/forecast": (today - timedelta(92), today + timedelta(15)),
            "/archive": (date(1940, 1, 1), today),
        }[path]
        if not earliest <= first <= last <= latest or query.get("timezone", "GMT") != "GMT":
            return 400, {"error": True, "reason": "Parameter 'start_date' is out of allowed range"}
        midnight = datetime.fromisoformat(query["start_date"])
        hours = [midnight + timedelta(hours=n) for n in range(24 * ((last - first).days + 1))]
        hourly = {"time": [hour.isoformat(timespec="minutes") for hour in hours]}
        for name in query["hourly"].split(","):
            value = self.values[name]
            hourly[name] = [value(hour) if callable(value) else value for hour in hours]
            if path == "/archive" and last > today - timedelta(5):
                hourly[name] = [None] * len(hours)
        units = {"time": "iso8601"} | self.units
        return 200, {"utc_offset_seconds": 0, "hourly_units": units, "hourly": hourly}
