"""Whatever a kernel sends, the grader's memory stays small and the outputs stay valid."""

import json
import tracemalloc

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.runner import DATA_MIME, Limits
from grader.runner.session import End
from grader.runner.transcript import Transcript
from grader.runner.wire import MESSAGE_BYTES, Channel, KernelMessage

MB = 1 << 20


class Connection:
    """A kernel's end of a channel that has shaken hands, and then plays back what it is given."""

    def __init__(self, chunks):
        self.chunks = iter([bytes(64) + b"\x04\x01", b"R", *chunks])

    def sendall(self, _):
        pass

    def recv(self, _):
        return next(self.chunks, b"")


def frame(body, more=True):
    return bytes([2 + more]) + len(body).to_bytes(8) + body


def stream(content):
    envelope = [b"<IDS|MSG>", b"", b'{"msg_type": "stream"}', b'{"msg_id": "asked"}', b"{}"]
    return b"".join(map(frame, envelope)) + frame(content, more=False)


def receive_all(chunks):
    channel, messages = Channel(Connection(chunks), b"SUB"), []
    with pytest.raises(ConnectionError):
        while True:
            messages += channel.receive()
    return messages


def test_message_may_arrive_a_byte_at_a_time():
    chunks = [bytes([byte]) for byte in stream(b'{"text": "hi"}') * 2]
    assert receive_all(chunks) == [KernelMessage("stream", "asked", {"text": "hi"})] * 2


@pytest.mark.parametrize(
    "chunks",
    [
        pytest.param([frame(bytes(MB))] * 200, id="endless frames"),
        pytest.param([b"\x02" + b"\xff" * 8, *[bytes(MB)] * 200], id="endless frame"),
        pytest.param([stream(b'{"a": [' + b"[]," * 2_000_000 + b"0]}")], id="millions of values"),
    ],
)
def test_endless_or_giant_message_takes_bounded_memory(chunks):
    tracemalloc.start()
    try:
        messages = receive_all(chunks)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2 * MESSAGE_BYTES
    assert not any(message.content for message in messages)


@pytest.mark.parametrize(
    "content", [b"[" * 100_000, b"[]", b"\xff", b'{"a": ' + b"9" * 10_000 + b"}"], ids=range(4)
)
def test_malformed_message_does_not_hide_the_next(content):
    bad, good = receive_all([frame(b"junk", more=False), stream(content), stream(b'{"text": "hi"}')])
    assert (bad.content, good.content) == ({}, {"text": "hi"})


words = st.sampled_from(["stdout", "stderr", "\ud800", "é" * 3000, "one", ""])
keys = st.sampled_from(["text/plain", "image/png", "application/json", DATA_MIME, "display_id", "\udfff"])
values = st.recursive(
    words | st.none() | st.integers() | st.booleans() | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
    max_leaves=4,
)
fields = "name text data metadata transient execution_count ename evalue traceback wait".split()  # noqa: SIM905
messages = st.builds(
    KernelMessage,
    st.sampled_from(
        ["stream", "display_data", "execute_result", "error", "update_display_data", "clear_output"]
    ),
    st.just(""),
    st.fixed_dictionaries(
        dict.fromkeys(fields, values) | {"data": st.dictionaries(keys, values, max_size=3)}
    ),
)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(st.lists(messages, max_size=5))
def test_any_messages_give_valid_outputs(sent):
    transcript = Transcript(1, Limits(output_kb=8, text_kb=2))
    for message in sent:
        transcript.record(0, message)
    outcome = transcript.outcome(0, End("ok"))
    for output in outcome.outputs:
        nbformat.validate(output, ref="output", version=4)
    assert len(json.dumps(outcome.outputs, ensure_ascii=False, allow_nan=False).encode()) < 24 * 1024
    "".join(outcome.data).encode()


def test_images_are_kept_whole_until_the_notebooks_limit():
    transcript = Transcript(4, Limits(notebook_output_kb=2500))
    for step in range(4):
        transcript.record(step, KernelMessage("display_data", "", {"data": {"image/png": "A" * MB}}))
        transcript.record(step, KernelMessage("execute_result", "", {"data": {"text/plain": "0.5"}}))
    kinds = [
        [each["output_type"] for each in transcript.outcome(step, End("ok")).outputs] for step in range(4)
    ]
    assert kinds == [["display_data", "execute_result"]] * 2 + [["execute_result", "stream"]] * 2
