"""LangGraph with one supervisor inside another, traced by OpenInference or by OpenLLMetry."""

import os

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

if os.environ.get("INSTRUMENTATION") == "openllmetry":
    from opentelemetry.instrumentation.langchain import LangchainInstrumentor as Instrumentor
else:
    from openinference.instrumentation.langchain import LangChainInstrumentor as Instrumentor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
Instrumentor().instrument(tracer_provider=provider)

# OpenLLMetry patches create_agent, so these imports come after it.
from langchain.agents import create_agent
from langchain.agents.middleware import ToolErrorMiddleware
from langchain_openai import ChatOpenAI
from langgraph_supervisor import create_supervisor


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


def worker(name, job, *tools):
    prompt = f"You are the {name}. {job}"
    return create_agent(model, tools, name=name, system_prompt=prompt, middleware=[report_bad_input])


def supervisor(name, job, *agents):
    return create_supervisor(list(agents), model=model, supervisor_name=name, prompt=f"You are the {name}. {job}")


researcher = worker("researcher", "Find the code that matters.", search)
coder = worker("coder", "Make the change.", edit_file)
tester = worker("tester", "Test the change.", run_tests)
writer = worker("writer", "Write up the result.")
lead_team = supervisor("lead", "Split the work.", researcher, coder, tester, writer).compile(name="lead_team")
team = supervisor("planner", "Decide who does the task.", lead_team, coder, writer).compile()


async def run(task, stream):
    state = {"messages": [{"role": "user", "content": task}]}
    if not stream:
        print((await team.ainvoke(state))["messages"][-1].text)
        return
    async for _, (chunk, _) in team.astream(state, stream_mode="messages", subgraphs=True):
        print(chunk.text, end="")


def shutdown():
    provider.shutdown()
