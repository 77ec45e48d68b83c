"""Pydantic AI with its own instrumentation. Agents delegate through tools, and hand off through an output function."""

from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from pydantic_ai import Agent, ModelRetry, RunContext, Tool, ToolOutput

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
Agent.instrument_all()


def search(query: str) -> str:
    """Search the code base."""
    if not query:
        raise ModelRetry("The query is empty.")
    return f"3 files mention {query}."


def edit_file(path: str) -> str:
    """Edit a file."""
    return f"Edited {path}."


def run_tests(suite: str) -> str:
    """Run a test suite."""
    return f"The {suite} tests pass."


def agent(name, job, **options):
    return Agent("openai:gpt-4.1-mini", name=name, instructions=f"You are the {name}. {job}", **options)


def ask(delegate):
    async def call(ctx: RunContext, task: str) -> str:
        return (await delegate.run(task, usage=ctx.usage)).output

    return Tool(call, name=f"ask_{delegate.name}", description=f"Ask the {delegate.name}.")


async def handoff_to_writer(ctx: RunContext) -> str:
    """Let the writer give the final answer."""
    # The last message is the call of this function.
    return (await writer.run(ctx.prompt, message_history=ctx.messages[:-1], usage=ctx.usage)).output


text_or_handoff = [str, ToolOutput(handoff_to_writer, name="handoff_to_writer")]

researcher = agent("researcher", "Find the code that matters.", tools=[search])
coder = agent("coder", "Make the change.", tools=[edit_file])
tester = agent("tester", "Test the change.", tools=[run_tests])
writer = agent("writer", "Write up the result.")
lead = agent("lead", "Split the work.", tools=[ask(researcher), ask(coder), ask(tester)], output_type=text_or_handoff)
planner = agent("planner", "Decide who does the task.", tools=[ask(lead), ask(coder)], output_type=text_or_handoff)


async def run(task, stream):
    if not stream:
        print((await planner.run(task)).output)
        return
    async with planner.run_stream_events(task) as events:
        async for event in events:
            print(event.event_kind)


def shutdown():
    provider.shutdown()
