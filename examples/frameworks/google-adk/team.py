"""A Google ADK team, with ADK's own spans. It delegates with AgentTool, and hands off to sub-agents.

Set OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=SPAN_ONLY to have tasks in the spans.
"""

from google.adk.agents import Agent, RunConfig
from google.adk.agents.run_config import StreamingMode
from google.adk.apps import App
from google.adk.models.lite_llm import LiteLlm
from google.adk.plugins import ReflectAndRetryToolPlugin
from google.adk.runners import InMemoryRunner
from google.adk.tools import AgentTool
from google.genai import types
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)


def search(query: str) -> str:
    """Search the code base."""
    if not query:
        raise ValueError("The query is empty")
    return f"3 files mention {query}"


def edit_file(path: str) -> str:
    """Edit a file."""
    return f"Edited {path}"


def run_tests(suite: str) -> str:
    """Run a test suite."""
    return f"The {suite} tests passed"


def agent(name, job, **options):
    model = LiteLlm("openai/gpt-4.1-mini")
    return Agent(name=name, description=job, instruction=f"You are the {name}. {job}", model=model, **options)


researcher = agent("researcher", "Find the code that matters.", tools=[search])
coder = agent("coder", "Make the change.", tools=[edit_file])
tester = agent("tester", "Test the change.", tools=[run_tests])
writer = agent("writer", "Write up the result.")
# A sub-agent has one parent, so each gets its own writer.
lead = agent(
    "lead",
    "Get the change made.",
    tools=[AgentTool(researcher), AgentTool(coder), AgentTool(tester)],
    sub_agents=[writer.clone()],
)
planner = agent(
    "planner",
    "Plan the work and delegate it.",
    tools=[AgentTool(lead), AgentTool(coder)],
    sub_agents=[writer.clone()],
)
# Without the plugin, a tool that raises ends the run.
runner = InMemoryRunner(app=App(name="team", root_agent=planner, plugins=[ReflectAndRetryToolPlugin()]))


async def run(task, stream):
    session = await runner.session_service.create_session(app_name="team", user_id="user")
    async for event in runner.run_async(
        user_id="user",
        session_id=session.id,
        new_message=types.UserContent(task),
        run_config=RunConfig(streaming_mode=StreamingMode.SSE if stream else StreamingMode.NONE),
    ):
        if event.is_final_response() and event.content:
            print(event.content.parts[0].text)


def shutdown():
    provider.shutdown()
