"""OpenAI Agents SDK, traced by OpenInference. Agents delegate through tools, and hand off to the writer."""

from agents import Agent, Runner, function_tool
from openinference.instrumentation.openai_agents import OpenAIAgentsInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
# This replaces the SDK's own exporter, so no trace goes to OpenAI.
OpenAIAgentsInstrumentor().instrument(tracer_provider=provider)


@function_tool
def search(query: str) -> str:
    """Search the code base."""
    if not query:
        raise ValueError("The query is empty.")
    return f"3 files mention {query}."


@function_tool
def edit_file(path: str) -> str:
    """Edit a file."""
    return f"Edited {path}."


@function_tool
def run_tests(suite: str) -> str:
    """Run a test suite."""
    return f"The {suite} tests pass."


def agent(name, job, **options):
    return Agent(name=name, instructions=f"You are the {name}. {job}", model="gpt-4.1-mini", **options)


def build_team(on_stream=None):
    def ask(*agents):
        return [each.as_tool(f"ask_{each.name}", f"Ask the {each.name}.", on_stream=on_stream) for each in agents]

    researcher = agent("researcher", "Find the code that matters.", tools=[search])
    coder = agent("coder", "Make the change.", tools=[edit_file])
    tester = agent("tester", "Test the change.", tools=[run_tests])
    writer = agent("writer", "Write up the result.")
    lead = agent("lead", "Split the work.", tools=ask(researcher, coder, tester), handoffs=[writer])
    return agent("planner", "Decide who does the task.", tools=ask(lead, coder), handoffs=[writer])


def show(event):
    if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
        print(event.data.delta, end="")


async def run(task, stream):
    if not stream:
        print((await Runner.run(build_team(), task)).final_output)
        return
    planner = build_team(on_stream=lambda nested: show(nested["event"]))
    async for event in Runner.run_streamed(planner, task).stream_events():
        show(event)


def shutdown():
    provider.shutdown()
