"""A CrewAI crew, traced by OpenInference. Agents delegate to their co-workers."""

from crewai import Agent, Crew, Task
from crewai.tools import tool
from crewai.tools.agent_tools.agent_tools import AgentTools
from openinference.instrumentation.crewai import CrewAIInstrumentor
from openinference.instrumentation.openai import OpenAIInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
CrewAIInstrumentor().instrument(tracer_provider=provider)
OpenAIInstrumentor().instrument(tracer_provider=provider)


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


def agent(role, goal, **options):
    return Agent(role=role, goal=goal, backstory="You work on a web shop.", llm="gpt-4.1-mini", **options)


def run(task, stream):
    researcher = agent("researcher", "Find the code that matters.", tools=[search])
    coder = agent("coder", "Make the change.", tools=[edit_file])
    tester = agent("tester", "Test the change.", tools=[run_tests])
    writer = agent("writer", "Write up the result.")
    # allow_delegation only reaches an agent that owns a task of the crew, so the lead gets its tools here.
    lead = agent("lead", "Get the change made.", tools=AgentTools([researcher, coder, tester, writer]).tools())
    planner = agent("planner", "Plan the work and delegate it.", allow_delegation=True)
    crew = Crew(
        agents=[planner, lead, researcher, coder, tester, writer],
        tasks=[Task(description=task, expected_output="A short report.", agent=planner)],
        stream=stream,
    )
    output = crew.kickoff()
    if not stream:
        return output.raw
    for chunk in output:
        print(chunk.content, end="")
    return output.result.raw


def shutdown():
    provider.shutdown()
