"""LangChain agents with subagents as tools, traced by the LangSmith SDK.

With LANGSMITH_TRACING=true and LANGSMITH_TRACING_MODE=otel, spans go to the OTLP endpoint and not to LangSmith.
"""

from langchain.agents import create_agent
from langchain.agents.middleware import ToolErrorMiddleware
from langchain.tools import tool
from langchain_core.tracers.langchain import wait_for_all_tracers
from langchain_openai import ChatOpenAI
from opentelemetry import trace


def search(query: str) -> str:
    """Search the code base."""
    if not query:
        raise ValueError("The query is empty.")
    return f"3 files mention {query}."


def edit_file(path: str) -> str:
    """Edit a file."""
    return f"Edited {path}."


def run_tests(suite: str) -> str:
    """Run a test suite."""
    return f"The {suite} tests pass."


# With OPENAI_BASE_URL set, a stream reports its tokens only when asked to.
model = ChatOpenAI(model="gpt-4.1-mini", stream_usage=True)
report_bad_input = ToolErrorMiddleware(lambda error, _: str(error) if isinstance(error, ValueError) else None)


def agent(name, job, *tools):
    prompt = f"You are the {name}. {job}"
    return create_agent(model, tools, name=name, system_prompt=prompt, middleware=[report_bad_input])


def ask(subagent):
    @tool(f"ask_{subagent.name}", description=f"Ask the {subagent.name}.")
    async def call(task: str) -> str:
        result = await subagent.ainvoke({"messages": [{"role": "user", "content": task}]})
        return result["messages"][-1].text

    return call


researcher = agent("researcher", "Find the code that matters.", search)
coder = agent("coder", "Make the change.", edit_file)
tester = agent("tester", "Test the change.", run_tests)
writer = agent("writer", "Write up the result.")
lead = agent("lead", "Split the work.", ask(researcher), ask(coder), ask(tester), ask(writer))
planner = agent("planner", "Decide who does the task.", ask(lead), ask(coder), ask(writer))


async def run(task, stream):
    state = {"messages": [{"role": "user", "content": task}]}
    if not stream:
        print((await planner.ainvoke(state))["messages"][-1].text)
        return
    async for _, (chunk, _) in planner.astream(state, stream_mode="messages", subgraphs=True):
        print(chunk.text, end="")


def shutdown():
    wait_for_all_tracers()
    trace.get_tracer_provider().shutdown()
