"""ChatBot: a language model behind any server that speaks OpenAI's chat API."""

import contextlib
import json
import os
import re
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

from holdem_env import Action, HoldemError, IllegalAction, View, parse_action
from holdem_env.files import PathLike, make_writable_folder, quoted, read_text
from holdem_env.settings import positive_number, whole_number

LOG_VERSION = 1
PROMPT = (
    "You are playing poker, and want to win as many chips as you can.\n\n{view}\n\n"
    "Think briefly if you need to. End with one of these lines: 'Action: fold', 'Action: check', "
    "'Action: call', or 'Action: raise to N' with an amount for N."
)
MAX_PROMPT_BYTES = 1_000_000
RATE_LIMIT_SECONDS = 900  # the longest that one answer waits for a rate limit to lift
_RETRIES = 3  # by the library, which heeds Retry-After: at timeouts, lost connections, 429 and 5xx
_LONGEST_PAUSE = 60
_SHORTEST_KEY = 8  # a shorter one is a placeholder, and might be part of any word
_LOGGING = threading.Lock()


class ChatServerError(HoldemError):
    """A language model's server gave no answer. That stops a match, and is never bad play."""


def chat_options(spec: str) -> tuple[str, dict[str, Any]]:
    """The model and the options of `chat:MODEL,key=value,...`."""
    model, *pairs = (part.strip() for part in spec.partition(":")[2].split(","))
    options: dict[str, Any] = {}
    for key, _, value in (pair.partition("=") for pair in pairs):
        if not value.strip():
            raise HoldemError(f"write a model's option as key=value, not {quoted(key)}")
        options[key := key.strip().lower()] = value.strip()
        with contextlib.suppress(ValueError):
            options[key] = options[key] if key in ("prompt", "log") else json.loads(value)
    return model, options


def _new_client() -> Any:
    try:
        import openai
    except ImportError:
        raise HoldemError('chat: needs openai: in the clone, pip install ".[chat]"') from None
    key = os.environ.get("OPENAI_API_KEY", "").strip()
    if not key and not os.environ.get("OPENAI_BASE_URL"):
        raise HoldemError("chat: needs OPENAI_API_KEY, or OPENAI_BASE_URL for a server of your own")
    return openai.OpenAI(api_key=key or "none")


class ChatBot:
    """A bot that asks a language model, afresh at each decision. Its name is `chat:MODEL`.

        play_match([ChatBot("my-model", temperature=0), "equity"], hands=200)

    If no answer names a legal action, it raises IllegalAction, which a match counts as a fault.

    Args:
        model: As the server names it.
        prompt: A text in which `{view}` stands for `str(view)`, or a function from View to text.
        tries: How often to ask in all. After an illegal answer the model is told what was wrong.
        timeout: The seconds to wait for the server, which is then tried up to three times more.
        log: A file that gets a line of JSON for each answer. By default runs/chat/MODEL.jsonl.
        client: An `openai.OpenAI`. By default it follows OPENAI_BASE_URL and OPENAI_API_KEY.
        request: More keys of each request, such as `temperature` or `max_tokens`.
    """

    remembers = False

    def __init__(
        self,
        model: str,
        *,
        prompt: str | Callable[[View], str] = PROMPT,
        tries: int = 3,
        timeout: float = 120,
        log: PathLike | None = None,
        client: Any = None,
        **request: Any,
    ) -> None:
        if not model:
            raise HoldemError("name the model, as in chat:MODEL")
        if isinstance(prompt, str) and "{view}" not in prompt:
            raise HoldemError("the prompt needs {view}, which is where the hand is described")
        self.model, self.prompt, self.request = model, prompt, request
        self.tries = whole_number(tries, 1, 100, "tries")
        self.log = Path(log or Path("runs/chat", re.sub(r"[^\w.-]", "_", model)[:100] + ".jsonl"))
        waits = {"timeout": positive_number(timeout, "timeout"), "max_retries": _RETRIES}
        self._client = (client or _new_client()).with_options(**waits)
        make_writable_folder(self.log.parent)

    @classmethod
    def named(cls, spec: str, folder: PathLike = "", log: PathLike | None = None) -> Self:
        """The bot of `chat:MODEL,key=value,...`, where `prompt` and `log` are files in `folder`."""
        model, options = chat_options(spec)
        if "prompt" in options:
            options["prompt"] = read_text(Path(folder, options["prompt"]), MAX_PROMPT_BYTES)
        if wrong := options.keys() & {"model", "client"}:
            raise HoldemError(f"{wrong.pop()} is no option of chat:MODEL")
        options["log"] = Path(folder, options["log"]) if "log" in options else log
        return cls(model, **options)

    def _without_key(self, text: str) -> str:
        """A server may repeat the key, or its ends round a row of stars, in what it says."""
        if len(key := self._client.api_key) < _SHORTEST_KEY:
            return text
        return re.sub(
            rf"{re.escape(key)}|{re.escape(key[:3])}[\w-]{{0,20}}\*{{4,}}\w*", "[key]", text
        )

    def _complete(self, messages: list[dict[str, str]]) -> tuple[str, Any]:
        import openai

        deadline, pause = time.monotonic() + RATE_LIMIT_SECONDS, 1
        while True:
            try:
                reply = self._client.chat.completions.create(
                    model=self.model, messages=messages, extra_body=self.request
                )
                return self._without_key(reply.choices[0].message.content or ""), reply.usage
            except openai.OpenAIError as error:
                limited = isinstance(error, openai.RateLimitError) and time.monotonic() < deadline
                if not limited or getattr(error, "code", None) == "insufficient_quota":
                    cause = quoted(self._without_key(str(error)), 300)
                    break
            except (AttributeError, LookupError, TypeError, ValueError):
                cause = "its reply is no chat completion"
                break
            time.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)
        address = self._client.base_url  # whose other parts might hold a password
        port = f":{address.port}" if address.port else ""
        raise ChatServerError(f"the server at {address.host}{port} gave no answer: {cause}")

    def _note(self, entry: dict[str, Any]) -> None:
        line = json.dumps({"version": LOG_VERSION, "model": self.model, **entry}, default=str)
        try:
            with _LOGGING, open(self.log, "ab", buffering=0) as file:
                file.write(f"{line}\n".encode())
        except OSError as error:
            raise HoldemError(f"cannot write {self.log}: {error.strerror}") from None

    def act(self, view: View) -> Action:
        """The first legal action that the model names. Several threads may ask at once."""
        prompt = self.prompt
        text = prompt.replace("{view}", str(view)) if isinstance(prompt, str) else prompt(view)
        messages = [{"role": "user", "content": text}]
        for attempt in range(1, self.tries + 1):
            began, (answer, usage) = time.time(), self._complete(messages)
            entry = {"time": round(began, 3), "seconds": round(time.time() - began, 3)}
            entry |= {key: getattr(usage, key, 0) for key in ("prompt_tokens", "completion_tokens")}
            said = {"try": attempt, "messages": messages, "answer": answer}
            try:
                action = parse_action(view, answer)
            except IllegalAction as error:
                self._note(entry | said | {"action": None, "refusal": (refusal := str(error))})
                messages.append({"role": "assistant", "content": answer})
                messages.append({"role": "user", "content": f"That was refused: {error}"})
            else:
                words = ("fold", "check or call")[action] if isinstance(action, int) else action
                self._note(entry | said | {"action": words, "refusal": None})
                return action
        raise IllegalAction(refusal)
