"""spanloop's four analyses on Apache Spark, over one or more folders written by `spanloop export`.

    spark-submit spark/analyses.py EXPORT [EXPORT ...] > analyses.json

Prints one JSON object with the rows of agent_stats (success rate and P95), spawns (tier compliance) and sequences.
Each trace must lie in one export only, as it does behind a Collector that balances by trace id.
"""

import json
import sys
from pathlib import Path

from pyspark.errors import AnalysisException
from pyspark.sql import SparkSession

CALL = "trace_id string, span_id string, session_id string, outcome string, start_ns bigint, end_ns bigint"
SPAWN = "agent string, parent_agent string, tier string, parent_tier string, verdict string, edge string"

# View name: its folder in an export, and the columns that the analyses read.
TABLES = {
    "agent_calls": (
        "agent_calls",
        f"{CALL}, {SPAWN}, parent_agent_span_id string, duration_ms double, validation_status string,"
        " traced_outcome string",
    ),
    "untied_calls": ("internal/untied_calls", SPAWN),
    "tool_calls": ("tool_calls", f"{CALL}, tool string, agent_span_id string"),
    "records": ("internal/records", "run_key string, trace_id string, outcome string, tools_used array<string>"),
}


def read_table(spark, exports, folder, columns):
    table = spark.createDataFrame([], columns)
    for export in exports:
        try:
            table = table.unionByName(spark.read.schema(columns).parquet(f"{export}/{folder}").drop("date"))
        except AnalysisException as error:
            # A table without rows has no folder.
            if error.getCondition() != "PATH_NOT_FOUND":
                raise
    return table


def main(exports):
    spark = SparkSession.builder.appName("spanloop analyses").getOrCreate()
    for export in exports:
        # Fails on a path that is no export, which would else read as an empty one.
        spark.read.text(f"{export}/spanloop-export.json")
    for view, (folder, columns) in TABLES.items():
        read_table(spark, exports, folder, columns).createOrReplaceTempView(view)
    queries = sorted(Path(__file__).parent.glob("*.sql"))
    answers = {query.stem: [row.asDict() for row in spark.sql(query.read_text()).collect()] for query in queries}
    # The driver has an entry too.
    answers["executors"] = spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() - 1
    print(json.dumps(answers))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    main(sys.argv[1:])
