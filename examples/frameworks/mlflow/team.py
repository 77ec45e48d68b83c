"""A hand-written agent loop on the openai package, traced by the MLflow SDK. Agents call each other as functions.

Set OTEL_EXPORTER_OTLP_TRACES_ENDPOINT, and OTEL_EXPORTER_OTLP_PROTOCOL=http/protobuf.
"""

import asyncio
import inspect
import json
import os

import mlflow
from mlflow.entities import SpanType
from openai import AsyncOpenAI, omit
from openai.lib.streaming.chat import ChatCompletionStreamState

# The general endpoint also turns MLflow's metrics on. With no experiment they raise, and each span is lost.
os.environ.pop("OTEL_EXPORTER_OTLP_ENDPOINT", None)
# Nothing is stored there, but mlflow-tracing starts no span without a tracking URI.
mlflow.set_tracking_uri("sqlite:///mlflow.db")
mlflow.openai.autolog()
client = AsyncOpenAI()


@mlflow.trace(span_type=SpanType.TOOL)
async def search(query: str) -> str:
    """Search the code base."""
    if not query:
        raise ValueError("The query is empty")
    return f"3 files mention {query}"


@mlflow.trace(span_type=SpanType.TOOL)
async def edit_file(path: str) -> str:
    """Edit a file."""
    return f"Edited {path}"


@mlflow.trace(span_type=SpanType.TOOL)
async def run_tests(suite: str) -> str:
    """Run a test suite."""
    return f"The {suite} tests passed"


def schema(tool):
    properties = {name: {"type": "string"} for name in inspect.signature(tool).parameters}
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "function", "function": {"name": tool.__name__, "parameters": parameters}}


async def complete(stream, **request):
    request["model"] = "gpt-4.1-mini"
    if not stream:
        return (await client.chat.completions.create(**request)).choices[0].message
    state = ChatCompletionStreamState()
    chunks = await client.chat.completions.create(**request, stream=True, stream_options={"include_usage": True})
    async for chunk in chunks:
        state.handle_chunk(chunk)
    return state.get_final_completion().choices[0].message


async def call(tools, request):
    tool = next(tool for tool in tools if tool.__name__ == request.function.name)
    try:
        result = await tool(**json.loads(request.function.arguments))
    except Exception as error:
        result = f"Error: {error}"
    return {"role": "tool", "tool_call_id": request.id, "content": result}


async def run(task, stream):
    def agent(name, job, tools=()):
        async def loop(task: str) -> str:
            messages = [{"role": "system", "content": f"You are the {name}. {job}"}, {"role": "user", "content": task}]
            while True:
                reply = await complete(stream, messages=messages, tools=[schema(tool) for tool in tools] or omit)
                if not reply.tool_calls:
                    return reply.content
                messages += [reply, *await asyncio.gather(*(call(tools, request) for request in reply.tool_calls))]

        loop.__name__ = name
        return mlflow.trace(loop, span_type=SpanType.AGENT)

    researcher = agent("researcher", "Find the code that matters.", [search])
    coder = agent("coder", "Make the change.", [edit_file])
    tester = agent("tester", "Test the change.", [run_tests])
    writer = agent("writer", "Write up the result.")
    lead = agent("lead", "Get the change made.", [researcher, coder, tester, writer])
    planner = agent("planner", "Plan the work and delegate it.", [lead, coder, writer])
    return await planner(task)


def shutdown():
    # This flushes the OTLP exporter, which flush_trace_async_logging() does not.
    mlflow.tracing.disable()
