"""The only code that opens a network connection."""

import asyncio
import ssl
import time
from contextlib import suppress
from typing import Any, NamedTuple, Self

import httpx
import msgspec
from msgspec import structs

from sendable.domain.models import Api, Completion, ModelError, Question, ServerError, UnreachableError, is_loopback
from sendable.language.translate import tr
from sendable.models import anthropic, ollama, openai, retrying
from sendable.models.adapter import Adapter, Server
from sendable.models.keys import key_for

ADAPTERS: dict[Api, Adapter] = {"ollama": ollama.ADAPTER, "openai": openai.ADAPTER, "anthropic": anthropic.ADAPTER}


_CONNECT_SECONDS = 5
_LOOK_SECONDS = 10
# A model that is loaded from disk, and then runs without a graphics card, is slow.
_REPLY_SECONDS = 600
_MOST_BYTES = 2_000_000
_MOST_QUOTED = 300
_SMALLEST_CONTEXT = 256


class _Answer(NamedTuple):
    status: int
    headers: httpx.Headers
    body: bytes


class Connection:
    def __init__(self, server: Server, *, with_key: bool = True) -> None:
        self._server, self._url = server, server.model.url
        self._adapter = ADAPTERS[server.model.api]
        self._is_near = server.inside or is_loopback(self._url)
        secure = self._url.startswith("https:")
        # A key never crosses the open network in the clear.
        with_key = with_key and (secure or self._is_near)
        self._key = key_for(server.model, self._adapter.key_variable) if with_key else None
        self._may_overflow = self._is_near and not ollama.refuses_overflow(server)
        self._client = httpx.AsyncClient(
            headers=self._adapter.headers(self._key),
            # By default even a request to this machine goes to the system's proxy, body and all.
            trust_env=not self._is_near,
            follow_redirects=False,
            # The system's certificates include a company's own. Loading them is slow, and plain HTTP needs none.
            verify=ssl.create_default_context() if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
            timeout=httpx.Timeout(None, connect=_CONNECT_SECONDS),
        )

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._client.aclose()

    async def look[Shape](self, path: str, shape: type[Shape]) -> Shape | None:
        """Return what the server says at a path, or None if it has nothing of that shape there."""
        try:
            answer = await self._send("GET", path, None, _LOOK_SECONDS)
        except (httpx.HTTPError, TimeoutError, ModelError) as error:
            raise self._unreachable(error) from None
        if answer.status in (401, 403):
            raise self._refusal(answer)
        with suppress(msgspec.DecodeError, RecursionError):
            return msgspec.json.decode(answer.body, type=shape) if answer.status == 200 else None
        return None

    async def ask(self, question: Question) -> Completion:
        """Return a whole reply. ModelError is this request's failure, and ServerError would be any request's."""
        started = time.monotonic()
        try:
            reply = await self._complete(question)
        except ModelError as error:
            error.spent = structs.replace(error.spent, seconds=time.monotonic() - started)
            raise
        return structs.replace(reply, seconds=time.monotonic() - started)

    async def _complete(self, question: Question) -> Completion:
        answer = await self._post(self._adapter.body(self._server, question))
        if answer.status != 200:
            raise self._refusal(answer)
        try:
            reply = self._adapter.read(answer.body)
        except msgspec.DecodeError, UnicodeDecodeError, RecursionError:
            raise ModelError("garbled") from None
        except ModelError as error:
            # A model that never saw the start of its prompt is not to blame for its reply.
            raise ModelError("overflow") if await self._overflowed(error.spent) else error from None
        if await self._overflowed(reply):
            raise ModelError("overflow")
        return reply

    async def _post(self, body: dict[str, Any]) -> _Answer:
        tries = 0
        while True:
            tries += 1
            try:
                answer = await self._send("POST", self._adapter.path, body, _REPLY_SECONDS)
            except TimeoutError:
                raise ModelError("timeout") from None
            except httpx.HTTPError as error:
                if tries >= retrying.TRIES:
                    raise self._unreachable(error) from None
                await asyncio.sleep(retrying.backoff(tries))
                continue
            wait = retrying.wait_before_retry(answer.status, answer.headers, tries, self._server.model.api)
            if wait is None or answer.status == 200:
                return answer
            await asyncio.sleep(wait)

    async def _send(self, method: str, path: str, body: dict[str, Any] | None, seconds: float) -> _Answer:
        received = bytearray()
        async with asyncio.timeout(seconds), self._client.stream(method, self._url + path, json=body) as response:
            async for piece in response.aiter_bytes():
                received += piece
                if len(received) > _MOST_BYTES:
                    raise ModelError("garbled")
        return _Answer(response.status_code, response.headers, bytes(received))

    async def _overflowed(self, reply: Completion) -> bool:
        """Say whether the context was full. Ollama's other APIs, and its old versions, then drop words silently."""
        model, tokens = self._server.model, (reply.input_tokens or 0) + (reply.output_tokens or 0)
        if model.api == "ollama" and tokens >= model.context:
            return True
        if not self._may_overflow or tokens < _SMALLEST_CONTEXT:
            return False
        loaded = None
        with suppress(ServerError):
            loaded = await self.look("/api/ps", ollama.Listing)
        self._may_overflow = loaded is not None
        entry = loaded.entry(model.name) if loaded else None
        return bool(entry and entry.context_length and tokens >= entry.context_length)

    def _unreachable(self, error: Exception) -> ServerError:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return ServerError(tr("This computer doesn't trust the certificate of {url}.", url=self._url))
        return UnreachableError(
            tr("No answer from {url}. Check that the server is running, and that the address is right.", url=self._url)
        )

    def _refusal(self, answer: _Answer) -> ModelError | ServerError:
        status, url, said = answer.status, self._url, self._words_of(answer)
        if status in (401, 403):
            variable = self._adapter.key_variable
            problem = tr("{url} wants an API key that it accepts. Save one, or set {name}.", url=url, name=variable)
        elif status in (404, 405):
            problem = tr("{url} has no model “{name}” behind this API.", url=url, name=self._server.model.name)
        elif status < 400:
            problem = tr("{url} redirects elsewhere, and a request never follows. Give the final address.", url=url)
        elif status in retrying.BUSY:
            problem = tr("{url} is busy, still loading, or over its limit. Try again later.", url=url)
        elif status >= 500:
            return ModelError("server_error", said)
        else:
            return ModelError("overflow" if b"exceed_context_size" in answer.body else "rejected", said)
        return ServerError(f"{problem} {said}")

    def _words_of(self, answer: _Answer) -> str:
        try:
            error = msgspec.json.decode(answer.body)["error"]
            words = str(error["message"] if isinstance(error, dict) else error)
        except ValueError, LookupError, TypeError, RecursionError:
            words = ""
        words = " ".join((words.replace(self._key, "***") if self._key else words).split())
        return f"({answer.status}: {words[:_MOST_QUOTED]})" if words else f"({answer.status})"
