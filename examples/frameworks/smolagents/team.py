"""A smolagents team, traced by OpenInference. Agents delegate to their managed agents."""

from openinference.instrumentation.smolagents import SmolagentsInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from smolagents import OpenAIModel, ToolCallingAgent, tool

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
SmolagentsInstrumentor().instrument(tracer_provider=provider)


@tool
def search(query: str) -> str:
    """Search the code base.

    Args:
        query: What to look for.
    """
    if not query:
        raise ValueError("The query is empty")
    return f"3 files mention {query}"


@tool
def edit_file(path: str) -> str:
    """Edit a file.

    Args:
        path: The file to edit.
    """
    return f"Edited {path}"


@tool
def run_tests(suite: str) -> str:
    """Run a test suite.

    Args:
        suite: The suite to run.
    """
    return f"The {suite} tests passed"


def run(task, stream):
    def agent(name, job, tools=(), managed_agents=()):
        return ToolCallingAgent(
            name=name,
            description=job,
            instructions=f"You are the {name}. {job}",
            model=OpenAIModel("gpt-4.1-mini"),
            tools=tools,
            managed_agents=managed_agents,
            stream_outputs=stream,
        )

    researcher = agent("researcher", "Find the code that matters.", tools=[search])
    coder = agent("coder", "Make the change.", tools=[edit_file])
    tester = agent("tester", "Test the change.", tools=[run_tests])
    writer = agent("writer", "Write up the result.")
    lead = agent("lead", "Get the change made.", managed_agents=[researcher, coder, tester, writer])
    planner = agent("planner", "Plan the work and delegate it.", managed_agents=[lead, coder, writer])
    if not stream:
        return planner.run(task)
    *_, last = planner.run(task, stream=True)
    return last.output


def shutdown():
    provider.shutdown()
