"""Strands Agents with its own telemetry. Agents are tools of other agents."""

from strands import Agent, tool
from strands.models.openai import OpenAIModel
from strands.telemetry import StrandsTelemetry

telemetry = StrandsTelemetry().setup_otlp_exporter()


@tool
def search(query: str) -> str:
    """Search the code base."""
    if not query:
        raise ValueError("The query is empty.")
    return f"3 files mention {query}."


@tool
def edit_file(path: str) -> str:
    """Edit a file."""
    return f"Edited {path}."


@tool
def run_tests(suite: str) -> str:
    """Run a test suite."""
    return f"The {suite} tests pass."


def build_team(stream):
    """An agent keeps its conversation, so each task gets a new team."""
    model = OpenAIModel(model_id="gpt-4.1-mini", stream=stream)

    def agent(name, job, *tools):
        prompt = f"You are the {name}. {job}"
        return Agent(model=model, name=name, system_prompt=prompt, tools=list(tools), callback_handler=None)

    researcher = agent("researcher", "Find the code that matters.", search)
    coder = agent("coder", "Make the change.", edit_file)
    tester = agent("tester", "Test the change.", run_tests)
    writer = agent("writer", "Write up the result.")
    # With delegate=True, the writer's answer ends its caller's turn.
    handoff = writer.as_tool(name="handoff_to_writer", delegate=True)
    lead = agent("lead", "Split the work.", researcher.as_tool(), coder.as_tool(), tester.as_tool(), handoff)
    return agent("planner", "Decide who does the task.", lead.as_tool(), coder.as_tool(), handoff)


async def run(task, stream):
    planner = build_team(stream)
    if not stream:
        print(await planner.invoke_async(task))
        return
    async for event in planner.stream_async(task):
        print(event.get("data", ""), end="")


def shutdown():
    telemetry.tracer_provider.shutdown()
