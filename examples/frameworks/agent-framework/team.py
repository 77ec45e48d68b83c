"""A Microsoft Agent Framework team, with its own spans. Agents are tools, and hand off in a handoff workflow."""

from agent_framework import Agent, tool
from agent_framework.observability import enable_sensitive_telemetry
from agent_framework.openai import OpenAIChatClient
from agent_framework.orchestrations import HandoffBuilder
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
enable_sensitive_telemetry()


@tool
def search(query: str) -> str:
    """Search the code base."""
    if not query:
        raise ValueError("The query is empty")
    return f"3 files mention {query}"


@tool
def edit_file(path: str) -> str:
    """Edit a file."""
    return f"Edited {path}"


@tool
def run_tests(suite: str) -> str:
    """Run a test suite."""
    return f"The {suite} tests passed"


def agent(name, job, tools=None):
    return Agent(
        client=OpenAIChatClient(model="gpt-4.1-mini"),
        name=name,
        description=job,
        instructions=f"You are the {name}. {job}",
        tools=tools,
        require_per_service_call_history_persistence=True,  # HandoffBuilder asks for this.
    )


def with_writer(first):
    """A workflow in which `first` may hand off to the writer. It holds one conversation."""
    return HandoffBuilder(participants=[first, writer]).with_start_agent(first).add_handoff(first, [writer]).build()


@tool
async def ask_lead(task: str) -> str:
    """Have the lead get a change made."""
    result = await with_writer(lead).run(task)
    return result.get_outputs()[-1].text


researcher = agent("researcher", "Find the code that matters.", [search])
coder = agent("coder", "Make the change.", [edit_file])
tester = agent("tester", "Test the change.", [run_tests])
writer = agent("writer", "Write up the result.")
lead = agent("lead", "Get the change made.", [researcher.as_tool(), coder.as_tool(), tester.as_tool()])
planner = agent("planner", "Plan the work and delegate it.", [ask_lead, coder.as_tool()])


async def run(task, stream):
    if stream:
        async for event in with_writer(planner).run(task, stream=True):
            if event.type == "output":
                print(event.data.text, end="")
    else:
        result = await with_writer(planner).run(task)
        print(result.get_outputs()[-1].text)


def shutdown():
    provider.shutdown()
